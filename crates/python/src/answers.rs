//! The rules, and exact answers.

use std::time::Duration;

use chomp_proofs::{Pattern, Plan, ThreeChains, WrittenFormula};
use chomp_rules::{
    Bite, Board, Chomp, Coords, Drawing, Oracle, Outcome, Position, Rank, Ranking, Rules,
};
use chomp_solver::Selection;
use pyo3::{exceptions::PyValueError, prelude::*};
use serde_json::json;

use crate::{
    arrays::{Array, Integers, Matrix, array, check_room, numbers, push_rows},
    failure::{Fallible, PendingException},
    job,
};

/// Sieving this many shapes costs about as much as planning for one position by itself.
const SHAPES_A_POSITION: f64 = 200.0;

#[pyfunction]
pub fn board(text: &str) -> Fallible<(u32, u32)> {
    let board: Board = text.parse()?;
    Ok((board.rows(), board.cols()))
}

#[pyfunction]
pub fn position(text: &str) -> Fallible<Vec<u32>> {
    Ok(text.parse::<Position>()?.rows().collect())
}

#[pyfunction]
pub fn draw(rows: Vec<u32>) -> Fallible<String> {
    Ok(Drawing::new(&Position::from_rows(rows)?, Coords::Standard).to_string())
}

#[pyfunction]
pub fn solve(py: Python<'_>, positions: Integers<'_>) -> PyResult<String> {
    let lines = Matrix::read(&positions)?;
    job::run(py, move |solver, _| {
        let solution = solver.solve(&lines.position(0)?)?;
        let answer = json!({
            "outcome": solution.outcome,
            "winning_bites": solution.winning_bites,
            "known_bite": solution.known_bite,
            "ground": solution.ground,
        });
        Ok(answer.to_string())
    })
}

#[pyfunction]
pub fn positions<'py>(
    py: Python<'py>,
    board: &str,
    lost: bool,
    sample: Option<u32>,
    seed: u64,
) -> Array<'py, i64> {
    let board: Board = board.parse().map_err(PendingException::from)?;
    let width = board.rows() as usize;
    let values = job::run(py, move |solver, _| {
        let mut values = Vec::new();
        if !lost && sample.is_none() {
            check_room(solver, board.approximate_positions() * width as f64)?;
            let ranking = Ranking::new(&board.into())?;
            values.reserve_exact(ranking.positions() as usize * width);
            for rank in 1..=ranking.positions() {
                values.extend(ranking.lengths(0, Rank(rank)).map(i64::from));
                values.resize(rank as usize * width, 0);
            }
            return Ok(values);
        }
        let selection = Selection { only_lost: lost, sample, seed, ..Selection::default() };
        solver.list(board, selection, |labelled| {
            // The list may double as it grows.
            check_room(solver, 2.0 * (values.len() + width) as f64)
                .map(|()| push_rows(&mut values, &labelled.position, width))
        })?;
        Ok(values)
    })?;
    let count = values.len() / width;
    array(py, values, &[count, width])
}

#[pyfunction]
pub fn is_lost<'py>(py: Python<'py>, positions: Integers<'_>) -> Array<'py, bool> {
    let lines = Matrix::read(&positions)?;
    let count = lines.count;
    let lost = job::run(py, move |solver, _| {
        let bounds = lines.bounds()?;
        let is_dense = bounds.approximate_positions() <= SHAPES_A_POSITION * count as f64;
        let Some(game) = Chomp::new(bounds).ok().filter(|_| is_dense) else {
            let solutions = solver.solve_all(&lines.positions(solver)?)?;
            return Ok(solutions
                .iter()
                .map(|solution| solution.outcome == Outcome::Loss)
                .collect());
        };
        let truth = solver.outcomes(&game)?;
        let is_lost = |position| {
            game.read(&position).is_some_and(|state| truth.outcome(state) == Outcome::Loss)
        };
        (0..count).map(|index| lines.position(index).map(is_lost)).collect()
    })?;
    array(py, lost, &[count])
}

#[pyfunction]
pub fn winning_bites<'py>(
    py: Python<'py>,
    positions: Integers<'_>,
    cols: Option<u32>,
) -> Array<'py, bool> {
    let lines = Matrix::read(&positions)?;
    let longest = lines.bounds().map_err(PendingException::from)?.cols();
    let shape @ [count, rows, cols] = [lines.count, lines.width, cols.unwrap_or(longest) as usize];
    let mask = job::run(py, move |solver, _| {
        if cols < longest as usize {
            return Err(format!("a row of {longest} does not fit {cols} columns").into());
        }
        solver.budget().check("the answer", shape.iter().map(|&side| side as f64).product())?;
        let (positions, mut mask) = (lines.positions(solver)?, vec![false; count * rows * cols]);
        for (index, solution) in solver.solve_all(&positions)?.into_iter().enumerate() {
            let bites = solution
                .winning_bites
                .map_or_else(|| solver.winning_bites(&positions[index]), Ok)?;
            for Bite { row, col } in bites {
                mask[(index * rows + row as usize - 1) * cols + col as usize - 1] = true;
            }
        }
        Ok(mask)
    })?;
    array(py, mask, &shape)
}

