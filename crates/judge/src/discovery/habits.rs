//! What a player does, read from its choices alone.

use std::{iter, ops::Range};

use chomp_context::Context;

use chomp_rules::{
    Bite, Board, Game, Outline, Outlines, PlayerError, Position, Rules, State, Strategy, in_batches,
};
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::family::Conjecture;

pub(super) struct Habits<'a> {
    pub game: &'a Outlines,
    strategy: &'a Strategy,
    /// Whether the player steers into each state.
    is_target: FixedBitSet,
}

impl<'a> Habits<'a> {
    /// A player has to move somewhere even when it is lost, so being chosen is not enough. A *target*
    /// is chosen more often than not, or else the player, in games against itself, has a winning
    /// answer to every bite from it.
    pub fn new(
        game: &'a Outlines,
        strategy: &'a Strategy,
        context: &Context,
    ) -> Result<Self, PlayerError> {
        let (count, mut taken) = (game.state_count(), FxHashMap::<_, u64>::default());
        let empty = || FixedBitSet::with_capacity(count as usize);
        let replies = |states: Range<u64>| {
            let moves = iter::zip(game.range(states.clone()), strategy.moves(game, states.clone()));
            let replies = moves.map(|(position, bite)| Some(game.rank(position.after(bite?)?)));
            Ok(Vec::from_iter(iter::zip(states, replies)))
        };
        let mut wins_to_move = empty();
        in_batches(context, ("reading the player's habits", count), false, replies, |replies| {
            for (state, reply) in replies.into_iter().filter_map(|(at, to)| Some((at, to?))) {
                *taken.entry(reply).or_default() += 1;
                wins_to_move.set(state as usize, !wins_to_move[reply.index()]);
            }
            Ok::<_, PlayerError>(())
        })?;
        let mut is_target = empty();
        for (state, taken) in taken {
            let reply = game.unrank(state);
            let is_usual = 2 * taken > parents(reply, game.board());
            let unanswered = || game.find_option(reply, |_, child| !wins_to_move[child.index()]);
            is_target.set(state.index(), is_usual || unanswered().is_none());
        }
        Ok(Self { game, strategy, is_target })
    }

    /// The states of a position and of its transpose, where they fit the board.
    pub fn states(&self, position: &Position) -> impl Iterator<Item = State> + use<> {
        let twins = [self.game.read(position), self.game.read(&position.transposed())];
        twins.map(|twin| twin.map(|twin| self.game.rank(twin))).into_iter().flatten()
    }

    pub fn fits(&self, position: &Position) -> bool {
        self.game.board().contains_either_way(position.bounds())
    }

    pub fn members(&self, family: &Conjecture) -> Vec<Position> {
        family.members(|member| self.fits(member))
    }

    pub fn targets(&self) -> impl Iterator<Item = Position> {
        self.is_target.ones().map(|state| self.game.unrank(State(state as u64)).into())
    }

    /// Whether the player steers into every member that fits, one way round or the other.
    pub fn follows(&self, family: &Conjecture) -> bool {
        family.all(&mut |member| {
            self.fits(&member)
                .then(|| self.states(&member).any(|state| self.is_target[state.index()]))
        })
    }

    /// The player's bite in a position, or in its transpose if only that fits.
    pub fn bite(&self, position: &Position) -> Option<Bite> {
        let upright =
            |position: &Position| self.strategy.chosen(self.game, self.game.read(position)?);
        upright(position).or_else(|| upright(&position.transposed()).map(Bite::transposed))
    }
}

/// The positions of a board from which one bite leaves this one. That bite took any shape out of a
/// box beside one of its runs of equal rows.
fn parents(outline: Outline, board: Board) -> u64 {
    let rows = Vec::from_iter(outline.rows().chain(iter::repeat(0)).take(board.rows() as usize));
    let mut above = board.cols();
    let shapes = |run: &[u32]| {
        let width = u128::from(std::mem::replace(&mut above, run[0]) - run[0]);
        (1..=run.len() as u128).fold(1, |count, row| count * (width + row) / row) as u64 - 1
    };
    rows.chunk_by(|a, b| a == b).map(shapes).sum()
}
