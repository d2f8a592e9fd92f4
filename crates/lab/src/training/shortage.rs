//! What a run lacks, by its own metrics.

use std::{collections::VecDeque, fmt};

use chomp_learner::Metrics;
use serde::Serialize;

/// A shortage is read from this many latest iterations.
const RECENT: usize = 20;
/// A network that is large enough soon has less than this share of its buffer wrong.
const UNFITTED: f64 = 0.002;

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
            Self::Network => "The network seems too small: it cannot hold its own targets.",
        })
    }
}

/// What each of the latest iterations was short of.
#[derive(Default)]
pub(crate) struct Shortages(VecDeque<Option<Shortage>>);

impl Shortages {
    /// Takes in the next iteration, and says what the run is now short of.
    pub fn after(&mut self, metrics: &Metrics) -> Option<Shortage> {
        let is_unfitted = metrics.unfitted as f64 > UNFITTED * metrics.visited as f64;
        self.0.push_front(match metrics.dropped {
            0 => (is_unfitted && metrics.loss.is_some()).then_some(Shortage::Network),
            _ => Some(Shortage::Buffer),
        });
        self.0.truncate(RECENT);
        let count = |shortage| self.0.iter().filter(|&&found| found == Some(shortage)).count();
        let network = (count(Shortage::Network) == RECENT).then_some(Shortage::Network);
        (count(Shortage::Buffer) > 0).then_some(Shortage::Buffer).or(network)
    }
}
