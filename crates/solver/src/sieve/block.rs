//! The sieve within one tile, where everything fits the cache.

use std::sync::OnceLock;

use chomp_rules::Ranking;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{bits, last_rows, leaf::Leaf};

/// The shapes from `row` down that are no wider than `width`, below some fixed upper rows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub row: usize,
    pub width: u32,
}

/// One row's working sets, both over the shapes of the rows below it.
pub(super) struct Scratch {
    /// The shapes from which a bite in this row reaches a P-position.
    pub shadow: Vec<u64>,
    /// The shapes that are won by a bite in this row or a higher one.
    won: Vec<u64>,
}

impl Scratch {
    pub fn new(bits: usize) -> Self {
        Self { shadow: vec![0; bits::words_for(bits)], won: vec![0; bits::words_for(bits)] }
    }
}

pub(super) struct BlockSieve<'a> {
    pub ranking: &'a Ranking,
    pub leaves: &'a [OnceLock<Leaf>],
    /// The P-positions found so far, as rising ranks within the tile.
    pub lost: &'a mut Vec<u32>,
}

/// Finds the P-positions of a block that starts at rank `start` of its tile, given the shapes
/// that are `won` by a bite in a higher row.
///
/// With `keep_shadow`, the top row's shadow is left complete in `scratch[0]`, for wider shapes.
#[simd]
pub(super) fn solve<S: Simd>(
    simd: S,
    sieve: &mut BlockSieve<'_>,
    block: Block,
    start: u32,
    won: &[u64],
    scratch: &mut [Scratch],
    keep_shadow: bool,
) {
    let (ranking, row) = (sieve.ranking, block.row);
    let width = block.width.min(ranking.longest(row));
    if width == 1 && !keep_shadow {
        // One column: every shape can be bitten to every shorter one.
        let lost = bits::first_clear(won, 0..ranking.shapes(row, 1) as usize);
        return sieve.lost.extend(lost.map(|shape| start + shape as u32));
    }
    let leaf = sieve.leaves[row].get_or_init(|| Leaf::new(ranking, row));
    let mut fresh = sieve.lost.len();
    let count = ranking.shapes(row, width.min(leaf.width)) as usize;
    leaf.solve(simd, won, count, |shape| sieve.lost.push(start + shape as u32));
    if width <= leaf.width && !keep_shadow {
        return;
    }
    let (level, below) = scratch.split_first_mut().expect("every row has its scratch");
    leaf.cast(
        simd,
        sieve.lost[fresh..].iter().map(|&rank| (rank - start) as usize),
        &mut level.shadow,
    );

    let found = |shape| sieve.lost.push(start + shape as u32);
    let (offsets, solved) = (&ranking.offsets(row)[..=width as usize + 1], leaf.width as usize);
    match ranking.rows() - row {
        1 => return last_rows::one(offsets, solved, won, &mut level.shadow, found),
        2 => return last_rows::two(simd, offsets, solved, won, &mut level.shadow, found),
        _ => {}
    }
    for length in leaf.width + 1..=width {
        let offset = offsets[length as usize] as usize;
        let count = offsets[length as usize + 1] as usize - offset;
        bits::widen(simd, &mut level.shadow, ranking, row + 1, length);
        if !bits::merge(simd, &mut level.won, &level.shadow, won, offset, count) {
            continue;
        }
        fresh = sieve.lost.len();
        let start = start + offset as u32;
        solve(simd, sieve, Block { row: row + 1, width: length }, start, &level.won, below, false);
        if length < width || keep_shadow {
            for &rank in &sieve.lost[fresh..] {
                bits::set(&mut level.shadow, (rank - start) as usize);
            }
        }
    }
}
