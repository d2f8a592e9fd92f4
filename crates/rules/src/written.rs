//! How the positions and moves of any game are shown.

use std::fmt::Display;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Bite, Coords, Drawing, Position};

/// A position as people and other programs see it, with moves of type `M` in a game that began there.
pub trait Written<M: Copy>: Clone + Display + Serialize + Send + Sync + 'static {
    /// A move as JSON has it. Moves are listed in this order.
    type Label: Ord + Serialize + DeserializeOwned;

    /// The moves that can be made from it, in the order in which an engine scores them.
    fn moves(&self) -> impl Iterator<Item = M>;

    /// A number that depends only on the position and a seed, from which random choices follow.
    fn mixed_with(&self, seed: u64) -> u64;

    /// The position, if it is one of Chomp.
    fn as_bar(&self) -> Option<&Position> {
        None
    }

    /// Its own move that takes what `step` takes from the same position on a `larger` board.
    fn same_move(&self, _larger: &Self, step: M) -> Option<M> {
        Some(step)
    }

    /// The steps along the axes from one move to another, if they lie on a grid.
    fn distance(&self, from: M, to: M) -> Option<u32>;

    /// The move that has a label, in standard coordinates.
    fn labelled_move(&self, label: &Self::Label) -> Option<M> {
        self.moves().find(|&step| self.label(step, Coords::Standard) == *label)
    }

    /// The position for people. A rectangle is written as a board.
    fn written(&self, _coords: Coords) -> String {
        self.to_string()
    }

    /// A move's label.
    fn label(&self, step: M, coords: Coords) -> Self::Label;

    /// A move for people.
    fn write_move(&self, step: M, coords: Coords) -> String;

    /// The position as text, with `*` on what some moves take.
    fn picture(&self, marks: &[M], coords: Coords) -> String;

    /// How the loser ends the game, if not simply by being stuck: in Chomp, by eating the poison.
    fn last_move(&self) -> Option<M> {
        None
    }

    /// Some moves, in the order of their labels.
    fn sorted(&self, steps: &[M], coords: Coords) -> Vec<M> {
        let mut steps = steps.to_vec();
        steps.sort_by_cached_key(|&step| self.label(step, coords));
        steps
    }

    /// Some moves for people, sorted: `3,4 or 5,2`.
    fn write_moves(&self, steps: &[M], coords: Coords) -> String {
        let steps = self.sorted(steps, coords).into_iter();
        steps.map(|step| self.write_move(step, coords)).collect::<Vec<_>>().join(" or ")
    }
}

impl Written<Bite> for Position {
    type Label = [u32; 2];

    fn moves(&self) -> impl Iterator<Item = Bite> {
        self.bites()
    }

    fn mixed_with(&self, seed: u64) -> u64 {
        self.corners().iter().fold(seed, |seed, corner| {
            let sides = u64::from(corner.rows) << 32 | u64::from(corner.cols);
            Xoshiro256PlusPlus::seed_from_u64(seed).random::<u64>() ^ sides
        })
    }

    fn as_bar(&self) -> Option<&Position> {
        Some(self)
    }

    fn distance(&self, from: Bite, to: Bite) -> Option<u32> {
        Some(from.row.abs_diff(to.row) + from.col.abs_diff(to.col))
    }

    fn labelled_move(&self, &[row, col]: &[u32; 2]) -> Option<Bite> {
        Some(Bite::new(row, col)).filter(|&bite| bite != Bite::POISON && self.allows(bite))
    }

    fn written(&self, coords: Coords) -> String {
        coords.write_position(self)
    }

    fn label(&self, bite: Bite, coords: Coords) -> [u32; 2] {
        coords.numbers(bite, self.bounds())
    }

    fn write_move(&self, bite: Bite, coords: Coords) -> String {
        coords.write_bite(bite, self.bounds())
    }

    fn picture(&self, marks: &[Bite], coords: Coords) -> String {
        Drawing::new(self, coords).marking(marks).to_string()
    }

    fn last_move(&self) -> Option<Bite> {
        Some(Bite::POISON)
    }
}
