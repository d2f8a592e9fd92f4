//! A step on many threads. Each shard of a batch trains its own copy of the head, against the table
//! as it stood. The heads are then averaged (local SGD), and the table takes every example's step.
//!
//! Most rows are read by one example, and so learn much as they would have on one thread.

use std::iter;

use fearless_simd::{Level, dispatch, prelude::*};

use super::{
    head::Head,
    kernel,
    slots::Slots,
    table::{RowGradient, Table},
};
use crate::{Workers, network::Target};

/// What one shard has learned.
pub(super) struct Shard {
    pub loss: f32,
    head: Head,
    gradients: Vec<RowGradient>,
    /// For each thread's stretch of the table, the rows to step, each with its gradient's place.
    steps: Vec<Vec<(u32, u32)>>,
}

/// A power of two, since a row's stretch is then found with no division.
fn stretch_length(table: &Table, workers: &Workers) -> usize {
    table.rows.len().div_ceil(8 * workers.threads().get()).next_power_of_two()
}

impl Shard {
    #[inline(always)]
    pub fn learn<S: Simd>(
        simd: S,
        (table, head): (&Table, &Head),
        (slots, targets): (&Slots, &[Target]),
        rate: f32,
        workers: &Workers,
    ) -> Self {
        let (length, mut errors) = (stretch_length(table, workers), Vec::new());
        let (stretches, shift) = (table.rows.len().div_ceil(length), length.ilog2());
        let steps = || Vec::with_capacity(2 * slots.total() / stretches);
        let mut shard = Self {
            loss: 0.0,
            head: head.clone(),
            gradients: Vec::with_capacity(targets.len()),
            steps: iter::repeat_with(steps).take(stretches).collect(),
        };
        kernel::each_embedded(
            simd,
            table,
            slots,
            #[inline(always)]
            |index, embedded| {
                let (loss, gradient) =
                    shard.head.learn(simd, (embedded, &targets[index]), &mut errors, rate);
                shard.loss += loss;
                let Some(gradient) = gradient else { return };
                for &slot in slots.of(index) {
                    let step = (slot & (length as u32 - 1), shard.gradients.len() as u32);
                    shard.steps[slot as usize >> shift].push(step);
                }
                shard.gradients.push(gradient);
            },
        );
        shard
    }
}

/// Each row's steps are taken in the examples' order, so the number of threads changes nothing.
pub(super) fn merge(
    level: Level,
    (table, head): (&mut Table, &mut Head),
    shards: &[Shard],
    rate: f32,
    workers: &Workers,
) {
    let length = stretch_length(table, workers);
    let stretches = iter::zip(table.rows.chunks_mut(length), table.squares.chunks_mut(length));
    workers.map(stretches.enumerate(), |(stretch, (rows, squares))| {
        dispatch!(level, simd => for Shard { gradients, steps, .. } in shards {
            for (row, place) in steps[stretch].iter().map(|&(row, at)| (row as usize, at as usize)) {
                gradients[place].apply(simd, &mut rows[row], &mut squares[row], rate);
            }
        });
    });
    head.set_weights(&mean(shards.iter().map(|shard| shard.head.weights())));
    // The sums take in every example, as on one thread. With only their mean, the head would take
    // steps so large that mending the last few mistakes would keep making new ones.
    for (index, sum) in head.squares.iter_mut().enumerate() {
        *sum += shards.iter().map(|shard| shard.head.squares[index] - *sum).sum::<f32>();
    }
}

fn mean(lists: impl ExactSizeIterator<Item = Vec<f32>>) -> Vec<f32> {
    let count = lists.len() as f32;
    let add = |mut sums: Vec<f32>, more| {
        iter::zip(&mut sums, more).for_each(|(sum, term): (_, f32)| *sum += term);
        sums
    };
    lists.reduce(add).into_iter().flatten().map(|sum| sum / count).collect()
}
