//! Judging a player on some positions of a board, which may be too large to number.

use std::{iter, ops::Range, slice};

use chomp_context::Context;
use chomp_rules::{
    Board, Checked, Outcome, Player, PlayerError, Position, Rank, Ranking, Rules, TooManyPositions,
};
use chomp_solver::{Solvable, Solver, SolverError};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{
    JudgeError, Profile, Sinks, Tally,
    evaluation::{Questions, Solved, evaluate},
};

/// The paper's states lie this many random bites from the full board.
const DEPTHS: [usize; 4] = [0, 4, 8, 12];
const TRIES_A_DEPTH: usize = 5;

/// Some positions, each with its winning moves.
#[derive(Debug)]
pub struct SolvedList<'a, R: Rules> {
    rules: &'a R,
    positions: Vec<R::Position>,
    winning: Vec<Vec<R::Move>>,
    context: &'a Context,
}

impl<'a, R: Solvable> SolvedList<'a, R> {
    /// Solves some lists together, since they share most of the solver's work.
    pub fn all<const N: usize>(
        rules: &'a R,
        lists: [Vec<R::Position>; N],
        solver: &'a Solver,
    ) -> Result<[Self; N], SolverError> {
        let mut winning = rules.solve_all(&lists.concat(), true, solver)?.into_iter();
        Ok(lists.map(|positions| {
            let winning = winning.by_ref().take(positions.len()).collect();
            Self { rules, positions, winning, context: solver.context() }
        }))
    }

    /// Grades a player on each of the positions.
    pub fn evaluate<E: From<PlayerError>>(
        &self,
        player: &dyn Player<R>,
        mut sinks: Sinks<'_, R, E>,
    ) -> Result<Profile, E> {
        let list = (self.rules, self.positions.len() as u64, player.is_sequential());
        let (player, wants_rows) = (Checked(self.rules, player), sinks.rows.is_some());
        let questions = Questions { player, strategy: None, solved: self, wants_rows };
        let grade = |places| Ok((questions.grade(places)?, ()));
        Ok(evaluate(list, grade, Ok, &mut sinks, self.context)?.profile)
    }

    /// A player's accuracy on those that are won.
    pub fn accuracy(&self, player: &dyn Player<R>) -> Result<Tally, PlayerError> {
        self.evaluate(player, Sinks::default()).map(|profile| profile.accuracy)
    }
}

impl<R: Rules> Solved<R> for SolvedList<'_, R> {
    fn positions(&self, places: Range<u64>) -> Vec<R::Position> {
        self.positions[places.start as usize..places.end as usize].to_vec()
    }

    fn outcome(&self, place: u64) -> Outcome {
        Outcome::given(&self.winning[place as usize])
    }

    fn wins(&self, place: u64, _: &R::Position, step: R::Move) -> bool {
        self.winning[place as usize].contains(&step)
    }
}

/// Positions of a bar, drawn evenly and without end.
pub fn random_positions(
    board: Board,
    seed: u64,
) -> Result<impl Iterator<Item = Position>, TooManyPositions> {
    let (ranking, mut rng) =
        (Ranking::new(&board.into())?, Xoshiro256PlusPlus::seed_from_u64(seed));
    Ok(iter::from_fn(move || ranking.position(Rank(rng.random_range(1..=ranking.positions())))))
}

/// The three measures of Kong, Ram and Yu (arXiv 2607.08984).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PaperMeasures {
    /// The moves from won positions, of either side, when the player meets itself on the board.
    pub game: Tally,
    /// Its moves in won positions that a few random bites leave.
    pub states: Tally,
}

impl PaperMeasures {
    /// Measures a player on a board, at random states that follow from `seed`.
    pub fn of(
        player: &dyn Player<Board>,
        board: Board,
        seed: u64,
        solver: &Solver,
    ) -> Result<Self, JudgeError> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // A bite at the poison ends the try.
        let mut bite_at_random = |position: Position, _| {
            let index = rng.random_range(0..position.cells()).checked_sub(1)?;
            board.after(&position, board.nth_move(&position, index))
        };
        let depths = DEPTHS.into_iter().flat_map(|depth| iter::repeat_n(depth, TRIES_A_DEPTH));
        let states =
            depths.filter_map(|depth| (0..depth).try_fold(board.into(), &mut bite_at_random));

        let (mut game, mut next) = (Vec::new(), Some(Position::from(board)));
        while let Some(position) = next {
            let bite = Checked(&board, player).choose(slice::from_ref(&position))?[0];
            next = bite.and_then(|bite| board.after(&position, bite));
            game.push(position);
        }
        let [game, states] = SolvedList::all(&board, [game, states.collect()], solver)?;
        Ok(Self { game: game.accuracy(player)?, states: states.accuracy(player)? })
    }

    /// The most questions that they take.
    pub fn most_questions(board: Board) -> u64 {
        (DEPTHS.len() * TRIES_A_DEPTH) as u64 + board.cells()
    }

    /// Whether the game had no wrong move.
    pub fn is_perfect_game(&self) -> bool {
        self.game.wrong() == 0
    }
}
