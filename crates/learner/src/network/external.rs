//! A network that is the caller's own, in another language or on another device.

use std::{
    fmt::Debug,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use chomp_rules::Board;

use super::{Network, Padding, Positions, Rates, Shape, Target};
use crate::{TrainingConfig, Workers};

/// A network of the caller's, for the body `external`. It takes bars as their row lengths, one after
/// another, each padded with zeros to the board's rows. A call that fails gives `None`.
pub trait Model: Debug + Send + Sync {
    /// For each bar, a logit for "the player to move here loses" and then, if the method has a
    /// policy, one for each cell of the board.
    fn predict(&self, lengths: Vec<u32>) -> Option<Vec<f32>>;

    /// Takes one step on a batch, and returns its loss, if it reports one.
    fn fit(&self, batch: Batch) -> Option<Option<f32>>;

    /// Its weights, and perhaps its optimiser, as safetensors. It is empty if it cannot be saved.
    fn save(&self, with_optimiser: bool) -> Option<Vec<u8>>;

    /// Goes on from what [`Model::save`] gave.
    fn load(&self, saved: &[u8]) -> Option<()>;

    /// The number of its weights, if it says.
    fn weight_count(&self) -> Option<usize>;
}

/// What a [`Model`] is to learn in one step.
#[derive(Debug)]
pub struct Batch {
    /// The bars: `[n, rows]`.
    pub lengths: Vec<u32>,
    /// The value's targets: `[n]`.
    pub is_lost: Vec<bool>,
    /// The policy's targets, if the method has one: `[n, cells]`, all 0 for a bar that has none.
    pub policy: Option<Vec<f32>>,
    /// The share of its learning rate that the method's schedule leaves.
    pub rate_share: f64,
}

/// Its clones are the same network.
#[derive(Clone, Debug)]
pub(crate) struct External {
    pub model: Arc<dyn Model>,
    pub board: Board,
    pub outputs: usize,
    /// The rate of which the trainer gives a share.
    full_rate: f64,
    has_failed: Arc<AtomicBool>,
    reports_loss: Arc<AtomicBool>,
}

impl External {
    pub fn new(model: Arc<dyn Model>, shape: &Shape, training: &TrainingConfig) -> Self {
        Self {
            model,
            board: shape.game.bar.expect("the shape has been checked"),
            outputs: shape.outputs,
            full_rate: training.adam_rate,
            has_failed: Arc::default(),
            reports_loss: Arc::default(),
        }
    }

    /// Whether a call has failed. All outputs are 0 from then on, and must not be kept.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Relaxed)
    }

    pub fn reports_loss(&self) -> bool {
        self.reports_loss.load(Relaxed)
    }

    fn call<T>(&self, call: impl FnOnce(&dyn Model) -> Option<T>) -> Option<T> {
        let answer = (!self.has_failed()).then(|| call(&*self.model)).flatten();
        self.has_failed.fetch_or(answer.is_none(), Relaxed);
        answer
    }

    fn lengths(&self, positions: Positions<'_>) -> Vec<u32> {
        let rows = self.board.rows() as usize;
        let mut lengths = Vec::with_capacity(positions.len() * rows);
        for index in 0..positions.len() {
            positions.push_rows(index, &mut lengths);
            lengths.resize((index + 1) * rows, 0);
        }
        lengths
    }

    fn policies(&self, targets: &[Target]) -> Vec<f32> {
        let cells = self.outputs - 1;
        let mut policies = vec![0.0; targets.len() * cells];
        for (policy, target) in policies.chunks_mut(cells).zip(targets) {
            target.policy.iter().for_each(|&(action, weight)| policy[action] = weight);
        }
        policies
    }
}

/// The caller's model keeps its weights and its optimiser to itself.
impl Network for External {
    fn outputs(&self, positions: Positions<'_>, _: Padding) -> Vec<f32> {
        let count = positions.len() * self.outputs;
        let predict = |model: &dyn Model| {
            model.predict(self.lengths(positions)).filter(|outputs| outputs.len() == count)
        };
        (count > 0).then(|| self.call(predict)).flatten().unwrap_or_else(|| vec![0.0; count])
    }

    fn job_size(&self) -> usize {
        ((1 << 22) / self.outputs).clamp(1, 1 << 15)
    }

    fn step(
        &mut self,
        positions: Positions<'_>,
        targets: &[Target],
        rates: Rates,
        _: &Workers,
    ) -> f32 {
        let batch = Batch {
            lengths: self.lengths(positions),
            is_lost: targets.iter().map(|target| target.is_lost).collect(),
            policy: (self.outputs > 1).then(|| self.policies(targets)),
            rate_share: rates.adam / self.full_rate,
        };
        let loss = self.call(|model| model.fit(batch)).flatten();
        self.reports_loss.store(loss.is_some(), Relaxed);
        loss.unwrap_or(0.0)
    }

    fn weights(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_weights(&mut self, _: &[f32]) {}

    fn optimiser_state(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_optimiser_state(&mut self, _: &[f32], _: u64) {}
}
