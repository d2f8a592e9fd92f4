//! Scores and splits, on any board.

use std::{path::Path, slice, sync::Arc};

use chomp_input::{BatchFormat, BatchOptions, read_batch};
use chomp_judge::{ScoreJson, SplitBy};
use chomp_rules::{Coords, Game, Rules};
use chomp_runs::{AnyBoard, AnyPosition, EvalRequest, Lab, PositionRow, SplitRequest};
use pyo3::prelude::*;
use serde_json::json;

use crate::{
    arrays::{Integers, Matrix, array},
    failure::{Fallible, PendingException},
    job::{self, lab},
    players::Contestant,
};

pub fn any_board(text: &str) -> Fallible<AnyBoard> {
    Ok(AnyBoard::load(text, Coords::Standard, Path::new(""))?)
}

/// A bar's positions are an array, and a relative's are JSON lines.
enum Given {
    Bars(Matrix),
    Lines(String),
}

impl Given {
    fn of(positions: Option<Bound<'_, PyAny>>) -> PyResult<Option<Self>> {
        let read = |positions: Bound<'_, PyAny>| match positions.extract() {
            Ok(lines) => Ok(Self::Lines(lines)),
            Err(_) => Ok(Self::Bars(Matrix::read(&positions.extract::<Integers<'_>>()?)?)),
        };
        positions.map(read).transpose()
    }

    fn read(self, board: &AnyBoard, lab: &Lab) -> Fallible<Vec<AnyPosition>> {
        match (self, board) {
            (Self::Bars(lines), AnyBoard::Chomp(_)) => {
                Ok(lines.positions(lab.solver())?.into_iter().map(AnyPosition::Bar).collect())
            }
            (Self::Lines(text), AnyBoard::Relative(_)) => {
                let options =
                    BatchOptions { format: Some(BatchFormat::JsonLines), ..Default::default() };
                Ok(read_batch(&text, &options, lab.position_reader(board, Coords::Standard)?)?
                    .positions)
            }
            _ => Err(format!("the positions are not of {board}").into()),
        }
    }
}

#[pyfunction]
pub fn is_bar(board: &str) -> Fallible<bool> {
    Ok(matches!(any_board(board)?, AnyBoard::Chomp(_)))
}

#[pyfunction]
pub fn relative_positions(
    py: Python<'_>,
    board: &str,
    lost: bool,
    sample: Option<u32>,
    seed: u64,
) -> PyResult<String> {
    let board = any_board(board)?;
    job::run(py, move |solver, _| {
        let AnyBoard::Relative(relative) = &board else { return Err("it is no relative".into()) };
        let game = lab(solver)?.relative(relative)?;
        let count = sample.map_or(u64::MAX, u64::from).min(game.state_count());
        solver.budget().check("the answer", 300.0 * count as f64)?;
        let truth = game.outcomes(solver)?;
        let positions: Vec<_> =
            game.listed(&truth, lost, sample, seed).map(|state| game.write(&state)).collect();
        Ok(serde_json::to_string(&positions)?)
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    samples: Option<u32>,
    outside: Option<String>,
    seed: u64,
    budget: Option<u64>,
    each: bool,
    /// Told the most questions that the function will be asked.
    announce: Py<PyAny>,
}

#[pyfunction]
pub fn evaluate(
    py: Python<'_>,
    contestant: Contestant<'_>,
    board: &str,
    positions: Option<Bound<'_, PyAny>>,
    options: Options,
) -> PyResult<String> {
    let (board, given) = (any_board(board)?, Given::of(positions)?);
    let (Options { samples, outside, seed, budget, each, announce }, player) =
        (options, contestant.detach()?);
    job::run(py, move |solver, caller| {
        let lab = &lab(solver)?;
        let mut player = player(lab, &board, caller)?;
        if let Some(inner) = outside {
            player.outside = Some(board.bar("`outside`").map(|_| inner.parse())??);
        }
        let (announce, mut rows) = (Arc::new(announce), Vec::new());
        let mut keep = |row: PositionRow| {
            // As text, and then as Python's objects.
            solver.budget().check("a row for each position", 1500.0 * rows.len() as f64)?;
            rows.push(serde_json::to_string(&row).expect("a row is plain data"));
            Ok(())
        };
        let scores = lab.evaluate(EvalRequest {
            samples,
            positions: given.map(|given| given.read(&board, lab)).transpose()?,
            budget,
            seed,
            announce: &|_, count| {
                let announce = announce.clone();
                // An exception in it cancels the job.
                let _ = caller.call(move |py| announce.call1(py, (count,)).map(drop));
            },
            rows: each.then_some(&mut keep),
            ..EvalRequest::new(slice::from_ref(&player), &board)
        })?;
        let scores = ScoreJson::new(
            player.identity(),
            board.to_string(),
            &scores.cards[0],
            Coords::Standard,
        );
        Ok(format!("[{},[{}]]", serde_json::to_string(&scores)?, rows.join(",")))
    })
}

/// Whether each position is for the test, and the JSON of the leaks.
#[pyfunction]
pub fn split<'py>(
    py: Python<'py>,
    board: &str,
    by: &str,
    inner: Option<Bound<'_, PyAny>>,
    share: f64,
    seed: u64,
) -> PyResult<(Bound<'py, PyAny>, String)> {
    let by = match by {
        "orbit" => SplitBy::Orbit,
        "size" => SplitBy::Size,
        "box" => SplitBy::Box(None),
        "random" => SplitBy::Random,
        _ => Err(PendingException::from(format!(
            "a split is by orbit, size, box or random, and not by {by:?}"
        )))?,
    };
    let (board, inner) = (any_board(board)?, Given::of(inner)?);
    let (is_test, leaks) = job::run(py, move |solver, _| {
        let lab = &lab(solver)?;
        let inner = match inner.map(|inner| inner.read(&board, lab)).transpose()? {
            Some(inner) if inner.len() != 1 => return Err("the box must be one position".into()),
            inner => inner.and_then(|mut inner| inner.pop()),
        };
        let (request, mut is_test) = (SplitRequest { by, inner, share, seed }, Vec::new());
        let leaks = lab.split(&board, &request, &mut |_, is| is_test.push(is))?;
        Ok((is_test, json!([leaks.twin.share(), leaks.child.share()]).to_string()))
    })?;
    let count = is_test.len();
    Ok((array(py, is_test, &[count])?.into_any(), leaks))
}
