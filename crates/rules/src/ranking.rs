use std::iter;

use crate::{Bite, Position};

/// A shape's place in a [`Ranking`]. The empty board is 0 and the lone poison is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(pub u64);

/// More positions than a rank can count.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("there are at least {at_least:.1e} positions, too many to count in 64 bits")]
pub struct TooManyPositions {
    /// A lower bound on their number.
    pub at_least: f64,
}

/// Numbers the shapes inside an outline in dictionary order of their row lengths.
///
/// Every bite lowers the rank, and the shapes that share their first rows are consecutive.
/// Rows count from 0 here, as they index slices.
#[derive(Clone, Debug)]
pub struct Ranking {
    outline: Position,
    /// Row by row: for each length up to one past the outline's, the number of ways to fill
    /// this row and those below with this row shorter than that.
    shorter: Vec<u64>,
    /// Where each row begins in `shorter`, and where the last one ends.
    row_starts: Vec<usize>,
}

impl Ranking {
    /// The ranking of the shapes inside `outline`.
    pub fn new(outline: &Position) -> Result<Self, TooManyPositions> {
        const MOST: u64 = 1 << 62;
        let in_corners = outline.corners().iter().map(|corner| corner.approximate_positions());
        let at_least = in_corners.fold(0.0, f64::max).min(f64::MAX);
        if at_least > MOST as f64 {
            return Err(TooManyPositions { at_least });
        }
        // Built from the last row up, and so back to front.
        let mut shorter: Vec<u64> = Vec::new();
        let mut row_ends = vec![0];
        let mut below = vec![0, 1];
        for row in (1..=outline.bounds().rows()).rev() {
            let mut counts = vec![0];
            for length in 0..=outline.row_length(row) as usize {
                let count = counts[length] + below[(length + 1).min(below.len() - 1)];
                if count > MOST {
                    return Err(TooManyPositions { at_least: count as f64 });
                }
                counts.push(count);
            }
            shorter.extend(counts.iter().rev());
            row_ends.push(shorter.len());
            below = counts;
        }
        shorter.reverse();
        let row_starts = row_ends.iter().rev().map(|end| shorter.len() - end).collect();
        Ok(Self { outline: outline.clone(), shorter, row_starts })
    }

    /// The largest shape.
    pub fn outline(&self) -> &Position {
        &self.outline
    }

    /// The number of rows of the outline.
    #[inline]
    pub fn rows(&self) -> usize {
        self.row_starts.len() - 1
    }

    /// The number of shapes, less the empty board. It is also the highest rank.
    pub fn positions(&self) -> u64 {
        self.shapes(0, u32::MAX) - 1
    }

    /// The outline's length in `row`: zero below the last.
    #[inline]
    pub fn longest(&self, row: usize) -> u32 {
        self.offsets(row).len() as u32 - 2
    }

    /// The number of ways to fill `row` and those below it, no wider than `width`.
    #[inline]
    pub fn shapes(&self, row: usize, width: u32) -> u64 {
        self.offsets(row)[width.min(self.longest(row)) as usize + 1]
    }

    /// What `row` adds to the rank when it has each length, and last, all its shapes.
    #[inline]
    pub fn offsets(&self, row: usize) -> &[u64] {
        match self.row_starts.get(row + 1) {
            Some(&end) => &self.shorter[self.row_starts[row]..end],
            None => &[0, 1],
        }
    }

    /// The rank of a position, if it lies inside the outline.
    pub fn rank(&self, position: &Position) -> Option<Rank> {
        let offset = |(row, length)| self.offsets(row)[length as usize];
        let rank = || Rank(position.rows().enumerate().map(offset).sum());
        self.outline.contains(position).then(rank)
    }

    /// The position of a rank: `None` for the empty board, and past the highest.
    pub fn position(&self, rank: Rank) -> Option<Position> {
        (rank.0 <= self.positions()).then(|| Position::from_rows(self.lengths(0, rank)).ok())?
    }

    /// The non-empty rows of the shape that has `rank` among those that start at `first_row`.
    pub fn lengths(&self, first_row: usize, rank: Rank) -> impl Iterator<Item = u32> {
        let mut rest = rank.0;
        (first_row..self.rows()).map_while(move |row| {
            let offsets = self.offsets(row);
            let length = offsets.partition_point(|&offset| offset <= rest) - 1;
            rest -= offsets[length];
            (length > 0).then_some(length as u32)
        })
    }

    /// Calls `visit` with every bite from a shape that starts at `first_row`, and the rank that
    /// it leaves. It goes column by column and upwards, since each rank then follows from the last.
    pub fn each_child(&self, first_row: usize, rank: Rank, mut visit: impl FnMut(Bite, Rank)) {
        let offsets = (first_row..).map(|row| self.offsets(row));
        let mut rows = Vec::with_capacity(self.rows().saturating_sub(first_row));
        rows.extend(iter::zip(self.lengths(first_row, rank), offsets));
        for kept in 0.. {
            while rows.pop_if(|&mut (length, _)| length <= kept).is_some() {}
            if rows.is_empty() {
                break;
            }
            let mut child = rank.0;
            for (row, &(length, offsets)) in rows.iter().enumerate().rev() {
                child -= offsets[length as usize] - offsets[kept as usize];
                visit(Bite::new(row as u32 + 1, kept + 1), Rank(child));
            }
        }
    }
}
