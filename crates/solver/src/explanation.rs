//! Why a position is lost: an answer to every bite, and the family that it is in.

use std::{cmp::Reverse, fmt, iter};

use chomp_proofs::{Formula, Plan};
use chomp_rules::{Bite, Outcome, Position};
use serde::Serialize;

use crate::{
    Ground, Solution, Solver, SolverError, proving::QUICK_TABLES, solver::laid_flat, theorems,
};

/// Each bite leaves a position of its own to solve.
const MOST_CELLS: u64 = 10_000;

/// A bite, and what the other player can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refutation {
    /// The bite.
    pub bite: Bite,
    /// The first reply that wins. There is none to a winning bite.
    pub reply: Option<Bite>,
}

/// An infinite family that is proved to be lost, as one of its members sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Family {
    /// Its row lengths.
    pub formula: Formula,
    /// The value that gives the member.
    pub k: u32,
    /// Its theorem, or else [`Ground::Periodicity`].
    pub ground: Ground,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { formula, k, ground } = self;
        write!(
            f,
            "the member k = {k} of the family ({formula}), which is lost for every k by {ground}"
        )
    }
}

/// A position's outcome, with the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The position itself if it is lost, and otherwise what its first winning bite leaves.
    pub lost: Position,
    /// A family that holds that, if one is quickly proved.
    pub family: Option<Family>,
    /// Each bite from there but the poison, and a reply that wins.
    pub answers: Vec<(Bite, Bite)>,
}

impl Solver {
    /// Explains a position's solution by one round of play.
    pub fn explain(
        &self,
        position: &Position,
        solution: &Solution,
    ) -> Result<Explanation, SolverError> {
        let lost = match self.first_winning_bite(position, solution)? {
            Some(bite) => after(position, bite),
            None => position.clone(),
        };
        let answer =
            |Refutation { bite, reply }| (bite, reply.expect("no bite wins a lost position"));
        let answers = self.refutations(&lost)?.into_iter().map(answer).collect();
        Ok(Explanation { family: self.family_of(&lost)?, lost, answers })
    }

    /// Refuses a position that has too many bites for each to be answered.
    pub fn check_explainable(position: &Position) -> Result<(), SolverError> {
        if position.cells() > MOST_CELLS {
            let job = format!("explaining a position of {} cells", position.cells());
            return Err(SolverError::PastLimit { job, limit: format!("{MOST_CELLS} cells") });
        }
        Ok(())
    }

    /// Every bite but the poison, in sorted order, with its refutation.
    pub fn refutations(&self, position: &Position) -> Result<Vec<Refutation>, SolverError> {
        Self::check_explainable(position)?;
        let children: Vec<_> = position.bites().map(|bite| after(position, bite)).collect();
        let solutions = self.solve_all(&children)?;
        let refutation = |(bite, (child, solution))| {
            Ok(Refutation { bite, reply: self.first_winning_bite(child, solution)? })
        };
        position.bites().zip(iter::zip(&children, &solutions)).map(refutation).collect()
    }

    /// The simplest family of lost positions that holds this one, if one is quickly proved.
    pub fn family_of(&self, position: &Position) -> Result<Option<Family>, SolverError> {
        let mut found = Vec::new();
        for plan in Plan::around(position).iter().filter(|plan| plan.cost() <= QUICK_TABLES) {
            let tables = self.tables(plan)?;
            found.extend(tables.family_of(position).map(|(formula, k)| (formula, k, tables)));
        }
        let simplest = found.into_iter().min_by_key(|(formula, k, tables)| {
            (tables.parts(), Reverse(*k), formula.to_string().len())
        });
        let Some((formula, k, tables)) = simplest else { return Ok(None) };
        self.certify(&tables, formula.clone().into())?;
        // A small member may be a hook or two rows by chance, and a large one is not.
        let far = formula.member(&[2]).ok().and_then(|far| theorems::solve(&laid_flat(&far)));
        Ok(Some(Family {
            formula,
            k,
            ground: far.map_or(Ground::Periodicity, |solution| solution.ground),
        }))
    }

    /// A win by strategy stealing has no bite, and is refused for the size of the search.
    fn first_winning_bite(
        &self,
        position: &Position,
        solution: &Solution,
    ) -> Result<Option<Bite>, SolverError> {
        match (solution.outcome, solution.known_bite) {
            (Outcome::Win, None) => Ok(self.winning_bites(position)?.first().copied()),
            (_, known) => Ok(known),
        }
    }
}

fn after(position: &Position, bite: Bite) -> Position {
    position.after(bite).ok().flatten().expect("the bite is legal, and is not the poison")
}
