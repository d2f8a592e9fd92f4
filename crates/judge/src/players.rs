//! The players that need no training. Each one's move depends only on its seed and the position, so
//! that it can be scored and certified like any other.

mod uct;

use chomp_context::Context;
use chomp_rules::{Bite, Game, Outcome, Player, PlayerError, Rules, State, Strategy, Written};
use chomp_solver::{Solvable, Solver};
use fixedbitset::FixedBitSet;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::classic_bite;

type Moves<R> = Result<Vec<Option<<R as Rules>::Move>>, PlayerError>;

/// Takes the first winning move in sorted order. When lost, it drags the game out by taking the last.
#[derive(Clone, Debug)]
pub struct ExactPlayer(Solver);

impl ExactPlayer {
    /// The player that asks `solver`.
    pub fn new(solver: &Solver) -> Self {
        Self(solver.clone())
    }
}

fn best_move<R: Rules>(rules: &R, position: &R::Position, winning: &[R::Move]) -> Option<R::Move> {
    let last = || Some(rules.nth_move(position, rules.move_count(position).checked_sub(1)?));
    winning.iter().min().copied().or_else(last)
}

impl<R: Solvable> Player<R> for ExactPlayer {
    fn choose(&self, rules: &R, positions: &[R::Position]) -> Moves<R> {
        let winning = rules.solve_all(positions, false, &self.0).map_err(PlayerError::unable)?;
        Ok(positions
            .iter()
            .zip(winning)
            .map(|(at, winning)| best_move(rules, at, &winning))
            .collect())
    }

    fn expect(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let winning = rules.solve_all(positions, false, &self.0).map_err(PlayerError::unable)?;
        Ok(Some(winning.iter().map(|moves| Outcome::given(moves)).collect()))
    }

    fn strategy_in(&self, game: &R, context: &Context) -> Result<Strategy, PlayerError>
    where
        R: Game,
    {
        let truth =
            game.oracle(&self.0.with_context(context.clone())).map_err(PlayerError::unable)?;
        let is_lost = |&state: &usize| truth.outcome(State(state as u64)) == Outcome::Loss;
        let mut lost = FixedBitSet::with_capacity(game.state_count() as usize);
        lost.extend((0..lost.len()).filter(is_lost));
        Strategy::towards(&lost, game)
            .map_or_else(|| Strategy::ask(&Tabled(lost), game, context), Ok)
    }
}

/// The exact player, once it has the lost states.
struct Tabled(FixedBitSet);

impl<G: Game> Player<G> for Tabled {
    fn choose(&self, game: &G, positions: &[G::Position]) -> Moves<G> {
        let mut winning = Vec::new();
        let best = |position: &G::Position| {
            winning.clear();
            game.each_option(*position, |step, child| {
                if self.0.contains(child.index()) {
                    winning.push(step);
                }
            });
            best_move(game, position, &winning)
        };
        Ok(positions.iter().map(best).collect())
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let outcome = |&at| Outcome::lost_if(self.0[game.rank(at).index()]);
        Ok(Some(positions.iter().map(outcome).collect()))
    }
}

/// Makes any move with equal chances, unless it knows a textbook strategy there.
#[derive(Clone, Copy, Debug)]
pub struct RandomPlayer {
    seed: u64,
    pub(crate) is_classic: bool,
}

impl RandomPlayer {
    /// The random player of a seed.
    pub fn new(seed: u64) -> Self {
        Self { seed, is_classic: false }
    }

    /// The random player that takes a [`classic_bite`] wherever there is one.
    pub fn classic(seed: u64) -> Self {
        Self { seed, is_classic: true }
    }

    /// Its classic bite or else the move at the index that `pick` gives, among the sorted moves.
    fn choose_by<R: Rules>(
        self,
        rules: &R,
        position: &R::Position,
        pick: impl FnOnce(&R::Written, &mut Xoshiro256PlusPlus) -> Option<u64>,
    ) -> Option<R::Move> {
        let written = rules.write(position);
        let classic = written.as_bar().filter(|_| self.is_classic).and_then(|bar| {
            let Bite { row, col } = classic_bite(bar)?;
            Some(bar.rows().take(row as usize - 1).map(u64::from).sum::<u64>() + u64::from(col) - 2)
        });
        let rng = || Xoshiro256PlusPlus::seed_from_u64(written.mixed_with(self.seed));
        Some(rules.nth_move(position, classic.or_else(|| pick(&written, &mut rng()))?))
    }
}

impl<R: Rules> Player<R> for RandomPlayer {
    fn choose(&self, rules: &R, positions: &[R::Position]) -> Moves<R> {
        let step = |position| {
            let count = rules.move_count(position);
            self.choose_by(rules, position, |_, rng| {
                (count > 0).then(|| rng.random_range(0..count))
            })
        };
        Ok(positions.iter().map(step).collect())
    }
}

/// Monte Carlo tree search, with no network.
#[derive(Clone, Debug)]
pub struct TreeSearch {
    /// The player of its rollouts. Its classic bites are also taken at the root and in the tree.
    pub rollout: RandomPlayer,
    /// The simulations for each move.
    pub simulations: u32,
    /// The threads. No move depends on their number.
    pub context: Context,
}

impl<R: Rules> Player<R> for TreeSearch {
    fn choose(&self, rules: &R, positions: &[R::Position]) -> Moves<R> {
        let is_known_win = |bar: &_| self.rollout.is_classic && classic_bite(bar).is_some();
        Ok(self.context.map(positions.iter(), |position| {
            // A bar is bitten faster as it is written than by its number.
            self.rollout.choose_by(rules, position, |written, rng| match written.as_bar() {
                Some(bar) => uct::search(&bar.bounds(), &is_known_win, bar, self.simulations, rng),
                None => uct::search(rules, &|_| false, position, self.simulations, rng),
            })
        }))
    }
}
