//! Temporal-difference learning on afterstates, as fitted value iteration.
//!
//! From one iteration to the next it keeps the network and a replay buffer of positions. A child is
//! lost if it is in the buffer and the network says so, and one outside the buffer counts as won. So
//! this is a sparse retrograde search whose flags are kept in the weights. Reviews then mine the
//! network's false positives, until it can play with no buffer.

mod answered;
mod backup;
mod buffer;
mod collect;
mod config;
mod lost_set;
mod members;
mod schedule;

use chomp_rules::{Encode, Game};
use rand::seq::SliceRandom;

pub use self::config::{Targets, TdConfig};
use self::{
    backup::Backup,
    buffer::{ALL, Buffer, Entry, Label, Predicted},
    collect::{Collected, Collector},
    lost_set::LostSet,
    schedule::{IterationStats, Schedule, Workload},
};
use super::{
    algorithm::{self, Algorithm, Report, Round, Setup},
    domain::Domain,
};
use crate::{
    LearnerConfig, Until, Workers, network::Target, random::Stream, stopwatch::Stopwatch,
    trainer::Trainer,
};

const TAG: u32 = 3;
/// The tag of a state that holds the buffer's positions, and no more.
const BARE_TAG: u32 = 2;

/// A position is trained on if its logit is less far than this on the side of its target,
const MARGIN: f32 = 3.5;
/// and again, in the same round, while it is less far than this.
const UNSURE: f32 = 2.5;
/// The passes of a round, after which the network is asked about the whole buffer again.
const PASSES_A_ROUND: u32 = 3;
/// During the check, up to so many more rounds follow while no more than this share of the buffer is
/// wrong. Two positions that are much alike take turns at being wrong, and each turn would otherwise
/// cost a slice of the check.
const FINISHING_ROUNDS: u32 = 20;
const NEARLY_FITTED: f64 = 2e-4;
/// If an iteration of the check begins with no more than this share wrong, the network only settles.
const SETTLING: f64 = 1e-3;
/// A won position leaves the buffer once its logit is below this.
const FORGOTTEN: f32 = -4.5;
/// A logit nearer to zero counts as wrong, since another processor might round it over.
const CLEAR: f32 = 0.05;

pub(super) struct Td<'a, R: Game> {
    rules: Domain<'a, R>,
    config: TdConfig,
    until: Until,
    batch: usize,
    buffer: Buffer<R::Position>,
    lost_set: LostSet<R::Position>,
    schedule: Schedule,
    trainer: Trainer<'a>,
    workers: &'a Workers,
    asked: usize,
}

impl<'a, R: Game + Encode> Td<'a, R> {
    pub fn new(game: &'a R, setup: Setup<'a, '_>) -> Self {
        let rules = Domain::new(game, setup.config.network.symmetric, setup.syllabus);
        Self {
            lost_set: LostSet::new(&rules, setup.config.td.most_held())
                .probed(setup.config.td.probe),
            rules,
            config: setup.config.td.clone(),
            until: setup.config.until,
            batch: setup.config.training.batch,
            buffer: Buffer::default(),

            schedule: Schedule::default(),
            trainer: setup.trainer().expect("TD has a network"),
            workers: setup.workers,
            asked: 0,
        }
    }
}

impl<'a, R: Game + Encode> Algorithm<'a> for Td<'a, R> {
    fn iterate(&mut self, Round { progress, mut rng, mut clock }: Round<'_>) -> Report {
        let (rules, config, workers) = (&self.rules, &self.config, self.workers);
        let workload = match self.until {
            Until::Budget => Workload::at(progress, config, rules),
            Until::Perfect => self.schedule.workload(config, rules, self.buffer.len()),
        };

        // The network is frozen from here until it is fitted.
        let changed = self.lost_set.update(rules, &mut self.buffer, workers);
        clock.lap("answers");
        let (network, is_late) = (&*self.trainer.network, &|| self.trainer.is_late());
        let (lost_set, buffer) = (&self.lost_set, &self.buffer);
        let collector = Collector { rules, network, lost_set, buffer, workers, is_late };
        let mut found = collector.self_play(&workload, &mut rng);
        clock.lap("games");
        found.merge(collector.review(&workload, &mut rng));
        clock.lap("reviews");
        found.merge(collector.check(&workload));
        clock.lap("check");
        let is_whole = !is_late();
        let Collected { positions, unanswered, false_positives, asked } = found;
        let backup = Backup { rules, config, network, workers };
        let intake = backup.targets(&mut self.buffer, &self.lost_set, changed, positions);
        self.asked = asked + intake.admitted;
        clock.lap("backups");

        // A step would void the check so far, so none is taken while there is nothing to mend.
        let is_fault = |entry: &Entry<_>| entry.label == Label::Waiting || is_wrong(entry);
        let faults = workload.slice.map(|_| self.buffer.count(workers, is_fault));
        let is_sound = false_positives == 0 && faults == Some(0);
        let loss = if is_sound { None } else { self.fit(&mut rng, &mut clock) };

        self.buffer.forget(FORGOTTEN, workers);
        let dropped = intake.refused
            + self.buffer.truncate(self.config.buffer, |dropped| {
                self.lost_set.set(&self.rules, dropped, Predicted::Won)
            });
        if self.until == Until::Perfect {
            let is_steady = changed.is_none() && dropped == 0;
            // What the deadline has cut short proves nothing.
            let stats = match is_whole {
                true => IterationStats { unanswered, is_steady, is_sound },
                false => IterationStats::WORST,
            };
            self.schedule.advance(&self.rules, &workload, stats);
        }
        let lost = self.buffer.count(workers, |entry| entry.label == Label::Lost);
        let unfitted = self.buffer.count(workers, is_wrong);
        clock.lap("keeping");
        Report {
            loss,
            buffer: Some(self.buffer.len()),
            curriculum: Some(self.rules.share(workload.largest)),
            mistakes: is_whole.then(|| unanswered + false_positives + faults.unwrap_or(0)),
            checked: workload.slice.map(|_| self.schedule.checked()),
            believed_lost: Some(lost),
            asked: self.asked,
            dropped,
            unfitted,
            ..Report::default()
        }
    }

    fn is_perfect(&self) -> bool {
        self.schedule.is_complete()
    }

    fn trainer(&self) -> Option<&Trainer<'a>> {
        Some(&self.trainer)
    }

    fn trainer_mut(&mut self) -> Option<&mut Trainer<'a>> {
        Some(&mut self.trainer)
    }

    fn save(&self) -> Vec<u8> {
        let schedule =
            if self.until == Until::Perfect { self.schedule } else { Schedule::default() };
        algorithm::encode(TAG, &(schedule, &self.buffer))
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        let bare = || {
            let positions: Vec<_> = algorithm::decode(BARE_TAG, saved)?;
            positions.iter().all(|position| self.rules.game.fits(position)).then_some(())?;
            // That release believed every positive logit.
            let logits = self.trainer.outputs(self.rules.encode(&positions));
            let entries = positions.into_iter().zip(logits).map(|(position, logit)| Entry {
                probed: if logit > 0.0 { ALL } else { 0 },
                ..Entry::new(position)
            });
            Some((Schedule::default(), vec![entries.collect()]))
        };
        let (schedule, layers): (_, Vec<Vec<Entry<_>>>) =
            algorithm::decode(TAG, saved).or_else(bare)?;
        let entries = layers.into_iter().flatten();
        let sized = entries.map(|entry| {
            self.rules.game.fits(&entry.position).then(|| (self.rules.size(entry.position), entry))
        });
        self.buffer.absorb(sized.collect::<Option<Vec<_>>>()?, self.workers);
        // A state does not say that its entries passed a probe, so that is not taken for granted.
        (self.schedule, self.lost_set) =
            (schedule, LostSet::new(&self.rules, self.config.most_held()));
        self.buffer
            .entries()
            .for_each(|entry| self.lost_set.set(&self.rules, entry.position, entry.predicted));
        self.predict();
        Some(())
    }
}

