//! The ways of learning. A new one is a module here, a variant of [`Method`], and its arms below.

mod afterstate;
mod algorithm;
mod alphazero;
mod domain;
mod policy_iteration;
mod td;

use std::fmt;

use chomp_rules::{Dimensions, Encode, Game};
use serde::{Deserialize, Serialize};

pub(crate) use self::algorithm::{Algorithm, Round, Setup, Size};
pub use self::{
    algorithm::Syllabus,
    policy_iteration::PolicyIterationConfig,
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
    /// The partial retrograde analysis of `afterstate`, with no network.
    MemoryOnly,
    /// A policy-and-value network, fitted to its own tree search.
    Alphazero,
    /// AlphaZero with a further loss on the true winning moves. It is supervised.
    Azal,
    /// Temporal-difference learning, over a buffer of the positions that look lost.
    Td,
    /// A policy-and-value network, fitted to a search that asks for evidence of both outcomes.
    PolicyIteration,
    /// A training loop of the caller's own, whose bites are only recorded.
    External,
}

impl Method {
    /// Whether the method sees a solver's labels.
    pub fn is_supervised(self) -> bool {
        self == Self::Azal
    }

    /// Whether the method keeps tables with an entry for every position, and so knows which it has visited.
    pub fn keeps_tables(self) -> bool {
        !matches!(self, Self::Td | Self::PolicyIteration | Self::External)
    }

    /// Whether the method's network has a policy head, and plays by that.
    pub fn has_policy(self) -> bool {
        matches!(self, Self::Alphazero | Self::Azal | Self::PolicyIteration | Self::External)
    }

    /// The shape of the method's network, if it has one.
    pub(crate) fn shape(
        self,
        config: NetworkConfig,
        game: Dimensions,
    ) -> Result<Option<Shape>, LearnerError> {
        if self == Self::External {
            return Err(LearnerError::Unsuited(
                "the method \"external\" marks the record of a training loop of your own, and trains nothing",
            ));
        }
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
            Self::PolicyIteration => Box::new(policy_iteration::PolicyIteration::new(game, setup)),
            Self::External => unreachable!("it has no shape"),
        }
    }

    /// About the most bytes that the method holds beside its network.
    pub(crate) fn memory(self, config: &LearnerConfig, size: Size) -> f64 {
        match self {
            Self::Afterstate | Self::MemoryOnly => afterstate::memory(config, size),
            Self::Alphazero | Self::Azal => alphazero::memory(config, size),
            Self::Td => td::memory(config, size.states),
            Self::PolicyIteration => policy_iteration::memory(config, size),
            Self::External => 0.0,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
