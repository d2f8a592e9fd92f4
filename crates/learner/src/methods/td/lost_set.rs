//! The positions of the buffer that look lost to the frozen network.

use std::{hash::Hash, ops::Range};

use chomp_rules::{Encode, Game, State};
use rustc_hash::FxHashSet;

use super::{
    Domain,
    answered::Answered,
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
    /// The parents of the others, where there is room for a bit a position.
    answered: Option<Answered>,
    /// Whether every member has passed a probe. By induction all are then lost, and none need be
    /// searched for a child among the others.
    is_probed: bool,
}

impl<P: Copy + Ord + Hash + Send + Sync> LostSet<P> {
    /// An empty set, for a buffer of up to so many entries.
    pub fn new(rules: &Domain<'_, impl Game<Position = P> + Encode>, most_held: usize) -> Self {
        let looks_lost = Members::new(rules, most_held);
        let answered = matches!(looks_lost, Members::Bits(_)).then(|| Answered::new(rules.game));
        let (answered, inconsistent) = (answered.flatten(), FxHashSet::default());
        Self { looks_lost, inconsistent, answered, is_probed: false }
    }

    /// Says whether every member will have passed a probe.
    pub fn probed(self, is_probed: bool) -> Self {
        Self { is_probed, ..self }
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
        let is_answer = predicted == Predicted::Lost;
        if is_answer != (self.predicted(rules, position) == Predicted::Lost)
            && let Some(answered) = &mut self.answered
        {
            rules.twins(position).for_each(|twin| answered.set(rules.game, twin, is_answer));
        }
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
        if self.has_answer(rules, position) {
            return Predicted::Lost;
        }
        let is_in_doubt = !self.inconsistent.is_empty()
            && self.looks_lost.find_child(rules, position, |_| true).is_some();
        if is_in_doubt { Predicted::Inconsistent } else { Predicted::Won }
    }

    /// The twin of the first child that is predicted to be lost, if there is one.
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
    ) -> bool {
        let known = self.answered.as_ref().and_then(|it| it.get(rules.game.rank(position)));
        known.unwrap_or_else(|| self.winning_child(rules, position).is_some())
    }

    /// The first reply to a position that has no answer, after so many, with its place among them.
    #[inline]
    pub fn unanswered_reply(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
        skipped: usize,
    ) -> Option<(usize, P)> {
        let game = rules.game;
        let Some(answered) = &self.answered else {
            let mut replies = game.children(&position).enumerate().skip(skipped);
            return replies.find(|&(_, reply)| !self.has_answer(rules, reply));
        };
        let (mut places, mut found) = (0.., None);
        game.find_option(position, |step, reply| {
            let place = places.next().filter(|&place| place >= skipped);
            if place.is_some() && answered.get(reply) != Some(true) {
                let reply = game.after(&position, step);
                found = place.zip(reply.filter(|&reply| !self.has_answer(rules, reply)));
            }
            found.is_some()
        });
        found
    }

    /// Those of some numbers whose positions may lack an answer, if that is known at a glance.
    pub fn unmarked(&self, numbers: Range<u64>) -> Option<impl Iterator<Item = u64>> {
        let answered = self.answered.as_ref()?;
        Some(numbers.filter(|&number| answered.get(State(number)) != Some(true)))
    }

    /// Follows the buffer's logits. Returns the size of the smallest position whose sign changed:
    /// no smaller one need be looked at again.
    pub fn update(
        &mut self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        buffer: &mut Buffer<P>,
        workers: &Workers,
    ) -> Option<u32> {
        let at_first = if self.is_probed { Predicted::Lost } else { Predicted::Inconsistent };
        let flips = workers.map(buffer.jobs(0, 16 * JOB), |(size, entries)| {
            let flipped = entries
                .iter_mut()
                .filter(|entry| entry.looks_lost() == (entry.predicted == Predicted::Won));
            let flip = flipped.map(|entry| {
                entry.predicted = if entry.looks_lost() { at_first } else { Predicted::Won };
                (entry.position, entry.predicted)
            });
            (size, flip.collect::<Vec<_>>())
        });
        let (smallest, _) = *flips.iter().find(|(_, flips)| !flips.is_empty())?;
        for (position, predicted) in flips.into_iter().flat_map(|(_, flips)| flips) {
            self.set(rules, position, predicted);
        }

        if self.is_probed {
            return Some(smallest);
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
