use std::error::Error;

use chomp_context::OutOfMemory;
use chomp_judge::{JudgeError, UnsavedAnswer};
use chomp_learner::WorkersError;
use chomp_runs::LabError;
use chomp_solver::SolverError;
use pyo3::{
    PyErr,
    exceptions::{PyMemoryError, PyOSError, PyValueError},
};

/// Any error, on its way to being a Python exception.
pub struct PendingException(pub Box<dyn Error + Send + Sync>);

pub type Fallible<T> = Result<T, PendingException>;

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for PendingException {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<PendingException> for PyErr {
    fn from(PendingException(error): PendingException) -> Self {
        let error = match error.downcast::<Self>() {
            Ok(raised) => return *raised,
            Err(error) => error,
        };
        match error.source().filter(|cause| cause.is::<UnsavedAnswer>()) {
            Some(cause) => PyOSError::new_err(format!("{error}: {cause}")),
            None if is_out_of_memory(&*error) => PyMemoryError::new_err(error.to_string()),
            None if matches!(
                error.downcast_ref(),
                Some(LabError::Workers(WorkersError::Device(_)))
            ) =>
            {
                PyValueError::new_err(
                    "the package's own networks run on the CPU: leave `device` out",
                )
            }
            None => PyValueError::new_err(error.to_string()),
        }
    }
}

fn is_out_of_memory(error: &(dyn Error + 'static)) -> bool {
    let cause = match error.downcast_ref() {
        Some(LabError::Memory(_) | LabError::Judge(JudgeError::Memory(_))) => return true,
        Some(LabError::Solver(cause) | LabError::Judge(JudgeError::Solver(cause))) => Some(cause),
        _ => error.downcast_ref(),
    };
    error.is::<OutOfMemory>() || matches!(cause, Some(SolverError::OutOfMemory(_)))
}
