//! A sweep's results, run by run and over seeds.

use std::{collections::BTreeSet, fs, path::PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::{
    LOG, SummaryTable, Sweep,
    expand::{Planned, as_word},
    slurm_queue::Submitted,
};
use crate::{CurvePoint, LabError, files, run::RunFolder};

/// Each measure's name, and where a run's score has it. New columns go at the end.
const MEASURES: [(&str, &str); 19] = [
    ("accuracy", "/accuracy"),
    ("wrong_positions", "/wrong_positions"),
    ("certified_positions", "/certified_positions"),
    ("certified_rectangles", "/rectangles/certified"),
    ("visited_share", "/visited_share"),
    ("unvisited_accuracy", "/unvisited_accuracy"),
    ("outside_accuracy", "/outside_accuracy"),
    ("perfect_game", "/paper/perfect_game"),
    ("moves_right", "/paper/moves/share"),
    ("sampled_states_right", "/paper/sampled_states/share"),
    ("seconds", "/seconds"),
    ("cpu_seconds", "/cpu_seconds"),
    ("classic_share", "/classic_share"),
    ("hard_accuracy", "/hard_accuracy"),
    ("outside_hard_accuracy", "/outside_hard_accuracy"),
    ("lost_recall", "/p_positions/recall/share"),
    ("hard_top_5", "/hard_top_5"),
    ("hard_top_20", "/hard_top_20"),
    ("perfect", "/perfect"),
];

/// The keys of a point of a curve that `curves.csv` has.
const CURVE_COLUMNS: [&str; 9] = [
    "iteration",
    "seconds",
    "cpu_seconds",
    "visited_share",
    "accuracy",
    "certified_rectangles",
    "classic_share",
    "hard_accuracy",
    "outside_accuracy",
];

/// Whether a run has ended with a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It has.
    Finished,
    /// It failed, was stopped, or is still going.
    Unfinished,
}

/// One run of a sweep.
#[derive(Clone, Debug, Serialize)]
pub struct RunResult {
    /// Its name.
    pub name: String,
    /// Its folder.
    pub run: String,
    /// Its seed.
    pub seed: u64,
    /// Whether it is finished.
    pub status: Status,
    /// If not, the last line of its log, or the Slurm job that never wrote one.
    pub error: Option<String>,
    /// If so, its `score.json`.
    score: Option<Value>,
    /// Whether it was extended or otherwise changed on the way, and so differs from a new run.
    pub was_changed: bool,
}

impl RunResult {
    /// The box that it was scored on, if its own board is too large.
    pub fn scored_box(&self) -> Option<&str> {
        self.score.as_ref()?.get("trained_board").and(self.board())
    }

    /// The board that it was scored on.
    fn board(&self) -> Option<&str> {
        self.score.as_ref()?["board"].as_str()
    }

    fn measure(&self, pointer: &str) -> Option<f64> {
        let value = self.score.as_ref()?.pointer(pointer)?;
        value.as_f64().or(value.as_bool().map(f64::from))
    }
}

/// The runs that differ only in their seeds, and were scored on one board.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    /// The variant, and the values chosen from the lists.
    pub name: String,
    /// The board that was scored, if any run has finished.
    pub board: Option<String>,
    /// Whether its method sees a solver's labels.
    pub supervised: bool,
    /// How many of its runs have finished.
    pub finished: usize,
    /// Their scores.
    pub measures: Vec<Measure>,
}

/// One score, over seeds.
#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    /// Which score.
    pub name: &'static str,
    /// Its mean, if any run has it.
    pub mean: Option<f64>,
    /// Its sample standard deviation, if two or more have it.
    pub sd: Option<f64>,
}

impl Measure {
    pub(crate) fn new(name: &'static str, values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (count > 1.0).then(|| (squares / (count - 1.0)).sqrt());
        Self { name, mean: (count > 0.0).then_some(mean), sd }
    }
}

impl Sweep {
    /// Reads every run's score, and writes `runs.csv`, `curves.csv`, and the summary as CSV, Markdown and LaTeX.
    pub fn summarise(&self) -> Result<(Vec<RunResult>, Vec<Group>), LabError> {
        let (planned, submitted) = (&self.config.runs, Submitted::read(&self.path)?);
        let results: Vec<_> = planned.iter().map(|run| self.result(run, &submitted)).collect();
        let runs: Vec<_> = planned.iter().zip(&results).collect();
        let groups: Vec<_> =
            runs.chunk_by(|(a, _), (b, _)| a.group == b.group).flat_map(groups).collect();

        let (names, swept) = (MEASURES.map(|(name, _)| name.to_owned()), self.config.swept_keys());
        // `board` is taken by the one that was scored.
        let keys = swept.iter().map(|&key| if key == "board" { "trained_board" } else { key });
        let last = ["board", "weights"].into_iter().chain(keys).map(str::to_owned);
        self.write_csv(
            "runs.csv",
            ["seed".to_owned()].into_iter().chain(names.clone()).chain(last),
            runs.iter().map(|(run, result)| {
                let mut cells = vec![result.seed.to_string()];
                cells.extend(MEASURES.map(|(_, pointer)| number(result.measure(pointer))));
                cells.push(files::as_text(result.board().unwrap_or_default()));
                cells.push(number(result.measure("/weights")));
                let word = |key| run.value(key).as_ref().map(as_word).unwrap_or_default();
                cells.extend(swept.iter().map(|key| files::as_text(&word(key))));
                (lead(run), cells)
            }),
        )?;
        let columns = names.iter().flat_map(|name| [format!("{name}_mean"), format!("{name}_sd")]);
        self.write_csv(
            "summary.csv",
            ["runs".to_owned()].into_iter().chain(columns).chain(["board".to_owned()]),
            groups.iter().map(|group| {
                let mut cells = vec![group.finished.to_string()];
                cells.extend(group.measures.iter().flat_map(|it| [it.mean, it.sd].map(number)));
                cells.push(files::as_text(group.board.as_deref().unwrap_or_default()));
                ((group.name.as_str(), group.supervised), cells)
            }),
        )?;
        let table = SummaryTable::new(&groups);
        files::write(&self.path.join("summary.md"), table.to_markdown().as_bytes())?;
        files::write(&self.path.join("summary.tex"), table.to_latex().as_bytes())?;
        let columns = ["seed"].into_iter().chain(CURVE_COLUMNS).chain(["board", "samples"]);
        let points = planned.iter().flat_map(|run| self.curve(run));
        self.write_csv("curves.csv", columns.map(str::to_owned), points)?;
        Ok((results, groups))
    }

