use std::{io, path::PathBuf};

use chomp_context::{Interrupted, OutOfMemory};
use chomp_proofs::{ClassTooLarge, Flaw};

/// Why the solver gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum SolverError {
    /// The job does not fit the memory.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    /// The job is past a fixed limit.
    #[error("{job} is past the limit of {limit}")]
    PastLimit {
        /// What was asked for.
        job: String,
        /// The limit, in words.
        limit: String,
    },
    /// A theorem says that this position is won, but not how.
    #[error("{0} is won, but too large for a winning bite to be found within the limits")]
    NoBiteKnown(String),
    /// A tablebase cannot go where it was asked for.
    #[error("cannot save to {path:?}: {cause}")]
    Destination {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// Writing a tablebase failed on the way.
    #[error("cannot write the tablebase: {0}")]
    Write(io::Error),
    /// A class of positions is past the limit on its fixed parts.
    #[error("the class is too large: {0}")]
    ClassTooLarge(ClassTooLarge),
    /// The job was cancelled.
    #[error("interrupted")]
    Interrupted,
    /// The checker rejects what the prover made, which is a fault of this program.
    #[error("the checker rejects the prover's certificate: {0}")]
    Unproved(Flaw),
}

/// The answers of a job that may have been interrupted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partial<T>(pub Vec<Option<T>>);

impl<T> Partial<T> {
    /// Every answer, unless some were not reached.
    pub fn whole(self) -> Result<Vec<T>, SolverError> {
        self.0.into_iter().collect::<Option<_>>().ok_or(SolverError::Interrupted)
    }
}

/// Whether a job ran to its end. If it was interrupted, its caller gives the answers that it has.
pub(crate) fn ran_to_end(result: Result<(), SolverError>) -> Result<bool, SolverError> {
    match result {
        Err(SolverError::Interrupted) => Ok(false),
        other => other.map(|()| true),
    }
}

impl SolverError {
    /// Whether the job was refused for its size.
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::OutOfMemory { .. } | Self::PastLimit { .. } | Self::ClassTooLarge(_))
    }
}

impl From<Interrupted> for SolverError {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}
