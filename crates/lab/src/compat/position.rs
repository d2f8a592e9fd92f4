//! The positions and moves of an [`AnyGame`](crate::AnyGame), and how they are shown.

use std::fmt;

use chomp_posets::{Element, Remains, Take};
use chomp_rules::{Bite, Coords, Drawing, Position};
use serde::Serialize;

/// A position of Chomp or of a relative.
#[deprecated = "use each game's own position, which is `Written`"]
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum AnyPosition {
    /// Of Chomp.
    Chomp(Position),
    /// Of a relative.
    Relative(Remains),
}

/// A move of Chomp or of a relative.
#[deprecated = "use each game's own move"]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnyMove {
    /// Of Chomp.
    Chomp(Bite),
    /// Of a relative.
    Relative(Take),
}

impl AnyPosition {
    /// The position for people. A rectangle is written as a board.
    pub fn written(&self, coords: Coords) -> String {
        match self {
            Self::Chomp(position) => coords.write_position(position),
            Self::Relative(position) => position.to_string(),
        }
    }

    /// What a move takes, in a game that began here. A bite is the cell of its two numbers.
    ///
    /// # Panics
    ///
    /// If the move is of another game. So do the methods that write moves.
    pub fn element(&self, step: AnyMove, coords: Coords) -> Element {
        match (self, step) {
            (Self::Chomp(position), AnyMove::Chomp(bite)) => {
                Element::Cell(coords.numbers(bite, position.bounds()).into())
            }
            (Self::Relative(position), AnyMove::Relative(take)) => {
                position.game().element(take).clone()
            }
            _ => panic!("{step} is a move of another game"),
        }
    }

    /// What some moves take, sorted.
    pub fn elements(&self, steps: &[AnyMove], coords: Coords) -> Vec<Element> {
        let mut elements: Vec<_> = steps.iter().map(|&step| self.element(step, coords)).collect();
        elements.sort_unstable();
        elements
    }

    /// A move for people, in a game that began here.
    pub fn write_move(&self, step: AnyMove, coords: Coords) -> String {
        match (self, step) {
            (Self::Chomp(position), AnyMove::Chomp(bite)) => {
                coords.write_bite(bite, position.bounds())
            }
            _ => self.element(step, coords).to_string(),
        }
    }

    /// Some moves for people, sorted: `3,4 or 5,2`.
    pub fn write_moves(&self, steps: &[AnyMove], coords: Coords) -> String {
        let mut steps = steps.to_vec();
        steps.sort_by_cached_key(|&step| self.element(step, coords));
        steps.iter().map(|&step| self.write_move(step, coords)).collect::<Vec<_>>().join(" or ")
    }

    /// How the loser ends a game that began here: in Chomp, by eating the poison.
    pub fn last_move(&self) -> Option<AnyMove> {
        matches!(self, Self::Chomp(_)).then_some(AnyMove::Chomp(Bite::POISON))
    }

    /// The position as text, with `*` on what some moves take.
    pub fn drawing(&self, marks: &[AnyMove], coords: Coords) -> String {
        let (mut bites, mut takes) = (Vec::new(), Vec::new());
        for &mark in marks {
            match mark {
                AnyMove::Chomp(bite) => bites.push(bite),
                AnyMove::Relative(take) => takes.push(take),
            }
        }
        match self {
            Self::Chomp(position) => Drawing::new(position, coords).marking(&bites).to_string(),
            Self::Relative(position) => position.drawing(&takes),
        }
    }
}

impl fmt::Display for AnyPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chomp(position) => position.fmt(f),
            Self::Relative(position) => position.fmt(f),
        }
    }
}

impl fmt::Display for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chomp(bite) => bite.fmt(f),
            Self::Relative(take) => take.fmt(f),
        }
    }
}
