//! The cells of the four walls, and which of them matter where.

use std::{
    array, iter,
    ops::{BitAnd, BitOr},
};

use crate::{Cell, area::Area, cell::Step};

/// The cells round each corner that are eaten first, counted clockwise from it.
const POSTS: [i64; 3] = [-4, -2, 2];
/// The Devil attends to a wall once the King is this near.
const ALARM: i64 = 6;
/// He then attends to its cells this far to either side of the King.
const FLANK: i64 = 3;

/// A set of cells of the walls: a word for each wall, and a bit for each cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stones([u64; 4]);

impl Stones {
    pub fn covers(self, other: Self) -> bool {
        iter::zip(self.0, other.0).fold(0, |missing, (held, other)| missing | other & !held) == 0
    }
}

impl BitOr for Stones {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|wall| self.0[wall] | other.0[wall]))
    }
}

impl BitAnd for Stones {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|wall| self.0[wall] & other.0[wall]))
    }
}

/// A square of walls round the start.
pub struct Fort {
    pub area: Area,
    radius: i64,
    /// Clockwise from the north-west corner.
    walls: Vec<Cell>,
}

impl Fort {
    pub fn new(radius: i64) -> Self {
        let walls = Cell::START.ring(radius).collect();
        Self { area: Area::around(Cell::START, radius), radius, walls }
    }

    /// How many moves the King needs to land on a wall.
    pub fn clearance(&self, king: Cell) -> i64 {
        self.radius - king.distance(Cell::START)
    }

    pub fn is_inside(&self, king: Cell) -> bool {
        self.clearance(king) > 0
    }

    /// The stones among some cells: the ones that are in a wall.
    pub fn stones(&self, cells: impl IntoIterator<Item = Cell>) -> Stones {
        let mut stones = Stones::default();
        for cell in cells {
            let place = Cell::START.step_to(cell);
            for (wall, outward) in iter::zip(&mut stones.0, Step::clockwise()) {
                let along = place.dot(outward.turned_right());
                if place.dot(outward) == self.radius && along.abs() <= self.radius {
                    *wall |= 1 << (along + self.radius);
                }
            }
        }
        stones
    }

    /// The posts, the nearest to the King first.
    pub fn posts(&self, king: Cell) -> Vec<Cell> {
        let places = (0..4).flat_map(|corner| POSTS.map(|post| 2 * self.radius * corner + post));
        nearest_first(
            king,
            places.map(|place| self.walls[place.rem_euclid(8 * self.radius) as usize]),
        )
    }

    /// The cells of the walls that face the King, the nearest first.
    pub fn facing(&self, king: Cell) -> Vec<Cell> {
        let faces = |cell: &Cell| {
            let (place, way) = (Cell::START.step_to(*cell), king.step_to(*cell));
            Step::clockwise().take(4).any(|outward| {
                place.dot(outward) == self.radius
                    && way.dot(outward) <= ALARM
                    && way.dot(outward.turned_right()).abs() <= FLANK
            })
        };
        nearest_first(king, self.walls.iter().copied().filter(faces))
    }
}

fn nearest_first(king: Cell, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
    let mut cells: Vec<_> = cells.collect();
    cells.sort_by_key(|cell| cell.squared_distance(king));
    cells
}
