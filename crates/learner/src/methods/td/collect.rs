//! Where new positions for the buffer come from.

use std::iter;

use chomp_rules::{Encode, Game};
use rand::RngExt;

use super::{
    CLEAR,
    buffer::{Buffer, Predicted},
    lost_set::LostSet,
    schedule::Workload,
};
use crate::{
    Workers,
    methods::domain::Domain,
    network::{Network, Padding},
    random::{self, Stream},
};

/// The games, reviews or positions of the check that a thread takes at a time.
const JOB: usize = 1024;
/// The findings of so many jobs are merged at a time.
const JOBS_A_ROUND: usize = 256;
/// A job of reviews keeps at most one position in so many, which bounds the memory. The others
/// will be found again.
pub(super) const REVIEWS_A_FINDING: usize = 16;

/// A reviewed position with a higher logit is worth a target.
const SUSPECT: f32 = -2.0;

pub(super) struct Collected<P> {
    /// Those that the buffer does not hold, each with its size.
    pub positions: Vec<(u32, P)>,
    /// How often neither a position nor any of its children was predicted to be lost.
    pub unanswered: usize,
    /// The positions outside the buffer that the network takes for lost.
    pub false_positives: usize,
    pub asked: usize,
}

impl<P> Default for Collected<P> {
    fn default() -> Self {
        Self { positions: Vec::new(), unanswered: 0, false_positives: 0, asked: 0 }
    }
}

impl<P> Collected<P> {
    pub fn merge(&mut self, other: Self) {
        self.positions.extend(other.positions);
        self.unanswered += other.unanswered;
        self.false_positives += other.false_positives;
        self.asked += other.asked;
    }
}

pub(super) struct Collector<'a, R: Game> {
    pub rules: &'a Domain<'a, R>,
    pub network: &'a dyn Network,
    pub lost_set: &'a LostSet<R::Position>,
    pub buffer: &'a Buffer<R::Position>,
    pub workers: &'a Workers,
    /// Once the run is out of time, no more jobs are begun.
    pub is_late: &'a (dyn Fn() -> bool + Sync),
}

