use std::fmt;

use serde::Serialize;

/// How a position ends under perfect play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// An N-position: some move leaves the opponent a loss.
    Win,
    /// A P-position: every move leaves the opponent a win.
    Loss,
}

impl Outcome {
    /// A loss if so, and otherwise a win.
    #[inline]
    pub fn lost_if(is_lost: bool) -> Self {
        if is_lost { Self::Loss } else { Self::Win }
    }

    /// The outcome of a position that has these winning moves.
    pub fn given<M>(winning_moves: &[M]) -> Self {
        Self::lost_if(winning_moves.is_empty())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Loss => "loss",
        })
    }
}

/// One of the two players of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// Moves first.
    First,
    /// Moves second.
    Second,
}

impl Side {
    /// Whose turn it is after `moves` moves.
    pub fn to_move_after(moves: usize) -> Self {
        if moves.is_multiple_of(2) { Self::First } else { Self::Second }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::First => "first",
            Self::Second => "second",
        })
    }
}
