//! Built-in players and Python functions, as players.

use std::sync::Arc;

use chomp_judge::{Function, MOST_SIMULATIONS, RawReply};
use chomp_rules::{Bite, Board};
use chomp_runs::{Lab, NamedPlayer};
use numpy::PyReadonlyArray3;
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    arrays::{Array, Integers, Matrix, array, numbers},
    failure::Fallible,
    job::{self, Caller, lab},
};

pub fn built_in(lab: &Lab, name: &str, seed: u64) -> Fallible<NamedPlayer> {
    Ok(lab.built_in(name, seed).ok_or_else(|| {
        format!(
            "{name:?} is no built-in player: those are exact, random, classic, and random@N and classic@N \
            for N up to {MOST_SIMULATIONS}. For a run, see `load`"
        )
    })?)
}

/// A Python function from the JSON of positions to an engine's lines.
pub fn of_lines(function: Py<PyAny>, caller: Caller) -> Function {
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
pub fn of_arrays(function: Py<PyAny>, rows: usize, caller: Caller) -> Function {
    let function = Arc::new(function);
    Function(Box::new(move |questions| {
        let (function, count, mut lengths) = (function.clone(), questions.len(), Vec::<i64>::new());
        for (index, question) in questions.iter().enumerate() {
            lengths.extend(question.bar.iter().flat_map(|bar| bar.rows()).map(i64::from));
            lengths.resize((index + 1) * rows, 0);
        }
        Ok(caller.call(move |py| {
            let answer = function.bind(py).call1((array(py, lengths.clone(), &[count, rows])?,))?;
            let (bites, scores): (Integers<'_>, Option<PyReadonlyArray3<'_, f32>>) =
                answer.extract()?;
            let cells = scores.as_ref().map(|scores| scores.as_slice()).transpose()?;
            let said = |(index, bite): (usize, &[i64])| {
                let by_move = |cells: &[f32]| {
                    let board = cells.chunks(cells.len() / (count * rows)).skip(index * rows);
                    let left = board
                        .zip(&lengths[index * rows..][..rows])
                        .flat_map(|(row, &length)| &row[..length as usize]);
                    left.skip(1).map(|&score| f64::from(score)).collect()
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
    bites(py, positions, move |lab| built_in(lab, &name, seed))
}

/// The bites of the player that `find` gives.
pub fn bites<'py>(
    py: Python<'py>,
    positions: Integers<'_>,
    find: impl FnOnce(&Lab) -> Fallible<NamedPlayer> + Send + 'static,
) -> Array<'py, i64> {
    let lines = Matrix::read(&positions)?;
    let bites = job::run(py, move |solver, _| {
        let player = find(&lab(solver)?)?;
        Ok(player.on_bars()?.choose(&Board::LARGEST, &lines.positions(solver)?)?)
    })?;
    array(
        py,
        bites.iter().flat_map(|bite| numbers(bite.unwrap_or(Bite::POISON))).collect(),
        &[bites.len(), 2],
    )
}
