//! The solver's answers, in the terms of any game's rules.

use std::sync::Arc;

use chomp_rules::{Bite, Board, Chomp, Coords, Oracle, Outcome, Outlines, Position, Rules};

use crate::{Solver, SolverError};

/// Rules whose positions a [`Solver`] can solve.
pub trait Solvable: Rules {
    /// The winning moves from each position, sorted. Unless all are `wanted`, one may stand for
    /// them where the others would be slow to find.
    fn solve_all(
        &self,
        positions: &[Self::Position],
        wants_all: bool,
        solver: &Solver,
    ) -> Result<Vec<Vec<Self::Move>>, SolverError>;

    /// The outcome of every position, in a game that keeps a table of them.
    fn oracle(&self, _: &Solver) -> Result<Arc<dyn Oracle + Send>, SolverError> {
        let (job, limit) = ("a table of outcomes".to_owned(), "a numbered board".to_owned());
        Err(SolverError::PastLimit { job, limit })
    }
}

impl Solvable for Board {
    fn solve_all(
        &self,
        positions: &[Position],
        wants_all: bool,
        solver: &Solver,
    ) -> Result<Vec<Vec<Bite>>, SolverError> {
        let solved = positions.iter().zip(solver.solve_all(positions)?);
        let bites = solved.map(|(position, solution)| {
            match (solution.known_bite, solution.winning_bites) {
                (_, Some(bites)) => Ok(bites),
                _ if solution.outcome == Outcome::Loss => Ok(Vec::new()),
                _ if wants_all => solver.winning_bites(position),
                (Some(bite), _) => Ok(vec![bite]),
                _ => Err(SolverError::NoBiteKnown(Coords::Standard.write_position(position))),
            }
        });
        bites.collect()
    }
}

impl Solvable for Outlines {
    fn solve_all(
        &self,
        outlines: &[Self::Position],
        wants_all: bool,
        solver: &Solver,
    ) -> Result<Vec<Vec<Bite>>, SolverError> {
        let positions: Vec<_> = outlines.iter().map(|outline| self.write(outline)).collect();
        self.board().solve_all(&positions, wants_all, solver)
    }

    fn oracle(&self, solver: &Solver) -> Result<Arc<dyn Oracle + Send>, SolverError> {
        Ok(Arc::new(solver.outcomes(self)?))
    }
}

impl Solvable for Chomp {
    fn solve_all(
        &self,
        states: &[Self::Position],
        wants_all: bool,
        solver: &Solver,
    ) -> Result<Vec<Vec<Bite>>, SolverError> {
        let positions: Vec<_> = states.iter().map(|state| self.write(state)).collect();
        self.board().solve_all(&positions, wants_all, solver)
    }

    fn oracle(&self, solver: &Solver) -> Result<Arc<dyn Oracle + Send>, SolverError> {
        Ok(Arc::new(solver.outcomes(self)?))
    }
}
