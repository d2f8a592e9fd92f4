//! The search for a position that is won, among some that should all be lost.

use std::{
    fmt,
    time::{Duration, Instant},
};

use chomp_rules::{MAX_SIDE, Outcome, Position};

use crate::{Partial, Solver, SolverError};

/// Why a search ended.
#[derive(Debug)]
pub enum SearchEnd {
    /// The next position is won.
    Won(Position),
    /// There are no more.
    Exhausted,
    /// The solver refused the next for its size.
    TooLarge(SolverError),
    /// It had taken as long as it might.
    OutOfTime(Duration),
    /// It was cancelled.
    Interrupted,
}

impl fmt::Display for SearchEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Won(won) => write!(f, "{won} was found to be won"),
            Self::Exhausted => write!(f, "the next had more than {MAX_SIDE} rows or columns"),
            Self::TooLarge(refusal) => write!(f, "the next was too large: {refusal}"),
            Self::OutOfTime(time) => write!(f, "the search had used its {} s", time.as_secs_f64()),
            Self::Interrupted => write!(f, "the search was interrupted"),
        }
    }
}

impl Solver {
    /// Solves positions in their order until one is won. It gives those before, which are lost.
    pub fn first_won(
        &self,
        positions: impl Iterator<Item = Position>,
    ) -> Result<(Vec<Position>, SearchEnd), SolverError> {
        let (mut positions, mut lost, mut batch) = (positions.fuse(), Vec::new(), Vec::new());
        let mut most = usize::MAX;
        loop {
            // Most false families fail early, so each batch is half as large as all before it.
            let wanted = (lost.len() / 2 + 1).min(most);
            batch.extend(positions.by_ref().take(wanted.saturating_sub(batch.len())));
            let size = wanted.min(batch.len());
            if size == 0 {
                return Ok((lost, SearchEnd::Exhausted));
            }
            // What theorems answer begins no job, and must be open to cancelling too.
            if self.context().check_cancelled().is_err() {
                return Ok((lost, SearchEnd::Interrupted));
            }
            let solutions = match self.solve_until_interrupted(&batch[..size]) {
                Ok(Partial(solutions)) => solutions,
                Err(error) if !error.is_too_large() => return Err(error),
                Err(error) if size == 1 => return Ok((lost, SearchEnd::TooLarge(error))),
                Err(_) => {
                    most = size / 2;
                    continue;
                }
            };
            for (position, solution) in batch.drain(..size).zip(solutions) {
                match solution.map(|solution| solution.outcome) {
                    Some(Outcome::Loss) => lost.push(position),
                    Some(Outcome::Win) => return Ok((lost, SearchEnd::Won(position))),
                    None => return Ok((lost, SearchEnd::Interrupted)),
                }
            }
        }
    }

    pub(crate) fn first_won_within(
        &self,
        positions: impl Iterator<Item = Position>,
        time: Duration,
    ) -> Result<(Vec<Position>, SearchEnd), SolverError> {
        let began = Instant::now();
        let timed = self.with_context(self.context().clone().with_timeout(time));
        Ok(match timed.first_won(positions)? {
            (lost, SearchEnd::Interrupted) if began.elapsed() >= time => {
                (lost, SearchEnd::OutOfTime(time))
            }
            ended => ended,
        })
    }
}
