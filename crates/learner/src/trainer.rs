//! A network in training, with the schedule of its learning rates.

use serde::{Deserialize, Serialize};

use crate::{
    TrainingConfig, Workers,
    heads::HeadSums,
    network::{Network, Padding, Positions, Rates, Shape, Target},
};

/// Muon's momentum, unless a method has its own.
const MOMENTUM: f64 = 0.95;
/// The heads are measured apart on one position of a batch in this many.
const POSITIONS_A_MEASUREMENT: usize = 16;

/// Says whether a run's budget of time is spent.
pub type Deadline = Box<dyn Fn() -> bool + Send + Sync>;

pub(crate) struct Trainer<'a> {
    pub network: Box<dyn Network>,
    pub shape: Shape,
    config: TrainingConfig,
    workers: &'a Workers,
    steps_taken: u64,
    /// See [`Rates::is_settling`].
    pub is_settling: bool,
    /// The steps of the whole run, if its method takes as many in every iteration.
    steps_in_all: Option<u64>,
    /// The share of the run that is over, where that is more than its steps say.
    progress: f64,
    momentum: f64,
    /// The share of the rates that a method's own schedule leaves.
    annealed: f64,
    pub deadline: Option<Deadline>,
    /// How the heads have done in this iteration, if the network has a policy.
    pub heads: HeadSums,
}

/// All that a trainer needs to go on.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedTrainer {
    steps_taken: u64,
    weights: Vec<f32>,
    optimiser_state: Vec<f32>,
}

impl<'a> Trainer<'a> {
    pub fn new(shape: Shape, seed: u64, config: &TrainingConfig, workers: &'a Workers) -> Self {
        let network = shape.build(workers.backend(), &mut crate::random::stream(seed, 0));
        let config = config.clone();
        Self {
            network,
            shape,
            config,
            workers,
            steps_taken: 0,
            is_settling: false,
            steps_in_all: None,
            progress: 0.0,
            momentum: MOMENTUM,
            annealed: 1.0,
            deadline: None,
            heads: HeadSums::default(),
        }
    }

    /// Lets the rates follow the steps, for a run with `training.steps` in each iteration.
    pub fn over(self, iterations: u32) -> Self {
        Self { steps_in_all: Some(u64::from(iterations) * u64::from(self.config.steps)), ..self }
    }

    pub fn with_momentum(self, momentum: f64) -> Self {
        Self { momentum, ..self }
    }

    /// Leaves only this share of the learning rates, from now on.
    pub fn anneal(&mut self, share: f64) {
        self.annealed = share;
    }

    /// Whether the run is out of time, so that its last iteration is to be cut short.
    pub fn is_late(&self) -> bool {
        self.deadline.as_ref().is_some_and(|has_passed| has_passed())
    }

    /// Says how much of the run is over in all, and how much of it by time alone.
    pub fn begin_iteration(&mut self, progress: f64, time_spent: f64) {
        self.progress = if self.steps_in_all.is_some() { time_spent } else { progress };
        self.heads = HeadSums::default();
    }

    /// The outputs for some positions, from every thread.
    pub fn outputs(&self, positions: Positions<'_>) -> Vec<f32> {
        self.network.outputs_in_parallel(positions, self.workers)
    }

    /// Calls `step` so many times, or until the run is late, and returns the mean of its losses.
    pub fn repeat(&mut self, steps: u32, mut step: impl FnMut(&mut Self) -> f32) -> Option<f32> {
        let timely = (0..steps).map_while(|_| (!self.is_late()).then(|| step(self)));
        let losses: Vec<_> = timely.collect();
        (!losses.is_empty()).then(|| losses.iter().sum::<f32>() / losses.len() as f32)
    }

    /// Takes one step on a batch, and returns its mean loss.
    pub fn step(&mut self, positions: Positions<'_>, targets: &[Target]) -> f32 {
        if self.shape.has_policy() {
            let count = targets.len().div_ceil(POSITIONS_A_MEASUREMENT);
            let sample = positions.chunks(count).take(1);
            let outputs = self.workers.map(sample, |it| self.network.outputs(it, Padding::None));
            self.heads.add(&outputs.concat(), &targets[..count]);
        }
        let rates = self.rates();
        self.steps_taken += 1;
        self.network.step(positions, targets, rates, self.workers)
    }

    /// Adagrad's rate falls by itself, and needs no schedule.
    fn rates(&self) -> Rates {
        let TrainingConfig { muon_rate, adam_rate, adagrad_rate, averaged, .. } = self.config;
        let warmup = (self.steps_taken + 1) as f64 / f64::from(self.config.warmup_steps);
        let stepped = self.steps_in_all.map_or(0.0, |all| self.steps_taken as f64 / all as f64);
        let left = 1.0 - stepped.max(self.progress);
        let share = warmup.min(left / self.config.cooldown_share).min(1.0) * self.annealed;
        Rates {
            muon: muon_rate * share,
            momentum: self.momentum,
            adam: adam_rate * share,
            adagrad: adagrad_rate,
            is_averaged: averaged,
            is_settling: self.is_settling,
        }
    }

    pub fn save(&self) -> SavedTrainer {
        let (weights, optimiser_state) = (self.network.weights(), self.network.optimiser_state());
        SavedTrainer { steps_taken: self.steps_taken, weights, optimiser_state }
    }

    /// `None` if the saved trainer is of another shape.
    pub fn restore(&mut self, saved: &SavedTrainer) -> Option<()> {
        let sizes = (self.shape.weight_count(), self.network.optimiser_state().len());
        (sizes == (saved.weights.len(), saved.optimiser_state.len())).then(|| {
            self.network.set_weights(&saved.weights);
            self.network.set_optimiser_state(&saved.optimiser_state, saved.steps_taken);
            self.steps_taken = saved.steps_taken;
        })
    }
}
