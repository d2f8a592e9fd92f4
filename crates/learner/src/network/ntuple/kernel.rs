//! The forward pass, and training one example after another.

use std::{iter, ops::Range};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    head::Head,
    slots::Slots,
    table::{Row, Table},
};
use crate::network::Target;

/// Rows are fetched for this many positions at once, so that their cache misses overlap.
const BLOCK: usize = 32;

fn blocks(slots: &Slots) -> impl Iterator<Item = Range<usize>> {
    (0..slots.len()).step_by(BLOCK).map(|first| first..slots.len().min(first + BLOCK))
}

/// Calls `visit` with each position's index and first layer.
#[inline(always)]
pub(super) fn each_embedded<S: Simd>(
    simd: S,
    table: &Table,
    slots: &Slots,
    mut visit: impl FnMut(usize, &Row),
) {
    let mut embedded = [Row::default(); BLOCK];
    for block in blocks(slots) {
        for (index, row) in iter::zip(block.clone(), &mut embedded) {
            *row = table.embed(simd, slots.of(index));
        }
        for (index, row) in iter::zip(block, &embedded) {
            visit(index, row);
        }
    }
}

#[simd]
pub(super) fn outputs<S: Simd>(simd: S, table: &Table, head: &Head, slots: &Slots) -> Vec<f32> {
    let mut outputs = Vec::with_capacity(slots.len() * head.output_count());
    each_embedded(
        simd,
        table,
        slots,
        #[inline(always)]
        |_, embedded| {
            let hidden = head.hidden(simd, embedded);
            for index in 0..head.output_count() {
                outputs.push(head.output(simd, index, hidden));
            }
        },
    );
    outputs
}

/// Takes a step of Adagrad on each example in turn, and returns their summed cross-entropy.
#[simd]
pub(super) fn train<S: Simd>(
    simd: S,
    table: &mut Table,
    head: &mut Head,
    slots: &Slots,
    targets: &[Target],
    rates: [f32; 2],
) -> f32 {
    let [rate, head_rate] = rates;
    let (mut errors, mut losses) = (Vec::new(), 0.0);
    for block in blocks(slots) {
        // Read only to bring the whole block's rows into the cache at once.
        let mut touched = 0.0;
        for &slot in block.clone().flat_map(|index| slots.of(index)) {
            let [low, high] = &table.rows[slot as usize];
            touched += low.0[0] + high.0[0] + table.squares[slot as usize];
        }
        std::hint::black_box(touched);

        for index in block {
            let embedded = table.embed(simd, slots.of(index));
            let (loss, gradient) =
                head.learn(simd, (&embedded, &targets[index]), &mut errors, head_rate);
            losses += loss;
            let Some(gradient) = gradient else { continue };
            for slot in slots.of(index).iter().map(|&slot| slot as usize) {
                gradient.apply(simd, &mut table.rows[slot], &mut table.squares[slot], rate);
            }
        }
    }
    losses
}
