use serde::{Deserialize, Serialize};

use super::collect::REVIEWS_A_FINDING;
use crate::setting::{InvalidSetting, SHARE, within};

/// What a position's target is computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Targets {
    /// The network's logits for those of its children that are in the buffer.
    OneStep,
    /// The children's own targets, from the smallest up. The buffer then acts as a sparse memory.
    Backward,
}

/// The settings of [`Method::Td`](crate::Method::Td).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TdConfig {
    /// What a position's target is computed from. Default `one_step`.
    pub targets: Targets,
    /// The share of the run over which the starts grow to the whole board. Default 0.7.
    pub curriculum: f64,
    /// Games an iteration. Default 10000.
    pub games: usize,
    /// Random positions an iteration that the network is asked about. Default 50000.
    pub reviews: usize,
    /// Whether a position is trained as lost only once every reply has an answer. Default true.
    pub probe: bool,
    /// The most passes of training an iteration, but for those that mend the check's last few
    /// mistakes. With 0, the network never learns. Default 12.
    pub passes: u32,
    /// The most positions kept from one iteration to the next. Default 4000000.
    pub buffer: usize,
}

impl Default for TdConfig {
    fn default() -> Self {
        Self {
            targets: Targets::OneStep,
            curriculum: 0.7,
            games: 10_000,
            reviews: 50_000,
            probe: true,
            passes: 12,
            buffer: 4_000_000,
        }
    }
}

impl TdConfig {
    /// The most positions held during an iteration: the buffer, and room for what is found.
    pub(super) fn most_held(&self) -> usize {
        self.buffer + 2 * self.games + self.reviews / REVIEWS_A_FINDING
    }

    pub(crate) fn validate(&self) -> Result<(), InvalidSetting> {
        within("td.curriculum", self.curriculum, SHARE)?;
        within("td.games", self.games, 1..=100_000_000)?;
        within("td.reviews", self.reviews, 0..=1_000_000_000)?;
        within("td.passes", self.passes, 0..=10_000)?;
        within("td.buffer", self.buffer, 1..=1_000_000_000)
    }
}
