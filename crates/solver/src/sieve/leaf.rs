//! The smallest blocks, which are solved from precomputed masks.

use std::iter;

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
        let offsets = Vec::from_iter((row..=ranking.rows()).map(|row| ranking.offsets(row)));
        let (mut parents, mut shadows) = (vec![Mask::EMPTY; count], vec![Mask::EMPTY; count]);
        let (mut lengths, mut bitten) = (Vec::new(), Vec::new());
        // Each shape of the lower rows is bitten once, for all the top rows that it fits under.
        for lower in 0..ranking.shapes(row + 1, width) {
            lengths.clear();
            lengths.extend(ranking.lengths(row + 1, Rank(lower)).map(|length| length as usize));
            bitten.clear();
            ranking.each_child(row + 1, Rank(lower), |_, Rank(child)| bitten.push(child));
            let shortest = lengths.first().copied().unwrap_or(0);
            for kept in 0..=width as usize {
                let cut = iter::zip(&offsets[1..], &lengths).map(|(row, &it)| row[it.min(kept)]);
                let child =
                    (offsets[0][kept] + if kept < shortest { cut.sum() } else { lower }) as usize;
                bits::set(&mut shadows[child].0, lower as usize);
                for top in &offsets[0][shortest.max(kept)..=width as usize] {
                    bits::set(&mut parents[child].0, (top + lower) as usize);
                }
            }
            for top in &offsets[0][shortest..=width as usize] {
                for child in &bitten {
                    bits::set(&mut parents[(top + child) as usize].0, (top + lower) as usize);
                }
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
