//! The forward and backward passes, in vectors of sixteen numbers.

use std::{array, iter};

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::slots::Slots;
use crate::network::Target;

const LANES: usize = 16;
/// The numbers in a row of the table.
pub(super) const WIDTH: usize = 2 * LANES;
pub(super) const HIDDEN: usize = LANES;
/// The slope of each unit below zero. With none, a few positions stay wrong for ever.
pub(super) const LEAK: f32 = 0.1;
/// Adagrad's sums begin here.
pub(super) const FIRST_SQUARE: f32 = 0.01;
/// An outcome this far on the right side is not learned further.
const MARGIN: f32 = 6.0;
/// Rows are fetched for this many positions at once, so that their cache misses overlap.
const BLOCK: usize = 32;

/// A cache line of numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct CacheLine(pub [f32; LANES]);

#[derive(Debug)]
pub(super) struct Parameters {
    pub table: Vec<[CacheLine; 2]>,
    /// The hidden layer's weights by input, and the same by unit for the backward pass.
    by_input: [CacheLine; WIDTH],
    by_unit: [[CacheLine; 2]; HIDDEN],
    hidden_bias: CacheLine,
    /// Each output's weights and bias.
    outputs: Vec<(CacheLine, f32)>,
    /// Adagrad's sums of squared gradients: for each row, for the hidden layer, for each output.
    pub squares: Vec<f32>,
}

impl Parameters {
    pub fn zeros(slots: usize, outputs: usize) -> Self {
        Self {
            table: vec![Default::default(); slots],
            by_input: Default::default(),
            by_unit: Default::default(),
            hidden_bias: CacheLine::default(),
            outputs: vec![Default::default(); outputs],
            squares: vec![FIRST_SQUARE; slots + 1 + outputs],
        }
    }

    /// A copy whose table has only these rows.
    pub fn excerpt(&self, rows: &[u32]) -> Self {
        let squares = rows.iter().map(|&row| self.squares[row as usize]);
        Self {
            table: rows.iter().map(|&row| self.table[row as usize]).collect(),
            outputs: self.outputs.clone(),
            squares: squares.chain(self.squares[self.table.len()..].iter().copied()).collect(),
            ..*self
        }
    }

    pub fn weights(&self) -> Vec<f32> {
        let mut weights = Vec::with_capacity(WIDTH * self.table.len() + self.head_length());
        self.table.as_flattened().iter().for_each(|line| weights.extend(line.0));
        self.push_head_weights(&mut weights);
        weights
    }

    pub fn set_weights(&mut self, weights: &[f32]) {
        let (table, head) = weights.split_at(WIDTH * self.table.len());
        for (line, numbers) in iter::zip(self.table.as_flattened_mut(), table.as_chunks().0) {
            line.0 = *numbers;
        }
        self.set_head_weights(head);
    }

    /// All that is not of the table: its weights, and then their sums of squares.
    pub fn head(&self) -> Vec<f32> {
        let mut head = Vec::new();
        self.push_head_weights(&mut head);
        head.extend(&self.squares[self.table.len()..]);
        head
    }

    pub fn set_head(&mut self, head: &[f32]) {
        let (weights, squares) = head.split_at(self.head_length());
        self.set_head_weights(weights);
        self.squares[self.table.len()..].copy_from_slice(squares);
    }

    fn head_length(&self) -> usize {
        (WIDTH + 1) * HIDDEN + (HIDDEN + 1) * self.outputs.len()
    }

    fn push_head_weights(&self, weights: &mut Vec<f32>) {
        weights.extend(self.by_input.iter().chain([&self.hidden_bias]).flat_map(|line| line.0));
        for unit in 0..HIDDEN {
            weights.extend(self.outputs.iter().map(|(line, _)| line.0[unit]));
        }
        weights.extend(self.outputs.iter().map(|&(_, bias)| bias));
    }

