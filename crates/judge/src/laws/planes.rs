//! The few planes that cover most of where a network expects lost positions.

use std::{fmt, iter};

use chomp_rules::{Board, Position};
use serde::Serialize;

use super::{Crossing, LongPlayer};

/// The planes that touch the network's sheets on so many of the lines are the candidates.
const CANDIDATE_LINES: usize = 400;
const LEAST_CHANCE: f64 = 0.004;
const MOST_PLANES: usize = 8;
const LEAST_SHARE: f64 = 0.02;

/// "The first row is as long as these multiples of the others, plus the offset."
#[derive(Clone, Debug, Serialize)]
pub struct Plane {
    /// The slope of the second row, and of each below it.
    pub slopes: Vec<f64>,
    /// In cells.
    pub offset: f64,
    /// The share of the lost positions that the network expects near it.
    pub share: f64,
}

impl Plane {
    pub(super) fn first_row(&self, line: &Position) -> f64 {
        let terms = iter::zip(&self.slopes, 2..)
            .map(|(slope, row)| slope * f64::from(line.row_length(row)));
        self.offset + terms.sum::<f64>()
    }
}

/// So many cells from a plane is near it.
pub(super) fn thickness(board: Board) -> f64 {
    (f64::from(board.cols()) / 200.0).max(2.0)
}

/// Which plane crosses a line nearest to a first row, and how far from it.
pub(super) fn nearest(planes: &[Plane], line: &Position, first_row: f64) -> Option<(usize, f64)> {
    let distances = planes.iter().map(|plane| (plane.first_row(line) - first_row).abs());
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The places on some lines where the network expects lost positions, in the lines' order.
pub(super) fn expected<'a>(
    player: &dyn LongPlayer,
    lines: &'a [Position],
    board: Board,
) -> Vec<(&'a Position, Crossing)> {
    let crossings = iter::zip(lines, player.crossings(lines, thickness(board)));
    let all = crossings.flat_map(|(line, crossings)| iter::repeat(line).zip(crossings));
    all.filter(|(line, crossing)| is_expected(crossing, line)).collect()
}

/// Takes the candidate that covers the most of what is expected on some lines, again and again.
pub(super) fn fit(player: &dyn LongPlayer, lines: &[Position], board: Board) -> Vec<Plane> {
    let mut expected = expected(player, lines, board);
    let total: f64 = expected.iter().map(|(_, crossing)| crossing.chance).sum();
    let candidates: Vec<_> = lines
        .iter()
        .step_by(lines.len().div_ceil(CANDIDATE_LINES))
        .flat_map(|line| tangents(player, line, board))
        .collect();

    // The nearer the better, so that of parallel sheets the middle one is taken.
    let closeness = |plane: &Plane, (line, crossing): &(&Position, Crossing)| {
        (1.0 - (plane.first_row(line) - crossing.first_row).abs() / thickness(board)).max(0.0)
    };
    let mut planes = Vec::new();
    while planes.len() < MOST_PLANES {
        let cover = |plane| {
            expected.iter().map(|point| point.1.chance * closeness(plane, point)).sum::<f64>()
        };
        let best =
            candidates.iter().map(|plane| (plane, cover(plane))).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((best, _)) = best else { break };
        let near: Vec<_> = expected.extract_if(.., |point| closeness(best, point) > 0.0).collect();
        let share = near.iter().map(|(_, crossing)| crossing.chance).sum::<f64>() / total;
        if near.is_empty() || share < LEAST_SHARE {
            break;
        }
        planes.push(Plane { share, ..best.clone() });
    }
    planes
}

/// Whether a crossing is likely, and on a line whose first row is full.
fn is_expected(crossing: &Crossing, line: &Position) -> bool {
    let first_rows = f64::from(line.row_length(2))..=f64::from(line.row_length(1));
    crossing.chance >= LEAST_CHANCE && first_rows.contains(&crossing.first_row)
}

/// The plane that touches each likely sheet where it crosses a line.
fn tangents(player: &dyn LongPlayer, line: &Position, board: Board) -> Vec<Plane> {
    const STEP: u32 = 16;
    // The line itself, and then with its first two rows longer, its first three, and so on.
    let longer = |last| {
        let rows =
            iter::zip(1.., line.rows()).map(|(row, length)| length + STEP * u32::from(row <= last));
        Position::from_rows(rows).expect("no row outgrows the one above")
    };
    let crossings = player
        .crossings(&(1..=line.bounds().rows()).map(longer).collect::<Vec<_>>(), thickness(board));
    let tangent = |(sheet, crossing): (usize, &Crossing)| {
        let slope = |pair: &[Vec<Crossing>]| {
            (pair[1][sheet].first_row - pair[0][sheet].first_row) / f64::from(STEP)
        };
        let plane =
            Plane { slopes: crossings.windows(2).map(slope).collect(), offset: 0.0, share: 0.0 };
        Plane { offset: crossing.first_row - plane.first_row(line), ..plane }
    };
    crossings[0]
        .iter()
        .enumerate()
        .filter(|(_, crossing)| is_expected(crossing, line))
        .map(tangent)
        .collect()
}

impl fmt::Display for Plane {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |number: f64| if number < 0.0 { '-' } else { '+' };
        write!(f, "r1 = {:.1}", self.offset)?;
        iter::zip(&self.slopes, 2..)
            .try_for_each(|(&slope, row)| write!(f, " {} {:.4} r{row}", sign(slope), slope.abs()))
    }
}
