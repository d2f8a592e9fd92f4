//! A step on many threads, as local SGD: each shard of a batch trains its own copy of the weights
//! that it reads, and each weight then becomes the mean of its copies.
//!
//! Most rows are read by one shard, and so learn just as they would have on one thread.

use std::iter;

use rustc_hash::FxHashMap;

use super::{
    kernel::{CacheLine, Parameters},
    slots::Slots,
};
use crate::Workers;

/// The stretches of the table that are merged side by side, for each thread.
const PARTS_A_THREAD: usize = 2;

/// A copy of the head, and of some rows of the table.
pub(super) struct Replica {
    pub parameters: Parameters,
    /// For each stretch of the table, the rows copied from it, and where each copy is.
    origins: Vec<Vec<(u32, u32)>>,
}

fn part_length(parameters: &Parameters, workers: &Workers) -> usize {
    parameters.table.len().div_ceil(PARTS_A_THREAD * workers.threads().get())
}

impl Replica {
    /// Copies what some positions read, and points their slots at the copies.
    pub fn of(parameters: &Parameters, slots: &mut Slots, workers: &Workers) -> Self {
        let (slots, part_length) = (slots.all_mut(), part_length(parameters, workers));
        let mut places = FxHashMap::with_capacity_and_hasher(slots.len(), Default::default());
        let mut rows = Vec::with_capacity(slots.len());
        for slot in slots {
            *slot = *places.entry(*slot).or_insert_with(|| {
                rows.push(*slot);
                rows.len() as u32 - 1
            });
        }
        let mut origins = vec![Vec::new(); parameters.table.len().div_ceil(part_length)];
        for (place, &row) in iter::zip(0.., &rows) {
            origins[(row / part_length as u32) as usize].push((row % part_length as u32, place));
        }
        Self { parameters: parameters.excerpt(&rows), origins }
    }
}

/// Each row's copies are taken in the replicas' order, so the threads' number changes nothing.
pub(super) fn merge(parameters: &mut Parameters, replicas: &[Replica], workers: &Workers) {
    let part_length = part_length(parameters, workers);
    let (squares, _) = parameters.squares.split_at_mut(parameters.table.len());
    let parts =
        iter::zip(parameters.table.chunks_mut(part_length), squares.chunks_mut(part_length));
    workers.map(parts.enumerate(), |(part, (table, squares))| {
        let most = replicas.iter().map(|replica| replica.origins[part].len()).sum::<usize>();
        let mut copies =
            FxHashMap::with_capacity_and_hasher(most.min(table.len()), Default::default());
        for Replica { parameters: copy, origins } in replicas {
            for &(row, place) in &origins[part] {
                let count = copies.entry(row).or_insert(0.0_f32);
                *count += 1.0;
                let (row, place) = (row as usize, place as usize);
                // The first copy is only written, which does not wait for the cache.
                if *count == 1.0 {
                    (table[row], squares[row]) = (copy.table[place], copy.squares[place]);
                    continue;
                }
                for (CacheLine(mean), CacheLine(next)) in
                    iter::zip(&mut table[row], &copy.table[place])
                {
                    fold_in(mean, next, *count);
                }
                fold_in(&mut squares[row..=row], &copy.squares[place..], *count);
            }
        }
    });
    let heads: Vec<_> = replicas.iter().map(|replica| replica.parameters.head()).collect();
    let mut mean = heads[0].clone();
    for (count, head) in iter::zip(1_u16.., &heads) {
        fold_in(&mut mean, head, count.into());
    }
    parameters.set_head(&mean);
}

/// A running mean, of which `next` is term number `count`.
#[inline]
fn fold_in(mean: &mut [f32], next: &[f32], count: f32) {
    let share = count.recip();
    iter::zip(mean, next).for_each(|(mean, next)| *mean += share * (next - *mean));
}
