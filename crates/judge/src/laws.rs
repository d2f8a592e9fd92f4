//! What a network believes of a few rows at any width, as numbers that a person can read. See
//! `docs/discovery.md`.
//!
//! [`Beliefs`] are read with no solver. Only then are they held against one, to become [`Laws`].

mod beliefs;
mod planes;
mod tables;

use chomp_rules::{Board, Position};
use chomp_solver::{Selection, Solution, Solver, SolverError};
use serde::Serialize;

pub use self::{
    beliefs::{Beliefs, Crossing, LongPlayer},
    planes::Plane,
};

/// Laws are checked on a board so many times as wide as the network's, if it has few enough positions.
const TIMES_AS_WIDE: u32 = 10;
const MOST_POSITIONS: f64 = 3e9;
/// Some planes have lost positions for only some third rows, so a slice has several.
const SLICE_THICKNESS: u32 = 4;
const LOST_POSITIONS_DRAWN: u32 = 4000;

/// "On n columns, open in this row near column `share` x n."
#[derive(Clone, Debug, Serialize)]
pub struct OpeningLaw {
    /// The row, from 1.
    pub row: u32,
    /// The network's column, as a share of the width.
    pub share: f64,
    /// The median share of the true openings in that row, over the wider half of the board's widths.
    pub solver_share: Option<f64>,
    /// The network's share less the solver's.
    pub error: Option<f64>,
    /// The share of those widths that have a true opening in that row.
    pub solver_frequency: f64,
}

/// A plane, and the true lost positions to which it is the nearest.
#[derive(Clone, Debug, Serialize)]
pub struct PlaneLaw {
    /// The plane.
    #[serde(flatten)]
    pub plane: Plane,
    /// The share of the board's lost positions that are nearest to it.
    pub solver_share: f64,
    /// Their median distance from it, in cells of the first row.
    pub error: Option<f64>,
}

/// A network's beliefs, each beside the truth. They are measured, and not proved.
#[derive(Clone, Debug)]
pub struct Laws {
    /// The board that they were checked on.
    pub board: Board,
    /// Where to open.
    pub openings: Vec<OpeningLaw>,
    /// Where the lost positions lie.
    pub planes: Vec<PlaneLaw>,
    /// The width and the column of each true opening.
    pub true_openings: Vec<[u32; 2]>,
    /// The positions whose third and lower rows are fixed.
    pub slice: Slice,
}

/// A point of a slice is a second row, and how much longer the first is.
#[derive(Clone, Debug)]
pub struct Slice {
    /// The fixed rows.
    pub lower_rows: Vec<u32>,
    /// The true lost positions, of these rows and of the next few third rows.
    pub lost: Vec<[u32; 2]>,
    /// The planes near which the network expects lost positions here.
    pub segments: Vec<Segment>,
}

/// The part of a plane in a slice.
#[derive(Clone, Copy, Debug)]
pub struct Segment {
    /// Its place among the laws' planes.
    pub plane: usize,
    /// Its two ends.
    pub ends: [[f64; 2]; 2],
}

impl Laws {
    /// The board on which to check the laws of a network that was trained on `home`.
    pub fn board_for(home: Board) -> Board {
        let (rows, cols) = (home.rows().min(home.cols()), home.rows().max(home.cols()));
        let boards = (rows..=cols * TIMES_AS_WIDE).filter_map(|cols| Board::new(rows, cols).ok());
        boards
            .take_while(|board| board.approximate_positions() <= MOST_POSITIONS)
            .last()
            .unwrap_or(home)
    }

    /// Holds beliefs against the solver.
    pub fn new(beliefs: Beliefs, solver: &Solver) -> Result<Self, SolverError> {
        let Beliefs { board, openings, planes, lower_rows, segments } = beliefs;
        let widest = solver
            .openings(board)?
            .into_iter()
            .filter(|opening| opening.board.rows() == board.rows());
        let bites = widest.flat_map(|opening| {
            opening.winning_bites.into_iter().map(move |bite| (opening.board.cols(), bite))
        });
        let (bites, half): (Vec<_>, _) = (bites.collect(), board.cols() / 2);
        let opening = |(row, share)| {
            let here = bites.iter().filter(|&&(width, bite)| width > half && bite.row == row);
            let shares: Vec<_> =
                here.map(|&(width, bite)| f64::from(bite.col) / f64::from(width)).collect();
            let solver_frequency = shares.len() as f64 / f64::from(board.cols() - half);
            let solver_share = median(shares);
            OpeningLaw {
                row,
                share,
                solver_share,
                error: solver_share.map(|truth| share - truth),
                solver_frequency,
            }
        };
        Ok(Self {
            board,
            openings: openings.into_iter().map(opening).collect(),
            planes: check_planes(planes, board, solver)?,
            true_openings: bites.iter().map(|&(width, bite)| [width, bite.col]).collect(),
            slice: Slice { lost: lost_in_slice(board, &lower_rows, solver)?, lower_rows, segments },
        })
    }
}

fn check_planes(
    planes: Vec<Plane>,
    board: Board,
    solver: &Solver,
) -> Result<Vec<PlaneLaw>, SolverError> {
    let selection =
        Selection { only_lost: true, sample: Some(LOST_POSITIONS_DRAWN), ..Selection::default() };
    let (mut distances, mut drawn) = (vec![Vec::new(); planes.len()], 0.0);
    solver.list(board, selection, |lost| {
        let first_row = f64::from(lost.position.row_length(1));
        if let Some((nearest, distance)) = planes::nearest(&planes, &lost.position, first_row) {
            distances[nearest].push(distance);
        }
        drawn += 1.0;
        Ok::<_, SolverError>(())
    })?;
    let law = |(plane, distances): (_, Vec<_>)| PlaneLaw {
        plane,
        solver_share: distances.len() as f64 / drawn,
        error: median(distances),
    };
    Ok(planes.into_iter().zip(distances).map(law).collect())
}

/// From a full first row, one bite in it reaches the lost position that has the same lower rows.
fn lost_in_slice(
    board: Board,
    lower_rows: &[u32],
    solver: &Solver,
) -> Result<Vec<[u32; 2]>, SolverError> {
    let layer = |longer| {
        let rows = lower_rows
            .iter()
            .enumerate()
            .map(|(index, length)| length + longer * u32::from(index == 0));
        beliefs::slice_lines(board, &rows.collect::<Vec<_>>())
    };
    let lines: Vec<_> = (0..SLICE_THICKNESS).flat_map(layer).collect();
    let lost = |(line, solution): (&Position, Solution)| {
        let second = line.row_length(2);
        let bite =
            solution.winning_bites?.into_iter().find(|bite| bite.row == 1 && bite.col > second)?;
        Some([second, bite.col - 1 - second])
    };
    Ok(lines.iter().zip(solver.solve_all(&lines)?).filter_map(lost).collect())
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
