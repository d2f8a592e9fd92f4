use std::fmt;

use serde::{Serialize, Serializer};

/// A move: it eats a cell, and all cells below it and to its right.
///
/// Rows and columns count from 1. Written `row,col`, and `[row, col]` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bite {
    /// The cell's row; the poison's is 1.
    pub row: u32,
    /// The cell's column; the poison's is 1.
    pub col: u32,
}

impl Bite {
    /// The bite that eats everything, and loses.
    pub const POISON: Self = Self::new(1, 1);

    /// The bite at a cell.
    pub const fn new(row: u32, col: u32) -> Self {
        Self { row, col }
    }

    /// This bite on the transposed position.
    pub fn transposed(self) -> Self {
        Self::new(self.col, self.row)
    }
}

impl fmt::Display for Bite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.row, self.col)
    }
}

impl Serialize for Bite {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.row, self.col].serialize(serializer)
    }
}
