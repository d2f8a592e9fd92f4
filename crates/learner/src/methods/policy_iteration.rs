//! Policy iteration: a search that the policy guides labels positions, and the network learns them.
//!
//! A plain backup calls a position lost when no child looks lost. A network that knows nothing says
//! "won" of everything, so its labels then swing between all lost and all won. This search asks for
//! evidence of both labels, and plays on where there is none.

mod buffer;
mod check;
mod config;
mod predictor;
mod search;

use std::iter;

use chomp_rules::{Encode, Game};
use rand::RngExt;
use serde::{Deserialize, Serialize};

pub use self::config::PolicyIterationConfig;
use self::{
    buffer::{Buffer, Examples},
    predictor::Predictor,
    search::{Label, Search},
};
use super::{
    algorithm::{self, Algorithm, Report, Round, Setup, Size},
    domain::Domain,
};
use crate::{
    LearnerConfig, Until, Workers,
    random::{self, Stream},
    trainer::Trainer,
};

const TAG: u32 = 4;

/// Games start within so many cells of the curriculum's size.
const BAND: u32 = 3;
/// The curriculum grows by a cell when less than this share of the starts is unknown.
const UNKNOWN_SHARE: f64 = 0.3;
/// The curriculum grows after this many iterations in any case.
const PATIENCE: u32 = 8;
/// A run with a budget reaches the whole board by this share of it, whatever it has learned.
const CURRICULUM_SHARE: f64 = 0.6;
/// This share of the reviews is drawn evenly by size, since few positions are very small or large.
const EVEN_SHARE: f64 = 0.2;
/// One lost position is searched again for so many games.
const GAMES_A_REANALYSIS: usize = 8;
/// Annealing leaves at least this share of the learning rates.
const LEAST_RATE: f64 = 0.03;
/// The whole board is checked once the reviews find no more faults than this.
const FAULTS_BEFORE_A_CHECK: usize = 1;
/// A batch has at most two draws for each example, but at least this many.
const SMALLEST_BATCH: usize = 64;
/// The positions that a thread draws at a time.
const DRAWS_A_JOB: usize = 512;

pub(super) struct PolicyIteration<'a, G: Game> {
    domain: Domain<'a, G>,
    config: LearnerConfig,
    schedule: Schedule,
    buffer: Buffer<G::Position>,
    /// Between iterations its network holds the moving average, which searches and plays.
    trainer: Trainer<'a>,
    /// The weights that the optimiser goes on from, once there has been a step.
    latest: Option<Vec<f32>>,
    workers: &'a Workers,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Schedule {
    iteration: u32,
    /// The curriculum: the size of the largest starts, and the iteration in which it last grew.
    size: u32,
    grew_at: u32,
    /// The first iteration that may check the whole board.
    next_check: u32,
    is_perfect: bool,
}

impl<'a, G: Game + Encode> Algorithm<'a> for PolicyIteration<'a, G> {
    fn iterate(&mut self, Round { progress, mut rng, mut clock }: Round<'_>) -> Report {
        let (domain, config) = (&self.domain, &self.config.policy_iteration);
        let size = if config.curriculum { self.schedule.size } else { domain.largest };
        let (network, is_late) = (&*self.trainer.network, &|| self.trainer.is_late());
        let predictor = Predictor { domain, network, workers: self.workers, is_late };
        let mut search = Search::new(&predictor, config);

        // Reanalyse the lost positions that are oldest, and those that the network contradicts.
        let mut due = self.buffer.oldest_lost(config.games.div_ceil(GAMES_A_REANALYSIS));
        due.extend(search.with_a_reply(&self.buffer.lost));
        search.review(&due);
        clock.lap("reanalysis");

        // Play from the edge of the curriculum.
        let least = if config.curriculum { size.saturating_sub(BAND) } else { 0 };
        let starts = self.draw(config.games, &mut rng, |rng| domain.draw(least..=size, rng));
        let unknown = search.play(&starts).into_iter().filter(Label::is_unknown).count();
        clock.lap("games");

        // Review random positions, and label the buffer's won positions afresh.
        let reviews = self.draw(config.reviews, &mut rng, |rng| {
            let even = rng.random_bool(EVEN_SHARE).then(|| rng.random_range(0..=size));
            domain.draw(even.unwrap_or(0)..=even.unwrap_or(size), rng)
        });
        search.review(&[&self.buffer.hard[..], &reviews].concat());
        if is_late() {
            return self.report(&search, size, 0);
        }
        let mut mistakes = search.count_faults(starts.iter().chain(&reviews).copied());
        clock.lap("reviews");

        // Hunt for the last faults. Checks are spaced out, so as to cost no more than the search.
        let schedule = &mut self.schedule;
        (schedule.iteration, schedule.is_perfect) = (schedule.iteration + 1, false);
        let mut checked = 0;
        if self.config.until == Until::Perfect
            && size == domain.largest
            && mistakes <= FAULTS_BEFORE_A_CHECK
            && schedule.iteration >= schedule.next_check
        {
            let faults;
            (faults, checked) = check::faults(&predictor, config.games + config.reviews);
            schedule.next_check = schedule.iteration + (checked / search.asked()) as u32;
            (schedule.is_perfect, mistakes) = (faults.is_empty(), faults.len());
            search.review(&faults);
            clock.lap("check");
            if is_late() {
                return self.report(&search, size, checked);
            }
        }

        let examples = self.buffer.refill(&search, config.buffer);
        let report = self.report(&search, size, checked);
        self.advance_curriculum(unknown as f64 / starts.len() as f64, progress);
        clock.lap("buffer");

        let loss = if self.schedule.is_perfect { None } else { self.train(examples, &mut rng) };
        clock.lap("steps");
        Report { loss, mistakes: Some(mistakes), ..report }
    }

    fn is_perfect(&self) -> bool {
        self.schedule.is_perfect
    }

    fn trainer(&self) -> Option<&Trainer<'a>> {
        Some(&self.trainer)
    }

    fn trainer_mut(&mut self) -> Option<&mut Trainer<'a>> {
        Some(&mut self.trainer)
    }

    fn save(&self) -> Vec<u8> {
        algorithm::encode(TAG, &(self.schedule, &self.buffer, &self.latest))
    }

    fn restore(&mut self, saved: &[u8]) -> Option<()> {
        (self.schedule, self.buffer, self.latest) = algorithm::decode(TAG, saved)?;
        let (Buffer { lost, hard }, count) = (&self.buffer, self.trainer.shape.weight_count());
        let fits = self.schedule.size <= self.domain.largest
            && lost.iter().chain(hard).all(|&position| self.domain.has(position))
            && self.latest.as_ref().is_none_or(|weights| weights.len() == count);
        fits.then_some(())
    }
}

