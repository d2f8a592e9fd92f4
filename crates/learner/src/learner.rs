use std::sync::Arc;

use chomp_rules::{Chomp, Dimensions, Encode, Game, State};
use serde::{Deserialize, Serialize};

use crate::{
    Body, Checkpoint, Deadline, ExternalNetwork, HeadMetrics, LearnerConfig, LearnerError,
    Provenance, Syllabus, Until, Workers,
    config::is_default,
    methods::{Algorithm, Round, Setup},
    network::{External, Model, recording},
    random,
    stopwatch::{Phase, Stopwatch},
    trainer::{SavedTrainer, Trainer},
};

/// What an iteration did. None of it comes from a solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metrics {
    /// The iteration, from 1.
    pub iteration: u32,
    /// The mean loss over its gradient steps, if it took any.
    pub loss: Option<f32>,
    /// How the policy and the value did, if the network has both and was trained.
    #[serde(flatten)]
    pub heads: Option<HeadMetrics>,
    /// The positions visited so far, with their twins. For a method with a buffer it only repeats
    /// `buffer`, which older files lack.
    #[serde(default)]
    pub visited: usize,
    /// The positions in the replay buffer, if the method has one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub buffer: Option<usize>,
    /// The size of the largest starts, as a share of the board's, if the method has a curriculum.
    #[serde(default, skip_serializing_if = "is_default")]
    pub curriculum: Option<f32>,
    /// The mistakes that the method's own games, reviews or check found in this iteration.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mistakes: Option<usize>,
    /// During TD's check, the share of the board that has passed it since the last mistake.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked: Option<f32>,
    /// How many of those the memory believes lost, if the method has a memory. For one with a
    /// buffer, how many have the target "lost".
    pub believed_lost: Option<usize>,
    /// The positions that the network was asked about in this iteration.
    #[serde(default)]
    pub asked: usize,
    /// The positions that a search labelled in this iteration, if the method trains a policy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub searched: Option<usize>,
    /// For TD, the positions that this iteration had no room for. They then count as won.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dropped: usize,
    /// For TD, the positions of the buffer on which the network is still against its target.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unfitted: usize,
}

/// A method learning a game, one iteration at a time. See `docs/learner.md`.
pub struct Learner<'a> {
    config: LearnerConfig,
    algorithm: Box<dyn Algorithm<'a> + 'a>,
    iteration: u32,
    /// The share of a budget of time that is spent.
    time_spent: f64,
    is_perfect: bool,
    workers: &'a Workers,
    phases: Vec<Phase>,
    /// The trainer's network, if it is the caller's own.
    external: Option<External>,
}

impl<'a> Learner<'a> {
    /// A learner that has played no game yet.
    pub fn new(
        game: &'a (impl Game + Encode),
        config: &LearnerConfig,
        syllabus: Syllabus<'a>,
        workers: &'a Workers,
    ) -> Result<Self, LearnerError> {
        Self::of_model(game, config, syllabus, workers, None)
    }

    /// A new learner whose network may be the caller's, as it must be for the body `external`.
    pub fn of_model(
        game: &'a (impl Game + Encode),
        config: &LearnerConfig,
        syllabus: Syllabus<'a>,
        workers: &'a Workers,
        model: Option<Arc<dyn Model>>,
    ) -> Result<Self, LearnerError> {
        let shape = config.shape(game.dimensions())?;
        if syllabus.labels.is_some() != config.method.is_supervised() {
            return Err(LearnerError::Labels);
        }
        let external = match (model, shape.filter(|shape| shape.config.body == Body::External)) {
            (Some(model), Some(shape)) => Some(External::new(model, &shape, &config.training)),
            (None, None) => None,
            (Some(_), None) => {
                return Err(LearnerError::Unsuited(
                    "this run has no place for a network of your own: it has one of the lab's, or none",
                ));
            }
            (None, Some(_)) => {
                return Err(LearnerError::Unsuited(
                    "the body `external` is a network of your own: pass it to Python's `train`, as `network=`",
                ));
            }
        };
        let mut algorithm = config.method.begin(game, Setup { config, shape, syllabus, workers });
        if let Some((trainer, external)) = algorithm.trainer_mut().zip(external.clone()) {
            trainer.network = Box::new(external);
        }
        let config = config.clone();
        Ok(Self {
            config,
            algorithm,
            iteration: 0,
            time_spent: 0.0,
            is_perfect: false,
            workers,
            phases: Vec::new(),
            external,
        })
    }

