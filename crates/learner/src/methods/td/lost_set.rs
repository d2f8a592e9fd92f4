//! The positions of the buffer that look lost to the frozen network.

use std::hash::{BuildHasher, Hash};

use chomp_rules::{Encode, Game};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::buffer::{Buffer, Predicted};
use crate::{Workers, methods::domain::Domain};

/// The positions that a thread takes at a time.
const JOB: usize = 1024;
/// The filter doubles once it has been given so many positions for each of its words.
const LOAD: usize = 3;

/// Nearly every look-up misses, so a Bloom filter that fits the cache stands before the map.
pub(super) struct LostSet<P> {
    predictions: FxHashMap<P, Predicted>,
    filter: Vec<u64>,
    /// The positions that the filter has been given, some of which may have left the map.
    given: usize,
}

impl<P> Default for LostSet<P> {
    fn default() -> Self {
        Self { predictions: FxHashMap::default(), filter: vec![0; 1024], given: 0 }
    }
}

impl<P: Copy + Ord + Hash + Send + Sync> LostSet<P> {
    /// The set that a buffer's entries stood for when they were last asked about.
    pub fn of(buffer: &Buffer<P>) -> Self {
        let mut lost_set = Self::default();
        buffer.entries().for_each(|entry| lost_set.set(entry.position, entry.predicted));
        lost_set
    }

    /// A position's word of the filter, and its two bits there.
    #[inline]
    fn bits(&self, position: P) -> (usize, u64) {
        let hash = FxBuildHasher.hash_one(position).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (
            (hash >> 24) as usize & (self.filter.len() - 1),
            1 << (hash >> 58) | 1 << (hash >> 52 & 63),
        )
    }

    #[inline]
    pub fn predicted(&self, position: P) -> Predicted {
        let (word, bits) = self.bits(position);
        if self.filter[word] & bits != bits {
            return Predicted::Won;
        }
        self.predictions.get(&position).copied().unwrap_or(Predicted::Won)
    }

    pub fn set(&mut self, position: P, predicted: Predicted) {
        if predicted == Predicted::Won {
            self.predictions.remove(&position);
        } else if self.predictions.insert(position, predicted).is_none() {
            let (word, bits) = self.bits(position);
            self.filter[word] |= bits;
            self.given += 1;
            if self.given > LOAD * self.filter.len() {
                self.refill();
            }
        }
    }

    fn refill(&mut self) {
        let words =
            (self.predictions.len() / (LOAD - 1)).next_power_of_two().max(self.filter.len());
        (self.filter, self.given) = (vec![0; words], self.predictions.len());
        for &position in self.predictions.keys() {
            let (word, bits) = self.bits(position);
            self.filter[word] |= bits;
        }
    }

    /// A child that is predicted to be lost, if there is one.
    #[inline]
    pub fn winning_child(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
    ) -> Option<P> {
        rules.children(&position).find(|&child| self.predicted(child) == Predicted::Lost)
    }

    /// Follows the buffer's logits. Returns the size of the smallest position whose sign changed:
    /// no smaller one need be looked at again.
    pub fn update(
        &mut self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        buffer: &mut Buffer<P>,
        workers: &Workers,
    ) -> Option<u32> {
        let flips = workers.map(buffer.jobs(0, 16 * JOB), |(size, entries)| {
            let flipped = entries
                .iter_mut()
                .filter(|entry| entry.looks_lost() == (entry.predicted == Predicted::Won));
            let flip = flipped.map(|entry| {
                entry.predicted =
                    if entry.looks_lost() { Predicted::Inconsistent } else { Predicted::Won };
                (entry.position, entry.predicted)
            });
            (size, flip.collect::<Vec<_>>())
        });
        let (smallest, _) = *flips.iter().find(|(_, flips)| !flips.is_empty())?;
        for (position, predicted) in flips.into_iter().flat_map(|(_, flips)| flips) {
            self.set(position, predicted);
        }

        let verdicts = workers.map(buffer.jobs(smallest, JOB), |(_, entries)| {
            let lost = entries.iter_mut().filter(|entry| entry.predicted != Predicted::Won);
            let changed = lost.filter_map(|entry| {
                let is_inconsistent = rules
                    .children(&entry.position)
                    .any(|child| self.predicted(child) != Predicted::Won);
                let predicted =
                    if is_inconsistent { Predicted::Inconsistent } else { Predicted::Lost };
                (std::mem::replace(&mut entry.predicted, predicted) != predicted)
                    .then_some((entry.position, predicted))
            });
            changed.collect::<Vec<_>>()
        });
        verdicts
            .into_iter()
            .flatten()
            .for_each(|(position, predicted)| self.set(position, predicted));
        Some(smallest)
    }
}
