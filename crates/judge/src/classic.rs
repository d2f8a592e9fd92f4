//! The two strategies that are in every textbook.

use chomp_rules::{Bite, Board, Position, Rules, Written};

/// A bite that leaves equal arms, or `k+1,k` either way round, if there is one. It always wins.
pub fn classic_bite(position: &Position) -> Option<Bite> {
    Arms::of_bar(position).classic_bite()
}

/// The first two rows and columns of a bar, on which a classic bite depends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arms {
    pub bounds: Board,
    second_row: u32,
    second_column: u32,
}

impl Arms {
    /// The arms of a position, if it is one of Chomp.
    #[inline]
    pub fn of<R: Rules>(rules: &R, position: &R::Position) -> Option<Self> {
        let Some(outline) = rules.as_outline(position) else {
            return rules.write(position).as_bar().map(Self::of_bar);
        };
        let [second_row, second_column] =
            [outline, outline.transposed()].map(|turned| turned.rows().nth(1).unwrap_or(0));
        Some(Self { bounds: outline.bounds(), second_row, second_column })
    }

    fn of_bar(position: &Position) -> Self {
        let second_column = position.corners().iter().rfind(|corner| corner.cols() > 1);
        Self {
            bounds: position.bounds(),
            second_row: position.row_length(2),
            second_column: second_column.map_or(0, |corner| corner.rows()),
        }
    }

    #[inline]
    pub fn classic_bite(self) -> Option<Bite> {
        let (height, width) = (self.bounds.rows(), self.bounds.cols());
        along_rows(width, self.second_row, height)
            .or_else(|| along_rows(height, self.second_column, width).map(Bite::transposed))
    }
}

/// A classic bite, given the lengths of the first two rows, and the number of rows.
#[inline]
fn along_rows(first: u32, second: u32, rows: u32) -> Option<Bite> {
    match (rows, second) {
        (_, ..=1) if first > rows => Some(Bite::new(1, rows + 1)),
        (_, ..=1) => None,
        _ if first == rows => Some(Bite::new(2, 2)),
        (2, _) if first == second => Some(Bite::new(2, second)),
        (2, _) if first > second + 1 => Some(Bite::new(1, second + 2)),
        (3.., _) if first == second + 1 => Some(Bite::new(3, 1)),
        _ => None,
    }
}
