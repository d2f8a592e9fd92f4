use std::ops::RangeInclusive;

use chomp_rules::{Dimensions, Encode, Game};
use serde::{Deserialize, Serialize};

use crate::{
    LearnerError, Method, NetworkConfig, PolicyIterationConfig, TdConfig,
    methods::Size,
    network::Shape,
    setting::{InvalidSetting, SHARE, within},
};

/// Everything that decides what a learner learns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LearnerConfig {
    /// The way of learning. Default `afterstate`.
    pub method: Method,
    /// The source of every random choice. Default 1.
    pub seed: u64,
    /// Rounds of play and training. Default 30.
    pub iterations: u32,
    /// Whether the run also ends once its own checks find nothing to mend. Default `budget`: no.
    #[serde(skip_serializing_if = "is_default")]
    pub until: Until,
    /// The network's shape.
    pub network: NetworkConfig,
    /// Which positions an iteration visits.
    pub self_play: SelfPlayConfig,
    /// AlphaZero's tree search, and how long its games are kept.
    pub search: SearchConfig,
    /// How the network is fitted to what self-play finds.
    pub training: TrainingConfig,
    /// The settings of TD learning.
    #[serde(skip_serializing_if = "is_default")]
    pub td: TdConfig,
    /// The settings of policy iteration.
    #[serde(skip_serializing_if = "is_default")]
    pub policy_iteration: PolicyIterationConfig,
}

/// Keys that format 1 lacks are written only where they are set, so that its readers still read it.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Default for LearnerConfig {
    fn default() -> Self {
        Self {
            method: Method::default(),
            seed: 1,
            iterations: 30,
            until: Until::default(),
            network: NetworkConfig::default(),
            self_play: SelfPlayConfig::default(),
            search: SearchConfig::default(),
            training: TrainingConfig::default(),
            td: TdConfig::default(),
            policy_iteration: PolicyIterationConfig::default(),
        }
    }
}

/// What ends a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    /// The run's budget of iterations or of time.
    #[default]
    Budget,
    /// The budget, or the learner's own checks finding nothing to mend. No solver has a say.
    Perfect,
}

/// Which positions an iteration visits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SelfPlayConfig {
    /// Games, played in step. Default 2048.
    pub games: usize,
    /// The share of games that start at a random position, not at a rectangle. Default 0.3.
    pub random_starts: f64,
    /// Positions that the network is asked about, to find what it has wrong. Default 50000.
    pub reviews: usize,
    /// The logit by which the network must agree with the memory to be sure. Default 3.
    pub margin: f64,
    /// The most unvisited positions visited because the network suspects them. Default 4096.
    pub surprises: usize,
    /// The most unvisited replies tried against positions believed lost. Default 10000.
    pub refutations: usize,
    /// The most of those that go to any one position. Default 6.
    pub replies: usize,
}

impl Default for SelfPlayConfig {
    fn default() -> Self {
        Self {
            games: 2048,
            random_starts: 0.3,
            reviews: 50_000,
            margin: 3.0,
            surprises: 4096,
            refutations: 10_000,
            replies: 6,
        }
    }
}

/// AlphaZero's tree search, and how long its games are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConfig {
    /// Simulations a move. Default 100.
    pub simulations: u32,
    /// The weight of a move's prior against its value (c_puct). Default 4.
    pub exploration: f64,
    /// The share of Dirichlet noise in the root's priors. Default 0.25.
    pub noise_share: f64,
    /// The noise's concentration (alpha). Default 0.3.
    pub noise_concentration: f64,
    /// A game's first moves are drawn by their visits; later ones are the most visited. Default 2.
    pub sampled_moves: usize,
    /// Batches come from the games of this many latest iterations. Default 4.
    pub window: usize,
}

impl Default for SearchConfig {
    fn default() -> Self {
        Self {
            simulations: 100,
            exploration: 4.0,
            noise_share: 0.25,
            noise_concentration: 0.3,
            sampled_moves: 2,
            window: 4,
        }
    }
}

/// How the network is fitted to what self-play has found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainingConfig {
    /// Gradient steps an iteration. Default 30.
    pub steps: u32,
    /// Positions a step. Default 1024.
    pub batch: usize,
    /// The share of each batch that is believed lost. Default 0.4.
    pub lost_share: f64,
    /// The share drawn by how wrong or unsure the network is, and not evenly. Default 0.9.
    pub hard_share: f64,
    /// For `azal`: the weight of the loss on the true winning moves. Default 1.
    pub label_weight: f64,
    /// Muon's learning rate, for the body's matrices. Default 0.02.
    pub muon_rate: f64,
    /// Adam's learning rate, for all other parameters. Default 0.005.
    pub adam_rate: f64,
    /// Adagrad's learning rate, for all of a `windows` or `tuples` network. Default 0.1.
    #[serde(skip_serializing_if = "is_default_adagrad_rate")]
    pub adagrad_rate: f64,
    /// For `windows` and `tuples`: whether a batch is trained in shards, on every thread, whose
    /// heads are then averaged. Default false.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub averaged: bool,
    /// Steps over which the rates rise from zero. Default 60.
    pub warmup_steps: u32,
    /// The last share of the run, over which the rates fall to zero. Default 0.8.
    pub cooldown_share: f64,
}

