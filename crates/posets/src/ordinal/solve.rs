//! Answers a board on the plainest ground that applies.

use chomp_rules::Outcome;
use chomp_solver::{Ground, Solver, SolverError};

use super::{
    Ordinal, OrdinalBoard, OrdinalCell,
    OrdinalGround::{self, *},
    OrdinalMove, OrdinalOutcome, OrdinalSolution,
};
use crate::{Cuboid, Element, Relative};

impl OrdinalBoard {
    /// Derives what the theorems say, with no search.
    ///
    /// ```
    /// use chomp_posets::OrdinalBoard;
    ///
    /// let solution = "2x(w+4)".parse::<OrdinalBoard>()?.solve();
    /// let only = &solution.winning_moves[0];
    /// assert_eq!([only.bite.to_string(), only.leaves[0].to_string()], ["1,w", "2xw"]);
    /// assert!(solution.is_complete);
    /// # Ok::<(), chomp_posets::OrdinalError>(())
    /// ```
    pub fn solve(&self) -> OrdinalSolution {
        let (cuts, pairings) = (self.cuts(), self.pairings());
        let (is_lost, taller_loss) = (self.is_known_loss(), self.taller_loss());
        let sides = self.sorted_sides(&self.long_axes());
        let ground = match sides[..] {
            [] | [_] => CarriedOver(Ground::HookTheorem),
            [short, _] if !pairings.is_empty() && short.is(2) => CarriedOver(Ground::TwoRowTheorem),
            [_, _] if !pairings.is_empty() => CarriedOver(Ground::SquareTheorem),
            _ if self.is_published_loss() => PublishedLoss,
            _ if !cuts.is_empty() => CuttingDown,
            _ if is_lost || !pairings.is_empty() => ProductTheorem,
            _ if self.has_last_cell(&self.long_axes()) => CarriedOver(Ground::StrategyStealing),
            _ if taller_loss.is_some() => BelowLosingHeight,
            _ if self.has_last_cell(&self.core_axes()) => ProductTheorem,
            _ if self.is_open() => OpenProblem,
            _ => NoTheorem,
        };
        OrdinalSolution {
            outcome: outcome(ground, is_lost),
            winning_moves: self.moves(cuts.into_iter().chain(pairings)),
            is_complete: is_lost || self.has_no_other_wins(),
            ground,
            taller_loss: taller_loss.filter(|_| ground == BelowLosingHeight),
        }
    }

    /// Solves it by the theorems. Where the board comes down to a finite box, and the theorems may
    /// miss a winning move, that box is solved too, if it is within the solver's limits.
    pub fn solve_with(&self, solver: &Solver) -> Result<OrdinalSolution, SolverError> {
        let (mut solution, axes) = (self.solve(), self.core_axes());
        let side = |&axis: &usize| u32::try_from(self.sides[axis].as_finite()?).ok();
        let found = match axes.iter().map(side).collect::<Option<Vec<_>>>() {
            Some(sides) if sides.len() >= 2 && !solution.is_complete => {
                winning_cells(&sides, solver)?
            }
            _ => None,
        };
        let Some(found) = found else { return Ok(solution) };
        let placed = found.into_iter().map(|bite| {
            let coordinates = bite.into_iter().map(|at| Ordinal::finite(at.into()));
            self.cell(axes.iter().copied().zip(coordinates))
        });
        let named = solution.winning_moves.into_iter().map(|named| named.bite);
        solution.winning_moves = self.moves(named.chain(placed));
        // A bite into a factor of 2xw was not searched, and may win too.
        if axes == self.long_axes() {
            (solution.is_complete, solution.ground) = (true, Computed);
        }
        Ok(solution)
    }

    /// Strategy stealing needs one.
    fn has_last_cell(&self, axes: &[usize]) -> bool {
        axes.iter().all(|&axis| self.sides[axis].is_successor())
    }

    fn taller_loss(&self) -> Option<Self> {
        self.long_axes().into_iter().find_map(|axis| {
            let height = self.losing_height(axis).filter(|height| *height > self.sides[axis])?;
            Some(self.with_side(axis, height))
        })
    }

    fn moves(&self, bites: impl Iterator<Item = OrdinalCell>) -> Vec<OrdinalMove> {
        let mut bites: Vec<_> = bites.collect();
        bites.sort_unstable();
        bites.dedup();
        bites.into_iter().map(|bite| OrdinalMove { leaves: self.after(&bite), bite }).collect()
    }
}

/// `None` if the box is too large.
fn winning_cells(sides: &[u32], solver: &Solver) -> Result<Option<Vec<Vec<u32>>>, SolverError> {
    let Ok(cuboid) = Cuboid::new(sides) else { return Ok(None) };
    let cell = |element| if let Element::Cell(cell) = element { Some(cell) } else { None };
    match Relative::Box(cuboid).solve(solver) {
        Err(error) if error.is_too_large() => Ok(None),
        answer => Ok(answer?.winning_moves.into_iter().map(cell).collect()),
    }
}

fn outcome(ground: OrdinalGround, is_lost: bool) -> OrdinalOutcome {
    match ground {
        OpenProblem => OrdinalOutcome::Open,
        NoTheorem => OrdinalOutcome::Unknown,
        _ => OrdinalOutcome::Proved(Outcome::lost_if(is_lost)),
    }
}
