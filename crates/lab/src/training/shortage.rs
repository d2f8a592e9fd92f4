//! What a run lacks, by its own metrics.

use std::fmt;

use chomp_learner::{Body, Metrics};
use serde::Serialize;

use crate::{RunConfig, run::TimedMetrics};

/// A shortage is read from this many latest iterations.
const RECENT: usize = 20;
/// A network that is large enough soon has less than this share of its buffer wrong.
const UNFITTED: f64 = 0.002;
/// A run has stalled if its second half multiplied the lost positions found by less than this.
/// While a curriculum grows freely, they multiply many times over.
const STALLED: f64 = 1.5;

/// Something that is too small for the board, so that more training alone will not do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shortage {
    /// Positions were dropped from the buffer.
    Buffer,
    /// The network keeps getting some of its own targets wrong.
    Network,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Buffer => {
                "The buffer is too small: positions are dropped, and then count as won."
            }
            Self::Network => "The network seems too small: it cannot hold its own targets, and learning has stalled.",
        })
    }
}

impl Shortage {
    /// What a run was short of at its end. A network that lags behind its targets may yet catch
    /// up, so it is blamed only once the run has also stalled.
    pub(crate) fn of(config: &RunConfig, history: &[TimedMetrics]) -> Option<Self> {
        let mut recent = history.iter().rev().take(RECENT).map(|line| &line.metrics);
        if recent.clone().any(|metrics| metrics.dropped > 0) {
            return Some(Self::Buffer);
        }
        let is_unfitted = |metrics: &Metrics| {
            metrics.loss.is_some() && metrics.unfitted as f64 > UNFITTED * metrics.visited as f64
        };
        let found = |line: Option<&TimedMetrics>| Some(line?.metrics.believed_lost? as f64);
        let has_stalled = found(history.last())? < STALLED * found(history.get(history.len() / 2))?;
        let can_grow = config.network.body != Body::Table;
        (can_grow && has_stalled && history.len() >= RECENT && recent.all(is_unfitted))
            .then_some(Self::Network)
    }
}
