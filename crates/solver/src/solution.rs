use std::fmt;

use chomp_rules::{Bite, Outcome};
use serde::Serialize;

/// What an answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ground {
    /// A hook is lost exactly when its arms are equal.
    HookTheorem,
    /// Two rows are lost exactly when the first is one longer.
    TwoRowTheorem,
    /// A square is won at 2,2, and nowhere else.
    SquareTheorem,
    /// Every rectangle but 1x1 is won.
    StrategyStealing,
    /// The recurrence for three rows.
    ThreeRowRecurrence,
    /// The sieve, over the shapes inside the position.
    Sieve,
    /// A stored table.
    Tablebase,
    /// The periodic tables of the positions that differ from it in two chains.
    Periodicity,
    /// The formula for `a,b,1^c`, or that for `a,b,2,1^c`.
    ThreeChainTheorem,
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::HookTheorem => "the hook theorem",
            Self::TwoRowTheorem => "the two-row theorem",
            Self::SquareTheorem => "the square theorem",
            Self::StrategyStealing => "strategy stealing",
            Self::ThreeRowRecurrence => "the three-row recurrence",
            Self::Sieve => "the sieve",
            Self::Tablebase => "the tablebase",
            Self::Periodicity => "periodicity",
            Self::ThreeChainTheorem => "the theorem of three chains",
        })
    }
}

/// The truth about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The outcome for the player to move.
    pub outcome: Outcome,
    /// Every winning bite, sorted. `None` where a theorem gives the win, and the position is too
    /// large for them all to be found.
    pub winning_bites: Option<Vec<Bite>>,
    /// The first of those bites or, where they are unknown, one that the theorem names.
    pub known_bite: Option<Bite>,
    /// What the answer rests on.
    pub ground: Ground,
}

impl Solution {
    /// The solution of a position that these bites win, and no others.
    pub(crate) fn complete(bites: impl IntoIterator<Item = Bite>, ground: Ground) -> Self {
        let mut bites: Vec<_> = bites.into_iter().collect();
        bites.sort_unstable();
        bites.dedup();
        let outcome = Outcome::lost_if(bites.is_empty());
        Self { outcome, known_bite: bites.first().copied(), winning_bites: Some(bites), ground }
    }

    pub(crate) fn partial_win(known_bite: Option<Bite>, ground: Ground) -> Self {
        Self { outcome: Outcome::Win, winning_bites: None, known_bite, ground }
    }

    /// The solution of the transposed position.
    pub(crate) fn transposed(self) -> Self {
        match self.winning_bites {
            Some(bites) => Self::complete(bites.into_iter().map(Bite::transposed), self.ground),
            None => Self::partial_win(self.known_bite.map(Bite::transposed), self.ground),
        }
    }
}
