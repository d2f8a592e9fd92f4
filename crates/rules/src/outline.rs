//! A position in one machine word.

use std::{fmt, iter};

use serde::{Deserialize, Serialize};

use crate::{Bite, Board, Position};

/// A position of at most 32 rows and 32 columns, as the path along its broken edge.
///
/// The path has 64 steps, from the foot of the first column to the end of the first row: a set bit
/// goes up and a clear one goes right. Row `r` ends at bit `32 + length - r`, so a step is numbered
/// by its diagonal and not by any board. Outlines compare as their row lengths do in a dictionary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u64")]
pub struct Outline(pub(crate) u64);

impl Outline {
    /// The most rows, and the most columns.
    pub const SIDE: u32 = 32;
    /// The steps around no cells at all, which is no position.
    pub const NO_CELLS: u64 = u32::MAX as u64;

    /// The outline of a position, if it is small enough.
    pub fn of(position: &Position) -> Option<Self> {
        Self::covers(position.bounds()).then(|| Self::from_rows(position.rows()))
    }

    /// Whether every position of a board has an outline.
    pub fn covers(board: Board) -> bool {
        board.rows.max(board.cols) <= Self::SIDE
    }

    pub(crate) fn from_rows(lengths: impl Iterator<Item = u32>) -> Self {
        let ends = iter::zip((0..Self::SIDE).rev(), lengths);
        Self(ends.fold(Self::NO_CELLS, |steps, (empty, length)| {
            steps ^ (1 << empty) ^ (1 << (empty + length))
        }))
    }

    /// The steps, the first in the lowest bit.
    #[inline]
    pub fn steps(self) -> u64 {
        self.0
    }

    /// The lengths of the rows that have cells, the poison's first.
    #[inline]
    pub fn rows(self) -> impl Iterator<Item = u32> {
        let mut ends = self.0;
        (0..Self::SIDE).rev().map_while(move |empty| {
            let end = ends.ilog2();
            ends ^= 1 << end;
            (end > empty).then_some(end - empty)
        })
    }

    /// The number and the length of each row that has cells, from the last up.
    #[inline]
    pub(crate) fn rows_upwards(self) -> impl Iterator<Item = (u32, u32)> {
        let mut ends = self.0 & self.0.wrapping_add(1);
        (1..self.bounds().rows + 1).rev().map(move |row| {
            let end = ends.trailing_zeros();
            ends &= ends - 1;
            (row, end + row - Self::SIDE)
        })
    }

    /// The number of cells, the poison included.
    #[inline]
    pub fn cells(self) -> u32 {
        self.rows_upwards().map(|(_, length)| length).sum()
    }

    /// What a bite leaves, if it is at a cell other than the poison.
    #[inline]
    pub fn after(self, Bite { row, col }: Bite) -> Option<Self> {
        let Board { rows, cols } = self.bounds();
        if !(1..=rows).contains(&row) || !(1..=cols).contains(&col) || row * col == 1 {
            return None;
        }
        // The steps from the foot of its column to the end of its row, if that is further on.
        let nth_lowest = |bits: u64, nth| (1..nth).fold(bits, |bits, _| bits & (bits - 1));
        let first = nth_lowest(!self.0, col).trailing_zeros();
        let last = nth_lowest(self.0 & self.0.wrapping_add(1), rows + 1 - row).trailing_zeros();
        let stretch = u64::MAX >> (63 - last.checked_sub(first)?) << first;
        // Its steps up now come first, and end where the row has been cut to.
        let ups = !(u64::MAX << (Self::SIDE + col - row));
        Some(Self(self.0 & !stretch | stretch & ups))
    }

    /// The smallest board that holds it.
    #[inline]
    pub fn bounds(self) -> Board {
        Board {
            rows: Self::SIDE - self.0.trailing_ones(),
            cols: Self::SIDE - self.0.leading_zeros(),
        }
    }

    /// The outline with rows and columns exchanged.
    #[inline]
    pub fn transposed(self) -> Self {
        Self(!self.0.reverse_bits())
    }

    /// What each bite but the poison leaves, column by column and upwards.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> {
        OutlineChildren { parent: self.0, columns: !self.0, child: 0, rows: 0, target: 0 }
    }
}

/// A bite moves the ends of some rows down to its column, so each child is the last with one more
/// step moved.
struct OutlineChildren {
    parent: u64,
    /// The steps right whose columns are still to be bitten.
    columns: u64,
    child: u64,
    /// The ends of the rows that reach the current column, and are not yet bitten.
    rows: u64,
    /// Where the next of them moves to.
    target: u64,
}

impl Iterator for OutlineChildren {
    type Item = Outline;

    #[inline]
    fn next(&mut self) -> Option<Outline> {
        loop {
            if self.rows == 0 {
                self.target = self.columns & self.columns.wrapping_neg();
                self.columns ^= self.target;
                (self.child, self.rows) = (self.parent, self.parent & self.target.wrapping_neg());
                if self.rows == 0 {
                    return None;
                }
            }
            let end = self.rows & self.rows.wrapping_neg();
            self.rows ^= end;
            self.child ^= end | self.target;
            self.target <<= 1;
            if self.child != Outline::NO_CELLS {
                return Some(Outline(self.child));
            }
        }
    }
}

impl TryFrom<u64> for Outline {
    type Error = &'static str;

    fn try_from(steps: u64) -> Result<Self, Self::Error> {
        let is_outline = steps.count_ones() == Self::SIDE && steps != Self::NO_CELLS;
        is_outline.then_some(Self(steps)).ok_or("the steps are around no position")
    }
}

impl From<Outline> for Position {
    fn from(Outline(steps): Outline) -> Self {
        // A corner is a step up after a step right.
        let mut turns = steps & !(steps << 1) & !1;
        let mut corners = vec![Board { rows: 0, cols: 0 }; turns.count_ones() as usize];
        for corner in corners.iter_mut().rev() {
            let step = turns.trailing_zeros();
            let rows = (steps >> step).count_ones();
            (*corner, turns) =
                (Board { rows, cols: step + rows - Outline::SIDE }, turns & (turns - 1));
        }
        Self { corners }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Position::from(*self).fmt(f)
    }
}
