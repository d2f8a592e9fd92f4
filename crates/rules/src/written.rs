//! How the positions and moves of any game are shown.

use std::fmt::Display;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Bite, Coords, Drawing, Game, Position};

/// A position that can be shown, with moves of type `M` in a game that began there.
pub trait Written<M: Copy>: Clone + Display + Serialize + Send + Sync + 'static {
    /// A move as JSON has it. Moves are listed in this order.
    type Label: Ord + Serialize + DeserializeOwned;

    /// The moves that can be made from it.
    fn moves(&self) -> impl Iterator<Item = M>;

    /// The one of those that has a label, in standard coordinates.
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

/// Any game whose positions are [`Written`].
pub trait WrittenGame:
    Game<Position: Written<<Self as Game>::Move>, Move: Send + Sync + 'static> + 'static
{
}

impl<G: Game<Position: Written<G::Move>, Move: Send + Sync + 'static> + 'static> WrittenGame for G {}

impl Written<Bite> for Position {
    type Label = [u32; 2];

    fn moves(&self) -> impl Iterator<Item = Bite> {
        self.bites()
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
