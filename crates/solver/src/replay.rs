use std::fmt;

use chomp_rules::{Bite, Board, Outcome, Position, Side};
use serde::Serialize;

use crate::{Solution, Solver, SolverError};

/// What a bite was worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It kept the win.
    Winning,
    /// It gave the win away.
    Blunder,
    /// No bite would have won.
    Lost,
}

impl Verdict {
    /// The verdict on a move, from the outcomes before it and after it.
    pub fn new(before: Outcome, after: Outcome) -> Self {
        match (before, after) {
            (Outcome::Loss, _) => Self::Lost,
            (Outcome::Win, Outcome::Loss) => Self::Winning,
            (Outcome::Win, Outcome::Win) => Self::Blunder,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Winning => "winning",
            Self::Blunder => "blunder",
            Self::Lost => "lost",
        })
    }
}

/// One move of a replayed game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JudgedBite {
    /// The position that it was made in.
    pub position: Position,
    /// The bite.
    pub bite: Bite,
    /// What it was worth.
    pub verdict: Verdict,
    /// The bites that win there, as far as they are known.
    pub winning_bites: Vec<Bite>,
}

/// A game with a verdict on each bite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    /// The moves, in order.
    pub moves: Vec<JudgedBite>,
    /// Who ate the poison, if anyone has.
    pub loser: Option<Side>,
}

/// Why a game could not be judged.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    /// A bite names a cell that is not there.
    #[error("move {} is illegal: its cell is not on the bar any more", .index + 1)]
    Illegal {
        /// Its place among the bites, from 0.
        index: usize,
    },
    /// A position could not be solved.
    #[error(transparent)]
    Solver(#[from] SolverError),
}

impl Solver {
    /// Plays `bites` from a full board, and judges each.
    pub fn replay(&self, board: Board, bites: &[Bite]) -> Result<Replay, ReplayError> {
        self.replay_from(board.into(), bites)
    }

    /// Plays `bites` from any position, and judges each.
    pub fn replay_from(&self, start: Position, bites: &[Bite]) -> Result<Replay, ReplayError> {
        let mut positions = vec![start];
        for (index, &bite) in bites.iter().enumerate() {
            let after = positions.get(index).and_then(|position| position.after(bite).ok());
            positions.extend(after.ok_or(ReplayError::Illegal { index })?);
        }
        let solutions = self.solve_all(&positions)?;
        let finished = positions.len() == bites.len();
        let moves =
            positions.into_iter().zip(bites).enumerate().map(|(index, (position, &bite))| {
                let left = solutions.get(index + 1).map_or(Outcome::Win, |left| left.outcome);
                let verdict = Verdict::new(solutions[index].outcome, left);
                let Solution { winning_bites, known_bite, .. } = &solutions[index];
                let winning_bites =
                    winning_bites.clone().unwrap_or_else(|| Vec::from_iter(*known_bite));
                JudgedBite { position, bite, verdict, winning_bites }
            });
        Ok(Replay {
            moves: moves.collect(),
            loser: finished.then(|| Side::to_move_after(bites.len() - 1)),
        })
    }
}
