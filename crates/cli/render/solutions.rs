//! The truth about a position, as `solve` and `positions` write it.

use chomp_rules::{Coords, Outcome, Position};
use chomp_solver::{Ground, Grundy, Solution};
use serde::Serialize;

use super::output::bite_words;

#[derive(Serialize)]
pub struct SolutionJson<'a> {
    pub position: &'a Position,
    pub outcome: Outcome,
    pub winning_bites: Option<Vec<[u32; 2]>>,
    pub known_bite: Option<[u32; 2]>,
    pub grundy: Option<Grundy>,
    pub ground: Ground,
}

impl<'a> SolutionJson<'a> {
    pub fn new(
        position: &'a Position,
        solution: &Solution,
        grundy: Option<Grundy>,
        coords: Coords,
    ) -> Self {
        let (frame, bites) = (position.bounds(), solution.winning_bites.as_ref());
        Self {
            position,
            outcome: solution.outcome,
            winning_bites: bites.map(|bites| coords.sorted_numbers(bites, frame)),
            known_bite: solution.known_bite.map(|bite| coords.numbers(bite, frame)),
            grundy,
            ground: solution.ground,
        }
    }
}

/// What follows an outcome: where the position is won, if it is.
pub fn how_won(position: &Position, solution: &Solution, coords: Coords) -> String {
    let words = |bites| bite_words(bites, coords, position.bounds());
    match (solution.winning_bites.as_deref(), solution.known_bite.as_slice()) {
        (Some([]), _) => String::new(),
        (Some(bites), _) => format!(", at {}", words(bites)),
        (None, []) => ", but too large to find a bite within the limits".to_owned(),
        (None, known) => format!(", at {} and perhaps elsewhere", words(known)),
    }
}

pub fn grundy_words(grundy: Option<Grundy>) -> String {
    grundy.map(|value| format!("; Grundy value {value}")).unwrap_or_default()
}
