//! Chomp on bars of any size, and what its other rules share with that.

use std::iter;

use crate::{Bite, Board, Dimensions, Encode, Position, Positions, Rules, features};

impl Board {
    /// Chooses between a position and its transpose: the one that lies along the board's longer side.
    #[inline]
    pub fn twin<P: Ord>(self, position: P, transposed: P) -> P {
        if self.rows <= self.cols { position.max(transposed) } else { position.min(transposed) }
    }
}

/// Every bite but the poison, column by column and upwards, given the length of each row that has
/// cells, from the last row up.
pub(crate) fn bites(rows: impl Iterator<Item = (u32, u32)>) -> impl Iterator<Item = Bite> {
    let mut bitten = 0;
    let columns = rows.flat_map(move |(row, length)| {
        (std::mem::replace(&mut bitten, length) + 1..length + 1).map(move |col| (col, row))
    });
    columns.flat_map(|(col, height)| {
        (1 + u32::from(col == 1)..height + 1).rev().map(move |row| Bite::new(row, col))
    })
}

/// The bite at an index, counted row by row from the cell after the poison.
pub(crate) fn nth_bite(lengths: impl Iterator<Item = u32>, index: u64) -> Bite {
    let mut cell = index + 1;
    for (row, length) in iter::zip(1.., lengths) {
        match cell.checked_sub(length.into()) {
            Some(further) => cell = further,
            None => return Bite::new(row, cell as u32 + 1),
        }
    }
    unreachable!("the position has so many bites")
}

/// The parts of [`Rules`] that depend only on the board, which `self.board()` gives.
macro_rules! rules_of_a_bar {
    () => {
        type Move = $crate::Bite;
        type Written = $crate::Position;

        fn action_count(&self) -> usize {
            self.board().cells() as usize
        }

        fn action(&self, bite: $crate::Bite) -> usize {
            ((bite.row - 1) * self.board().cols + bite.col - 1) as usize
        }

        fn move_of(&self, action: usize) -> $crate::Bite {
            let (action, cols) = (action as u32, self.board().cols);
            $crate::Bite::new(action / cols + 1, action % cols + 1)
        }

        fn move_count(&self, position: &Self::Position) -> u64 {
            self.size(position) - 1
        }

        fn mirrored(&self, _: &Self::Position, of_twin: $crate::Bite) -> Option<$crate::Bite> {
            Some(of_twin.transposed())
        }
    };
}
pub(crate) use rules_of_a_bar;

impl Board {
    fn board(self) -> Self {
        self
    }
}

/// A position need not fit the board, which decides only the starts, the twins and the actions.
impl Rules for Board {
    type Position = Position;

    rules_of_a_bar!();

    fn moves(&self, position: &Position) -> impl Iterator<Item = Bite> {
        bites(position.corners().iter().rev().map(|corner| (corner.rows, corner.cols)))
    }

    fn after(&self, position: &Position, bite: Bite) -> Option<Position> {
        position.after(bite).ok()?
    }

    fn size(&self, position: &Position) -> u64 {
        position.cells()
    }

    /// Every rectangle but 1x1.
    fn starts(&self) -> Vec<Position> {
        self.rectangles().skip(1).map(Position::from).collect()
    }

    fn canonical(&self, position: &Position) -> Position {
        self.twin(position.clone(), position.transposed())
    }

    fn write(&self, position: &Position) -> Position {
        position.clone()
    }

    fn read(&self, written: &Position) -> Option<Position> {
        Some(written.clone())
    }

    fn nth_move(&self, position: &Position, index: u64) -> Bite {
        nth_bite(position.rows(), index)
    }
}

impl Encode for Board {
    fn dimensions(&self) -> Dimensions {
        Dimensions {
            states: self.approximate_positions(),
            features: features::feature_count(*self),
            grid: [self.rows as usize, self.cols as usize],
            moves: self.action_count(),
            bar: Some(*self),
        }
    }

    fn encode<'a>(&'a self, positions: &'a [Position]) -> Positions<'a> {
        Positions::Bars(*self, positions)
    }

    fn fits(&self, position: &Position) -> bool {
        self.contains(position.bounds())
    }
}
