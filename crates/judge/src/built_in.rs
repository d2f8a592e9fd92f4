//! The players that need no training, by name. A new one is a variant here.

use chomp_rules::Player;
use chomp_solver::{Solvable, Solver};

use crate::{ExactPlayer, RandomPlayer, players::TreeSearch};

/// The most simulations a move that a player may be named with.
pub const MOST_SIMULATIONS: u32 = 50_000;

/// A player that needs no training.
#[derive(Clone, Debug)]
pub enum BuiltIn {
    /// `exact`.
    Exact(ExactPlayer),
    /// `random` or `classic`.
    Random(RandomPlayer),
    /// `random@N` or `classic@N`.
    Search(TreeSearch),
}

/// What is wrong with the end of `PLAYER@N`.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    /// The player is `exact`.
    #[error("`exact` needs no search")]
    Needless,
    /// It is no number, or too large.
    #[error("after @ come from 0 to {MOST_SIMULATIONS} simulations")]
    Count,
}

/// The two parts of `PLAYER@N`. Any other name, such as a path with an `@` in it, has only one.
pub fn split_search(name: &str) -> Result<(&str, Option<u32>), SearchError> {
    let parts = name.rsplit_once('@').filter(|(_, count)| !count.contains(['/', '\\', '.']));
    let Some((player, count)) = parts else { return Ok((name, None)) };
    match count.parse() {
        Ok(1..) if player == "exact" => Err(SearchError::Needless),
        Ok(simulations @ 0..=MOST_SIMULATIONS) => Ok((player, Some(simulations))),
        _ => Err(SearchError::Count),
    }
}

impl BuiltIn {
    /// The player of a name, if there is one, with so many simulations a move.
    pub fn named(name: &str, simulations: u32, seed: u64, solver: &Solver) -> Option<Self> {
        let rollout = match name {
            "exact" => return Some(Self::Exact(ExactPlayer::new(solver))),
            "random" => RandomPlayer::new(seed),
            "classic" => RandomPlayer::classic(seed),
            _ => return None,
        };
        Some(match simulations {
            0 => Self::Random(rollout),
            _ => {
                Self::Search(TreeSearch { rollout, simulations, context: solver.context().clone() })
            }
        })
    }

    /// Whether it knows the textbook strategies, which are of Chomp alone.
    pub fn is_classic(&self) -> bool {
        matches!(self, Self::Random(rollout) | Self::Search(TreeSearch { rollout, .. }) if rollout.is_classic)
    }

    /// The player, under any rules.
    pub fn player<R: Solvable>(&self) -> &dyn Player<R> {
        match self {
            Self::Exact(player) => player,
            Self::Random(player) => player,
            Self::Search(player) => player,
        }
    }
}
