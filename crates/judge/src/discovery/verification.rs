//! The solver's test of a family, far outside the board on which it was found.

use chomp_rules::{Outcome, Position, Ranking};
use chomp_solver::{Solver, SolverError};

use super::{FamilyStatus, family::Family, habits::Habits};

/// Members are tested up to this many times the board's longer side.
const REACH: u32 = 6;
/// But only while the shapes inside them take the sieve a fraction of a second.
const MOST_SHAPES: u64 = 1_000_000_000;
const LEAST_TESTED_OUTSIDE: usize = 2;

pub(super) struct Finding {
    pub tested_to: u32,
    pub first_outside: Position,
    pub counterexample: Option<Position>,
}

impl Finding {
    pub fn status(&self) -> FamilyStatus {
        if self.counterexample.is_some() { FamilyStatus::Refuted } else { FamilyStatus::Confirmed }
    }
}

pub(super) fn side(position: &Position) -> u32 {
    position.bounds().rows().max(position.bounds().cols())
}

/// `None` if too little of the family can be tested to say anything.
pub(super) fn test(
    family: &Family,
    habits: &Habits<'_>,
    solver: &Solver,
) -> Result<Option<Finding>, SolverError> {
    let board_side = side(&habits.game.board().into());
    let mut members = family.members(|member| side(member) <= REACH * board_side);
    members.sort_by_key(side);
    let Some(first_outside) = members.iter().find(|member| !habits.fits(member)).cloned() else {
        return Ok(None);
    };
    let mut outline = members[0].clone();
    let layers = members.chunk_by(|a, b| side(a) == side(b)).take_while(|layer| {
        outline = layer.iter().fold(outline.clone(), |outline, member| outline.union(member));
        Ranking::new(&outline).is_ok_and(|ranking| ranking.positions() <= MOST_SHAPES)
    });
    let affordable = &members[..layers.map(<[_]>::len).sum()];

    // Most false families fail early, where it is cheap to look.
    let near =
        affordable.partition_point(|member| side(member) <= side(&first_outside) + board_side / 2);
    for batch in [&affordable[..near], &affordable[near..]] {
        let solutions = solver.solve_all(batch)?;
        if let Some(index) = solutions.iter().position(|solution| solution.outcome == Outcome::Win)
        {
            let (tested_to, counterexample) = (side(&batch[index]), Some(batch[index].clone()));
            return Ok(Some(Finding { tested_to, first_outside, counterexample }));
        }
    }
    let outside = affordable.iter().filter(|member| !habits.fits(member)).count();
    let largest = affordable.last().filter(|_| outside >= LEAST_TESTED_OUTSIDE);
    Ok(largest.map(|largest| Finding {
        tested_to: side(largest),
        first_outside,
        counterexample: None,
    }))
}
