//! What is kept only for programs written against an earlier release.

use std::fmt::Display;

use crate::{Solver, SolverError};

impl Solver {
    /// Refuses a job that needs more bytes than the limit.
    #[deprecated = "use `Solver::budget` and `MemoryBudget::check`"]
    pub fn check_memory(&self, job: impl Display, needed: f64) -> Result<(), SolverError> {
        self.budget().check(job, needed)
    }
}
