//! A game whose positions are numbered, so that a table can hold something for each.

use std::ops::{Range, RangeInclusive};

use rand::{Rng, RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Oracle, Outcome, Rules};

/// A position's number in its [`Game`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct State(pub u64);

impl State {
    /// The state's place in a table with an entry for each.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Rules whose positions are numbered from 0, so that every move leads to a lower number.
pub trait Game: Rules<Position: Copy + Serialize + DeserializeOwned> {
    /// The number of positions.
    fn state_count(&self) -> u64;

    /// A position's number. The position must be one that the game [contains](Game::contains).
    fn rank(&self, position: Self::Position) -> State;

    /// The position that has a number.
    fn unrank(&self, state: State) -> Self::Position;

    /// Whether a position has a number.
    fn contains(&self, position: Self::Position) -> bool {
        self.rank(position).0 < self.state_count()
    }

    /// The positions that have these numbers.
    fn range(&self, numbers: Range<u64>) -> impl Iterator<Item = Self::Position> {
        numbers.map(|number| self.unrank(State(number)))
    }

    /// Every position, children before parents.
    fn positions(&self) -> impl Iterator<Item = Self::Position> {
        self.range(0..self.state_count())
    }

    /// Calls `visit` with each move and the number of what it leaves, in the order of the moves.
    fn each_option(&self, position: Self::Position, mut visit: impl FnMut(Self::Move, State)) {
        self.options(&position).for_each(|(step, child)| visit(step, self.rank(child)));
    }

    /// The first move of which `test` holds, given the number of what it leaves.
    fn find_option(
        &self,
        position: Self::Position,
        mut test: impl FnMut(Self::Move, State) -> bool,
    ) -> Option<Self::Move> {
        self.options(&position)
            .find(|&(step, child)| test(step, self.rank(child)))
            .map(|(step, _)| step)
    }

    /// The first child of whose [twin](Rules::canonical) `test` holds, as that twin.
    #[inline]
    fn find_canonical_child(
        &self,
        position: Self::Position,
        mut test: impl FnMut(Self::Position) -> bool,
    ) -> Option<Self::Position> {
        self.children(&position).map(|child| self.canonical(&child)).find(|&twin| test(twin))
    }

    /// Calls `visit` with each move that leaves a position, and the number of what it is made
    /// from. `None` if the game cannot list them.
    fn each_parent(&self, _: Self::Position, _visit: impl FnMut(Self::Move, State)) -> Option<()> {
        None
    }

    /// The position before the first move.
    fn whole(&self) -> Self::Position {
        self.unrank(State(self.state_count() - 1))
    }

    /// Any position, with equal chances.
    fn random_position(&self, rng: &mut impl Rng) -> Self::Position {
        self.unrank(State(rng.random_range(0..self.state_count() as usize) as u64))
    }

    /// A random position with one of these sizes or, if none comes to hand, with a size near them.
    fn draw(&self, sizes: RangeInclusive<u64>, rng: &mut impl Rng) -> Self::Position {
        const TRIES: usize = 8;
        let mut position = self.random_position(rng);
        while self.size(&position) > *sizes.end() {
            let children: Vec<_> = self.children(&position).collect();
            // The first that is large enough, or else the largest.
            let mut best = None;
            for &child in (0..TRIES).filter_map(|_| children.choose(rng)) {
                best = best.max(Some((self.size(&child), child)));
                if best.is_some_and(|(size, _)| size >= *sizes.start()) {
                    break;
                }
            }
            let Some((_, child)) = best else { break };
            position = child;
        }
        position
    }

    /// The moves that leave the opponent a loss.
    fn winning_moves(&self, position: Self::Position, truth: &dyn Oracle) -> Vec<Self::Move> {
        let is_lost = |child| truth.outcome(self.rank(child)) == Outcome::Loss;
        self.options(&position).filter_map(|(step, child)| is_lost(child).then_some(step)).collect()
    }
}
