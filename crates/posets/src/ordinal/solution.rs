//! What is known about an ordinal board, and why.

use std::fmt;

use chomp_rules::Outcome;
use chomp_solver::Ground;
use serde::Serialize;

use super::{OrdinalBoard, OrdinalCell};

/// What can be said of the outcome for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OrdinalOutcome {
    /// The board is a published open problem, or has the outcome of one.
    Open,
    /// No theorem here decides the board.
    Unknown,
    /// The outcome is proved.
    #[serde(untagged)]
    Proved(Outcome),
}

impl fmt::Display for OrdinalOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Open => f.pad("open"),
            Self::Unknown => f.pad("unknown"),
            Self::Proved(outcome) => outcome.fmt(f),
        }
    }
}

/// What an answer about an ordinal board rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OrdinalGround {
    /// Huddleston and Shurman proved that the board is lost.
    PublishedLoss,
    /// Shortening one side leaves a lost board.
    CuttingDown,
    /// Lengthening one side gives a lost board, and a base has only one losing height.
    BelowLosingHeight,
    /// A factor of 2xw, of equal arms or of a lost pair of rows leaves an outcome as it was.
    ProductTheorem,
    /// The board is finite, and was searched.
    Computed,
    /// The question is published, and has no answer yet.
    OpenProblem,
    /// No theorem here applies.
    NoTheorem,
    /// A theorem of finite Chomp that carries over.
    #[serde(untagged)]
    CarriedOver(Ground),
}

impl fmt::Display for OrdinalGround {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::PublishedLoss => "a theorem of Huddleston and Shurman",
            Self::CuttingDown => "cutting down to a lost board",
            Self::BelowLosingHeight => "the one losing height of its base",
            Self::ProductTheorem => "the product theorem",
            Self::Computed => "computation",
            Self::OpenProblem => "it comes down to an open problem",
            Self::NoTheorem => "no theorem here decides it",
            Self::CarriedOver(ground) => return ground.fmt(f),
        })
    }
}

/// A winning bite, with what it leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrdinalMove {
    /// The cell to bite.
    pub bite: OrdinalCell,
    /// The boards whose union is left. They all start at the poison.
    pub leaves: Vec<OrdinalBoard>,
}

/// All that is known about an ordinal board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OrdinalSolution {
    /// The outcome for the player to move.
    pub outcome: OrdinalOutcome,
    /// The moves that are proved to win, sorted. A win may have none that can be named.
    pub winning_moves: Vec<OrdinalMove>,
    /// Whether every other move is proved to lose.
    pub is_complete: bool,
    /// What the outcome rests on.
    pub ground: OrdinalGround,
    /// For [`OrdinalGround::BelowLosingHeight`], the taller board that is lost.
    pub taller_loss: Option<OrdinalBoard>,
}
