//! Reading laws from a network. No solver is used here.

use chomp_rules::{Bite, Board, PlayerError, Position};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{
    Segment,
    planes::{self, Plane},
};

/// Openings are read on so many rectangles, from the board's width to twice that.
const RECTANGLES: u32 = 8;
/// A bite in this first share of the columns leaves short rows, which is no law of long ones.
const NARROW: f64 = 0.05;
/// A row has a law if the network's policy puts this much on it.
const LEAST_POLICY: f64 = 0.02;
/// Planes are fitted on so many random lines.
const LINES: usize = 4000;

/// A network that plays a few rows at any width. A *line* is the positions that differ only in
/// their first row.
pub trait LongPlayer {
    /// Its probability for each bite.
    fn policy(&self, position: &Position) -> Result<Vec<(Bite, f32)>, PlayerError>;

    /// Where each of its sheets crosses each position's line. The sheets keep their order. Near
    /// one is `within` so many cells of it.
    fn crossings(&self, lines: &[Position], within: f64) -> Vec<Vec<Crossing>>;
}

/// A place on a line near which a lost position is expected.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// The length of the first row there.
    pub first_row: f64,
    /// The probability that the line's lost position is near it.
    pub chance: f64,
}

/// What a network believes.
#[derive(Clone, Debug)]
pub struct Beliefs {
    pub(super) board: Board,
    /// A row, and the share of the width at which to open in it.
    pub(super) openings: Vec<(u32, f64)>,
    pub(super) planes: Vec<Plane>,
    pub(super) lower_rows: Vec<u32>,
    pub(super) segments: Vec<Segment>,
}

impl Beliefs {
    /// Reads them for a board that has no more rows than columns.
    pub fn read(player: &dyn LongPlayer, board: Board) -> Result<Self, PlayerError> {
        let planes = planes::fit(player, &random_lines(board), board);
        // A quarter of the width, and then evenly down.
        let lower_rows: Vec<_> = (1..board.rows().saturating_sub(1))
            .rev()
            .map(|left| board.cols() * left / (4 * (board.rows() - 2)))
            .collect();
        let segments = segments(player, &planes, board, &lower_rows);
        Ok(Self { board, openings: openings(player, board)?, planes, lower_rows, segments })
    }
}

/// For each row, the median share of the width at which its policy bites there, on wide rectangles.
fn openings(player: &dyn LongPlayer, board: Board) -> Result<Vec<(u32, f64)>, PlayerError> {
    let mut bites = Vec::new();
    for width in (0..RECTANGLES).map(|step| board.cols() + board.cols() * step / RECTANGLES) {
        let policy =
            player.policy(&Board::new(board.rows(), width).expect("it is a board").into())?;
        let share = |(bite, chance): (Bite, f32)| {
            (bite.row, f64::from(bite.col) / f64::from(width), f64::from(chance))
        };
        bites.extend(policy.into_iter().map(share).filter(|&(_, share, _)| share > NARROW));
    }
    bites.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let weight = |bites: &[(u32, f64, f64)]| bites.iter().map(|&(.., chance)| chance).sum::<f64>();
    let law = |row: &[(u32, f64, f64)]| {
        let mut half = weight(row) / 2.0;
        let is_median = |&&(.., chance): &&(_, _, f64)| {
            half -= chance;
            half <= 0.0
        };
        row.iter().find(is_median).map(|&(row, share, _)| (row, share))
    };
    let least = LEAST_POLICY * weight(&bites);
    Ok(bites
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|row| weight(row) >= least)
        .filter_map(law)
        .collect())
}

/// The lines that have these third and lower rows, each with a full first row.
pub(super) fn slice_lines(board: Board, lower_rows: &[u32]) -> Vec<Position> {
    let line =
        |second| Position::from_rows([board.cols(), second].iter().chain(lower_rows).copied());
    (1..=board.cols()).filter_map(|second| line(second).ok()).collect()
}

fn random_lines(board: Board) -> Vec<Position> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let line = |_| {
        let mut rows: Vec<_> =
            (1..board.rows()).map(|_| rng.random_range(1..=board.cols())).collect();
        rows.push(board.cols());
        rows.sort_unstable();
        Position::from_rows(rows.into_iter().rev()).expect("the rows are sorted")
    };
    (0..LINES).map(line).collect()
}

/// Each plane, as far as the network expects lost positions near it in a slice.
fn segments(
    player: &dyn LongPlayer,
    planes: &[Plane],
    board: Board,
    lower_rows: &[u32],
) -> Vec<Segment> {
    let lines = slice_lines(board, lower_rows);
    let mut near = vec![Vec::new(); planes.len()];
    for (line, crossing) in planes::expected(player, &lines, board) {
        if let Some((plane, distance)) = planes::nearest(planes, line, crossing.first_row)
            && distance < planes::thickness(board)
        {
            near[plane].push(line);
        }
    }
    let segment = |(plane, near): (usize, Vec<&Position>)| {
        // Another sheet may touch the plane far from its own.
        let strays = near.len() / 50;
        let ends = [near.get(strays)?, near.iter().nth_back(strays)?].map(|line| {
            let second = f64::from(line.row_length(2));
            [second, planes[plane].first_row(line) - second]
        });
        Some(Segment { plane, ends })
    };
    near.into_iter().enumerate().filter_map(segment).collect()
}
