//! Vectors of sixteen numbers.

use fearless_simd::{f32x16, prelude::*};

pub(super) const LANES: usize = 16;
/// The slope of each unit below zero. With none, a few positions stay wrong for ever.
pub(super) const LEAK: f32 = 0.1;
/// Adagrad's sums begin here.
pub(super) const FIRST_SQUARE: f32 = 0.01;

/// A cache line of numbers.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct CacheLine(pub [f32; LANES]);

impl CacheLine {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vector: f32x16<S>, times: f32) {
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
pub(super) fn leaky<S: Simd>(sum: f32x16<S>) -> f32x16<S> {
    sum.max(sum * LEAK)
}

/// The gradient before a leaky ReLU, from the one after it.
#[inline(always)]
pub(super) fn through_leaky<S: Simd>(gradient: f32x16<S>, activation: f32x16<S>) -> f32x16<S> {
    activation.simd_gt(0.0).select(gradient, gradient * LEAK)
}

/// Adds to one of Adagrad's sums, and returns the multiple of the gradient to step by.
#[inline(always)]
pub(super) fn step_size(sum: &mut f32, square: f32, rate: f32) -> f32 {
    *sum += square;
    -rate / sum.sqrt()
}
