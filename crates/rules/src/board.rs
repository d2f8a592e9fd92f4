use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::Fault;

/// The most rows or columns that a board or position may have.
pub const MAX_SIDE: u32 = 10_000_000;

/// A full rectangular bar, written `4x7` for 4 rows and 7 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    pub(crate) rows: u32,
    pub(crate) cols: u32,
}

impl Board {
    /// The board that every position fits.
    pub const LARGEST: Self = Self { rows: MAX_SIDE, cols: MAX_SIDE };

    /// A board whose sides are from 1 to [`MAX_SIDE`].
    pub fn new(rows: u32, cols: u32) -> Result<Self, Fault> {
        if rows == 0 || cols == 0 {
            Err(Fault::NoCells)
        } else if rows.max(cols) > MAX_SIDE {
            Err(Fault::TooLong)
        } else {
            Ok(Self { rows, cols })
        }
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> u32 {
        self.cols
    }

    /// The number of cells, the poison included.
    pub fn cells(self) -> u64 {
        u64::from(self.rows) * u64::from(self.cols)
    }

    /// The board with rows and columns exchanged.
    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows }
    }

    /// Whether `other` fits on this board without being turned.
    pub fn contains(self, other: Self) -> bool {
        other.rows <= self.rows && other.cols <= self.cols
    }

    /// Whether `other` fits on this board, as it is or turned.
    pub fn contains_either_way(self, other: Self) -> bool {
        self.contains(other) || self.contains(other.transposed())
    }

    /// The largest board that fits on both.
    pub fn overlap(self, other: Self) -> Self {
        Self { rows: self.rows.min(other.rows), cols: self.cols.min(other.cols) }
    }

    /// Every board that fits on this one, from 1x1, by rows and then by columns.
    pub fn rectangles(self) -> impl Iterator<Item = Self> {
        (1..=self.rows).flat_map(move |rows| (1..=self.cols).map(move |cols| Self { rows, cols }))
    }

    /// The number of positions on the board: rounded if it is large, infinite if it is vast.
    pub fn approximate_positions(self) -> f64 {
        let (short, long) = (self.rows.min(self.cols), f64::from(self.rows.max(self.cols)));
        let mut shapes = 1.0_f64;
        for step in (1..=short).map(f64::from) {
            shapes = shapes * (long + step) / step;
            if shapes.is_infinite() {
                break;
            }
        }
        shapes - 1.0
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.cols))
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
