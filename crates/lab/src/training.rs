//! From a config to a scored run. Only the supervised method is given anything of the solver's.

mod allowance;
mod checkpoints;
mod iterations;
mod progress;
mod shortage;
mod spacing;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_learner::{Learner, LearnerError, Model, Syllabus};
use chomp_rules::{Board, Chomp, Coords, Encode, Game, Outlines, State};
use chomp_solver::Solvable;

pub use self::{progress::TrainingProgress, shortage::Shortage};
use crate::{
    AnyBoard, ConfigSource, FinishedRun, Lab, LabError, Run, RunConfig, files,
    run::{Destination, RunFolder, SavedState},
    scoring::Footprint,
};

/// What a run is made from.
#[derive(Clone, Debug)]
pub enum RunSource {
    /// A TOML file, or else a starter, or else a board.
    Config(PathBuf),
    /// The config that is fitted to this board.
    Board(String),
    /// The folder of a run that is to go on.
    Resume(PathBuf),
}

/// What to train.
pub struct TrainRequest<'a> {
    /// The config, or the run.
    pub source: RunSource,
    /// Overrides of the config's keys, written `key=value`.
    pub settings: &'a [String],
    /// The folder of a new run, if it is not to be named after its config.
    pub out: Option<PathBuf>,
    /// How a board is written.
    pub coords: Coords,
    /// The caller's network, for the body `external`.
    pub model: Option<Arc<dyn Model>>,
    /// Told of the run as it goes. To stop it, cancel the lab's context.
    pub observe: &'a mut dyn FnMut(TrainingEvent<'_>),
}

