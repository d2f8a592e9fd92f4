use std::{fmt, iter};

use chomp_rules::{Bite, Fault, Position};
use serde::{Deserialize, Serialize};

/// Which two chains of cells grow. The other cells are the fixed part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The first two rows.
    Rows,
    /// The first row and the first column. The fixed part is the core.
    Arms,
    /// The first two columns. This is [`Class::Rows`], transposed.
    Columns,
}

/// A position, as a class sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Split {
    /// The fixed cells, moved up to the corner. It is transposed for [`Class::Columns`].
    pub part: Option<Position>,
    /// The length of the first chain, which begins with the poison.
    pub x: u32,
    /// The length of the second chain.
    pub y: u32,
}

impl Class {
    pub(crate) const ALL: [Self; 3] = [Self::Rows, Self::Arms, Self::Columns];

    pub(crate) fn split(self, position: &Position) -> Split {
        let (mut rows_left_out, cols_left_out, y) = match self {
            Self::Rows => (2, 0, position.row_length(2)),
            Self::Arms => (1, 1, position.bounds().rows() - 1),
            Self::Columns => return Self::Rows.split(&position.transposed()),
        };
        let runs = position.runs().map(|(length, count)| {
            let left_out = count.min(rows_left_out);
            rows_left_out -= left_out;
            (length - cols_left_out, count - left_out)
        });
        Split { part: Position::from_runs(runs).ok(), x: position.row_length(1), y }
    }

    pub(crate) fn join(self, part: Option<&Position>, x: u32, y: u32) -> Result<Position, Fault> {
        let fixed = part.into_iter().flat_map(Position::runs);
        match self {
            Self::Rows => Position::from_runs([(x, 1), (y, 1)].into_iter().chain(fixed)),
            Self::Arms => Position::from_runs(
                iter::once((x, 1))
                    .chain(fixed.map(|(length, count)| (length + 1, count)))
                    .chain([(1, y - self.shortest(part).1)]),
            ),
            Self::Columns => Ok(Self::Rows.join(part, x, y)?.transposed()),
        }
    }

    /// The least lengths of the chains beside a part.
    pub(crate) fn shortest(self, part: Option<&Position>) -> (u32, u32) {
        let (rows, cols) = part.map_or((0, 0), |part| (part.bounds().rows(), part.bounds().cols()));
        if self == Self::Arms { (cols + 1, rows) } else { (cols.max(1), cols) }
    }

    /// The bite that leaves so many cells of the first chain.
    pub(crate) fn first_bite(self, left: u32) -> Bite {
        self.upright(Bite::new(1, left + 1))
    }

    /// The bite that leaves so many cells of the second chain.
    pub(crate) fn second_bite(self, left: u32) -> Bite {
        if self == Self::Arms {
            Bite::new(left + 2, 1)
        } else {
            self.upright(Bite::new(2, left + 1))
        }
    }

    /// The bite at a cell of the part.
    pub(crate) fn fixed_bite(self, Bite { row, col }: Bite) -> Bite {
        if self == Self::Arms {
            Bite::new(row + 1, col + 1)
        } else {
            self.upright(Bite::new(row + 2, col))
        }
    }

    fn upright(self, bite: Bite) -> Bite {
        if self == Self::Columns { bite.transposed() } else { bite }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rows => "the first two rows",
            Self::Arms => "the first row and the first column",
            Self::Columns => "the first two columns",
        })
    }
}
