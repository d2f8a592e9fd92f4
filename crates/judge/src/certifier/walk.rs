//! Every defence against a player, the one that leaves the least first.

use std::{cmp::Reverse, collections::BinaryHeap, iter};

use chomp_context::{Context, Task};
use chomp_rules::{Checked, PlayerError, Rules};
use rustc_hash::FxHashSet;

use super::{
    Certifier, StartStatus,
    known::{Afterstate, Defences, Known},
};
use crate::JudgeError;

/// Questions go together, one for each so many that have been asked. A defeat makes the rest of
/// its batch needless, so that bounds the waste.
const ASKED_FOR_EACH_IN_A_BATCH: u64 = 32;
const LARGEST_BATCH: u64 = 100_000;
/// What a question takes while it is being answered.
const BYTES_A_QUESTION: usize = 600;
/// So many positions, or the defences from so many, are worth a thread.
const POSITIONS_A_THREAD: usize = 1024;
const AFTERSTATES_A_THREAD: usize = 16;

pub(super) struct DefenceWalk<'a, R: Rules> {
    certifier: &'a Certifier<'a, R>,
    task: Task<'a>,
    pub asked: u64,
    pub known: Known<R::Position>,
    /// Where an illegal answer has lost the game.
    forfeited: FxHashSet<R::Position>,
}

impl<'a, R: Rules<Position: Copy>> DefenceWalk<'a, R> {
    pub fn new(certifier: &'a Certifier<'a, R>) -> Self {
        let task = certifier.context.task("asking questions", certifier.budget);
        Self { certifier, task, asked: 0, known: Known::new(), forfeited: FxHashSet::default() }
    }

    pub fn defend(&mut self, start: R::Position, name: &str) -> Result<StartStatus, JudgeError> {
        let status = self.walk(start, name)?;
        self.known.close(status == StartStatus::Certified);
        Ok(status)
    }

    fn walk(&mut self, start: R::Position, name: &str) -> Result<StartStatus, JudgeError> {
        let Certifier { rules, context, .. } = *self.certifier;
        let entry = |position, afterstate: Option<Afterstate>| {
            Reverse((rules.size(&position) as u32, position, afterstate))
        };
        let (mut pending, mut status) =
            (BinaryHeap::from([entry(start, None)]), StartStatus::Certified);
        while !pending.is_empty() {
            let size = LARGEST_BATCH.min(1 + self.asked / ASKED_FOR_EACH_IN_A_BATCH);
            let mut batch: Vec<_> = (0..size).map_while(|_| Some(pending.pop()?.0)).collect();
            batch.dedup_by_key(|&mut (_, position, _)| position);
            let waiting = pending.capacity() * size_of_val(&batch[0]);
            let bytes = self.known.bytes() + waiting + BYTES_A_QUESTION * batch.len();
            context.memory().check(format_args!("certifying from {name}"), bytes as f64)?;
            let replies =
                self.replies(&batch.iter().map(|&(_, position, _)| position).collect::<Vec<_>>())?;

            let mut afterstates = Vec::new();
            for ((_, position, earlier), reply) in iter::zip(batch, replies) {
                match reply {
                    None if !self.forfeited.contains(&position) => {
                        status = StartStatus::OutOfBudget
                    }
                    Some(afterstate) if self.known.refutation(afterstate).is_none() => afterstates
                        .extend(
                            self.known.reach(afterstate, position, earlier).then_some(afterstate),
                        ),
                    _ => {
                        self.known.refute(earlier, position);
                        return Ok(StartStatus::Beaten);
                    }
                }
            }
            let known = &self.known;
            let defences = map(context, AFTERSTATES_A_THREAD, &afterstates, |&afterstate| {
                known.defences(rules, afterstate)
            });
            for (afterstate, defences) in iter::zip(afterstates, defences) {
                match defences {
                    Defences::Open(open) => pending
                        .extend(open.into_iter().map(|position| entry(position, Some(afterstate)))),
                    Defences::Winning(defence) => {
                        self.known.refute(Some(afterstate), defence);
                        return Ok(StartStatus::Beaten);
                    }
                }
            }
        }
        Ok(status)
    }

    /// The replies that are known or free, and as many others as the budget allows.
    fn replies(
        &mut self,
        positions: &[R::Position],
    ) -> Result<Vec<Option<Afterstate>>, PlayerError> {
        let (Certifier { rules, player, budget, is_free, context }, known) =
            (self.certifier, &self.known);
        let mut replies =
            map(context, POSITIONS_A_THREAD, positions, |&position| known.reply(position));
        let (mut indices, mut questions) = (Vec::new(), Vec::new());
        for (index, position) in positions.iter().enumerate() {
            if replies[index].is_none() && !self.forfeited.contains(position) {
                let asked = self.asked + u64::from(!is_free(position));
                if asked <= *budget {
                    self.asked = asked;
                    indices.push(index);
                    questions.push(*position);
                }
            }
        }
        if questions.is_empty() {
            return Ok(replies);
        }
        for (index, step) in iter::zip(indices, Checked(*rules, *player).choose(&questions)?) {
            let position = positions[index];
            match step.and_then(|step| rules.after(&position, step)) {
                Some(left) => replies[index] = Some(self.known.add_reply(position, left)),
                None => _ = self.forfeited.insert(position),
            }
        }
        self.task.report(self.asked);
        Ok(replies)
    }
}

/// The result of `work` on each item, in order. A thread takes no fewer than `least`.
fn map<T: Sync, U: Send>(
    context: &Context,
    least: usize,
    items: &[T],
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let of_share = |share: &[T]| share.iter().map(&work).collect::<Vec<_>>();
    let share = items.len().div_ceil(context.threads().get()).max(least);
    match items.len() <= share {
        true => of_share(items),
        false => context.map(items.chunks(share), of_share).into_iter().flatten().collect(),
    }
}
