//! Runs: those that the lab trains, and the records of other training loops.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use chomp_rules::Coords;
use chomp_runs::{ConfigSource, RunSource, TrainRequest, TrainingEvent, TrainingProgress, Verdict};
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    job::{self, lab},
    judging::any_board,
    model::Adapter,
    players::Contestant,
};

/// Which config or run, as `chomp train` takes it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Recipe {
    config: Option<PathBuf>,
    board: Option<String>,
    resume: Option<PathBuf>,
    settings: Vec<String>,
}

impl Recipe {
    fn source(&self) -> RunSource {
        match (self.resume.clone(), self.config.clone()) {
            (Some(run), _) => RunSource::Resume(run),
            (_, Some(config)) => RunSource::Config(config),
            _ => RunSource::Board(self.board.clone().unwrap_or_default()),
        }
    }
}

/// The bar that a network of the user's is to learn, the method, and whether that has a policy.
#[pyfunction]
pub fn plan(py: Python<'_>, recipe: Recipe) -> PyResult<(String, String, bool)> {
    job::run(py, move |solver, _| {
        let (config, _) =
            lab(solver)?.config(&recipe.source(), &recipe.settings, Coords::Standard)?;
        let (bar, method) = (config.board.bar("a network of your own")?, config.method);
        Ok((bar.to_string(), method.to_string(), method.has_policy()))
    })
}

/// A run's learning curve as JSON, with the scores of any checkpoints that had none.
#[pyfunction]
pub fn curve(py: Python<'_>, run: PathBuf) -> PyResult<String> {
    job::run(py, move |solver, _| Ok(json!(lab(solver)?.learning_curve(&run)?).to_string()))
}

#[pyfunction]
pub fn is_starter(name: &str) -> bool {
    ConfigSource::starters().split(", ").any(|starter| starter.eq_ignore_ascii_case(name))
}

/// Trains and scores a run, and returns its verdict. An exception in `observe` saves and stops it.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    recipe: Recipe,
    out: Option<PathBuf>,
    network: Option<Bound<'_, PyAny>>,
    opened: Py<PyAny>,
    observe: Py<PyAny>,
) -> PyResult<String> {
    let adapter = Adapter::read(network)?;
    job::run_to_a_safe_point(py, move |solver, caller| {
        let (opened, observe, is_own) = (Arc::new(opened), Arc::new(observe), adapter.is_some());
        let finished = lab(solver)?.train(TrainRequest {
            source: recipe.source(),
            settings: &recipe.settings,
            out,
            coords: Coords::Standard,
            model: adapter.map(|adapter| adapter.into_model(caller)),
            observe: &mut |event| match event {
                TrainingEvent::Began(run, _) => {
                    let (opened, path) = (opened.clone(), run.path().to_owned());
                    let _ = caller.call(move |py| opened.call1(py, (path,)).map(drop));
                }
                TrainingEvent::Iterated(progress) => {
                    let arguments = (row(progress), progress.spent, progress.to_string());
                    let observe = observe.clone();
                    let _ = caller.call(move |py| observe.call1(py, arguments).map(drop));
                }
                TrainingEvent::Ended => {}
            },
        })?;
        // The command cannot go on with a network of the user's.
        let verdict = finished.verdict();
        Ok(Verdict { next: verdict.next.filter(|_| !is_own), ..verdict }.to_string())
    })
}

fn row(TrainingProgress { metrics, seconds, latest_score, .. }: TrainingProgress<'_>) -> String {
    let mut row = json!(metrics);
    (row["seconds"], row["score"]) = (json!(seconds), json!(latest_score));
    row.to_string()
}

/// It is `None` once it is closed.
#[pyclass(frozen)]
pub struct Record(Arc<Mutex<Option<chomp_runs::Record>>>, String);

#[pymethods]
impl Record {
    #[new]
    fn create(py: Python<'_>, path: PathBuf, board: String, seed: u64) -> PyResult<Self> {
        job::run(py, move |solver, _| {
            let bar = any_board(&board)?.bar("`record`")?;
            let record = chomp_runs::Record::create(&lab(solver)?, path, bar, seed)?;
            Ok(Self(Arc::new(Some(record).into()), board))
        })
    }

    fn score(
        &self,
        py: Python<'_>,
        contestant: Contestant<'_>,
        iteration: u32,
        scalars: BTreeMap<String, f64>,
    ) -> PyResult<String> {
        let (record, board, player) = (self.0.clone(), any_board(&self.1)?, contestant.detach()?);
        job::run(py, move |solver, caller| {
            let lab = &lab(solver)?;
            let mut record = record.lock().unwrap_or_else(PoisonError::into_inner);
            let record = record.as_mut().ok_or("the record is closed")?;
            Ok(record.score(lab, &player(lab, &board, caller)?, iteration, scalars)?.to_string())
        })
    }

    fn close(&self, py: Python<'_>, is_finished: bool) -> PyResult<()> {
        let record = self.0.clone();
        job::run(py, move |_, _| {
            let record = record.lock().unwrap_or_else(PoisonError::into_inner).take();
            Ok(record.filter(|_| is_finished).map_or(Ok(()), chomp_runs::Record::finish)?)
        })
    }
}
