//! The runs in some folders, in groups that differ only in their seeds.

use std::{
    collections::HashSet,
    fs, iter, mem,
    path::{Path, PathBuf},
};

use chomp_learner::{Body, Method};

use crate::{
    LabError, RunConfig, files,
    run::{RunFolder, SWEEP_MANIFEST, TimedMetrics},
    supervision_mark,
};

pub(super) struct ReportedRun {
    pub folder: RunFolder,
    pub config: RunConfig,
    pub metrics: Vec<TimedMetrics>,
}

impl ReportedRun {
    /// What its training had cost by the end of an iteration.
    pub fn cpu_seconds_at(&self, iteration: u32) -> Option<f64> {
        Some(self.metrics.iter().rfind(|line| line.metrics.iteration == iteration)?.cpu_seconds)
    }

    /// How far it has come, unless it is finished.
    pub fn shortfall(&self) -> Option<String> {
        let done = self.metrics.last().map_or(0, |line| line.metrics.iteration);
        // A training loop that is not ours has told of no plan.
        let planned = (self.config.method != Method::External).then_some(self.config.iterations);
        self.folder.score_after(planned.unwrap_or(done)).is_none().then(|| {
            let of_all = planned.map(|planned| format!(" of {planned}")).unwrap_or_default();
            format!("seed {} is at iteration {done}{of_all}", self.config.seed)
        })
    }

    /// Whether they differ only in their seeds. A config says nothing of the caller's network or
    /// loop, so the names of such runs must agree too.
    fn is_like(&self, other: &Self) -> bool {
        let mut config = self.config.clone();
        config.learner.seed = other.config.seed;
        let is_ours = config.method != Method::External && config.network.body != Body::External;
        config == other.config && (is_ours || names_upwards(self) == names_upwards(other))
    }
}

pub(super) struct ReportedGroup {
    pub name: String,
    pub runs: Vec<ReportedRun>,
}

impl ReportedGroup {
    /// The runs that its scores are means of: those that are finished, unless none is.
    pub fn counted(&self) -> Vec<&ReportedRun> {
        let finished: Vec<_> = self.runs.iter().filter(|run| run.shortfall().is_none()).collect();
        if finished.is_empty() { self.runs.iter().collect() } else { finished }
    }

    /// Adds a run. Of two with one seed, it returns the one that has come less far.
    fn add(&mut self, mut run: ReportedRun) -> Option<ReportedRun> {
        let Some(twin) = self.runs.iter_mut().find(|other| other.config.seed == run.config.seed)
        else {
            self.runs.push(run);
            return None;
        };
        if run.metrics.len() > twin.metrics.len() {
            mem::swap(twin, &mut run);
        }
        Some(run)
    }
}

#[derive(Default)]
pub(super) struct Gathered {
    pub groups: Vec<ReportedGroup>,
    /// The runs of a sweep that have no checkpoint.
    pub unstarted: Vec<String>,
    /// The runs that have the config and the seed of another.
    pub repeats: Vec<String>,
}

/// A run, or those of a sweep: first those that have a checkpoint, and then the others.
fn runs_in(path: &Path) -> Result<(Vec<RunFolder>, Vec<RunFolder>), LabError> {
    if !path.join(SWEEP_MANIFEST).exists() {
        return Ok((vec![RunFolder::open(path)?], Vec::new()));
    }
    let entries = fs::read_dir(path).map_err(|cause| files::unusable(path, cause))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.sort_by_cached_key(|path| by_numbers(&path.to_string_lossy()));
    let runs = paths.iter().filter_map(|path| RunFolder::open(path).ok());
    let (runs, others): (Vec<_>, Vec<_>) = runs.partition(|run| run.latest_checkpoint().is_ok());
    if runs.is_empty() {
        Err(files::unusable(path, "none of its runs has a checkpoint yet"))
    } else {
        Ok((runs, others))
    }
}

/// A key that puts `width=16` before `width=128`. Decimals sort as text.
fn by_numbers(name: &str) -> Vec<(usize, String)> {
    let whole_digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    name.split_inclusive('=').map(|part| (whole_digits(part), part.to_owned())).collect()
}

pub(super) fn gather(paths: &[PathBuf]) -> Result<Gathered, LabError> {
    let Gathered { mut groups, mut unstarted, mut repeats } = Gathered::default();
    let mut met = HashSet::new();
    let mut is_new = |folder: &RunFolder| {
        met.insert(folder.path().canonicalize().unwrap_or_else(|_| folder.path().to_owned()))
    };
    for path in paths {
        let (started, others) = runs_in(path)?;
        unstarted.extend(others.into_iter().filter(&mut is_new).map(|folder| name_of(&folder)));
        for folder in started.into_iter().filter(&mut is_new) {
            let run = ReportedRun {
                config: folder.config(&[])?,
                metrics: TimedMetrics::read_all(&folder)?,
                folder,
            };
            match groups.iter_mut().find(|group| group.runs[0].is_like(&run)) {
                Some(group) => repeats.extend(group.add(run).map(|run| name_of(&run.folder))),
                None => groups.push(ReportedGroup { name: String::new(), runs: vec![run] }),
            }
        }
    }
    let names: Vec<_> = groups.iter().map(|group| name_among(&group.runs[0], &groups)).collect();
    for (group, name) in groups.iter_mut().zip(names) {
        let is_unfinished = group.runs.iter().any(|run| run.shortfall().is_some());
        group.name = name + supervision_mark(group.runs[0].config.method.is_supervised());
        group.name.push_str(if is_unfinished { " (unfinished)" } else { "" });
    }
    Ok(Gathered { groups, unstarted, repeats })
}

fn name_of(folder: &RunFolder) -> String {
    folder.path().display().to_string()
}

/// As much of the end of a run's path as tells it from the other groups.
fn name_among(run: &ReportedRun, groups: &[ReportedGroup]) -> String {
    let upwards = names_upwards(run);
    let others = groups.iter().map(|group| &group.runs[0]).filter(|other| !other.is_like(run));
    let shared =
        |other| iter::zip(&upwards, names_upwards(other)).take_while(|(a, b)| *a == b).count();
    let mut names: Vec<_> =
        upwards.iter().take(others.map(shared).max().unwrap_or(0) + 1).cloned().collect();
    names.reverse();
    names.join("/")
}

/// A sweep names its runs after their seeds, which a group's name leaves out.
fn names_upwards(run: &ReportedRun) -> Vec<String> {
    let path = std::path::absolute(run.folder.path()).unwrap_or_default();
    let seed = format!("seed={}", run.config.seed);
    let names = path.iter().rev().map(|name| name.to_string_lossy());
    let names = names.map(|name| name.trim_end_matches(&seed).trim_end_matches(',').to_owned());
    names.filter(|name| !name.is_empty()).collect()
}