fn is_wrong<P>(entry: &Entry<P>) -> bool {
    entry.agreement() < CLEAR
}

impl<R: Game + Encode> Td<'_, R> {
    /// Asks the network about every position of the buffer.
    fn predict(&mut self) {
        let layers = self.buffer.layers().iter_mut().map(Vec::as_mut_slice);
        buffer::predict(self.rules.game, &*self.trainer.network, layers, self.workers);
        self.asked += self.buffer.len();
    }

    /// Trains in shuffled passes over the positions of which the network is unsure, until it has
    /// none wrong. Returns the mean loss of its steps.
    fn fit(&mut self, rng: &mut Stream, clock: &mut Stopwatch<'_>) -> Option<f32> {
        let (mut losses, mut passes) = (Vec::new(), self.config.passes);
        let is_checking = matches!(self.schedule, Schedule::Checking { .. });
        let few = SETTLING * self.buffer.len() as f64;
        self.trainer.is_settling =
            is_checking && self.buffer.count(self.workers, is_wrong) as f64 <= few;
        let mut spare_rounds = if is_checking { FINISHING_ROUNDS } else { 0 };
        while passes > 0 && !self.trainer.is_late() {
            let mut unsure = self.buffer.select(self.workers, |entry| entry.agreement() < MARGIN);
            if unsure.is_empty() {
                break;
            }
            for _ in 0..passes.min(PASSES_A_ROUND) {
                passes -= 1;
                unsure.shuffle(rng);
                losses.extend(unsure.chunks(self.batch).map_while(|batch| {
                    let example =
                        |entry: &Entry<_>| (entry.position, Target::outcome(entry.is_lost()));
                    let (positions, targets): (Vec<_>, Vec<_>) = batch.iter().map(example).unzip();
                    let positions = self.rules.encode(&positions);
                    (!self.trainer.is_late()).then(|| self.trainer.step(positions, &targets))
                }));
                clock.lap("steps");
                buffer::predict(
                    self.rules.game,
                    &*self.trainer.network,
                    [&mut unsure[..]],
                    self.workers,
                );
                self.asked += unsure.len();
                unsure.retain(|entry| entry.agreement() < UNSURE);
                clock.lap("asking");
            }
            self.predict();
            clock.lap("asking");
            let wrong = self.buffer.count(self.workers, is_wrong);
            if wrong == 0 {
                break;
            }
            let is_nearly_fitted = wrong as f64 <= NEARLY_FITTED * self.buffer.len() as f64;
            if passes == 0 && spare_rounds > 0 && is_nearly_fitted {
                (passes, spare_rounds) = (PASSES_A_ROUND, spare_rounds - 1);
            }
        }
        (!losses.is_empty()).then(|| losses.iter().sum::<f32>() / losses.len() as f32)
    }
}

/// A position may be in the buffer, among the answers, among the findings and in a saved copy.
const BYTES_AN_ENTRY: f64 = 160.0;

pub(super) fn memory(LearnerConfig { td, .. }: &LearnerConfig, states: f64) -> f64 {
    // Backward targets keep a second set of lost positions.
    let sets = 1.0 + f64::from(td.targets == Targets::Backward);
    let bits = members::bytes_of_bits(states, td.most_held()).unwrap_or(0.0);
    BYTES_AN_ENTRY * (td.most_held() as f64).min(states) + sets * bits
}