impl<'a, G: Game + Encode> PolicyIteration<'a, G> {
    pub fn new(game: &'a G, setup: Setup<'a, '_>) -> Self {
        let Setup { config, syllabus, workers, .. } = setup;
        let domain = Domain::new(game, config.network.symmetric, syllabus);
        let trainer = setup.trainer().expect("policy iteration has a network");
        Self {
            schedule: Schedule { size: domain.largest.min(1 + BAND), ..Schedule::default() },
            domain,
            config: config.clone(),
            buffer: Buffer { lost: Vec::new(), hard: Vec::new() },
            trainer: trainer.with_momentum(config.policy_iteration.momentum),
            latest: None,
            workers,
        }
    }

    /// Draws positions on every thread. Each job has a stream of its own.
    fn draw(
        &self,
        count: usize,
        rng: &mut Stream,
        draw: impl Fn(&mut Stream) -> G::Position + Sync,
    ) -> Vec<G::Position> {
        let seed = rng.random();
        let jobs = self.workers.map((0..count).step_by(DRAWS_A_JOB), |first| {
            let rng = &mut random::stream(seed, first as u32);
            Vec::from_iter((first..count).take(DRAWS_A_JOB).map(|_| draw(rng)))
        });
        jobs.concat()
    }

    fn report(&self, search: &Search<'_, G>, size: u32, checked: usize) -> Report {
        Report {
            buffer: Some(self.buffer.lost.len() + self.buffer.hard.len()),
            curriculum: Some(self.domain.share(size)),
            believed_lost: Some(self.buffer.lost.len()),
            asked: search.asked() + checked,
            searched: Some(search.labels().len()),
            ..Report::default()
        }
    }

    fn advance_curriculum(&mut self, unknown_share: f64, progress: f64) {
        let (Schedule { iteration, size, grew_at, .. }, largest) =
            (self.schedule, self.domain.largest);
        let is_ready = unknown_share < UNKNOWN_SHARE || iteration - grew_at >= PATIENCE;
        let due = match self.config.until {
            Until::Budget => (f64::from(largest) * progress / CURRICULUM_SHARE) as u32,
            Until::Perfect => 0,
        };
        let next = (size + u32::from(is_ready)).max(due).min(largest);
        if next > size {
            (self.schedule.size, self.schedule.grew_at) = (next, iteration);
        }
    }

    /// After the curriculum the rates fall, more slowly the longer it took.
    fn rate_share(&self) -> f64 {
        let Schedule { iteration, size, grew_at, .. } = self.schedule;
        if size < self.domain.largest {
            return 1.0;
        }
        let ratio = f64::from(grew_at.max(1)) / f64::from(iteration);
        ratio.powf(self.config.policy_iteration.annealing).max(LEAST_RATE)
    }

    /// Takes an iteration's steps, and returns their mean loss.
    fn train(&mut self, examples: Examples<G::Position>, rng: &mut Stream) -> Option<f32> {
        let (config, decay) =
            (&self.config.training, self.config.policy_iteration.ema_decay as f32);
        let size = config.batch.min(SMALLEST_BATCH.max(2 * examples.len()));
        let Some(sampler) = examples.sampler(config) else { return Some(f32::NAN) };
        self.trainer.anneal(self.rate_share());

        let mut average = self.trainer.network.weights();
        if let Some(latest) = &self.latest {
            self.trainer.network.set_weights(latest);
        }
        let loss = self.trainer.repeat(config.steps, |trainer| {
            let (positions, targets) = sampler.batch(&self.domain, size, rng, self.workers);
            let loss = trainer.step(self.domain.encode(&positions), &targets);
            let latest = self.latest.insert(trainer.network.weights());
            for (mean, weight) in iter::zip(&mut average, latest) {
                *mean = decay * *mean + (1.0 - decay) * *weight;
            }
            loss
        });
        self.trainer.network.set_weights(&average);
        loss
    }
}

/// Searching a position may ask about all its children, but neighbours share most of those.
pub(super) fn memory(config: &LearnerConfig, Size { states, most_moves, .. }: Size) -> f64 {
    let PolicyIterationConfig { games, reviews, buffer, .. } = config.policy_iteration;
    let searched = (games + reviews + buffer) as f64;
    200.0 * (searched * most_moves as f64 / 8.0).max(searched).min(states)
}
