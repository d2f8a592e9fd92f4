//! The keys of the `tuples` body: a position's numbers, with a few left out in turn. Checkpoints
//! depend on them.

use std::iter;

use super::slots::mixed;
use crate::network::{Dimensions, Positions};

/// The most keys that each leave out some numbers of one list.
const WAYS: usize = 8;

pub(super) struct Tuples<'a> {
    game: &'a Dimensions,
    lengths: Vec<u32>,
    features: Vec<f32>,
}

impl<'a> Tuples<'a> {
    pub fn new(game: &'a Dimensions) -> Self {
        Self { game, lengths: Vec::new(), features: Vec::new() }
    }

    /// Calls `visit` with each key of a position. A bar's numbers are the lengths of its rows, once
    /// it is laid flat, and their gaps. Any other game's are the places of the features that are set.
    pub fn each_key(&mut self, positions: Positions<'_>, index: usize, mut visit: impl FnMut(u64)) {
        let whole = match self.game.bar {
            Some(board) => {
                let (lengths, rows) = (&mut self.lengths, board.rows().min(board.cols()) as usize);
                lengths.clear();
                match board.rows() > board.cols() {
                    true => lengths.extend(positions.bar(index).transposed().rows()),
                    false => positions.push_rows(index, lengths),
                }
                lengths.resize(rows + 1, 0);
                leave_out(1, lengths.windows(2).map(|pair| pair[0] - pair[1]), &mut visit);
                leave_out(0, lengths[..rows].iter().copied(), &mut visit)
            }
            None => {
                self.features.clear();
                self.features.resize(self.game.features, 0.0);
                positions.write_features(index, &mut self.features);
                let set = iter::zip(0.., &self.features).filter(|(_, feature)| **feature != 0.0);
                leave_out(0, set.map(|(place, _)| place), &mut visit)
            }
        };
        visit(whole);
    }
}

/// Visits the keys of one list that each leave out every eighth number, and returns the key of all.
fn leave_out(list: u64, numbers: impl Iterator<Item = u32>, visit: &mut impl FnMut(u64)) -> u64 {
    let (mut sums, mut count) = ([0_u64; WAYS], 0);
    for number in numbers {
        let term = mixed(list << 63 | (count as u64 + 1) << 32 | u64::from(number));
        sums[count % WAYS] = sums[count % WAYS].wrapping_add(term);
        count += 1;
    }
    let whole = sums.into_iter().fold(0, u64::wrapping_add);
    sums.into_iter().take(count).for_each(|sum| visit(whole.wrapping_sub(sum)));
    whole
}
