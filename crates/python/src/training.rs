//! Runs, and TD over a Python object.

use std::{path::PathBuf, sync::Arc};

use chomp_learner::Model;
use chomp_rules::Coords;
use chomp_runs::{RunSource, TrainRequest, TrainingEvent};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    arrays::array,
    job::{self, Caller, lab},
};

/// Which config, as `chomp train` takes it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Recipe {
    config: Option<PathBuf>,
    board: Option<String>,
    settings: Vec<String>,
}

impl Recipe {
    fn source(&self) -> RunSource {
        let fitted = || RunSource::Board(self.board.clone().unwrap_or_default());
        self.config.clone().map_or_else(fitted, RunSource::Config)
    }
}

/// Tells Python of an iteration. An exception there cancels the job.
fn report(caller: &Caller, observe: &Arc<Py<PyAny>>, event: TrainingEvent<'_>) {
    let TrainingEvent::Iterated(progress) = event else { return };
    let mut line = json!(progress.metrics);
    line["seconds"] = progress.seconds.into();
    let (observe, arguments) = (observe.clone(), (line.to_string(), progress.spent.min(1.0)));
    let _ = caller.call(move |py| observe.call1(py, arguments).map(drop));
}

/// Trains and scores a run, and returns its folder and its verdict.
#[pyfunction]
pub fn train(
    py: Python<'_>,
    recipe: Recipe,
    out: Option<PathBuf>,
    resume: Option<PathBuf>,
    opened: Py<PyAny>,
    observe: Py<PyAny>,
) -> PyResult<String> {
    job::run_to_a_safe_point(py, move |solver, caller| {
        let (opened, observe) = (Arc::new(opened), Arc::new(observe));
        let finished = lab(solver)?.train(TrainRequest {
            source: resume.map_or_else(|| recipe.source(), RunSource::Resume),
            settings: &recipe.settings,
            out,
            coords: Coords::Standard,
            observe: &mut |event| match event {
                TrainingEvent::Began(run, _) => {
                    let (opened, path) = (opened.clone(), run.path().to_owned());
                    let _ = caller.call(move |py| opened.call1(py, (path,)).map(drop));
                }
                event => report(caller, &observe, event),
            },
        })?;
        Ok(finished.verdict().to_string())
    })
}

#[derive(Debug)]
struct PythonModel {
    predict: Arc<Py<PyAny>>,
    fit: Arc<Py<PyAny>>,
    rows: usize,
    caller: Caller,
}

fn batch<'py>(py: Python<'py>, lengths: Vec<u32>, rows: usize) -> PyResult<Bound<'py, PyAny>> {
    let shape = [lengths.len() / rows, rows];
    Ok(array(py, lengths.into_iter().map(i64::from).collect(), &shape)?.into_any())
}

impl Model for PythonModel {
    fn predict(&self, lengths: Vec<u32>) -> Option<Vec<f32>> {
        let (predict, rows) = (self.predict.clone(), self.rows);
        let logits = self.caller.call(move |py| {
            let logits = predict.bind(py).call1((batch(py, lengths, rows)?,))?;
            Ok(logits.extract::<PyReadonlyArray1<'_, f32>>()?.as_slice()?.to_vec())
        });
        logits.ok()
    }

    fn fit(&self, lengths: Vec<u32>, is_lost: Vec<bool>) -> Option<f32> {
        let (fit, rows, count) = (self.fit.clone(), self.rows, is_lost.len());
        let step = move |py: Python<'_>| {
            fit.bind(py)
                .call1((batch(py, lengths, rows)?, array(py, is_lost, &[count])?))?
                .extract()
        };
        self.caller.call(step).ok()
    }
}

/// Runs TD over two functions, and returns the board, and whether its checks found nothing to mend.
#[pyfunction]
pub fn teach(
    py: Python<'_>,
    recipe: Recipe,
    predict: Py<PyAny>,
    fit: Py<PyAny>,
    observe: Py<PyAny>,
) -> PyResult<(String, bool)> {
    job::run(py, move |solver, caller| {
        let (lab, observe) = (lab(solver)?, Arc::new(observe));
        let (config, _) = lab.config(&recipe.source(), &recipe.settings, Coords::Standard)?;
        let rows = config.board.bar("a network of your own")?.rows() as usize;
        let model =
            PythonModel { predict: predict.into(), fit: fit.into(), rows, caller: caller.clone() };
        let is_perfect = lab
            .train_model(&config, Box::new(model), &mut |event| report(caller, &observe, event))?;
        Ok((config.board.to_string(), is_perfect))
    })
}
