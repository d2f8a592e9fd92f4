//! The keys of the `windows` body: stretches of a bar's broken edge. Checkpoints depend on them.

use std::array;

use chomp_rules::Outline;

use super::slots::Slots;

/// A window begins at every third step.
const STRIDE: u32 = 3;
/// So many are always read. They span the bars up to 15x15.
const CENTRAL: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Windows {
    length: u32,
    /// Where the first of the central windows begins.
    first: u32,
    /// The steps that none of them sees.
    beyond: u64,
}

impl Windows {
    pub fn new(length: u32) -> Self {
        let span = STRIDE * (CENTRAL - 1) + length;
        let first = Outline::SIDE - span / 2;
        Self { length, first, beyond: !(((1 << span) - 1) << first) }
    }

    /// Gives a position the row of each of its windows, in a table of so many.
    #[inline(always)]
    pub fn push(self, outline: Outline, slots: &mut Slots, rows: u32) {
        slots.push(self.central(outline), rows);
        self.each_further(
            outline,
            #[inline(always)]
            |key| slots.push([key], rows),
        );
        slots.end();
    }

    /// The keys of the windows about the main diagonal. As an array, they are made side by side.
    #[inline(always)]
    fn central(self, outline: Outline) -> [u64; CENTRAL as usize] {
        array::from_fn(|window| self.key(outline.steps(), self.first + STRIDE * window as u32))
    }

    /// Calls `visit` with the keys of as many more windows as it takes to see all of a position.
    #[inline(always)]
    fn each_further(self, outline: Outline, mut visit: impl FnMut(u64)) {
        let steps = outline.steps();
        let unseen = (steps ^ Outline::NO_CELLS) & self.beyond;
        if unseen != 0 {
            let (mut low, mut high) = (self.first, self.first + STRIDE * (CENTRAL - 1));
            while low > unseen.trailing_zeros() {
                low = low.saturating_sub(STRIDE);
                visit(self.key(steps, low));
            }
            while high + self.length <= unseen.ilog2() {
                high += STRIDE;
                visit(self.key(steps, high));
            }
        }
    }

    /// A window's steps, the diagonal on which it begins, and the row.
    #[inline(always)]
    fn key(self, steps: u64, begin: u32) -> u64 {
        let onward = steps >> begin;
        let window = onward & ((1 << self.length) - 1);
        window << 12 | u64::from(onward.count_ones() << 6 | begin)
    }
}
