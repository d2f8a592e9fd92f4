//! Bellman backups: a position is lost if none of its children is.
//!
//! One wrong label upsets every position above it. So a target that rests on doubtful ground is
//! put off, and until then the position is trained to stay as it looks.

use chomp_rules::{Encode, Game};
use rustc_hash::FxHashSet;

use super::{
    Targets, TdConfig,
    buffer::{self, ALL, Buffer, Entry, Label, Predicted},
    lost_set::LostSet,
};
use crate::{Workers, methods::domain::Domain, network::Network};

/// The positions that a thread takes at a time: of the buffer, and of those that are new, whose
/// probes are long.
const JOB: usize = 1024;
const FRESH_JOB: usize = 64;

/// One iteration's backups.
pub(super) struct Backup<'a, R: Game> {
    pub rules: &'a Domain<'a, R>,
    pub config: &'a TdConfig,
    pub network: &'a dyn Network,
    pub workers: &'a Workers,
}

/// What became of the positions that were new to the buffer.
#[derive(Default)]
pub(super) struct Intake {
    pub admitted: usize,
    /// For want of room.
    pub refused: usize,
}

impl<R: Game + Encode> Backup<'_, R> {
    /// Gives a target to each position of the buffer, to those `found`, and to each reply that
    /// their probes find unanswered, while there is room. No sign has `changed` below that size.
    pub fn targets(
        &self,
        buffer: &mut Buffer<R::Position>,
        lost_set: &LostSet<R::Position>,
        changed: Option<u32>,
        mut found: Vec<(u32, R::Position)>,
    ) -> Intake {
        let room = self.config.most_held().saturating_sub(buffer.len());
        let (mut intake, mut seen, mut backward) = (Intake::default(), FxHashSet::default(), None);
        let mut admit = |mut found: Vec<(u32, R::Position)>| -> Vec<_> {
            found.retain(|&(_, position)| match seen.len() < room {
                true => seen.insert(position),
                false => {
                    intake.refused += usize::from(!seen.contains(&position));
                    false
                }
            });
            intake.admitted = seen.len();
            found.into_iter().map(|(_, position)| Entry::new(position)).collect()
        };

        let mut unanswered = match self.config.targets {
            Targets::OneStep => {
                let jobs = buffer
                    .jobs(0, JOB)
                    .map(|(size, job)| (changed.is_some_and(|least| size >= least), job));
                self.back_up(jobs, lost_set)
            }
            Targets::Backward => {
                let fresh = admit(std::mem::take(&mut found));
                self.take_in(vec![fresh], buffer);
                let (own, mut unanswered) = (
                    backward.insert(LostSet::new(self.rules, self.config.most_held())),
                    Vec::new(),
                );
                for layer in buffer.layers().iter_mut().filter(|layer| !layer.is_empty()) {
                    unanswered.extend(
                        self.back_up(layer.chunks_mut(JOB / 4).map(|job| (true, job)), own),
                    );
                    let lost = layer.iter().filter(|entry| entry.is_lost());
                    lost.for_each(|entry| own.set(self.rules, entry.position, Predicted::Lost));
                }
                unanswered
            }
        };

        let (lost_set, mut waves) = (backward.as_ref().unwrap_or(lost_set), Vec::new());
        while !(unanswered.is_empty() && found.is_empty()) {
            let unheld = self
                .workers
                .map(unanswered.chunks(JOB), |job| self.rules.unheld(buffer, job.iter().copied()));
            found.extend(unheld.into_iter().flatten());
            let mut wave = admit(std::mem::take(&mut found));
            unanswered = self.back_up(wave.chunks_mut(FRESH_JOB).map(|job| (true, job)), lost_set);
            waves.push(wave);
        }
        self.take_in(waves, buffer);
        intake
    }

    fn take_in(&self, mut waves: Vec<Vec<Entry<R::Position>>>, buffer: &mut Buffer<R::Position>) {
        buffer::predict(
            self.rules.game,
            self.network,
            waves.iter_mut().map(Vec::as_mut_slice),
            self.workers,
        );
        let sized =
            waves.into_iter().flatten().map(|entry| (self.rules.size(entry.position), entry));
        buffer.absorb(sized, self.workers);
    }

    /// Backs up the entries that wait and, in the jobs that are stale, all the others. Returns the
    /// replies that were found unanswered.
    fn back_up<'e>(
        &self,
        jobs: impl Iterator<Item = (bool, &'e mut [Entry<R::Position>])> + Send,
        lost_set: &LostSet<R::Position>,
    ) -> Vec<R::Position>
    where
        R::Position: 'e,
    {
        let unanswered = self.workers.map(jobs, |(is_stale, entries)| {
            let due = entries.iter_mut().filter(|entry| is_stale || entry.label == Label::Waiting);

            due.filter_map(|entry| self.back_up_one(entry, lost_set)).collect::<Vec<_>>()
        });
        unanswered.concat()
    }

    fn back_up_one(
        &self,
        entry: &mut Entry<R::Position>,
        lost_set: &LostSet<R::Position>,
    ) -> Option<R::Position> {
        entry.label = match (self.config.targets, entry.predicted) {
            (Targets::OneStep, Predicted::Lost) => Label::Lost,
            _ => self.label(entry.position, lost_set),
        };
        match entry.label {
            Label::Won => entry.probed = 0,
            Label::Lost if self.config.probe && entry.probed < ALL => {
                return self.probe(entry, lost_set);
            }
            Label::Lost => entry.probed = ALL,
            Label::Waiting => {}
        }
        None
    }

    /// Goes on from the reply at which it last stopped, to the next that has no answer.
    fn probe(
        &self,
        entry: &mut Entry<R::Position>,
        lost_set: &LostSet<R::Position>,
    ) -> Option<R::Position> {
        let unanswered = lost_set.unanswered_reply(self.rules, entry.position, entry.probed.into());
        let Some((index, reply)) = unanswered else {
            entry.probed = ALL;
            return None;
        };
        (entry.label, entry.probed) = (Label::Waiting, index.min(usize::from(ALL - 1)) as u16);
        Some(self.rules.canonical(reply))
    }

    fn label(&self, position: R::Position, lost_set: &LostSet<R::Position>) -> Label {
        match lost_set.best_child(self.rules, position) {
            Predicted::Lost => Label::Won,
            Predicted::Inconsistent => Label::Waiting,
            Predicted::Won => Label::Lost,
        }
    }
}

#[cfg(test)]
mod tests;
