//! Makes a [`Network`] of any module in burn.

mod batching;
mod dense;
mod layers;
mod optimiser;
mod parameters;

use burn::{
    module::Module,
    tensor::{Device, Tensor},
};

pub(super) use self::{
    batching::Batching,
    dense::{DENSE_OPTIMISER, Forward, footprint, summed_loss},
    layers::Layers,
    optimiser::OptimiserConfig,
    parameters::floats,
};
use self::{
    optimiser::Optimiser,
    parameters::{matrices, matrix, with_matrices},
};
use super::{Layout, Network, Padding, Positions, Rates, Shape, Target};
use crate::{Workers, device::Backend};

/// Below this loss the rates shrink with it. Muon and Adam step as far however small the gradient
/// is, and so would wreck a network that has nothing left to learn.
const CONVERGED: f64 = 1e-3;

/// A module whose parameters are in the order of its architecture's layouts.
pub(super) trait Trainable: Module + Sync + 'static {
    const OPTIMISER: OptimiserConfig;
    /// How many batches are worth handing to a thread.
    const BATCHES_A_JOB: usize = 1;

    /// The outputs for each position, one after another.
    fn outputs(&self, positions: Positions<'_>, padding: Padding, frame: &Frame) -> Vec<f32>;

    /// The summed loss of a shard.
    fn loss(&self, positions: Positions<'_>, targets: &[Target], frame: &Frame) -> Tensor<1>;

    /// Where its sheets cross each position's line, for [`Network::crossings`].
    fn crossings(
        &self,
        _positions: Positions<'_>,
        _within: f32,
        _frame: &Frame,
    ) -> Vec<Vec<(f32, f32)>> {
        Vec::new()
    }
}

/// What a module needs to know beside its parameters.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub shape: Shape,
    pub device: Device,
    pub batching: Batching,
}

#[derive(Debug)]
pub(super) struct TensorNetwork<M> {
    model: M,
    layouts: Vec<Layout>,
    optimiser: Optimiser,
    frame: Frame,
    backend: Backend,
}

impl<M: Trainable> TensorNetwork<M> {
    pub fn new(model: M, shape: &Shape, backend: &Backend) -> Self {
        let layouts = shape.layouts();
        let optimiser = Optimiser::new(M::OPTIMISER, &layouts, matrices(&model, None));
        let (device, batching) = (backend.device(), Batching::new(backend, shape));
        Self {
            model,
            layouts,
            optimiser,
            frame: Frame { shape: *shape, device, batching },
            backend: backend.clone(),
        }
    }

    fn descend(
        &mut self,
        positions: Positions<'_>,
        targets: &[Target],
        rates: Rates,
        workers: &Workers,
    ) -> f32 {
        let frame = Frame { device: self.frame.device.clone().autodiff(), ..self.frame };
        let (shard, batch) = (frame.batching.shard(), targets.len() as f32);
        let shards = positions.chunks(shard).zip(targets.chunks(shard));
        let shards = workers.map(shards, |(positions, targets)| {
            let model = self.model.clone().train();
            let part = model.loss(positions, targets, &frame).div_scalar(batch);
            let gradients = matrices(&model, Some(&part.backward()));
            (part.into_scalar::<f32>(), gradients)
        });
        let (parts, gradients): (Vec<_>, Vec<_>) = shards.into_iter().unzip();
        let loss: f32 = parts.iter().sum();
        let share = (f64::from(loss) / CONVERGED).min(1.0);
        let rates = Rates { muon: rates.muon * share, adam: rates.adam * share, ..rates };
        let stepped = self.optimiser.step(matrices(&self.model, None), gradients, rates, workers);
        self.model = with_matrices(self.model.clone(), stepped);
        loss
    }
}

impl<M: Trainable> Network for TensorNetwork<M> {
    fn outputs(&self, positions: Positions<'_>, padding: Padding) -> Vec<f32> {
        self.backend.run(|| self.model.outputs(positions, padding, &self.frame))
    }

    fn crossings(&self, positions: Positions<'_>, within: f32) -> Vec<Vec<(f32, f32)>> {
        self.backend.run(|| self.model.crossings(positions, within, &self.frame))
    }

    fn job_size(&self) -> usize {
        self.frame.batching.batch() * M::BATCHES_A_JOB
    }

    fn step(
        &mut self,
        positions: Positions<'_>,
        targets: &[Target],
        rates: Rates,
        workers: &Workers,
    ) -> f32 {
        self.backend.clone().run(|| self.descend(positions, targets, rates, workers))
    }

    fn weights(&self) -> Vec<f32> {
        self.backend
            .run(|| Vec::from_iter(matrices(&self.model, None).into_iter().map(floats)))
            .concat()
    }

    fn set_weights(&mut self, mut weights: &[f32]) {
        let matrix = |layout| matrix(&mut weights, layout, &self.frame.device);
        self.model = with_matrices(self.model.clone(), self.layouts.iter().map(matrix).collect());
    }

    fn optimiser_state(&self) -> Vec<f32> {
        self.optimiser.momenta()
    }

    fn set_optimiser_state(&mut self, optimiser_state: &[f32], steps_taken: u64) {
        self.optimiser.set_momenta(optimiser_state, steps_taken, &self.frame.device);
    }
}
