//! What the solver can say while a page waits.

use std::{collections::BTreeMap, time::Duration};

use chomp_context::Context;
use chomp_rules::{Bite, Outcome, Position, Ranking};
use chomp_solver::{Solution, Solver, SolverError};

const LONGEST_WAIT: Duration = Duration::from_secs(3);
const MOST_BYTES: u64 = 500_000_000;
/// Every bite is refuted only in a position with no more shapes inside it than this.
const MOST_SHAPES: u64 = 3_000_000_000;

/// The answer of a job, unless it needs too much time or memory.
pub(super) fn if_quick<T>(
    solver: &Solver,
    context: &Context,
    job: impl FnOnce(&Solver) -> Result<T, SolverError>,
) -> Result<Option<T>, SolverError> {
    context.check_cancelled()?;
    match job(&hurried(solver, context)) {
        Err(error) if error.is_too_large() || matches!(error, SolverError::Interrupted) => Ok(None),
        other => other.map(Some),
    }
}

pub(super) fn hurried(solver: &Solver, context: &Context) -> Solver {
    let memory = context.memory().0.min(MOST_BYTES);
    solver.with_context(context.clone().with_timeout(LONGEST_WAIT).with_memory(memory))
}

/// As much of the truth about a position as was quickly found.
pub(super) enum QuickTruth {
    /// The reply to each bite, or `None` to one that wins.
    Replies(BTreeMap<Bite, Option<Bite>>),
    Solution(Solution),
    Nothing,
}

impl QuickTruth {
    pub fn of(
        position: &Position,
        solver: &Solver,
        context: &Context,
    ) -> Result<Self, SolverError> {
        if Ranking::new(position).is_ok_and(|ranking| ranking.positions() <= MOST_SHAPES)
            && let Some(all) = if_quick(solver, context, |solver| solver.refutations(position))?
        {
            return Ok(Self::Replies(
                all.iter().map(|refutation| (refutation.bite, refutation.reply)).collect(),
            ));
        }
        Ok(if_quick(solver, context, |solver| solver.solve(position))?
            .map_or(Self::Nothing, Self::Solution))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::Replies(replies) if replies.values().all(Option::is_some) => Some(Outcome::Loss),
            Self::Replies(_) => Some(Outcome::Win),
            Self::Solution(solution) => Some(solution.outcome),
            Self::Nothing => None,
        }
    }

    pub fn wins(&self, bite: Bite) -> Option<bool> {
        match self {
            Self::Replies(replies) => replies.get(&bite).map(Option::is_none),
            Self::Solution(solution) if solution.known_bite == Some(bite) => Some(true),
            Self::Solution(solution) => Some(solution.winning_bites.as_ref()?.contains(&bite)),
            Self::Nothing => None,
        }
    }

    pub fn reply(&self, bite: Bite) -> Option<Bite> {
        if let Self::Replies(replies) = self { *replies.get(&bite)? } else { None }
    }
}
