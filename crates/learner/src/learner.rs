use std::marker::PhantomData;

use chomp_rules::{Bar, Board, Game, State};
use serde::{Deserialize, Serialize};

use crate::{
    Checkpoint, LearnerConfig, LearnerError, Provenance, Syllabus, Workers,
    checkpoint::Extent,
    methods::{self, Algorithm, Report, Round, Setup, Size},
    network::{Dimensions, SHARD, Visible},
    random,
    trainer::{SavedTrainer, Trainer},
};

/// What an iteration did. None of it comes from a solver.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Metrics {
    /// The iteration, from 1.
    pub iteration: u32,
    /// The mean loss over its gradient steps, if it took any.
    pub loss: Option<f32>,
    /// The positions visited so far, with their twins. For TD, those in its buffer.
    pub visited: usize,
    /// How many of those the memory believes lost, if the method has a memory. For TD, how many
    /// have the target "lost".
    pub believed_lost: Option<usize>,
    /// The positions that the network was asked about in this iteration.
    pub asked: usize,
}

/// A method learning a game, one iteration at a time. See `docs/learner.md`.
pub struct Learner<'a, G> {
    config: LearnerConfig,
    algorithm: Box<dyn Algorithm<'a> + 'a>,
    iteration: u32,
    /// The share of a budget of time that is spent.
    time_spent: f64,
    game: PhantomData<&'a G>,
}

impl<'a, G: Game> Learner<'a, G> {
    /// A learner that has played no game yet.
    pub fn new(
        game: &'a G,
        config: &LearnerConfig,
        syllabus: Syllabus<'a>,
        workers: &'a Workers,
    ) -> Result<Self, LearnerError> {
        let setup = setup(Extent::of(game).dimensions, config, syllabus, workers)?;
        Ok(Self::of(config, config.method.begin(game, setup)))
    }

    /// About the most bytes that a learner will hold.
    pub fn memory(game: &G, config: &LearnerConfig, workers: &Workers) -> f64 {
        let most_moves = game.states().next_back().map_or(0, |largest| game.size(largest));
        memory(Extent::of(game), most_moves as usize, config, workers)
    }

    /// Checks that the config's body suits the game.
    pub fn check(game: &G, config: &LearnerConfig) -> Result<(), LearnerError> {
        config.method.shape(config.network, Extent::of(game).dimensions).map(|_| ())
    }

    /// Whether self-play has labelled a position, or its twin. Only a method that
    /// [keeps tables](crate::Method::keeps_tables) can say.
    pub fn has_visited(&self, state: State) -> bool {
        self.algorithm.has_visited(state)
    }
}

impl<'a> Learner<'a, Bar> {
    /// A learner of a bar that may be too large to number, by a method that keeps no tables.
    pub fn on_bar(
        bar: Bar,
        config: &LearnerConfig,
        workers: &'a Workers,
    ) -> Result<Self, LearnerError> {
        if config.method.keeps_tables() {
            return Err(LearnerError::Unsuited("this method needs a game that is numbered"));
        }
        let setup = setup(bar.dimensions(), config, Syllabus::default(), workers)?;
        Ok(Self::of(config, methods::td_on_bar(bar, setup)))
    }

    /// About the most bytes that such a learner will hold.
    pub fn memory_on_bar(bar: &Bar, config: &LearnerConfig, workers: &Workers) -> f64 {
        let extent =
            Extent { dimensions: bar.dimensions(), states: bar.board().approximate_positions() };
        memory(extent, extent.dimensions.moves, config, workers)
    }
}

impl<'a, G> Learner<'a, G> {
    fn of(config: &LearnerConfig, algorithm: Box<dyn Algorithm<'a> + 'a>) -> Self {
        Self { config: config.clone(), algorithm, iteration: 0, time_spent: 0.0, game: PhantomData }
    }

    /// Takes a checkpoint's weights for its own. They are for this game or, if `bar` names one, for
    /// that bar of Chomp, which may be smaller.
    pub fn starting_from(
        mut self,
        checkpoint: &Checkpoint,
        bar: Option<Board>,
    ) -> Result<Self, LearnerError> {
        let refuse = |cause: &dyn ToString| LearnerError::Start(cause.to_string());
        if checkpoint.provenance.method.is_supervised() && !self.config.method.is_supervised() {
            return Err(refuse(&"they were trained on the solver's labels, and this run is not"));
        }
        let no_network = || refuse(&"`memory_only` has no network");
        let trainer = self.algorithm.trainer_mut().ok_or_else(no_network)?;
        let extent = match bar {
            Some(board) => Extent::of_bar(board).map_err(|cause| refuse(&cause))?,
            None => {
                Extent { dimensions: trainer.shape.game, states: checkpoint.weights.len() as f64 }
            }
        };
        let shape =
            checkpoint.shape(extent).map_err(|cause| refuse(&cause))?.ok_or_else(no_network)?;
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

    /// Whether it has used up its iterations or its time.
    pub fn is_done(&self) -> bool {
        self.iteration >= self.config.iterations || self.time_spent >= 1.0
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
        let Report { loss, visited, believed_lost, asked } =
            self.algorithm.iterate(Round { progress: progress(iteration), rng });
        let weights = self.algorithm.trainer().map(|trainer| trainer.network.weights());
        if !weights.into_iter().flatten().chain(loss).all(f32::is_finite) {
            return Err(LearnerError::Diverged(iteration));
        }
        Ok(Some(Metrics { iteration, loss, visited, believed_lost, asked }))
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
            let ((iteration, saved), own) =
                postcard::take_from_bytes::<(u32, Option<SavedTrainer>)>(snapshot).ok()?;
            match (self.algorithm.trainer_mut(), saved) {
                (Some(trainer), Some(saved)) => trainer.restore(&saved)?,
                (None, None) => {}
                _ => return None,
            }
            self.iteration = iteration;
            self.algorithm.restore(own)
        };
        restore().map(|()| self).ok_or(LearnerError::Snapshot)
    }

    /// The player as it is now. `board` names its game, for whoever loads it.
    pub fn checkpoint(&self, board: String) -> Checkpoint {
        let LearnerConfig { method, network, seed, .. } = self.config;
        let provenance = Provenance { board, method, network, seed, iteration: self.iteration };
        Checkpoint { provenance, weights: self.algorithm.weights() }
    }
}

fn setup<'a, 'b>(
    game: Dimensions,
    config: &'b LearnerConfig,
    syllabus: Syllabus<'a>,
    workers: &'a Workers,
) -> Result<Setup<'a, 'b>, LearnerError> {
    config.validate()?;
    if syllabus.labels.is_some() != config.method.is_supervised() {
        return Err(LearnerError::Labels);
    }
    Ok(Setup { config, shape: config.method.shape(config.network, game)?, syllabus, workers })
}

fn memory(extent: Extent, most_moves: usize, config: &LearnerConfig, workers: &Workers) -> f64 {
    let (threads, shards) = (workers.threads(), config.training.batch.div_ceil(SHARD));
    let shape = config.method.shape(config.network, extent.dimensions).ok().flatten();
    let numbers = shape.map_or(0.0, |shape| {
        let [a_weight, a_position] = shape.config.body.architecture().footprint(&shape, shards);
        shape.weight_count() as f64 * a_weight as f64
            + a_position as f64 * (SHARD * shards.min(threads)) as f64
    });
    let size = Size { states: extent.states, most_moves, threads };
    config.method.memory(config, size) + numbers * size_of::<f32>() as f64
}
