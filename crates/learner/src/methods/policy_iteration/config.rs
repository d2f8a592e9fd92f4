use serde::{Deserialize, Serialize};

use crate::setting::{InvalidSetting, within};

/// The settings of policy iteration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PolicyIterationConfig {
    /// Games an iteration. Default 256.
    pub games: usize,
    /// The most moves in a game. With 0, only its start is searched. Default 4.
    pub plies: u32,
    /// Whether the label "lost" needs a reply to every child. Default true.
    pub probe: bool,
    /// Whether the starts grow from small positions to the whole board. Default true.
    pub curriculum: bool,
    /// Random positions an iteration on which the policy's move is tested. Default 4000.
    pub reviews: usize,
    /// The most won positions in the replay buffer. With 0, there is none. Default 8000.
    pub buffer: usize,
    /// The decay, each step, of the moving average of the weights. Default 0.95.
    pub ema_decay: f64,
    /// Muon's momentum. Default 0.85.
    pub momentum: f64,
    /// After the curriculum, the learning rates fall as this power of the iterations. Default 5.
    pub annealing: f64,
}

impl Default for PolicyIterationConfig {
    fn default() -> Self {
        Self {
            games: 256,
            plies: 4,
            probe: true,
            curriculum: true,
            reviews: 4000,
            buffer: 8000,
            ema_decay: 0.95,
            momentum: 0.85,
            annealing: 5.0,
        }
    }
}

impl PolicyIterationConfig {
    pub(crate) fn validate(&self) -> Result<(), InvalidSetting> {
        within("policy_iteration.games", self.games, 1..=10_000_000)?;
        within("policy_iteration.plies", self.plies, 0..=8)?;
        within("policy_iteration.reviews", self.reviews, 0..=100_000_000)?;
        within("policy_iteration.buffer", self.buffer, 0..=100_000_000)?;
        within("policy_iteration.ema_decay", self.ema_decay, 0.0..=0.999)?;
        within("policy_iteration.momentum", self.momentum, 0.0..=0.999)?;
        within("policy_iteration.annealing", self.annealing, 0.0..=100.0)
    }
}