    /// Whether self-play has labelled a position, or its twin. Only a method that
    /// [keeps tables](crate::Method::keeps_tables) can say.
    pub fn has_visited(&self, state: State) -> bool {
        self.algorithm.has_visited(state)
    }

    /// Takes for its own the weights of a checkpoint of `game`: this one, or a smaller bar.
    pub fn starting_from(
        mut self,
        checkpoint: &Checkpoint,
        game: Dimensions,
    ) -> Result<Self, LearnerError> {
        let refuse = |cause: &dyn ToString| LearnerError::Start(cause.to_string());
        if checkpoint.provenance.method.is_supervised() && !self.config.method.is_supervised() {
            return Err(refuse(&"they were trained on the solver's labels, and this run is not"));
        }
        if self.external.is_some() || checkpoint.is_recording() {
            return Err(refuse(&"a network of your own takes and gives weights only in Python"));
        }
        let trainer = self.algorithm.trainer_mut().filter(|_| checkpoint.has_network());
        let trainer = trainer.ok_or_else(|| refuse(&"`memory_only` has no network"))?;

        let shape = checkpoint.shape(game).map_err(|cause| refuse(&cause))?;
        let weights = trainer.shape.inherit(&shape, &checkpoint.weights);
        trainer.network.set_weights(&weights.map_err(|cause| refuse(&cause))?);
        Ok(self)
    }

    /// The iterations done.
    pub fn iteration(&self) -> u32 {
        self.iteration
    }

    /// Says what share of a budget of time is spent. Where that is more than the share of the
    /// iterations, the curriculum and the learning rates follow it.
    pub fn spend_time(&mut self, share: f64) {
        self.time_spent = share;
    }

    /// Lets an iteration be cut short, once a budget of time is spent or a model has failed.
    pub fn set_deadline(&mut self, deadline: Deadline) {
        let external = self.external.clone();
        let is_over = move || deadline() || external.as_ref().is_some_and(External::has_failed);
        if let Some(trainer) = self.algorithm.trainer_mut() {
            trainer.deadline = Some(Box::new(is_over));
        }
    }

    /// The number of its network's weights, if it has a network.
    pub fn weight_count(&self) -> Option<usize> {
        match &self.external {
            Some(external) => external.model.weight_count(),
            None => self.algorithm.trainer().map(|trainer| trainer.shape.weight_count()),
        }
    }

    /// The share of its budget that is spent: of its iterations, or of its time if that is more.
    pub fn spent(&self) -> f64 {
        self.time_spent.max(f64::from(self.iteration) / f64::from(self.config.iterations)).min(1.0)
    }

    /// Whether the run has used up its iterations or its time, or has found itself perfect.
    pub fn is_done(&self) -> bool {
        self.iteration >= self.config.iterations || self.time_spent >= 1.0 || self.is_perfect
    }

    /// Whether the learner runs [`Until::Perfect`], and its own checks find nothing to mend.
    pub fn is_perfect(&self) -> bool {
        self.is_perfect
    }

    fn check_itself(&mut self) {
        self.is_perfect = self.config.until == Until::Perfect && self.algorithm.is_perfect();
    }

    /// Where the run's time has gone, if its method says.
    pub fn phases(&self) -> &[Phase] {
        &self.phases
    }

