//! The closed formulas for `a,b,1^c` and `a,b,2,1^c`, which `lean/three_chains.lean` proves.

mod family;

use std::{fmt, str::FromStr};

use chomp_rules::{Bite, Position};

pub use self::family::ThreeChainFamily;
use crate::{
    FormulaError,
    affine::Affine,
    notation::{self, EqualRows},
};

/// The positions in which the first two rows and the first column are free, and that have a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThreeChains {
    /// `a,b,1^c`, by Berlekamp, Conway and Guy.
    WinningWays,
    /// `a,b,2,1^c`, by Xinyu Sun.
    Sun,
}

impl ThreeChains {
    /// Which of its positions are lost, in words.
    pub fn theorem(self) -> &'static str {
        match self {
            Self::WinningWays => {
                "For a >= b >= 1, the position a,b,1^c is lost exactly if its number of rows, c+2, is
  floor((2a+b)/2)                      where a+b is even, and
  min(ceil((2a-b)/2), ceil(3(a-b)/2))  where a+b is odd."
            }
            Self::Sun => {
                "For a >= b >= 2, the position a,b,2,1^c is won if a = b+1. Otherwise it is lost exactly if its number of rows, c+3, is
  floor(3a/2)+1                  where a = b,
  floor((2a+b)/2)                where a+b is odd, and
  min(ceil((2a-b)/2), 3(a-b)/2)  where a+b is even and a > b."
            }
        }
    }

    /// Every winning bite, sorted, of a position that is of either class the way round that it is.
    pub fn winning_bites(position: &Position) -> Option<Vec<Bite>> {
        let runs: Vec<_> =
            position.runs().map(|(length, count)| (length.into(), count.into())).collect();
        let shape = Shape::of(&runs, false)?;
        let wins = |&Bite { row, col }: &Bite| shape.after(row.into(), col.into()).is_lost();
        Some(position.bites().filter(wins).collect())
    }
}

impl FromStr for ThreeChains {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (runs, letters) = notation::runs(text)?;
            let is_letter = |size| (0..letters.len()).any(|index| size == Affine::variable(index));
            let is_row = |run: &EqualRows| is_letter(run.length) && run.count == 1.into();
            let is_column = |run: &EqualRows| run.length == 1.into() && is_letter(run.count);
            let third = match &runs[..] {
                [a, b, third @ .., c] if is_row(a) && is_row(b) && is_column(c) => Some(third),
                _ => None,
            };
            match third.filter(|_| letters.len() == 3) {
                Some([]) => Ok(Self::WinningWays),
                Some([third]) if *third == EqualRows::new(2, 1) => Ok(Self::Sun),
                _ => Err("write it like a,b,1^c or a,b,2,1^c".to_owned()),
            }
        };
        read().map_err(|cause| FormulaError::new(text, "pattern", cause))
    }
}

impl fmt::Display for ThreeChains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WinningWays => "a,b,1^c",
            Self::Sun => "a,b,2,1^c",
        })
    }
}

/// Rows of `a`, `b` and at most two cells, and then single cells. It may be past the limit on sides.
#[derive(Clone, Copy, Debug)]
struct Shape {
    a: i64,
    b: i64,
    third: i64,
    rows: i64,
}

impl Shape {
    /// The shape of some runs, each a length and a count, if they are of either class.
    fn of(runs: &[(i64, i64)], is_transposed: bool) -> Option<Self> {
        let row = |mut above: i64| {
            let run = runs.iter().find(|(_, count)| {
                above -= count;
                above < 0
            });
            run.map_or(0, |run| run.0)
        };
        let column = |left: i64| runs.iter().filter(|run| run.0 > left).map(|run| run.1).sum();
        let ([a, b, third, fourth], rows) = match is_transposed {
            true => ([0, 1, 2, 3].map(column), row(0)),
            false => ([0, 1, 2, 3].map(row), column(0)),
        };
        (third <= 2 && fourth <= 1).then_some(Self { a, b, third, rows })
    }

    fn after(self, row: i64, col: i64) -> Self {
        let cut =
            |its_row: i64, length: i64| if its_row < row { length } else { length.min(col - 1) };
        let rows = if col == 1 { row - 1 } else { self.rows };
        Self { a: cut(1, self.a), b: cut(2, self.b), third: cut(3, self.third), rows }
    }

    fn cells(self) -> i64 {
        self.a + self.b + self.third + (self.rows - 3).max(0)
    }

    fn is_lost(self) -> bool {
        let Self { a, b, third, rows } = self;
        let (tall, short) = (a + b / 2, (a - b / 2).min((3 * (a - b) + 1) / 2));
        match (third == 2, a - b) {
            (false, lead) => rows == if lead % 2 == 0 { tall } else { short },
            (true, 0) => rows == tall + 1,
            (true, 1) => false,
            (true, lead) => rows == if lead % 2 == 1 { tall } else { short },
        }
    }
}
