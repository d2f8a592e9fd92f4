//! The smallest blocks, which are solved from precomputed masks.

use chomp_rules::{Rank, Ranking};
use fearless_simd::prelude::*;

use super::bits::{self, LANES, LEAF_BITS, LEAF_VECTORS};

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Mask([u64; LEAF_VECTORS * LANES]);

impl Mask {
    const EMPTY: Self = Self([0; LEAF_VECTORS * LANES]);
}

/// The shapes from one row down that are narrow enough to fit a mask.
pub(super) struct Leaf {
    pub width: u32,
    /// For each shape: itself, and the shapes one bite above it.
    parents: Vec<Mask>,
    /// For each shape: the shapes of the lower rows from which a bite in the top row reaches it.
    shadows: Vec<Mask>,
}

impl Leaf {
    pub fn new(ranking: &Ranking, row: usize) -> Self {
        let width = super::widest(ranking, row, LEAF_BITS as u64);
        let count = ranking.shapes(row, width) as usize;
        let mut parents = vec![Mask::EMPTY; count];
        for shape in 0..count {
            bits::set(&mut parents[shape].0, shape);
            ranking.each_child(row, Rank(shape as u64), |_, child| {
                bits::set(&mut parents[child.0 as usize].0, shape);
            });
        }
        let mut shadows = vec![Mask::EMPTY; count];
        for lower in 0..ranking.shapes(row + 1, width) {
            let lengths: Vec<u32> = ranking.lengths(row + 1, Rank(lower)).collect();
            for kept in 0..=width {
                let rows = (row..).zip([&kept].into_iter().chain(&lengths));
                let child: u64 = rows
                    .map(|(row, &length)| ranking.offsets(row)[length.min(kept) as usize])
                    .sum();
                bits::set(&mut shadows[child as usize].0, lower as usize);
            }
        }
        Self { width, parents, shadows }
    }

    /// The most memory that the leaf of a row takes.
    pub fn bytes(ranking: &Ranking, row: usize) -> u64 {
        let count = ranking.shapes(row, super::widest(ranking, row, LEAF_BITS as u64));
        2 * count * size_of::<Mask>() as u64
    }

    /// Finds the P-positions among the first `count` shapes: the lowest that is not won is one,
    /// and wins all its parents.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, won: &[u64], count: usize, mut found: impl FnMut(usize)) {
        let mut known = Mask::EMPTY;
        for word in (0..LEAF_VECTORS * LANES).step_by(LANES) {
            let beyond = bits::ones_from(simd, count as i64 - word as i64 * 64);
            bits::store(bits::load(simd, won, word) | beyond, &mut known.0, word);
        }
        loop {
            let mut open = 0;
            for word in (0..LEAF_VECTORS * LANES).step_by(LANES) {
                open |= bits::open_words(bits::load(simd, &known.0, word)) << word;
            }
            if open == 0 {
                return;
            }
            let word = open.trailing_zeros() as usize % (LEAF_VECTORS * LANES);
            let shape = word * 64 + known.0[word].trailing_ones() as usize;
            found(shape);
            include(simd, &mut known.0, &self.parents[shape]);
        }
    }

    /// Sets `shadow` to the one that these P-positions of the leaf cast.
    #[inline(always)]
    pub fn cast<S: Simd>(&self, simd: S, lost: impl Iterator<Item = usize>, shadow: &mut [u64]) {
        shadow[..LEAF_VECTORS * LANES].fill(0);
        for shape in lost {
            include(simd, shadow, &self.shadows[shape]);
        }
    }
}

#[inline(always)]
fn include<S: Simd>(simd: S, target: &mut [u64], mask: &Mask) {
    for word in (0..LEAF_VECTORS * LANES).step_by(LANES) {
        bits::store(bits::load(simd, target, word) | bits::load(simd, &mask.0, word), target, word);
    }
}
