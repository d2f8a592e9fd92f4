//! The runs in some folders, in groups that differ only in their seeds.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    LabError, RunConfig, files,
    run::{RunFolder, SWEEP_MANIFEST, TimedMetrics},
    supervision_mark,
};

pub(super) struct Source {
    pub folder: RunFolder,
    pub config: RunConfig,
    pub metrics: Vec<TimedMetrics>,
}

pub(super) struct Group {
    pub name: String,
    pub runs: Vec<Source>,
}

/// A run, or those runs of a sweep that have a checkpoint.
fn runs_in(path: &Path) -> Result<Vec<RunFolder>, LabError> {
    if !path.join(SWEEP_MANIFEST).exists() {
        return Ok(vec![RunFolder::open(path)?]);
    }
    let entries = fs::read_dir(path).map_err(|cause| files::unusable(path, cause))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let runs = paths.iter().filter_map(|path| RunFolder::open(path).ok());
    let runs: Vec<_> = runs.filter(|run| run.latest_checkpoint().is_ok()).collect();
    if runs.is_empty() {
        Err(files::unusable(path, "none of its runs has a checkpoint yet"))
    } else {
        Ok(runs)
    }
}

pub(super) fn groups(paths: &[PathBuf]) -> Result<Vec<Group>, LabError> {
    let mut groups = Vec::<Group>::new();
    for path in paths {
        for folder in runs_in(path)? {
            let run = Source {
                config: folder.config(&[])?,
                metrics: TimedMetrics::read_all(&folder)?,
                folder,
            };
            let is_alike = |group: &&mut Group| {
                RunConfig { seed: run.config.seed, ..group.runs[0].config.clone() } == run.config
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => group.runs.push(run),
                None => groups.push(Group { name: name_of(&run), runs: vec![run] }),
            }
        }
    }
    Ok(groups)
}

/// A sweep names its runs after their seeds, which a group's name leaves out.
fn name_of(run: &Source) -> String {
    let path = std::path::absolute(run.folder.path()).unwrap_or_default();
    let seed = format!("seed={}", run.config.seed);
    let names = path.iter().rev().map(|name| name.to_string_lossy());
    let mut names = names.map(|name| name.trim_end_matches(&seed).trim_end_matches(',').to_owned());
    let mark = supervision_mark(run.config.method.is_supervised());
    names.find(|name| !name.is_empty()).unwrap_or_default() + mark
}