    fn result(&self, run: &Planned, submitted: &Submitted) -> RunResult {
        let path = self.folder_of(run);
        let folder = RunFolder::open(&path).ok();
        let score = folder.as_ref().and_then(|folder| folder.score_after(run.config.iterations));
        let last_words =
            |log: PathBuf| Some(fs::read_to_string(log).ok()?.lines().last()?.to_owned());
        let unstarted = || {
            Some(format!(
                "Slurm job {} has not started",
                submitted.tasks.get(&Submitted::key(&path))?
            ))
        };
        RunResult {
            name: run.name.clone(),
            run: path.display().to_string(),
            seed: run.config.seed,
            status: if score.is_some() { Status::Finished } else { Status::Unfinished },
            error: if score.is_some() {
                None
            } else {
                last_words(path.join(LOG)).or_else(unstarted)
            },
            score,
            was_changed: folder.is_some_and(|folder| folder.has_earlier_config()),
        }
    }

    fn curve<'a>(&self, run: &'a Planned) -> impl Iterator<Item = (Lead<'a>, Vec<String>)> {
        let folder = RunFolder::open(&self.folder_of(run));
        let points = folder.and_then(|folder| CurvePoint::read_all(&folder));
        points.into_iter().flatten().map(move |point: CurvePoint| {
            let board = point.board.clone().unwrap_or_else(|| run.config.board.to_string());
            let mut point = serde_json::to_value(point).expect("a point is plain data");
            // Older runs of a method with no tables have the size of their buffer under this key.
            if !run.config.method.keeps_tables() {
                point["visited_share"].take();
            }
            let mut cells = vec![run.config.seed.to_string()];
            cells.extend(CURVE_COLUMNS.map(|key| number(point[key].as_f64())));
            cells.extend([files::as_text(&board), number(point["samples"].as_f64())]);
            (lead(run), cells)
        })
    }

    fn write_csv<'a>(
        &self,
        name: &str,
        columns: impl IntoIterator<Item = String>,
        rows: impl Iterator<Item = (Lead<'a>, Vec<String>)>,
    ) -> Result<(), LabError> {
        let path = self.path.join(name);
        let write = || {
            let mut writer = csv::Writer::from_writer(Vec::new());
            writer.write_record(
                ["group", "supervised"].map(str::to_owned).into_iter().chain(columns),
            )?;
            for ((group, is_supervised), cells) in rows {
                let lead = [files::as_text(group), is_supervised.to_string()];
                writer.write_record(lead.into_iter().chain(cells))?;
            }
            writer.into_inner().map_err(|error| error.into_error())
        };
        files::write(&path, &write().map_err(files::unwritable(&path))?)
    }
}

/// What each row begins with: its group, and whether that is supervised.
type Lead<'a> = (&'a str, bool);

fn lead(run: &Planned) -> Lead<'_> {
    (&run.group, run.config.method.is_supervised())
}

/// Seeds that had different memory may have been scored on different boards, and are kept apart.
fn groups(seeds: &[(&Planned, &RunResult)]) -> Vec<Group> {
    let mut boards = BTreeSet::from_iter(seeds.iter().map(|(_, result)| result.board()));
    if boards.len() > 1 {
        boards.remove(&None);
    }
    let (name, supervised) = lead(seeds[0].0);
    let group = |board: Option<&str>| {
        let results = seeds.iter().map(|(_, result)| result).filter(|it| it.board() == board);
        let measure = |(name, pointer)| {
            Measure::new(
                name,
                &Vec::from_iter(results.clone().filter_map(|it| it.measure(pointer))),
            )
        };
        Group {
            name: name.to_owned(),
            board: board.map(str::to_owned),
            supervised,
            finished: results.clone().filter(|result| result.status == Status::Finished).count(),
            measures: MEASURES.map(measure).into(),
        }
    };
    boards.into_iter().map(group).collect()
}

/// Seven places tell one wrong position in millions from none.
fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| ((value * 1e7).round() / 1e7).to_string())
}
