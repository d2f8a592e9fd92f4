//! The exit status, and the line that says why.

use std::{error::Error, fmt, io, iter};

use chomp_judge::UnsavedAnswer;
use chomp_learner::{LearnerError, WorkersError};
use chomp_runs::LabError;
use chomp_solver::SolverError;

pub use crate::interrupt::exit_now as now;
use crate::{interrupt, render::progress::note};

pub const SUCCEEDED: u8 = 0;
const FAILED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// The input was good, and the job did not succeed.
#[derive(Debug)]
pub struct Failure(pub String);

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Error for Failure {}

pub fn report(error: &anyhow::Error) -> u8 {
    // Errors in reading input have types of their own, so a bare one is from the output.
    match error.downcast_ref::<io::Error>().map(io::Error::kind) {
        Some(io::ErrorKind::BrokenPipe) => SUCCEEDED,
        Some(_) => fail(&format!("{error:#}"), FAILED),
        None => fail(&format!("{error:#}"), status(error.as_ref())),
    }
}

/// clap's cause and its tips, on one line and without the usage.
pub fn misused(error: &clap::Error) -> u8 {
    let message = error.to_string();
    let paragraphs = message.trim_start_matches("error: ").split("\n\n");
    let cause =
        paragraphs.take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
    let cause: Vec<_> =
        cause.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    fail(&format!("{}; see --help", cause.join("; ")), BAD_INPUT)
}

fn status(error: &(dyn Error + 'static)) -> u8 {
    if matches!(error.downcast_ref(), Some(SolverError::Interrupted))
        || interrupt::is_requested()
            && !matches!(error.downcast_ref(), Some(LabError::Write { .. }))
    {
        return interrupt::STATUS;
    }
    let has_failed = error.is::<Failure>()
        || iter::successors(Some(error), |&error| error.source())
            .any(|cause| cause.is::<UnsavedAnswer>())
        || matches!(error.downcast_ref(), Some(SolverError::Write(_) | SolverError::Unproved(_)))
        || matches!(
            error.downcast_ref(),
            Some(
                LabError::Write { .. }
                    | LabError::Launch { .. }
                    | LabError::Workers(WorkersError::Thread(_))
                    | LabError::Learner(LearnerError::Diverged(_))
            )
        );
    if has_failed { FAILED } else { BAD_INPUT }
}

fn fail(cause: &str, status: u8) -> u8 {
    note(format_args!("error: {}", cause.replace('\n', " ")));
    status
}
