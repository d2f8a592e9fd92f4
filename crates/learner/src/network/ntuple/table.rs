//! The first layer: a row of weights for each slot.

use std::iter;

use fearless_simd::{f32x16, prelude::*};

use super::lanes::{CacheLine, FIRST_SQUARE, LANES, leaky, step_size};

pub(super) const WIDTH: usize = 2 * LANES;

pub(super) type Row = [CacheLine; 2];

#[derive(Debug)]
pub(super) struct Table {
    pub rows: Vec<Row>,
    /// Adagrad's sum of squared gradients, for each row.
    pub squares: Vec<f32>,
}

impl Table {
    pub fn zeros(slots: usize) -> Self {
        Self { rows: vec![Row::default(); slots], squares: vec![FIRST_SQUARE; slots] }
    }

    pub fn push_weights(&self, weights: &mut Vec<f32>) {
        self.rows.as_flattened().iter().for_each(|line| weights.extend(line.0));
    }

    pub fn set_weights(&mut self, weights: &[f32]) {
        for (line, numbers) in iter::zip(self.rows.as_flattened_mut(), weights.as_chunks().0) {
            line.0 = *numbers;
        }
    }

    /// The layer's activations: the sum of a position's rows, through a leaky ReLU.
    #[inline(always)]
    pub fn embed<S: Simd>(&self, simd: S, slots: &[u32]) -> Row {
        let mut sums = [f32x16::splat(simd, 0.0); 2];
        for &slot in slots {
            let row = &self.rows[slot as usize];
            sums = [sums[0] + row[0].load(simd), sums[1] + row[1].load(simd)];
        }
        [leaky(sums[0]).into(), leaky(sums[1]).into()]
    }
}

/// The loss's gradient for each of the rows that one position reads.
#[derive(Clone, Copy)]
pub(super) struct RowGradient {
    pub slopes: Row,
    pub mean_square: f32,
}

impl RowGradient {
    /// One step of Adagrad on a row, which has this sum of squares.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, row: &mut Row, sum: &mut f32, rate: f32) {
        let step = step_size(sum, self.mean_square, rate);
        row[0].add(self.slopes[0].load(simd), step);
        row[1].add(self.slopes[1].load(simd), step);
    }
}
