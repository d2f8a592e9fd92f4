use std::{
    cmp::Ordering,
    fmt::{self, Write},
    iter,
};

use serde::{Serialize, Serializer};

use crate::{Bite, Board, Fault, MAX_SIDE};

/// What is left of a bar: rows that never grow longer, the poison's first. Never empty.
///
/// Written as row lengths, `7,7,3,3`, and as an array of them in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The rectangle that ends at each outer corner, from the widest to the tallest.
    /// A million equal rows thus take no more room than one.
    pub(crate) corners: Vec<Board>,
}

/// A bite at a cell that is not there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no cell at {0}")]
pub struct IllegalBite(pub Bite);

impl Position {
    /// The position with these row lengths. Trailing zeros are dropped.
    pub fn from_rows(rows: impl IntoIterator<Item = u32>) -> Result<Self, Fault> {
        Self::from_runs(rows.into_iter().map(|length| (length, 1)))
    }

    /// The position made of runs of equal rows, each a length and a count.
    pub fn from_runs(runs: impl IntoIterator<Item = (u32, u32)>) -> Result<Self, Fault> {
        let mut corners: Vec<Board> = Vec::new();
        let (mut rows, mut above) = (0_u32, u32::MAX);
        for (length, count) in runs.into_iter().filter(|&(_, count)| count > 0) {
            if length > above {
                return Err(Fault::RowGrows { above, below: length });
            }
            if length > 0 {
                rows = rows.saturating_add(count).min(MAX_SIDE + 1);
                corners.pop_if(|corner| corner.cols == length);
                corners.push(Board::new(rows, length)?);
            }
            above = length;
        }
        if corners.is_empty() { Err(Fault::NoCells) } else { Ok(Self { corners }) }
    }

    /// The union of some rectangles, or `None` if none of them has a cell.
    fn covering(rectangles: impl IntoIterator<Item = Board>) -> Option<Self> {
        let mut corners: Vec<Board> = rectangles.into_iter().filter(|r| r.cells() > 0).collect();
        corners.sort_unstable_by_key(|corner| std::cmp::Reverse((corner.cols, corner.rows)));
        corners.dedup_by(|narrower, wider| wider.contains(*narrower));
        (!corners.is_empty()).then_some(Self { corners })
    }

    /// The largest rectangles inside the position, from the widest to the tallest.
    pub fn corners(&self) -> &[Board] {
        &self.corners
    }

    /// The runs of equal rows, each a length and a count.
    pub fn runs(&self) -> impl Iterator<Item = (u32, u32)> {
        let rows_above = iter::once(0).chain(self.corners.iter().map(|corner| corner.rows));
        iter::zip(&self.corners, rows_above)
            .map(|(corner, above)| (corner.cols, corner.rows - above))
    }

    /// The row lengths, the poison's row first.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.runs().flat_map(|(length, count)| iter::repeat_n(length, count as usize))
    }

    /// The length of a row, counted from 1; zero past the last.
    pub fn row_length(&self, row: u32) -> u32 {
        let corner = self.corners.partition_point(|corner| corner.rows < row);
        self.corners.get(corner).map_or(0, |corner| corner.cols)
    }

    /// The smallest board that holds the position.
    pub fn bounds(&self) -> Board {
        Board { rows: self.corners[self.corners.len() - 1].rows, cols: self.corners[0].cols }
    }

    /// The position as a board, if it is a full rectangle.
    pub fn as_board(&self) -> Option<Board> {
        (self.corners.len() == 1).then(|| self.bounds())
    }

    /// The number of cells, the poison included.
    pub fn cells(&self) -> u64 {
        self.runs().map(|(length, count)| u64::from(length) * u64::from(count)).sum()
    }

    /// The position with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        Self { corners: self.corners.iter().rev().map(|corner| corner.transposed()).collect() }
    }

    /// Whether every cell of `other` is a cell of this position.
    pub fn contains(&self, other: &Self) -> bool {
        other.corners.iter().all(|corner| corner.cols <= self.row_length(corner.rows))
    }

    /// The smallest position that contains both.
    pub fn union(&self, other: &Self) -> Self {
        Self::covering(self.corners.iter().chain(&other.corners).copied())
            .expect("positions are never empty")
    }

    /// Whether the bite's cell is there.
    pub fn allows(&self, bite: Bite) -> bool {
        bite.row > 0 && (1..=self.row_length(bite.row)).contains(&bite.col)
    }

    /// Every bite but the poison, in sorted order.
    pub fn bites(&self) -> impl Iterator<Item = Bite> {
        iter::zip(1.., self.rows())
            .flat_map(|(row, length)| (1..=length).map(move |col| Bite::new(row, col)))
            .skip(1)
    }

    /// What a bite leaves: `None` if it eats the poison.
    pub fn after(&self, bite: Bite) -> Result<Option<Self>, IllegalBite> {
        if !self.allows(bite) {
            return Err(IllegalBite(bite));
        }
        Ok(Self::covering(self.corners.iter().flat_map(|&corner| {
            let above = Board { rows: corner.rows.min(bite.row - 1), ..corner };
            let left = Board { cols: corner.cols.min(bite.col - 1), ..corner };
            [above, left]
        })))
    }
}

/// Positions compare as their row lengths do in a dictionary.
impl Ord for Position {
    fn cmp(&self, other: &Self) -> Ordering {
        let sides = |corner: &Board| (corner.cols, corner.rows);
        self.corners.iter().map(sides).cmp(other.corners.iter().map(sides))
    }
}

impl PartialOrd for Position {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Board> for Position {
    fn from(board: Board) -> Self {
        Self { corners: vec![board] }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_RUN_SPELLED_OUT: u32 = 12;
        let mut text = String::with_capacity(64);
        for (length, count) in self.runs() {
            match count {
                ..=LONGEST_RUN_SPELLED_OUT => {
                    (0..count).try_for_each(|_| write!(text, "{length},"))?
                }
                _ => write!(text, "{length}^{count},")?,
            }
        }
        f.pad(text.trim_end_matches(','))
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}
