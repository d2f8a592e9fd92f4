use std::{cmp::Reverse, fmt, str::FromStr};

use chomp_rules::{Board, MAX_SIDE, Position, TIMES};
use chomp_solver::{Solver, SolverError};

use crate::{
    Answer, Element, RelativeError,
    diagram::{Diagram, check_positions},
    element::joined,
    notation::{bad, number},
    order::Order,
    values,
};

const MOST_SIDES: usize = 64;
/// A flat box with more positions is solved without its Grundy value, which takes a sieve for
/// each value below it.
const MOST_POSITIONS_FOR_A_FLAT_VALUE: f64 = 2e8;

/// A box of any dimension, written `3x4x5`. The poison is its cell `1,1,1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cuboid {
    pub(crate) sides: Vec<u32>,
}

impl Cuboid {
    /// The box of these sides, each from 1 to [`MAX_SIDE`].
    pub fn new(sides: &[u32]) -> Result<Self, RelativeError> {
        joined(sides, "x").parse()
    }

    /// Its sides, as they were written.
    pub fn sides(&self) -> &[u32] {
        &self.sides
    }

    pub(crate) fn cell_count(&self) -> f64 {
        self.sides.iter().copied().map(f64::from).product()
    }

    /// The axes that are longer than 1. With the longest first, the diagram is smallest.
    pub(crate) fn axes(&self) -> Vec<usize> {
        let mut axes: Vec<_> = (0..self.sides.len()).filter(|&axis| self.sides[axis] > 1).collect();
        axes.sort_by_key(|&axis| Reverse(self.sides[axis]));
        axes
    }

    /// A cell's place in dictionary order along [`Cuboid::axes`]. The poison's is 0.
    pub(crate) fn place(&self, cell: &[u32]) -> usize {
        let along =
            |place, axis: usize| place * self.sides[axis] as usize + cell[axis] as usize - 1;
        self.axes().into_iter().fold(0, along)
    }

    /// Every cell, by its place.
    pub(crate) fn cells(&self) -> Vec<Vec<u32>> {
        self.axes().into_iter().fold(vec![vec![1; self.sides.len()]], |cells, axis| {
            let line =
                |cell: Vec<u32>| (1..=self.sides[axis]).map(move |at| moved(&cell, axis, at));
            cells.into_iter().flat_map(line).collect()
        })
    }

    /// The order on all cells but the poison, so each one's number is its place less 1.
    pub(crate) fn order(&self, solver: &Solver, job: &str) -> Result<Order, SolverError> {
        Order::check_size(job, self.cell_count())?;
        check_positions(solver, job, self.least_positions())?;
        let cells = &self.cells()[1..];
        Ok(Order::new(cells.len(), |element| {
            let cell = &cells[element];
            let axes = self.axes().into_iter().filter(move |&axis| cell[axis] < self.sides[axis]);
            axes.map(move |axis| self.place(&moved(cell, axis, cell[axis] + 1)) - 1)
        }))
    }

    /// A lower bound on the positions, which is exact in up to three dimensions.
    fn least_positions(&self) -> f64 {
        /// Shorter sides that are cut to this still give more positions than any memory holds.
        const CUT: u32 = 40;
        let sides: Vec<_> = self.axes().into_iter().map(|axis| self.sides[axis]).collect();
        let [long, wide, high] = [0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1));
        // MacMahon's count of the plane partitions in a box.
        let sums = (0..wide.min(CUT)).flat_map(|i| (1..=high.min(CUT)).map(move |j| i + j));
        let solid: f64 = sums.map(|sum| f64::from(sum + long) / f64::from(sum)).product();
        // Cells at one distance from the poison can be there or not in any combination.
        let distances = sides.iter().map(|&side| f64::from(side - 1)).sum::<f64>() + 1.0;
        solid.round().max((self.cell_count() / distances).exp2()) - 1.0
    }

    pub(crate) fn solve(&self, solver: &Solver, job: &str) -> Result<Answer, SolverError> {
        let axes = self.axes();
        if axes.len() <= 2 {
            return self.solve_flat(solver, &axes);
        }
        let diagram = Diagram::new(&self.order(solver, job)?, solver, job)?;
        let values = values::first_moves(&diagram, solver, job)?;
        let cells = self.cells().into_iter().skip(1).map(Element::Cell);
        Ok(Answer::of_parts(vec![cells.zip(values).collect()]))
    }

    fn solve_flat(&self, solver: &Solver, axes: &[usize]) -> Result<Answer, SolverError> {
        let [cols, rows] = [0, 1].map(|index| axes.get(index).map_or(1, |&axis| self.sides[axis]));
        let board = Board::new(rows, cols).expect("a box's sides are a board's");
        let bar = Position::from(board);
        let bites = solver.winning_bites(&bar)?;
        let has_value =
            rows <= 2 || board.approximate_positions() <= MOST_POSITIONS_FOR_A_FLAT_VALUE;
        let grundy = match has_value.then(|| solver.grundy_values(&[bar])) {
            None | Some(Err(SolverError::OutOfMemory(_))) => None,
            Some(values) => values?.pop(),
        };
        let cells = bites.into_iter().map(|bite| {
            let mut cell = vec![1; self.sides.len()];
            axes.iter().zip([bite.col, bite.row]).for_each(|(&axis, at)| cell[axis] = at);
            Element::Cell(cell)
        });
        Ok(Answer::new(cells.collect(), grundy))
    }
}

/// The cell that differs from another only along one axis.
pub(crate) fn moved(cell: &[u32], axis: usize, at: u32) -> Vec<u32> {
    let mut cell = cell.to_vec();
    cell[axis] = at;
    cell
}

impl FromStr for Cuboid {
    type Err = RelativeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sides = || match text.split(TIMES).count() {
            ..=MOST_SIDES => text.split(TIMES).map(|side| number(side, 1, MAX_SIDE)).collect(),
            _ => Err(format!("the limit is {MOST_SIDES} sides")),
        };
        Ok(Self { sides: sides().map_err(bad(text, "a box such as 3x4x5"))? })
    }
}

impl fmt::Display for Cuboid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&joined(&self.sides, "x"))
    }
}
