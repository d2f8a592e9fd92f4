//! The layers above the table: one narrow hidden layer, and the outputs.

use std::{array, iter};

use fearless_simd::{f32x16, prelude::*};

use super::{
    lanes::{CacheLine, FIRST_SQUARE, LANES, leaky, step_size, through_leaky},
    table::{Row, RowGradient, WIDTH},
};
use crate::network::Target;

pub(super) const HIDDEN: usize = LANES;
/// An outcome this far on the right side is not learned further.
const MARGIN: f32 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Head {
    /// The hidden layer's weights by input, and the same by unit for the backward pass.
    by_input: [CacheLine; WIDTH],
    by_unit: [Row; HIDDEN],
    hidden_bias: CacheLine,
    /// Each output's weights and bias.
    outputs: Vec<(CacheLine, f32)>,
    /// Adagrad's sums of squared gradients: for the hidden layer, and for each output.
    pub squares: Vec<f32>,
}

impl Head {
    pub fn zeros(outputs: usize) -> Self {
        Self {
            by_input: Default::default(),
            by_unit: Default::default(),
            hidden_bias: CacheLine::default(),
            outputs: vec![Default::default(); outputs],
            squares: vec![FIRST_SQUARE; 1 + outputs],
        }
    }

    pub fn output_count(&self) -> usize {
        self.outputs.len()
    }

    pub fn weights(&self) -> Vec<f32> {
        let lines = self.by_input.iter().chain([&self.hidden_bias]);
        let mut weights = Vec::from_iter(lines.flat_map(|line| line.0));
        for unit in 0..HIDDEN {
            weights.extend(self.outputs.iter().map(|(line, _)| line.0[unit]));
        }
        weights.extend(self.outputs.iter().map(|&(_, bias)| bias));
        weights
    }

    pub fn set_weights(&mut self, weights: &[f32]) {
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

    #[inline(always)]
    pub fn hidden<S: Simd>(&self, simd: S, embedded: &Row) -> f32x16<S> {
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
    pub fn output<S: Simd>(&self, simd: S, index: usize, hidden: f32x16<S>) -> f32 {
        let (weights, bias) = &self.outputs[index];
        (weights.load(simd) * hidden).reduce_sum() + bias
    }

    /// Takes a step of Adagrad on one example. Returns its cross-entropy and, unless there is
    /// nothing to learn from it, the gradient for the table. `errors` is scratch space.
    #[inline(always)]
    pub fn learn<S: Simd>(
        &mut self,
        simd: S,
        (embedded, target): (&Row, &Target),
        errors: &mut Vec<(usize, f32)>,
        rate: f32,
    ) -> (f32, Option<RowGradient>) {
        let hidden = self.hidden(simd, embedded);
        errors.clear();
        for &(index, _) in &target.policy {
            errors.push((1 + index, self.output(simd, 1 + index, hidden)));
        }
        let mut loss = policy_errors(errors, &target.policy);
        let sign = if target.is_lost { 1.0 } else { -1.0 };
        let agreement = sign * self.output(simd, 0, hidden);
        if agreement < MARGIN {
            let odds = agreement.exp();
            loss += odds.ln_1p() - agreement;
            errors.push((0, -sign / (1.0 + odds)));
        }
        if errors.is_empty() {
            return (loss, None);
        }
        (loss, Some(self.descend(simd, (embedded, hidden), errors, rate)))
    }

    /// Steps every weight that took part, given the loss's gradient for some of the outputs.
    #[inline(always)]
    fn descend<S: Simd>(
        &mut self,
        simd: S,
        (embedded, hidden): (&Row, f32x16<S>),
        errors: &[(usize, f32)],
        rate: f32,
    ) -> RowGradient {
        let zero = f32x16::splat(simd, 0.0);
        let mut at_hidden = zero;
        let hidden_square = (hidden * hidden).reduce_sum() + 1.0;
        for &(index, error) in errors {
            let step = error
                * step_size(&mut self.squares[1 + index], error * error * hidden_square, rate);
            let (weights, bias) = &mut self.outputs[index];
            at_hidden = weights.load(simd).mul_add(error, at_hidden);
            weights.add(hidden, step);
            *bias += step;
        }
        let at_hidden = through_leaky(at_hidden, hidden);

        let inputs = [embedded[0].load(simd), embedded[1].load(simd)];
        let input_square = (inputs[0] * inputs[0] + inputs[1] * inputs[1]).reduce_sum() + 1.0;
        let square = (at_hidden * at_hidden).reduce_sum() * input_square;
        let steps = at_hidden * step_size(&mut self.squares[0], square, rate);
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
        let square = (at_row[0] * at_row[0] + at_row[1] * at_row[1]).reduce_sum();
        RowGradient {
            slopes: [at_row[0].into(), at_row[1].into()],
            mean_square: square / WIDTH as f32,
        }
    }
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