impl Default for TrainingConfig {
    fn default() -> Self {
        Self {
            steps: 30,
            batch: 1024,
            lost_share: 0.4,
            hard_share: 0.9,
            label_weight: 1.0,
            muon_rate: 0.02,
            adam_rate: 0.005,
            adagrad_rate: 0.1,
            averaged: false,
            warmup_steps: 60,
            cooldown_share: 0.8,
        }
    }
}

// Format 1 lacks the key, so it is written only where it is set.
fn is_default_adagrad_rate(rate: &f64) -> bool {
    *rate == TrainingConfig::default().adagrad_rate
}

impl SearchConfig {
    pub(crate) fn validate(&self) -> Result<(), InvalidSetting> {
        within("search.simulations", self.simulations, 1..=50_000)?;
        within("search.exploration", self.exploration, 0.0..=1000.0)?;
        within("search.noise_share", self.noise_share, SHARE)?;
        within("search.noise_concentration", self.noise_concentration, 0.001..=1000.0)?;
        within("search.window", self.window, 1..=1_000_000)
    }
}

impl LearnerConfig {
    /// Refuses the first senseless value, by name.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        const RATE: RangeInclusive<f64> = 1e-9..=1.0;
        let Self { self_play: play, training, .. } = self;
        within("iterations", self.iterations, 1..=10_000_000)?;
        self.network.validate()?;
        within("self_play.games", play.games, 1..=1_000_000)?;
        within("self_play.random_starts", play.random_starts, SHARE)?;
        within("self_play.reviews", play.reviews, 0..=100_000_000)?;
        within("self_play.margin", play.margin, 0.0..=100.0)?;
        within("self_play.surprises", play.surprises, 0..=100_000_000)?;
        within("self_play.refutations", play.refutations, 0..=100_000_000)?;
        within("self_play.replies", play.replies, 1..=1_000_000)?;
        self.search.validate()?;
        self.td.validate()?;
        self.policy_iteration.validate()?;
        within("training.steps", training.steps, 1..=1_000_000)?;
        within("training.batch", training.batch, 1..=65_536)?;
        within("training.lost_share", training.lost_share, 0.001..=0.999)?;
        within("training.hard_share", training.hard_share, SHARE)?;
        within("training.label_weight", training.label_weight, 0.0..=1000.0)?;
        within("training.muon_rate", training.muon_rate, RATE)?;
        within("training.adam_rate", training.adam_rate, RATE)?;
        within("training.adagrad_rate", training.adagrad_rate, RATE)?;
        within("training.cooldown_share", training.cooldown_share, SHARE)
    }

    /// The shape of the network, if there is one, unless the method or the body does not suit the game.
    pub(crate) fn shape(&self, game: Dimensions) -> Result<Option<Shape>, LearnerError> {
        self.validate()?;
        if self.until == Until::Perfect && matches!(self.method, Method::Alphazero | Method::Azal) {
            return Err(LearnerError::Unsuited(
                "AlphaZero has no check of its own for `until = \"perfect\"`: take the method \"policy_iteration\" or \"td\"",
            ));
        }
        if self.method.keeps_tables() && game.states > u32::MAX.into() {
            return Err(LearnerError::Unsuited(
                "this method cannot keep a table of so many positions",
            ));
        }
        self.method.shape(self.network, game)
    }

    /// About the most bytes that a learner of a game will hold, if it can learn that game.
    pub fn memory(&self, game: &(impl Game + Encode), threads: usize) -> Result<f64, LearnerError> {
        let dimensions = game.dimensions();
        let numbers = self.shape(dimensions)?.map_or(0.0, |shape| {
            let shard = shape.architecture.shard();
            let shards = self.training.batch.div_ceil(shard);
            let [a_weight, a_position] = shape.architecture.footprint(&shape, shards);
            shape.weight_count() as f64 * a_weight as f64
                + a_position as f64 * (shard * shards.min(threads)) as f64
        });
        let Dimensions { states, grid, .. } = dimensions;
        let size = Size { states, grid, most_moves: game.size(&game.whole()) as usize, threads };
        Ok(self.method.memory(self, size) + numbers * size_of::<f32>() as f64)
    }
}
