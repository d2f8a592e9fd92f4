//! Built-in players and Python functions, as players.

use std::{path::PathBuf, sync::Arc};

use chomp_judge::{ExternalPlayer, Function, Illegal, MOST_SIMULATIONS, RawReply};
use chomp_rules::{Bite, Board};
use chomp_runs::{AnyBoard, Lab, NamedPlayer, PlayerOptions};
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    arrays::{Array, Integers, Matrix, array, numbers},
    failure::Fallible,
    job::{self, Caller, lab},
    model::Adapter,
};

/// Who is to be scored: a function, or else a checkpoint, or else the built-in player of that name.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Contestant<'py> {
    name: String,
    seed: u64,
    function: Option<Py<PyAny>>,
    /// Whether the function takes and gives arrays, and not JSON.
    takes_arrays: bool,
    forfeits: bool,
    answers: Option<PathBuf>,
    checkpoint: Option<PathBuf>,
    /// The user's network, of which the checkpoint is a recording.
    network: Option<Bound<'py, PyAny>>,
    simulations: u32,
}

impl Contestant<'_> {
    /// What makes the player, on a job's thread.
    pub fn detach(
        self,
    ) -> PyResult<impl FnOnce(&Lab, &AnyBoard, &Caller) -> Fallible<NamedPlayer> + use<>> {
        let Self { name, seed, function, answers, checkpoint, simulations, .. } = self;
        let (adapter, takes_arrays) = (Adapter::read(self.network)?, self.takes_arrays);
        let illegal = if self.forfeits { Illegal::Wrong } else { Illegal::Error };
        Ok(move |lab: &Lab, board: &AnyBoard, caller: &Caller| {
            if let Some(function) = function {
                let function = match takes_arrays {
                    true => {
                        of_arrays(function, board.bar("an array")?.rows() as usize, caller.clone())
                    }
                    false => of_lines(function, caller.clone()),
                };
                let player = ExternalPlayer::function(name.clone(), function).with_illegal(illegal);
                answers.iter().try_for_each(|path| player.save_to(path, lab.context().memory()))?;
                return Ok(NamedPlayer::of_external(name, player));
            }
            let Some(path) = checkpoint else { return built_in(lab, &name, seed) };
            let mut player = match adapter {
                Some(adapter) => lab
                    .player(&path, &PlayerOptions::default())?
                    .with_model(adapter.into_model(caller), simulations)?,
                None => lab.player(&path, &PlayerOptions { simulations, ..Default::default() })?,
            };
            player.name = name;
            Ok(player)
        })
    }
}

fn built_in(lab: &Lab, name: &str, seed: u64) -> Fallible<NamedPlayer> {
    Ok(lab.built_in(name, seed).ok_or_else(|| {
        format!(
            "{name:?} is no built-in player: those are exact, random, classic, and random@N and classic@N \
            for N up to {MOST_SIMULATIONS}. For a run, see `load`"
        )
    })?)
}

/// A Python function from the JSON of positions to an engine's lines.
fn of_lines(function: Py<PyAny>, caller: Caller) -> Function {
    let function = Arc::new(function);
    Function(Box::new(move |questions| {
        let questions: Vec<_> = questions.iter().map(|question| question.json).collect();
        let (function, questions) = (function.clone(), format!("[{}]", questions.join(",")));
        let lines: Vec<String> =
            caller.call(move |py| function.bind(py).call1((questions,))?.extract())?;
        Ok(lines.into_iter().map(RawReply::Line).collect())
    }))
}

/// A Python function from bars, padded to so many rows, to bites and perhaps scores.
fn of_arrays(function: Py<PyAny>, rows: usize, caller: Caller) -> Function {
    let function = Arc::new(function);
    Function(Box::new(move |questions| {
        let (function, count, mut lengths) = (function.clone(), questions.len(), Vec::<i64>::new());
        for (index, question) in questions.iter().enumerate() {
            lengths.extend(question.bar.iter().flat_map(|bar| bar.rows()).map(i64::from));
            lengths.resize((index + 1) * rows, 0);
        }
        Ok(caller.call(move |py| {
            let answer = function.bind(py).call1((array(py, lengths.clone(), &[count, rows])?,))?;
            let (bites, scores): (Integers<'_>, Option<PyReadonlyArray3<'_, f64>>) =
                answer.extract()?;
            let cells = scores.as_ref().map(|scores| scores.as_slice()).transpose()?;
            let said = |(index, bite): (usize, &[i64])| {
                let by_move = |cells: &[f64]| {
                    let board = cells.chunks(cells.len() / (count * rows)).skip(index * rows);
                    let left = board
                        .zip(&lengths[index * rows..][..rows])
                        .flat_map(|(row, &length)| &row[..length as usize]);
                    left.skip(1).copied().collect()
                };
                RawReply::Bite(json!(bite), cells.map(by_move))
            };
            Ok(bites.as_slice()?.chunks(2).enumerate().map(said).collect())
        })?)
    }))
}

#[pyfunction]
pub fn choose<'py>(
    py: Python<'py>,
    name: String,
    positions: Integers<'_>,
    seed: u64,
) -> Array<'py, i64> {
    bites(py, positions, move |lab, _| built_in(lab, &name, seed))
}

/// The bites of the player that `find` gives.
pub fn bites<'py>(
    py: Python<'py>,
    positions: Integers<'_>,
    find: impl FnOnce(&Lab, &Caller) -> Fallible<NamedPlayer> + Send + 'static,
) -> Array<'py, i64> {
    let lines = Matrix::read(&positions)?;
    let bites = job::run(py, move |solver, caller| {
        let player = find(&lab(solver)?, caller)?;
        Ok(player.on_bars()?.choose(&Board::LARGEST, &lines.positions(solver)?)?)
    })?;
    array(
        py,
        bites.iter().flat_map(|bite| numbers(bite.unwrap_or(Bite::POISON))).collect(),
        &[bites.len(), 2],
    )
}