/// A step of a run.
#[derive(Clone, Copy, Debug)]
pub enum TrainingEvent<'a> {
    /// The run has its folder, and is to learn so many positions.
    Began(&'a Run, f64),
    /// An iteration is over.
    Iterated(TrainingProgress<'a>),
    /// Training is over and saved, and scoring begins.
    Ended,
}

/// What only the learner knows of a run that has done all its iterations.
pub(crate) struct Learned {
    /// Whether each state was visited, if the method keeps tables.
    pub visited: Vec<bool>,
    pub is_self_checked: bool,
}

/// What a config asks of the machine.
#[derive(Clone, Copy)]
struct Needs {
    positions: f64,
    bytes: f64,
}

impl Lab {
    /// Trains a run to its end, and scores it. If it is cancelled on the way, it is saved, and stops
    /// with [`LabError::Interrupted`]. A run that is refused leaves no folder.
    pub fn train(&self, request: TrainRequest<'_>) -> Result<FinishedRun, LabError> {
        let TrainRequest { source, settings, out, coords, model, observe } = request;
        let (config, folder, resumed) = match &source {
            RunSource::Resume(path) => {
                let run = Run::resume(path, settings)?;
                (run.config.clone(), path.clone(), Some(run))
            }
            _ => self
                .config(&source, settings, coords)
                .map(|(config, folder)| (config, folder, None))?,
        };
        let lab = &self.on(config.device)?;
        let (run, learned, log) = lab.with_learner(&config, model.clone(), |learner, needs| {
            let learner = match resumed.as_ref().and_then(|run| run.saved.as_ref()) {
                Some(saved) => {
                    let learner = learner.restored(&saved.snapshot)?;
                    model.iter().try_for_each(|model| restore(&**model, saved, &folder))?;
                    learner
                }
                None => lab.with_first_weights(learner, &config)?,
            };
            let destination = out.map_or(Destination::FirstFree(folder), Destination::Exactly);
            let mut run = resumed.map_or_else(|| Run::create(&destination, config.clone()), Ok)?;
            run.weights = learner.weight_count();
            observe(TrainingEvent::Began(&run, needs.positions));
            let (learner, log) =
                iterations::train(lab, &mut run, learner, model.as_deref(), needs, observe)?;
            let states = if config.method.keeps_tables() { needs.positions as u64 } else { 0 };
            let visited = (0..states).map(|state| learner.has_visited(State(state))).collect();
            Ok((run, Learned { visited, is_self_checked: learner.is_perfect() }, log))
        })?;
        observe(TrainingEvent::Ended);
        lab.score_run(&run, learned, log)
    }

    /// The config of a source with some overrides, and the folder that its run is named after.
    pub fn config(
        &self,
        source: &RunSource,
        settings: &[String],
        coords: Coords,
    ) -> Result<(RunConfig, PathBuf), LabError> {
        let source = match source {
            RunSource::Config(name) => ConfigSource::named(name, coords, self)?,
            RunSource::Board(board) => ConfigSource::fitted(board, coords, self)?,
            RunSource::Resume(run) => {
                return Ok((RunFolder::open(run)?.config(settings)?, run.clone()));
            }
        };
        Ok((source.read(|file| RunConfig::read(file, settings))?, source.folder()))
    }

    /// Lends out a new learner, if its run can be trained and then scored within the limits. A bar
    /// is learned by its outlines where it can be, since they are much faster than its numbers.
    fn with_learner<T>(
        &self,
        config: &RunConfig,
        model: Option<Arc<dyn Model>>,
        work: impl FnOnce(Learner<'_>, Needs) -> Result<T, LabError>,
    ) -> Result<T, LabError> {
        match &config.board {
            &AnyBoard::Chomp(bar) => {
                match Outlines::new(bar).filter(|_| !config.method.keeps_tables()) {
                    Some(game) => self.learn(
                        &game.within(config.train_within.unwrap_or(bar)),
                        None,
                        config,
                        model,
                        work,
                    ),
                    None => self.learn(&Chomp::new(bar)?, config.train_within, config, model, work),
                }
            }
            AnyBoard::Relative(relative) => {
                self.learn(&self.relative(relative)?, None, config, model, work)
            }
        }
    }

    fn learn<T>(
        &self,
        game: &(impl Game + Encode + Solvable),
        within: Option<Board>,
        config: &RunConfig,
        model: Option<Arc<dyn Model>>,
        work: impl FnOnce(Learner<'_>, Needs) -> Result<T, LabError>,
    ) -> Result<T, LabError> {
        let bytes = config.memory(game, self.context().threads().get())?;
        self.context().memory().check(format_args!("training on {}", config.board), bytes)?;
        // A bar that is too large to score has a box that is not.
        config
            .board
            .relative()
            .map(|_| self.check_scoring(&config.board, Footprint::PLAYER))
            .transpose()?;
        let truth = config.method.is_supervised().then(|| game.oracle(&self.solver)).transpose()?;
        let syllabus = Syllabus { within, labels: truth.as_deref().map(|truth| truth as _) };
        let needs = Needs { positions: game.dimensions().states, bytes };
        work(Learner::of_model(game, config, syllabus, &self.workers, model)?, needs)
    }

    /// Gives a new learner the weights that `start_from` names.
    fn with_first_weights<'a>(
        &self,
        learner: Learner<'a>,
        config: &RunConfig,
    ) -> Result<Learner<'a>, LabError> {
        let Some(name) = &config.start_from else { return Ok(learner) };
        let start = self.network(Path::new(name), 0)?;
        let (theirs, ours) = (&start.board, &config.board);
        if theirs != ours && theirs.relative().or(ours.relative()).is_some() {
            return Err(
                LearnerError::Start(format!("they are for {theirs}, and not for {ours}")).into()
            );
        }
        Ok(learner.starting_from(&start.checkpoint, start.game)?)
    }
}

/// Gives the caller's network the weights and the optimiser of a state.
fn restore(model: &dyn Model, saved: &SavedState, run: &Path) -> Result<(), LabError> {
    if saved.model.is_empty() {
        return Err(files::unusable(run, "its network had no way to save its weights"));
    }
    Ok(model.load(&saved.model).ok_or(LearnerError::Model)?)
}