    fn set_head_weights(&mut self, weights: &[f32]) {
        let (count, (hidden, output)) =
            (self.outputs.len(), weights.split_at((WIDTH + 1) * HIDDEN));
        let lines = self.by_input.iter_mut().chain([&mut self.hidden_bias]);
        for (line, numbers) in lines.zip(hidden.as_chunks().0) {
            line.0 = *numbers;
        }
        let half = |unit: usize, half: usize| {
            CacheLine(array::from_fn(|lane| self.by_input[half * LANES + lane].0[unit]))
        };
        self.by_unit = array::from_fn(|unit| [half(unit, 0), half(unit, 1)]);
        for (index, head) in self.outputs.iter_mut().enumerate() {
            let weight = |unit| output[unit * count + index];
            *head = (CacheLine(array::from_fn(weight)), weight(HIDDEN));
        }
    }

    /// The first layer's activations: the sum of a position's rows, through a leaky ReLU.
    #[inline(always)]
    fn embed<S: Simd>(&self, simd: S, slots: &[u32]) -> [CacheLine; 2] {
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        for &slot in slots {
            let row = &self.table[slot as usize];
            sums = [sums[0] + row[0].load(simd), sums[1] + row[1].load(simd)];
        }
        [leaky(sums[0]).into(), leaky(sums[1]).into()]
    }

    #[inline(always)]
    fn hidden<S: Simd>(&self, simd: S, embedded: &[CacheLine; 2]) -> f32x16<S> {
        // Four sums, so that no product waits for the one before it.
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        let activations = embedded.iter().flat_map(|line| line.0.as_chunks::<4>().0);
        for (weights, activations) in iter::zip(self.by_input.as_chunks::<4>().0, activations) {
            sums = [
                weights[0].load(simd).mul_add(activations[0], sums[0]),
                weights[1].load(simd).mul_add(activations[1], sums[1]),
                weights[2].load(simd).mul_add(activations[2], sums[2]),
                weights[3].load(simd).mul_add(activations[3], sums[3]),
            ];
        }
        leaky((sums[0] + sums[1]) + (sums[2] + sums[3]) + self.hidden_bias.load(simd))
    }

    #[inline(always)]
    fn output<S: Simd>(&self, simd: S, index: usize, hidden: f32x16<S>) -> f32 {
        let (weights, bias) = &self.outputs[index];
        (weights.load(simd) * hidden).reduce_sum() + bias
    }

    /// Adds to one of Adagrad's sums, and returns the multiple of the gradient to step by.
    #[inline(always)]
    fn step_size(&mut self, index: usize, mean_square: f32, rate: f32) -> f32 {
        self.squares[index] += mean_square;
        -rate / self.squares[index].sqrt()
    }

    /// Steps every parameter that took part, given the loss's gradient for some of the outputs.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        slots: &[u32],
        (embedded, hidden): (&[CacheLine; 2], f32x16<S>),
        errors: &[(usize, f32)],
        rate: f32,
    ) {
        let (zero, head) = (f32x16::splat(simd, 0.0), self.table.len());
        let mut at_hidden = zero;
        let hidden_square = (hidden * hidden).reduce_sum() + 1.0;
        for &(index, error) in errors {
            let step =
                error * self.step_size(head + 1 + index, error * error * hidden_square, rate);
            let (weights, bias) = &mut self.outputs[index];
            at_hidden = weights.load(simd).mul_add(error, at_hidden);
            weights.add(hidden, step);
            *bias += step;
        }
        let at_hidden = through_leaky(at_hidden, hidden);

        let inputs = [embedded[0].load(simd), embedded[1].load(simd)];
        let input_square = (inputs[0] * inputs[0] + inputs[1] * inputs[1]).reduce_sum() + 1.0;
        let square = (at_hidden * at_hidden).reduce_sum() * input_square;
        let steps = at_hidden * self.step_size(head, square, rate);
        let mut at_input = [zero; 2];
        for (unit, weights) in self.by_unit.iter_mut().enumerate() {
            for half in 0..2 {
                at_input[half] = weights[half].load(simd).mul_add(at_hidden[unit], at_input[half]);
                weights[half].add(inputs[half], steps[unit]);
            }
        }
        for (input, weights) in self.by_input.iter_mut().enumerate() {
            weights.add(steps, embedded[input / LANES].0[input % LANES]);
        }
        self.hidden_bias.add(steps, 1.0);

        let at_row = [through_leaky(at_input[0], inputs[0]), through_leaky(at_input[1], inputs[1])];
        let square = (at_row[0] * at_row[0] + at_row[1] * at_row[1]).reduce_sum() / WIDTH as f32;
        for &slot in slots {
            let step = self.step_size(slot as usize, square, rate);
            let row = &mut self.table[slot as usize];
            row[0].add(at_row[0], step);
            row[1].add(at_row[1], step);
        }
    }
}

