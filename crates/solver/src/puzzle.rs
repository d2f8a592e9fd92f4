//! The Chocolate Game, by Olaf Parczyk and Silas Rathke (MATH+ Advent calendar).

use std::{fmt, num::NonZeroU64};

use chomp_rules::Board;
use num_rational::Ratio;
use serde::{Serialize, Serializer};

use crate::{Solver, SolverError};

const LONGEST_SIDE_CHECKED: u64 = 12;
const ANSWERS: u8 = 10;

/// An exact probability, written as a reduced fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probability(Ratio<u128>);

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0.numer(), self.0.denom())
    }
}

impl Serialize for Probability {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How likely a bar with random sides is to be a first-player win.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Puzzle {
    /// Each side is drawn evenly from 1 to this.
    pub max: NonZeroU64,
    /// The probability that the first player wins.
    pub probability: Probability,
    /// The puzzle's answer, 1 to 10: which tenth the probability falls in.
    pub answer: u8,
    /// Every bar up to this one was solved, to check the argument.
    pub checked_up_to: Board,
    /// The bars that the first player loses among those solved.
    pub lost_bars: Vec<Board>,
}

impl Solver {
    /// Answers the puzzle for sides up to `max`. Strategy stealing wins every bar but 1x1.
    pub fn puzzle(&self, max: NonZeroU64) -> Result<Puzzle, SolverError> {
        let bars = u128::from(max.get()).pow(2);
        let probability = Ratio::new(bars - 1, bars);
        let tenths =
            (1..ANSWERS).filter(|&tenth| probability >= Ratio::new(tenth.into(), ANSWERS.into()));
        let answer = 1 + tenths.count() as u8;

        let side = max.get().min(LONGEST_SIDE_CHECKED) as u32;
        let checked_up_to = Board::new(side, side).expect("the side is small and not zero");
        let lost =
            self.openings(checked_up_to)?.into_iter().filter(|bar| bar.winning_bites.is_empty());
        let lost_bars: Vec<_> = lost.map(|bar| bar.board).collect();
        assert!(
            matches!(lost_bars[..], [only] if only.cells() == 1),
            "the sieve contradicts strategy stealing: {lost_bars:?}"
        );
        Ok(Puzzle { max, probability: Probability(probability), answer, checked_up_to, lost_bars })
    }
}
