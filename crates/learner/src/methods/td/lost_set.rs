//! The positions of the buffer that look lost to the frozen network.

use std::hash::Hash;

use chomp_rules::{Encode, Game, Outline};
use rustc_hash::FxHashSet;

use super::{
    Domain,
    buffer::{Buffer, Predicted},
    members::Members,
};
use crate::Workers;

/// The positions that a thread takes at a time.
const JOB: usize = 1024;

pub(super) struct LostSet<P> {
    looks_lost: Members<P>,
    /// The few of them that have a child that looks lost too.
    inconsistent: FxHashSet<P>,
}

/// The winning children that were found last. Positions that are alike often share one.
#[derive(Default)]
pub(super) struct RecentAnswers([Option<Outline>; 4]);

impl<P: Copy + Ord + Hash + Send + Sync> LostSet<P> {
    /// An empty set, for a buffer of up to so many entries.
    pub fn new(rules: &Domain<'_, impl Game<Position = P> + Encode>, most_held: usize) -> Self {
        Self { looks_lost: Members::new(rules, most_held), inconsistent: FxHashSet::default() }
    }

    #[inline]
    pub fn predicted(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
    ) -> Predicted {
        match self.looks_lost.contains(rules, position) {
            true if self.inconsistent.contains(&position) => Predicted::Inconsistent,
            true => Predicted::Lost,
            false => Predicted::Won,
        }
    }

    pub fn set(
        &mut self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
        predicted: Predicted,
    ) {
        self.looks_lost.set(rules, position, predicted != Predicted::Won);
        match predicted {
            Predicted::Inconsistent => self.inconsistent.insert(position),
            _ => self.inconsistent.remove(&position),
        };
    }

    /// The best that a position's children hold for whoever moves there.
    #[inline]
    pub fn best_child(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
    ) -> Predicted {
        let mut best = Predicted::Won;
        self.looks_lost.find_child(rules, position, |child| {
            best = if self.inconsistent.contains(&child) {
                Predicted::Inconsistent
            } else {
                Predicted::Lost
            };
            best == Predicted::Lost
        });
        best
    }

    /// The first child that is predicted to be lost, if there is one.
    #[inline]
    pub fn winning_child(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
    ) -> Option<P> {
        self.looks_lost.find_child(rules, position, |child| !self.inconsistent.contains(&child))
    }

    /// Whether a position has a [winning child](LostSet::winning_child).
    #[inline]
    pub fn has_answer(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
        RecentAnswers(recent): &mut RecentAnswers,
    ) -> bool {
        if let Some(outline) = rules.game.as_outline(&position)
            && recent.iter().flatten().any(|&answer| outline.has_child(answer))
        {
            return true;
        }
        let Some(answer) = self.winning_child(rules, position) else { return false };
        recent.copy_within(..3, 1);
        recent[0] = rules.game.as_outline(&answer);
        true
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
            self.set(rules, position, predicted);
        }

        let verdicts = workers.map(buffer.jobs(smallest, JOB), |(_, entries)| {
            let lost = entries.iter_mut().filter(|entry| entry.predicted != Predicted::Won);
            let changed = lost.filter_map(|entry| {
                let is_inconsistent =
                    self.looks_lost.find_child(rules, entry.position, |_| true).is_some();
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
            .for_each(|(position, predicted)| self.set(rules, position, predicted));
        self.inconsistent.shrink_to_fit();
        Some(smallest)
    }
}