impl CacheLine {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, vector: f32x16<S>, times: f32) {
        *self = vector.mul_add(times, self.load(vector.simd)).into();
    }
}

impl<S: Simd> From<f32x16<S>> for CacheLine {
    #[inline(always)]
    fn from(vector: f32x16<S>) -> Self {
        Self(vector.into())
    }
}

#[inline(always)]
fn leaky<S: Simd>(sum: f32x16<S>) -> f32x16<S> {
    sum.max(sum * LEAK)
}

/// The gradient before a leaky ReLU, from the one after it.
#[inline(always)]
fn through_leaky<S: Simd>(gradient: f32x16<S>, activation: f32x16<S>) -> f32x16<S> {
    activation.simd_gt(0.0).select(gradient, gradient * LEAK)
}

#[simd]
pub(super) fn outputs<S: Simd>(simd: S, parameters: &Parameters, slots: &Slots) -> Vec<f32> {
    let mut outputs = Vec::with_capacity(slots.len() * parameters.outputs.len());
    let mut embedded = [[CacheLine::default(); 2]; BLOCK];
    for first in (0..slots.len()).step_by(BLOCK) {
        let block = &mut embedded[..BLOCK.min(slots.len() - first)];
        for (index, sum) in iter::zip(first.., &mut *block) {
            *sum = parameters.embed(simd, slots.of(index));
        }
        for sum in &*block {
            let hidden = parameters.hidden(simd, sum);
            for index in 0..parameters.outputs.len() {
                outputs.push(parameters.output(simd, index, hidden));
            }
        }
    }
    outputs
}

/// Takes a step of Adagrad on each example in turn, and returns their summed cross-entropy.
#[simd]
pub(super) fn train<S: Simd>(
    simd: S,
    parameters: &mut Parameters,
    slots: &Slots,
    targets: &[Target],
    rate: f32,
) -> f32 {
    let (mut errors, mut loss) = (Vec::new(), 0.0);
    for (first, targets) in iter::zip((0..).step_by(BLOCK), targets.chunks(BLOCK)) {
        // Read only to bring the whole block's rows into the cache at once.
        let mut touched = 0.0;
        for index in first..first + targets.len() {
            for &slot in slots.of(index) {
                let [low, high] = &parameters.table[slot as usize];
                touched += low.0[0] + high.0[0] + parameters.squares[slot as usize];
            }
        }
        std::hint::black_box(touched);

        for (index, target) in iter::zip(first.., targets) {
            let embedded = parameters.embed(simd, slots.of(index));
            let hidden = parameters.hidden(simd, &embedded);
            errors.clear();
            for &(index, _) in &target.policy {
                errors.push((1 + index, parameters.output(simd, 1 + index, hidden)));
            }
            loss += policy_errors(&mut errors, &target.policy);
            let sign = if target.is_lost { 1.0 } else { -1.0 };
            let agreement = sign * parameters.output(simd, 0, hidden);
            if agreement < MARGIN {
                let odds = agreement.exp();
                loss += odds.ln_1p() - agreement;
                errors.push((0, -sign / (1.0 + odds)));
            }
            if !errors.is_empty() {
                parameters.descend(simd, slots.of(index), (&embedded, hidden), &errors, rate);
            }
        }
    }
    loss
}

/// Turns the legal moves' logits into the gradient of their cross-entropy, which it returns.
fn policy_errors(logits: &mut [(usize, f32)], policy: &[(usize, f32)]) -> f32 {
    if policy.is_empty() {
        return 0.0;
    }
    let top = logits.iter().map(|&(_, logit)| logit).fold(f32::MIN, f32::max);
    let log_sum = top + logits.iter().map(|(_, logit)| (logit - top).exp()).sum::<f32>().ln();
    let (total, mut loss) = (policy.iter().map(|(_, weight)| weight).sum::<f32>(), 0.0);
    for ((_, logit), (_, weight)) in iter::zip(logits, policy) {
        loss -= weight * (*logit - log_sum);
        *logit = total * (*logit - log_sum).exp() - weight;
    }
    loss
}
