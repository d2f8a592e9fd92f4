//! The ways of learning. A new one is a module here, a variant of [`Method`], and its arms below.

mod afterstate;
mod algorithm;
mod alphazero;
mod td;

use std::fmt;

use chomp_rules::{Dimensions, Encode, Game};
use serde::{Deserialize, Serialize};

pub(crate) use self::algorithm::{Algorithm, Report, Round, Setup, Size};
pub use self::{
    algorithm::Syllabus,
    td::{Targets, TdConfig},
};
use crate::{
    LearnerConfig,
    error::LearnerError,
    network::{Body, NetworkConfig, Shape},
};

/// A way of learning. See `docs/learner.md`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// A partial retrograde analysis, distilled into a network that scores the position after a move.
    #[default]
    Afterstate,
    /// That analysis, with no network.
    MemoryOnly,
    /// A policy-and-value network, fitted to its own tree search.
    Alphazero,
    /// AlphaZero with a further loss on the true winning moves. It is supervised.
    Azal,
    /// Temporal-difference learning, over a buffer of the positions that look lost.
    Td,
}

impl Method {
    /// Whether it sees a solver's labels.
    pub fn is_supervised(self) -> bool {
        self == Self::Azal
    }

    /// Whether it keeps tables with an entry for every position, and so knows which it has visited.
    pub fn keeps_tables(self) -> bool {
        self != Self::Td
    }

    pub(crate) fn has_policy(self) -> bool {
        matches!(self, Self::Alphazero | Self::Azal)
    }

    /// The shape of its network, if it has one.
    pub(crate) fn shape(
        self,
        config: NetworkConfig,
        game: Dimensions,
    ) -> Result<Option<Shape>, LearnerError> {
        if config.body == Body::Sheets && !matches!(self, Self::Afterstate | Self::MemoryOnly) {
            return Err(LearnerError::Unsuited(
                "the body `sheets` learns from a memory: take the method \"afterstate\"",
            ));
        }
        (self != Self::MemoryOnly).then(|| Shape::new(config, game, self.has_policy())).transpose()
    }

    pub(crate) fn begin<'a, G: Game + Encode>(
        self,
        game: &'a G,
        setup: Setup<'a, '_>,
    ) -> Box<dyn Algorithm<'a> + 'a> {
        match self {
            Self::Afterstate | Self::MemoryOnly => {
                Box::new(afterstate::Afterstate::new(game, setup))
            }
            Self::Alphazero | Self::Azal => Box::new(alphazero::AlphaZero::new(game, setup)),
            Self::Td => Box::new(td::Td::new(game, setup)),
        }
    }

    /// About the most bytes that it holds beside its network.
    pub(crate) fn memory(self, config: &LearnerConfig, size: Size) -> f64 {
        match self {
            Self::Afterstate | Self::MemoryOnly => afterstate::memory(config, size),
            Self::Alphazero | Self::Azal => alphazero::memory(config, size),
            Self::Td => td::memory(config, size.states),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
