//! A run that this process may train: new, or taken up where it stopped.

mod clock;
mod curve;
mod events;
mod folder;
mod metrics;
mod record;
mod state;

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use chomp_learner::Method;

pub(crate) use self::{
    clock::Clock,
    folder::{RunFolder, SWEEP_MANIFEST, Series},
    metrics::{MetricsLog, TimedMetrics},
    state::SavedState,
};
pub use self::{curve::CurvePoint, record::Record};
use crate::{LabError, RunConfig, files};

/// What has been learned depends on these keys, and on those in these sections.
const FIXED_KEYS: [&str; 6] = ["board", "train_within", "method", "seed", "network", "start_from"];

/// Where a new run goes.
#[derive(Clone, Debug)]
pub(crate) enum Destination {
    /// This very folder, which must be new or empty.
    Exactly(PathBuf),
    /// This folder or, if it is taken, the first that is free with `-2`, `-3` and so on added.
    FirstFree(PathBuf),
}

/// A run's folder, locked against other trainers for as long as this lives.
#[derive(Debug)]
pub struct Run {
    pub(crate) folder: RunFolder,
    pub(crate) config: RunConfig,
    pub(crate) saved: Option<SavedState>,
    pub(crate) weights: Option<usize>,
    resumed_from: Option<u32>,
    notes: Vec<String>,
    _lock: File,
}

impl Run {
    /// Makes the folder of a new run.
    pub(crate) fn create(destination: &Destination, config: RunConfig) -> Result<Self, LabError> {
        config.validate()?;
        let (folder, _lock) = match destination {
            Destination::Exactly(path) => RunFolder::create(path.clone(), &config)?,
            Destination::FirstFree(path) => {
                let numbered = (2_u64..).map(|number| {
                    let mut name = path.clone().into_os_string();
                    name.push(format!("-{number}"));
                    PathBuf::from(name)
                });
                let paths = [path.clone()].into_iter().chain(numbered);
                let mut tries = paths.map(|path| RunFolder::create(path, &config));
                let is_taken = |tried: &Result<_, _>| matches!(tried, Err(LabError::Occupied(_)));
                tries.find(|tried| !is_taken(tried)).expect("names never run out")?
            }
        };
        Ok(Self {
            folder,
            config,
            saved: None,
            weights: None,
            resumed_from: None,
            notes: Vec::new(),
            _lock,
        })
    }

    /// Opens a run at its newest sound state, with its `config.toml` as it is now and then the
    /// overrides. Nothing is written until it is trained.
    pub(crate) fn resume(path: &Path, overrides: &[String]) -> Result<Self, LabError> {
        let folder = RunFolder::open(path)?;
        let _lock = folder.lock()?;
        if folder.config(&[]).is_ok_and(|config| config.method == Method::External) {
            return Err(folder.unusable("it only records a training loop of your own"));
        }
        let (mut notes, mut saved) = (Vec::new(), None);
        for (_, path) in folder.list(Series::States)?.into_iter().rev() {
            match SavedState::load(&path)? {
                Ok(state) => {
                    saved = Some(state);
                    break;
                }
                Err(cause) => notes.push(format!("{path:?} is damaged ({cause}); falling back")),
            }
        }
        // A state is saved before any checkpoint, and starting again would replace them all.
        if saved.is_none() && !folder.list(Series::Checkpoints)?.is_empty() {
            return Err(
                folder.unusable("it has no sound state; train its config.toml as a new run")
            );
        }
        let before = saved.as_ref().map_or_else(|| folder.config(&[]), |s| Ok(s.config.clone()))?;
        let config = folder.config(overrides)?;
        let done = saved.as_ref().map_or(0, |state| state.iteration);
        for change in before.changes_to(&config) {
            if FIXED_KEYS.contains(&change.key.split('.').next().unwrap_or_default()) {
                return Err(folder.unusable(format!("a run cannot change {change}")));
            }
            if done == config.iterations && change.key.contains('.') {
                let cause = format!("no iterations are left in which to change {change}");
                return Err(folder.unusable(cause));
            }
            notes.push(format!("changing {change}"));
        }
        if config.iterations < done {
            let asked = config.iterations;
            return Err(folder.unusable(format!("`iterations` is {asked}, but {done} are done")));
        }
        Ok(Self { folder, config, saved, weights: None, resumed_from: Some(done), notes, _lock })
    }

    /// Where the run is.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The config that it will train by.
    pub fn config(&self) -> &RunConfig {
        &self.config
    }

    /// The number of its network's weights, if it has a network.
    pub fn weights(&self) -> Option<usize> {
        self.weights
    }

    /// The iterations that were done before it was resumed, if it was.
    pub fn resumed_from(&self) -> Option<u32> {
        self.resumed_from
    }

    /// What a person should be told: damaged files, and changed keys.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Brings the folder back to the iteration that training goes on from.
    pub(crate) fn rewind(&self) -> Result<MetricsLog, LabError> {
        let (folder, done) = (&self.folder, self.resumed_from.unwrap_or(0));
        if done < self.config.iterations {
            files::remove(&folder.score_path())?;
            folder.record_resume(done)?;
        }
        if let Some(state) = self.saved.as_ref().filter(|state| state.config != self.config) {
            folder.save_earlier_config(done, &state.config)?;
        }
        if folder.config(&[]).ok().as_ref() != Some(&self.config) {
            folder.save_config(&self.config)?;
        }
        for series in [Series::States, Series::Checkpoints, Series::Weights] {
            folder.prune(series, |iteration| iteration <= done)?;
        }
        MetricsLog::open(folder, done)
    }
}