#[pyfunction]
pub fn grundy<'py>(py: Python<'py>, positions: Integers<'_>) -> Array<'py, i64> {
    let lines = Matrix::read(&positions)?;
    let values =
        job::run(py, move |solver, _| Ok(solver.grundy_values(&lines.positions(solver)?)?))?;
    array(py, values.iter().map(|value| value.0.into()).collect(), &[values.len()])
}

/// A line for each child: its parent's index, the bite, and then its rows.
#[pyfunction]
pub fn children<'py>(py: Python<'py>, positions: Integers<'_>) -> Array<'py, i64> {
    let lines = Matrix::read(&positions)?;
    let width = lines.width + 3;
    let values = job::run(py, move |solver, _| {
        let positions = lines.positions(solver)?;
        let count: f64 = positions.iter().map(|position| (position.cells() - 1) as f64).sum();
        check_room(solver, count * width as f64)?;
        let mut values = Vec::with_capacity(count as usize * width);
        for (index, position) in positions.iter().enumerate() {
            for bite in position.bites() {
                values.push(index as i64);
                values.extend(numbers(bite).into_iter().chain(bitten(lines.line(index), bite)));
            }
        }
        Ok(values)
    })?;
    let count = values.len() / width;
    array(py, values, &[count, width])
}

/// [`Position::after`] on padded rows. Environments call it at every step, so it makes no `Position`.
fn bitten(rows: &[u32], bite: Bite) -> impl Iterator<Item = i64> {
    (1..).zip(rows).map(move |(row, &length)| {
        if row < bite.row { length } else { length.min(bite.col - 1) }.into()
    })
}

#[pyfunction]
pub fn after<'py>(
    py: Python<'py>,
    positions: Integers<'_>,
    bites: Integers<'_>,
) -> Array<'py, i64> {
    let (lines, bites) = (Matrix::read(&positions)?, Matrix::read(&bites)?);
    let left = py.detach(|| -> Fallible<_> {
        if (bites.count, bites.width) != (lines.count, 2) {
            return Err(format!("the bites must have the shape ({}, 2)", lines.count).into());
        }
        let mut left = Vec::with_capacity(lines.count * lines.width);
        for index in 0..lines.count {
            let (rows, bite) =
                (lines.line(index), Bite::new(bites.line(index)[0], bites.line(index)[1]));
            let length = rows.get((bite.row as usize).wrapping_sub(1)).copied().unwrap_or(0);
            if !rows.is_sorted_by(|a, b| a >= b) || !(1..=length).contains(&bite.col) {
                return Err(format!(
                    "item {index}: {} has no cell at {bite}",
                    lines.position(index)?
                )
                .into());
            }
            left.extend(bitten(rows, bite));
        }
        Ok(left)
    })?;
    array(py, left, &[lines.count, lines.width])
}

#[pyfunction]
pub fn prove(py: Python<'_>, formula: &str, seconds: f64) -> PyResult<String> {
    let written: WrittenFormula = formula.parse().map_err(PendingException::from)?;
    let time = Duration::try_from_secs_f64(seconds).map_err(|_| {
        PyValueError::new_err(format!("seconds must be a number from 0, not {seconds}"))
    })?;
    job::run(py, move |solver, _| {
        let ruling = solver.decide(&written.formula, time)?;
        let (status, counterexample) = (ruling.status(), ruling.counterexample());
        let shifted = written.ranges.iter().filter(|range| range.least != 0);
        let reason = shifted.fold(ruling.to_string(), |reason, range| format!("{reason}; {range}"));
        Ok(json!({"status": status, "counterexample": counterexample, "reason": reason})
            .to_string())
    })
}

#[pyfunction]
pub fn classify(py: Python<'_>, pattern: &str) -> PyResult<String> {
    if let Ok(class) = pattern.parse::<ThreeChains>() {
        let theorem = class.theorem();
        return Ok(json!({"period": null, "exceptions": [], "families": [], "theorem": theorem})
            .to_string());
    }
    let pattern: Pattern = pattern.parse().map_err(PendingException::from)?;
    job::run(py, move |solver, _| {
        let tables = solver.tables(&Plan::for_pattern(&pattern))?;
        let found = tables.classify(&pattern);
        solver.certify(&tables, found.clone().into())?;
        Ok(json!({"period": found.period, "exceptions": found.exceptions, "families": found.families}).to_string())
    })
}
