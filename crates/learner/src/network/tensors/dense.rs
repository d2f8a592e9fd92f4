//! Modules that take a row of inputs for each position, and give its logits.

use burn::{
    module::Module,
    tensor::{
        Device, Tensor, TensorData,
        activation::{log_sigmoid, log_softmax},
    },
};

use super::{Frame, OptimiserConfig, Trainable, floats};
use crate::network::{Padding, Positions, Shape, Target};

/// Far enough below any logit for its softmax to be 0. Infinity times a zero target would be NaN.
const ILLEGAL: f32 = -1e4;

/// A logit this far on the right side has no gradient, which would otherwise be subnormal, and slow.
const CERTAIN: f32 = 50.0;

pub(crate) const DENSE_OPTIMISER: OptimiserConfig =
    OptimiserConfig { has_muon: true, beta_2: 0.999, clip_norm: None };

/// A module that takes a row of inputs for each position.
pub(crate) trait Forward: Module + Sync + 'static {
    fn input_count(shape: &Shape) -> usize;

    /// Sets the inputs for one of the positions. They arrive as zeros.
    fn encode(shape: &Shape, positions: Positions<'_>, index: usize, inputs: &mut [f32]);

    /// `[batch, inputs]` to `[batch, outputs]`.
    fn forward(&self, inputs: Tensor<2>) -> Tensor<2>;
}

/// The footprint of a residual network with so many units in each layer.
pub(crate) fn footprint(shape: &Shape, units: usize, shards: usize) -> [usize; 2] {
    [12 + shards, shape.game.features + 16 * units * (shape.config.blocks + 1) + 8 * shape.outputs]
}

impl<M: Forward> Trainable for M {
    const OPTIMISER: OptimiserConfig = DENSE_OPTIMISER;

    fn outputs(&self, positions: Positions<'_>, padding: Padding, frame: &Frame) -> Vec<f32> {
        let batch = |positions: Positions<'_>| {
            let rows = frame.batching.rows(positions.len(), padding);
            let outputs = self.forward(inputs::<M>(positions, rows, frame));
            floats(outputs).into_iter().take(positions.len() * frame.shape.outputs)
        };
        positions.chunks(frame.batching.batch()).flat_map(batch).collect()
    }

    fn loss(&self, positions: Positions<'_>, targets: &[Target], frame: &Frame) -> Tensor<1> {
        summed_loss(
            self.forward(inputs::<M>(positions, positions.len(), frame)),
            targets,
            &frame.device,
        )
    }
}

/// Any rows past the positions are padding.
fn inputs<M: Forward>(positions: Positions<'_>, rows: usize, frame: &Frame) -> Tensor<2> {
    let count = M::input_count(&frame.shape);
    let mut inputs = vec![0.0; rows * count];
    for (index, row) in inputs.chunks_mut(count).take(positions.len()).enumerate() {
        M::encode(&frame.shape, positions, index, row);
    }
    Tensor::from_data(TensorData::new(inputs, [rows, count]), &frame.device)
}

/// The summed cross-entropy of `[batch, outputs]` logits: on outcomes, and on any policy head.
pub(crate) fn summed_loss(outputs: Tensor<2>, targets: &[Target], device: &Device) -> Tensor<1> {
    match outputs.dims()[1] - 1 {
        0 => of_outcomes(outputs, targets, device),
        moves => {
            of_outcomes(outputs.clone().narrow(1, 0, 1), targets, device)
                + of_policies(outputs.narrow(1, 1, moves), targets, device)
        }
    }
}

fn of_outcomes(logits: Tensor<2>, targets: &[Target], device: &Device) -> Tensor<1> {
    let signs: Vec<f32> =
        targets.iter().map(|target| if target.is_lost { 1.0 } else { -1.0 }).collect();
    let signs = Tensor::from_data(TensorData::new(signs, logits.dims()), device);
    log_sigmoid((logits * signs).clamp_max(CERTAIN)).sum().neg()
}

fn of_policies(logits: Tensor<2>, targets: &[Target], device: &Device) -> Tensor<1> {
    let [rows, moves] = logits.dims();
    let (mut masks, mut weights) = (vec![ILLEGAL; rows * moves], vec![0.0; rows * moves]);
    for (row, target) in targets.iter().enumerate() {
        for &(index, weight) in &target.policy {
            (masks[row * moves + index], weights[row * moves + index]) = (0.0, weight);
        }
    }
    let [masks, weights] = [masks, weights]
        .map(|numbers| Tensor::from_data(TensorData::new(numbers, logits.dims()), device));
    (log_softmax(logits + masks, 1) * weights).sum().neg()
}
