//! A game as its rules alone.

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    iter,
};

use crate::{Outline, Written};

/// A finite impartial game on one board, lost by whoever cannot move.
///
/// Chomp has three sets of rules, which differ only in how they hold a position:
/// [`Board`](crate::Board) takes any size, [`Outlines`](crate::Outlines) packs it into a word, and
/// [`Chomp`](crate::Chomp) knows it by its number. Eating the poison is a move in none of them.
pub trait Rules: Sync {
    /// A position, as the game holds it.
    type Position: Clone + Debug + Ord + Hash + Send + Sync;
    /// A move. Moves sort as people list them.
    type Move: Copy + Debug + Display + Ord + Send + Sync;
    /// A position, as people and other programs see it.
    type Written: Written<Self::Move>;

    /// The moves from a position, always in the same order. A player's ties go to the first.
    fn moves(&self, position: &Self::Position) -> impl Iterator<Item = Self::Move>;

    /// What a move leaves, if it can be made.
    fn after(&self, position: &Self::Position, step: Self::Move) -> Option<Self::Position>;

    /// The cells or elements that are left. Every move makes them fewer.
    fn size(&self, position: &Self::Position) -> u64;

    /// The positions from which people begin a game.
    fn starts(&self) -> Vec<Self::Position>;

    /// The position that stands for this one and for its *twins*, the mirror images that play alike.
    fn canonical(&self, position: &Self::Position) -> Self::Position;

    /// The number of different moves on the board, which a policy calls its actions.
    fn action_count(&self) -> usize;

    /// A move's place among the actions.
    fn action(&self, step: Self::Move) -> usize;

    /// The inverse of [`Rules::action`].
    fn move_of(&self, action: usize) -> Self::Move;

    /// A position as people see it.
    fn write(&self, position: &Self::Position) -> Self::Written;

    /// The inverse of [`Rules::write`]: `None` for a position that these rules cannot hold.
    fn read(&self, written: &Self::Written) -> Option<Self::Position>;

    /// A position's outline, if that is how the rules hold it. It saves [writing](Rules::write) it.
    fn as_outline(&self, _: &Self::Position) -> Option<Outline> {
        None
    }

    /// The inverse of [`Rules::as_outline`], for an outline that fits the board.
    fn of_outline(&self, _: Outline) -> Option<Self::Position> {
        None
    }

    /// The positions one move away, in the order of [`Rules::moves`].
    fn children(&self, position: &Self::Position) -> impl Iterator<Item = Self::Position> {
        self.moves(position).filter_map(|step| self.after(position, step))
    }

    /// Each move, with what it leaves.
    fn options(
        &self,
        position: &Self::Position,
    ) -> impl Iterator<Item = (Self::Move, Self::Position)> {
        iter::zip(self.moves(position), self.children(position))
    }

    /// The number of moves from a position.
    fn move_count(&self, position: &Self::Position) -> u64 {
        self.moves(position).count() as u64
    }

    /// The move at an index, from 0, among a position's sorted moves.
    fn nth_move(&self, position: &Self::Position, index: u64) -> Self::Move {
        let mut moves: Vec<_> = self.moves(position).collect();
        *moves.select_nth_unstable(index as usize).1
    }

    /// The move that leads from one position to another, if there is one.
    fn move_between(&self, from: &Self::Position, to: &Self::Position) -> Option<Self::Move> {
        self.options(from).find_map(|(step, child)| (child == *to).then_some(step))
    }

    /// The move from a position that mirrors one from its [`Rules::canonical`] twin.
    fn mirrored(&self, position: &Self::Position, of_twin: Self::Move) -> Option<Self::Move> {
        let wanted = self.canonical(&self.after(&self.canonical(position), of_twin)?);
        let mut options = self.options(position);
        options.find_map(|(step, child)| (self.canonical(&child) == wanted).then_some(step))
    }
}
