//! A run as it was when the report began. Its trainer may go on, so nothing here locks or writes it.

use std::path::PathBuf;

use chomp_learner::{Body, Checkpoint, Method, Until};

use crate::{
    Lab, LabError, NamedPlayer, PlayerOptions, RunConfig,
    run::{RunFolder, Series, TimedMetrics},
};

pub(super) struct ReportedRun {
    pub folder: RunFolder,
    pub config: RunConfig,
    pub metrics: Vec<TimedMetrics>,
    /// How far it has come, unless it is finished.
    pub shortfall: Option<String>,
    /// Its earlier checkpoints that cannot be read.
    pub damaged: Vec<String>,
    /// Its latest checkpoint, if it is unfinished, since its trainer may remove the file.
    held: Option<NamedPlayer>,
}

impl ReportedRun {
    /// Reads a run that has a checkpoint.
    pub fn read(lab: &Lab, folder: RunFolder) -> Result<Self, LabError> {
        let config = folder.config(&[])?;
        let is_finished = match config.method {
            // A training loop that is not ours has told of no plan.
            Method::External => folder.score_path().exists(),
            _ => folder.score_after(config.iterations).is_some(),
        };
        let player = latest_player(lab, &folder)?;
        // These are read after the checkpoint, and so have its iteration.
        let metrics = TimedMetrics::read_all(&folder)?;
        let done = metrics.last().map_or(0, |line| line.metrics.iteration);
        Ok(Self {
            shortfall: (!is_finished).then(|| shortfall(&config, done)),
            damaged: damaged(&folder)?,
            held: (!is_finished).then_some(player),
            folder,
            config,
            metrics,
        })
    }

    pub fn player(&self, lab: &Lab) -> Result<NamedPlayer, LabError> {
        self.held.clone().map_or_else(|| latest_player(lab, &self.folder), Ok)
    }

    /// What its training had cost by the end of an iteration.
    pub fn cpu_seconds_at(&self, iteration: u32) -> Option<f64> {
        Some(self.metrics.iter().rfind(|line| line.metrics.iteration == iteration)?.cpu_seconds)
    }

    /// Whether its config says all about it, as it does not of the caller's own network or loop.
    pub fn is_ours(&self) -> bool {
        self.config.method != Method::External && self.config.network.body != Body::External
    }
}

/// If a trainer replaces the latest checkpoint before it is read, the next one is.
fn latest_player(lab: &Lab, folder: &RunFolder) -> Result<NamedPlayer, LabError> {
    loop {
        let latest = folder.latest_checkpoint()?;
        let player = lab.player(folder.path(), &PlayerOptions::default());
        if player.is_ok() || folder.latest_checkpoint()? == latest {
            return player;
        }
    }
}

fn damaged(folder: &RunFolder) -> Result<Vec<String>, LabError> {
    let check = |(_, path): (_, PathBuf)| {
        let cause = Checkpoint::load(&path).err().filter(|_| path.exists())?;
        log::warn!("{path:?} cannot be read: {cause}");
        Some(path.display().to_string())
    };
    Ok(folder.list(Series::Checkpoints)?.into_iter().rev().skip(1).filter_map(check).collect())
}

fn shortfall(config: &RunConfig, done: u32) -> String {
    let has_budget = config.time_budgets().iter().any(|(_, budget)| budget.is_some());
    let plan = match config.until {
        _ if config.method == Method::External => String::new(),
        Until::Perfect => ", and stops once its own check finds no mistake".to_owned(),
        Until::Budget if has_budget => ", and has a budget of time".to_owned(),
        Until::Budget => format!(" of {}", config.iterations),
    };
    format!("seed {} is at iteration {done}{plan}", config.seed)
}