impl<R: Game + Encode> Collector<'_, R> {
    /// Plays the network against a random defence, and finds where it knew no winning move.
    pub fn self_play(&self, workload: &Workload, rng: &mut Stream) -> Collected<R::Position> {
        let mut found = self.at_random(workload.games, rng, |count, rng| {
            let games =
                (0..count).filter_map(|_| self.play(self.start(workload.largest, rng), rng));
            self.unanswered(games.collect())
        });
        if workload.slice.is_none() {
            let usual = self.rules.usual.iter().filter(|&&(size, _)| size <= workload.largest);
            let games = usual.filter_map(|&(_, start)| self.play(start, rng));
            found.merge(self.unanswered(games.collect()));
        }
        found
    }

    /// A game is cut short after two turns of each player. By then it is on well-known ground.
    fn play(&self, start: R::Position, rng: &mut Stream) -> Option<R::Position> {
        let lost = match self.lost_set.predicted(self.rules, start) {
            Predicted::Lost => Some(start),
            _ => self.lost_set.winning_child(self.rules, start),
        };
        let Some(lost) = lost else { return Some(start) };
        self.rules.random_child(lost, rng).filter(|&reply| self.is_unanswered(reply))
    }

    /// Whether neither a position nor any of its children is predicted to be lost.
    #[inline]
    fn is_unanswered(&self, position: R::Position) -> bool {
        !self.lost_set.has_answer(self.rules, position)
            && self.lost_set.predicted(self.rules, position) != Predicted::Lost
    }

    /// Half of the games begin anywhere, and half at one size, most often among the largest.
    fn start(&self, largest: u32, rng: &mut Stream) -> R::Position {
        let size = largest - (f64::from(largest) * rng.random::<f64>().powi(4)) as u32;
        self.rules.draw(if rng.random() { 0..=largest } else { size..=size }, rng)
    }

    /// Asks the network about random positions, and finds those that it suspects are lost.
    pub fn review(&self, workload: &Workload, rng: &mut Stream) -> Collected<R::Position> {
        self.at_random(workload.reviews, rng, |count, rng| {
            let drawn = (0..count).map(|_| self.rules.draw(0..=workload.largest, rng));
            self.suspects(&drawn.collect::<Vec<_>>(), count.div_ceil(REVIEWS_A_FINDING))
        })
    }

    /// Reviews every position of a slice of the board, and may look for an answer to each. No outcome
    /// that it finds at one position is used at another.
    pub fn check(&self, workload: &Workload) -> Collected<R::Position> {
        let Some(slice) = workload.slice else { return Collected::default() };
        let (job, all) = (4 * JOB as u64, self.rules.game.state_count());
        let firsts = (slice.number * job..all).step_by((slice.count * job) as usize);
        self.gather(firsts, |first| {
            let most = job as usize / REVIEWS_A_FINDING;
            let numbers = first..all.min(first + job);
            let mut positions = self.rules.range(numbers.clone());
            let mut found = self.suspects(&positions, most);
            if slice.wants_answers {
                if let Some(few) = self.lost_set.unmarked(numbers) {
                    positions = few.flat_map(|at| self.rules.range(at..at + 1)).collect();
                }
                let unanswered = positions.into_iter().filter(|&at| self.is_unanswered(at));
                found.merge(self.unanswered(unanswered.take(most).collect()));
            }
            found
        })
    }

    fn unanswered(&self, mut positions: Vec<R::Position>) -> Collected<R::Position> {
        let unanswered = positions.len();
        positions.sort_unstable();
        positions.dedup();
        Collected {
            positions: self.rules.unheld(self.buffer, positions),
            unanswered,
            ..Collected::default()
        }
    }

    /// The positions outside the buffer that look most nearly lost, up to `most` of them.
    fn suspects(&self, positions: &[R::Position], most: usize) -> Collected<R::Position> {
        let logits = self.network.outputs(self.rules.encode(positions), Padding::Full);
        let mut suspects: Vec<_> = iter::zip(logits, positions.iter().copied())
            .filter(|&(logit, position)| {
                logit > SUSPECT && self.lost_set.predicted(self.rules, position) == Predicted::Won
            })
            .map(|(logit, position)| (logit, (self.rules.size(position), position)))
            .filter(|&(_, (size, position))| !self.buffer.holds(size, position))
            .collect();
        suspects.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        suspects.dedup();
        Collected {
            false_positives: suspects.partition_point(|&(logit, _)| logit > -CLEAR),
            positions: suspects.into_iter().take(most).map(|(_, sized)| sized).collect(),
            unanswered: 0,
            asked: positions.len(),
        }
    }

    /// Shares out `count` tasks. No job's random numbers depend on the thread that takes it.
    fn at_random(
        &self,
        count: usize,
        rng: &mut Stream,
        job: impl Fn(usize, &mut Stream) -> Collected<R::Position> + Sync,
    ) -> Collected<R::Position> {
        let seed = rng.random();
        self.gather((0..).zip((0..count).step_by(JOB)), |(number, first)| {
            job(JOB.min(count - first), &mut random::stream(seed, number))
        })
    }

    fn gather<T>(
        &self,
        jobs: impl Iterator<Item = T> + Send,
        job: impl Fn(T) -> Collected<R::Position> + Sync,
    ) -> Collected<R::Position> {
        let is_late = self.is_late;
        let (mut found, mut jobs) = (Collected::default(), jobs.take_while(|_| !is_late()));
        loop {
            let round = self.workers.map(jobs.by_ref().take(JOBS_A_ROUND), &job);
            if round.is_empty() {
                return found;
            }
            round.into_iter().for_each(|more| found.merge(more));
            // On a small board most findings are repeats, which must not fill the memory.
            if found.positions.len() as u64 > self.rules.game.state_count() {
                found.positions.sort_unstable();
                found.positions.dedup();
            }
        }
    }
}
