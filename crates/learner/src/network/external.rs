//! A network that is the caller's own, in another language or on another device.

use std::fmt::Debug;

use super::{Network, Padding, Positions, Rates, Target};
use crate::Workers;

/// Takes bars as their row lengths, one after another, each padded with zeros to the board's rows.
/// Once a call has failed, it gives `None`.
pub trait Model: Debug + Send + Sync {
    /// For each bar, a logit for "the player to move here loses".
    fn predict(&self, lengths: Vec<u32>) -> Option<Vec<f32>>;

    /// Takes one step on a batch, and returns its loss.
    fn fit(&self, lengths: Vec<u32>, is_lost: Vec<bool>) -> Option<f32>;
}

#[derive(Debug)]
pub(crate) struct External {
    pub model: Box<dyn Model>,
    pub rows: usize,
}

impl External {
    fn lengths(&self, positions: Positions<'_>) -> Vec<u32> {
        let mut lengths = Vec::with_capacity(positions.len() * self.rows);
        for index in 0..positions.len() {
            positions.push_rows(index, &mut lengths);
            lengths.resize((index + 1) * self.rows, 0);
        }
        lengths
    }
}

/// The caller's model keeps its weights to itself. A failed call shows as NaN.
impl Network for External {
    fn outputs(&self, positions: Positions<'_>, _: Padding) -> Vec<f32> {
        let logits = (positions.len() > 0).then(|| self.model.predict(self.lengths(positions)));
        logits.flatten().unwrap_or_else(|| vec![f32::NAN; positions.len()])
    }

    fn job_size(&self) -> usize {
        1 << 15
    }

    fn step(&mut self, positions: Positions<'_>, targets: &[Target], _: Rates, _: &Workers) -> f32 {
        let is_lost = targets.iter().map(|target| target.is_lost).collect();
        self.model.fit(self.lengths(positions), is_lost).unwrap_or(f32::NAN)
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