    /// Plays and trains for one iteration, or returns `None` once all are done.
    pub fn iterate(&mut self) -> Result<Option<Metrics>, LearnerError> {
        if self.is_done() {
            return Ok(None);
        }
        let (time_spent, iterations) = (self.time_spent, f64::from(self.config.iterations));
        let progress = |iteration: u32| time_spent.max(f64::from(iteration) / iterations);
        if let Some(trainer) = self.algorithm.trainer_mut() {
            trainer.begin_iteration(progress(self.iteration), time_spent);
        }
        self.iteration += 1;
        let (iteration, rng) = (self.iteration, random::stream(self.config.seed, self.iteration));
        let clock = Stopwatch::start(&mut self.phases, self.workers);
        let report = self.algorithm.iterate(Round { progress: progress(iteration), rng, clock });
        if self.external.as_ref().is_some_and(External::has_failed) {
            return Err(LearnerError::Model);
        }
        let loss =
            report.loss.filter(|_| self.external.as_ref().is_none_or(External::reports_loss));
        let is_finite = self.algorithm.trainer().is_none_or(|trainer| trainer.network.is_finite());
        if !(is_finite && loss.is_none_or(f32::is_finite)) {
            return Err(LearnerError::Diverged(iteration));
        }
        self.check_itself();
        let heads = self.algorithm.trainer().and_then(|trainer| trainer.heads.means());
        Ok(Some(Metrics {
            iteration,
            loss,
            heads,
            visited: report.buffer.unwrap_or(report.visited),
            buffer: report.buffer,
            curriculum: report.curriculum,
            mistakes: report.mistakes,
            checked: report.checked,
            believed_lost: report.believed_lost,
            asked: report.asked,
            searched: report.searched,
            dropped: report.dropped,
            unfitted: report.unfitted,
        }))
    }

    /// Everything that the learner has learned, for [`Learner::restored`].
    pub fn snapshot(&self) -> Vec<u8> {
        let common = (self.iteration, self.algorithm.trainer().map(Trainer::save));
        let common = postcard::to_stdvec(&common).expect("every part of a snapshot can be written");
        [common, self.algorithm.save()].concat()
    }

    /// Goes on from a snapshot, just as the learner that made it would have.
    pub fn restored(mut self, snapshot: &[u8]) -> Result<Self, LearnerError> {
        let mut restore = || {
            let ((iteration, saved), rest) =
                postcard::take_from_bytes::<(u32, Option<SavedTrainer>)>(snapshot).ok()?;
            match (self.algorithm.trainer_mut(), saved) {
                (Some(trainer), Some(saved)) => trainer.restore(&saved)?,
                (None, None) => {}
                _ => return None,
            }
            self.iteration = iteration;
            self.algorithm.restore(rest)
        };
        restore().ok_or(LearnerError::Snapshot)?;
        self.check_itself();
        Ok(self)
    }

    /// The player as it is now. `board` names its game, for whoever loads it.
    pub fn checkpoint(&self, board: String) -> Checkpoint {
        Checkpoint { provenance: self.provenance(board), weights: self.algorithm.weights() }
    }

    /// The checkpoint of the caller's network: its answers on a bar inside its board. There is none
    /// if `is_late` comes true on the way.
    pub fn recording(
        &self,
        game: &Chomp,
        is_late: impl Fn() -> bool,
    ) -> Result<Option<Checkpoint>, LearnerError> {
        let network = self.external.as_ref().ok_or(LearnerError::Model)?;
        let answers = recording::of_network(network, game, is_late);
        if network.has_failed() {
            return Err(LearnerError::Model);
        }
        let provenance = self.provenance(game.board().to_string());
        Ok(answers.map(|weights| Checkpoint { provenance, weights }))
    }

    fn provenance(&self, board: String) -> Provenance {
        let LearnerConfig { method, network, seed, .. } = self.config;
        let known =
            |it: &External| ExternalNetwork { board: it.board, weights: self.weight_count() };
        let external = self.external.as_ref().map(known);
        Provenance { board, method, network, seed, iteration: self.iteration, external }
    }
}
