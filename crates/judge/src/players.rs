//! The two players of Chomp that need no training, on positions of any size.

use chomp_rules::{
    Bite, Board, Chomp, Coords, Game, Oracle, Outcome, Player, PlayerError, Position, Strategy,
};
use chomp_solver::{Solution, Solver};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

/// Takes the first winning bite in sorted order. When lost, it drags the game out by eating the
/// last cell.
#[derive(Clone, Copy, Debug)]
pub struct ExactPlayer<'a> {
    solver: &'a Solver,
}

#[derive(Debug, thiserror::Error)]
#[error("{} is won, but too large for a winning bite to be found within the limits", Coords::Standard.write_position(.0))]
struct NoBiteKnown(Position);

impl<'a> ExactPlayer<'a> {
    /// The player that asks `solver`.
    pub fn new(solver: &'a Solver) -> Self {
        Self { solver }
    }
}

pub(crate) fn unable(cause: impl std::error::Error + Send + Sync + 'static) -> PlayerError {
    PlayerError::Unable(cause.into())
}

impl Player<Chomp> for ExactPlayer<'_> {
    fn choose(&self, positions: &[Position]) -> Result<Vec<Option<Bite>>, PlayerError> {
        let bite = |(position, solution): (&Position, Solution)| match solution.outcome {
            Outcome::Win => {
                solution.known_bite.map(Some).ok_or_else(|| unable(NoBiteKnown(position.clone())))
            }
            Outcome::Loss if position.cells() == 1 => Ok(None),
            Outcome::Loss => Ok(Some(last_cell(position))),
        };
        positions.iter().zip(self.solver.solve_all(positions).map_err(unable)?).map(bite).collect()
    }

    fn expect(&self, positions: &[Position]) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let solutions = self.solver.solve_all(positions).map_err(unable)?;
        Ok(Some(solutions.into_iter().map(|solution| solution.outcome).collect()))
    }

    fn strategy(&self, game: &Chomp) -> Result<Strategy, PlayerError> {
        let truth = self.solver.outcomes(game).map_err(unable)?;
        let mut replies = vec![None; game.state_count() as usize];
        // Lost positions are few, so going back from each beats trying every bite of every position.
        for lost in game.states().filter(|&state| truth.outcome(state) == Outcome::Loss) {
            let position = game.position(lost);
            replies[lost.index()] = game.after(lost, last_cell(&position));
            each_parent(game.board(), &position, &mut |bite, parent| {
                let parent = game.state(&parent).expect("it fits the board");
                let known =
                    replies[parent.index()].and_then(|reply| game.move_between(parent, reply));
                if known.is_none_or(|known| bite < known) {
                    replies[parent.index()] = Some(lost);
                }
            });
        }
        Ok(Strategy::from(replies)
            .expecting(Some(game.states().map(|state| truth.outcome(state)).collect())))
    }
}

fn last_cell(position: &Position) -> Bite {
    let row = position.bounds().rows();
    Bite::new(row, position.row_length(row))
}

/// Calls `visit` with each position of a board that one bite takes to `child`, and that bite.
fn each_parent(board: Board, child: &Position, visit: &mut impl FnMut(Bite, Position)) {
    /// Lengthens a row that the bite cut, in every way, and then perhaps the next.
    fn grow(rows: &mut [u32], row: usize, widest: u32, visit: &mut impl FnMut(&[u32])) {
        let cut = rows[row];
        for length in cut + 1..=widest {
            rows[row] = length;
            visit(rows);
            if rows.get(row + 1) == Some(&cut) {
                grow(rows, row + 1, length, visit);
            }
        }
        rows[row] = cut;
    }
    let mut rows: Vec<_> = (1..=board.rows()).map(|row| child.row_length(row)).collect();
    for row in 0..rows.len() {
        let widest = row.checked_sub(1).map_or(board.cols(), |above| rows[above]);
        let bite = Bite::new(row as u32 + 1, rows[row] + 1);
        grow(&mut rows, row, widest, &mut |rows| {
            visit(
                bite,
                Position::from_rows(rows.iter().copied()).expect("no row outgrows the one above"),
            );
        });
    }
}

/// Bites anywhere but the poison, with equal chances. Its bite depends only on its seed and the
/// position, so that it can be scored and certified like any other player.
#[derive(Clone, Copy, Debug)]
pub struct RandomPlayer {
    seed: u64,
}

impl RandomPlayer {
    /// The random player of a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }

    pub(crate) fn bite(self, position: &Position) -> Option<Bite> {
        let mut rng = stream_of(position, self.seed);
        (position.cells() > 1).then(|| nth_cell(position, rng.random_range(1..position.cells())))
    }
}

/// Random numbers that depend only on a position and a seed.
pub(crate) fn stream_of(position: &Position, seed: u64) -> Xoshiro256PlusPlus {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    for corner in position.corners() {
        let sides = u64::from(corner.rows()) << 32 | u64::from(corner.cols());
        rng = Xoshiro256PlusPlus::seed_from_u64(rng.random::<u64>() ^ sides);
    }
    rng
}

/// A position's cells count row by row, from the poison as 0.
pub(crate) fn nth_cell(position: &Position, mut cell: u64) -> Bite {
    for (row, length) in (1..).zip(position.rows()) {
        match cell.checked_sub(length.into()) {
            Some(further) => cell = further,
            None => return Bite::new(row, cell as u32 + 1),
        }
    }
    unreachable!("the cell is one of the position's")
}

impl Player<Chomp> for RandomPlayer {
    fn choose(&self, positions: &[Position]) -> Result<Vec<Option<Bite>>, PlayerError> {
        Ok(positions.iter().map(|position| self.bite(position)).collect())
    }
}
