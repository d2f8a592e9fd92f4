use std::fmt::Display;

use crate::SolverError;

/// The most bytes that any one job may take: solving, training, scoring or reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemoryBudget(pub u64);

impl MemoryBudget {
    /// Refuses a job that needs more.
    pub fn check(self, job: impl Display, needed: f64) -> Result<(), SolverError> {
        if needed > self.0 as f64 {
            return Err(SolverError::OutOfMemory { job: job.to_string(), needed, limit: self.0 });
        }
        Ok(())
    }
}
