//! Many runs from one config, in one folder.

mod expand;
mod keys;
mod local;
mod slurm;
mod slurm_config;
mod slurm_queue;
mod summary;
mod table;

use std::{
    collections::{HashMap, HashSet},
    ffi::OsString,
    fs::{self, File},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use serde::Serialize;

use self::expand::Planned;
pub(crate) use self::keys::used_settings;
pub use self::{
    expand::SweepConfig,
    summary::{Group, Measure, RunResult, Status},
    table::SummaryTable,
};
use crate::{
    LabError, Run, RunConfig,
    config::{Change, settings::bad_key},
    files,
    run::{Destination, RunFolder, SWEEP_MANIFEST, Series},
};

const FORMAT: u32 = 1;
const LOG: &str = "train.log";

#[derive(Serialize)]
struct SweepManifest {
    format: u32,
}

/// A sweep and its folder.
#[derive(Debug)]
pub struct Sweep {
    config: SweepConfig,
    path: PathBuf,
    /// Taken when it first writes, and kept until its summary is written too.
    lock: OnceLock<File>,
}

/// A run that has yet to finish.
#[derive(Clone, Debug)]
pub struct Job {
    /// The run's name.
    pub name: String,
    folder: PathBuf,
    overrides: Vec<String>,
}

impl Job {
    /// Every job resumes a run, since a new run is one that has done no iteration.
    fn arguments(&self) -> Vec<OsString> {
        let mut resume = OsString::from("--resume=");
        resume.push(&self.folder);
        let overrides = self.overrides.iter().map(|setting| format!("--set={setting}").into());
        ["train".into(), resume].into_iter().chain(overrides).collect()
    }
}

/// How to start the runs of a sweep.
#[derive(Clone, Debug)]
pub struct Launcher {
    /// The `chomp` binary.
    pub program: PathBuf,
    /// The runs at a time, on this machine.
    pub at_once: NonZeroUsize,
    /// More arguments for each of those, such as its share of the threads.
    pub arguments: Vec<String>,
}

impl Launcher {
    /// With this variable set, a trainer saves itself and stops when its standard input ends.
    pub const SUPERVISED: &str = "CHOMP_STOP_WITH_STDIN";

    /// Starts so many runs at a time, with no more arguments.
    pub fn new(program: PathBuf, at_once: NonZeroUsize) -> Self {
        Self { program, at_once, arguments: Vec::new() }
    }
}

impl Sweep {
    /// A sweep into a folder that is new, empty, or the same sweep's. Nothing is written yet.
    pub fn new(config: SweepConfig, path: &Path) -> Result<Self, LabError> {
        let is_unused = path.symlink_metadata().is_err()
            || files::holds_only(path, &[files::LOCK, "sweep.json.partial"]).unwrap_or(false);
        if files::check_format(&path.join(SWEEP_MANIFEST), FORMAT)?.is_err() && !is_unused {
            return Err(LabError::Occupied(path.to_owned()));
        }
        let mut sweep = Self { config, path: path.to_owned(), lock: OnceLock::new() };
        sweep.recognise_runs();
        sweep.refuse_equal_runs()?;
        Ok(sweep)
    }

    /// One run under two names would pass for a comparison. A folder that has both may go on.
    fn refuse_equal_runs(&self) -> Result<(), LabError> {
        let mut seen = HashMap::new();
        let is_stored = |run| RunFolder::has_config(&self.folder_of(run));
        for run in &self.config.runs {
            if let Some(first) = seen.insert(run.config.used_settings(), run)
                && !(is_stored(first) && is_stored(run))
            {
                let since = first.config.changes_to(&run.config).into_iter().find_map(|change| {
                    let cause = run.config.ignores(&change.key)?;
                    Some(format!(", since `{}` is ignored by {cause}", change.key))
                });
                let cause = format!("it is the same run as `{}`", first.name);
                return Err(bad_key(&run.name, cause + &since.unwrap_or_default()).into());
            }
        }
        Ok(())
    }

    /// A run's name changes when a key becomes a list, and its config does not.
    fn recognise_runs(&mut self) {
        let planned: HashSet<_> = self.config.runs.iter().map(|run| self.folder_of(run)).collect();
        let paths =
            fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        let others = paths.filter(|path| !planned.contains(path));
        let mut others: Vec<_> = others.filter_map(|path| Some((begun(&path)?.1, path))).collect();
        others.sort_by(|a, b| a.1.cmp(&b.1));
        // First those that are just as asked for, and then those that can be extended.
        for may_extend in [false, true] {
            for run in &mut self.config.runs {
                let is_same = |(config, _): &(RunConfig, _)| {
                    let mut wanted = RunConfig { device: run.config.device, ..config.clone() };
                    if run.takes_any_checkpoints() {
                        wanted.checkpoint_every = run.config.checkpoint_every;
                    }
                    if may_extend {
                        wanted.learner.iterations = run.config.iterations.max(config.iterations);
                    }
                    wanted == run.config
                };
                if run.found_in.is_none()
                    && !self.path.join(run.folder_name()).exists()
                    && let Some(index) = others.iter().position(is_same)
                {
                    run.found_in = Some(others.remove(index).1);
                }
            }
        }
    }

    fn folder_of(&self, run: &Planned) -> PathBuf {
        run.found_in.clone().unwrap_or_else(|| self.path.join(run.folder_name()))
    }

    /// The runs that are not finished, in order.
    pub fn jobs(&self) -> Result<Vec<Job>, LabError> {
        let mut jobs = Vec::new();
        for run in &self.config.runs {
            let path = self.folder_of(run);
            if let Some((folder, config)) = begun(&path) {
                let is_shortened = run.config.iterations < config.iterations
                    && folder.score_after(config.iterations).is_some();
                let is_refused = |change: &Change| match change.key.as_str() {
                    "iterations" => is_shortened,
                    "checkpoint_every" => !run.takes_any_checkpoints(),
                    key => key != "device",
                };
                if let Some(change) = config.changes_to(&run.config).into_iter().find(is_refused) {
                    let cause = format!("the sweep now changes {change}; sweep into a new folder");
                    return Err(folder.unusable(cause));
                }
                if folder.score_after(run.config.iterations).is_some() {
                    continue;
                }
            }
            let overrides = vec![
                format!("iterations={}", run.config.iterations),
                format!("device={}", run.config.device),
            ];
            let folder = std::path::absolute(&path).map_err(files::unwritable(&path))?;
            jobs.push(Job { name: run.name.clone(), folder, overrides });
        }
        Ok(jobs)
    }

    /// Makes and locks the sweep's folder, and makes one for each run that has none.
    fn create(&self) -> Result<(), LabError> {
        fs::create_dir_all(&self.path)
            .map_err(|cause| LabError::Create { path: self.path.clone(), cause })?;
        if self.lock.get().is_none() {
            let taken = || files::unusable(&self.path, "another sweep is running in it");
            let _ = self.lock.set(files::lock(&self.path)?.ok_or_else(taken)?);
        }
        files::write(
            &self.path.join(SWEEP_MANIFEST),
            &files::json_line(&SweepManifest { format: FORMAT }),
        )?;
        for run in &self.config.runs {
            let path = self.folder_of(run);
            if !RunFolder::has_config(&path) {
                Run::create(&Destination::Exactly(path), run.config.clone())?;
            } else if let Ok(folder) = RunFolder::open(&path)
                && !has_trained(&folder)
                && let Ok(_lock) = folder.lock()
            {
                folder.save_config(&run.config)?;
            }
        }
        Ok(())
    }
}

fn has_trained(folder: &RunFolder) -> bool {
    let has_any = |series| !folder.list(series).is_ok_and(|files| files.is_empty());
    has_any(Series::States) || has_any(Series::Checkpoints)
}

/// A run that has trained, and its config. A damaged one is left to fail as a job, and say why.
fn begun(path: &Path) -> Option<(RunFolder, RunConfig)> {
    let folder = RunFolder::open(path).ok().filter(has_trained)?;
    let config = folder.config(&[]).ok()?;
    Some((folder, config))
}
