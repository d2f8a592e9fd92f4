//! The runs in some folders, in groups that differ only in their seeds.

use std::{
    collections::HashSet,
    fs, iter, mem,
    path::{MAIN_SEPARATOR, Path, PathBuf},
};

use serde::Serialize;

use super::reported_run::ReportedRun;
use crate::{
    Lab, LabError, files,
    run::{RunFolder, SWEEP_MANIFEST, Series, TimedMetrics},
    supervision_mark,
};

#[derive(Default)]
pub(super) struct ReportedGroup {
    /// As much of its path as tells it from the other groups.
    pub path: String,
    /// That, and whether it is supervised or unfinished.
    pub name: String,
    pub runs: Vec<ReportedRun>,
}

impl ReportedGroup {
    /// The runs that its scores are means of: those that are finished, unless none is.
    pub fn counted(&self) -> Vec<&ReportedRun> {
        let finished: Vec<_> = self.runs.iter().filter(|run| run.shortfall.is_none()).collect();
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

/// A run that has no checkpoint yet.
#[derive(Serialize)]
pub(super) struct WaitingRun {
    pub name: String,
    pub board: Option<String>,
    #[serde(skip)]
    pub metrics: Vec<TimedMetrics>,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub groups: Vec<ReportedGroup>,
    pub waiting: Vec<WaitingRun>,
    /// The runs that have the config and the seed of another.
    pub repeats: Vec<String>,
}

/// A run, or those of a sweep.
fn runs_in(path: &Path) -> Result<Vec<RunFolder>, LabError> {
    let is_sweep = |path: &Path| path.join(SWEEP_MANIFEST).exists();
    let inside = || fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
    if !is_sweep(path) {
        let holds_runs = || inside().any(|it| is_sweep(&it) || RunFolder::has_config(&it));
        return match RunFolder::open(path) {
            Err(_) if !RunFolder::has_config(path) && holds_runs() => {
                let cause = "it is no run or sweep, but holds some; name them, as in";
                let all = files::quoted(path.join(""));
                Err(files::unusable(path, format!("{cause} `chomp report {all}*/`")))
            }
            run => Ok(vec![run?]),
        };
    }
    let mut paths: Vec<_> = inside().collect();
    paths.sort_by_cached_key(|path| by_numbers(&path.to_string_lossy()));
    let runs: Vec<_> = paths.iter().filter_map(|path| RunFolder::open(path).ok()).collect();
    if runs.is_empty() { Err(files::unusable(path, "it has no runs yet")) } else { Ok(runs) }
}

/// A key that puts `width=16` before `width=128`, and `5x6` before `10x11`. Decimals sort as text.
fn by_numbers(name: &str) -> Vec<(usize, String)> {
    let whole_digits = |part: &str| part.bytes().take_while(u8::is_ascii_digit).count();
    let parts = name.split_inclusive(['=', 'x', MAIN_SEPARATOR]);
    parts.map(|part| (whole_digits(part), part.to_owned())).collect()
}

impl Lab {
    pub(super) fn gather(&self, paths: &[PathBuf]) -> Result<Gathered, LabError> {
        let Gathered { mut groups, mut waiting, mut repeats } = Gathered::default();
        let folders = paths.iter().map(|path| runs_in(path)).collect::<Result<Vec<_>, _>>()?;
        let mut met = HashSet::new();
        let is_new = |folder: &RunFolder| {
            met.insert(folder.path().canonicalize().unwrap_or_else(|_| folder.path().to_owned()))
        };
        for folder in folders.into_iter().flatten().filter(is_new) {
            self.context().check_cancelled()?;
            if folder.list(Series::Checkpoints)?.is_empty() {
                let board = folder.config(&[]).ok().map(|config| config.board.to_string());
                let metrics = TimedMetrics::read_all(&folder)?;
                waiting.push(WaitingRun { name: name_of(&folder), board, metrics });
                continue;
            }
            let run = ReportedRun::read(self, folder)?;
            match groups.iter_mut().find(|group| are_alike(&group.runs[0], &run)) {
                Some(group) => repeats.extend(group.add(run).map(|run| name_of(&run.folder))),
                None => groups.push(ReportedGroup { runs: vec![run], ..ReportedGroup::default() }),
            }
        }
        let paths: Vec<_> = groups.iter().map(|it| name_among(&it.runs[0], &groups)).collect();
        for (group, path) in groups.iter_mut().zip(paths) {
            let is_unfinished = group.runs.iter().any(|run| run.shortfall.is_some());
            let supervised = supervision_mark(group.runs[0].config.method.is_supervised());
            let unfinished = if is_unfinished { " (unfinished)" } else { "" };
            (group.name, group.path) = (format!("{path}{supervised}{unfinished}"), path);
        }
        Ok(Gathered { groups, waiting, repeats })
    }
}

/// Whether two runs differ only in their seeds. Where their configs cannot tell, their names must agree.
fn are_alike(run: &ReportedRun, other: &ReportedRun) -> bool {
    let mut config = run.config.saving_as_usual();
    config.learner.seed = other.config.seed;
    config == other.config.saving_as_usual()
        && (run.is_ours() || names_upwards(run) == names_upwards(other))
}

fn name_of(folder: &RunFolder) -> String {
    folder.path().display().to_string()
}

/// As much of the end of a run's path as tells it from the other groups.
fn name_among(run: &ReportedRun, groups: &[ReportedGroup]) -> String {
    let upwards = names_upwards(run);
    let others = groups.iter().map(|group| &group.runs[0]).filter(|other| !are_alike(other, run));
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
    let names = path.ancestors().filter_map(Path::file_name).map(|name| name.to_string_lossy());
    let names = names.map(|name| name.trim_end_matches(&seed).trim_end_matches(',').to_owned());
    names.filter(|name| !name.is_empty()).collect()
}
