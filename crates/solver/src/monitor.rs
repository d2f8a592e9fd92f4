use std::{fmt::Debug, ops::ControlFlow};

use crate::SolverError;

/// A piece of the solver's work that is about to begin.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// What it is, such as `solving 20x21`.
    pub name: String,
    /// The steps that it takes, each about as long as another.
    pub steps: u64,
    /// The most memory that it will hold.
    pub bytes: u64,
}

/// Follows the solver's jobs, and may stop them.
pub trait Monitor: Debug + Send + Sync {
    /// A job has passed its checks.
    fn begin(&self, job: &Job);

    /// It has done this many steps. `Break` ends it with [`SolverError::Interrupted`].
    /// This is called many thousand times a second.
    fn advance(&self, done: u64) -> ControlFlow<()>;

    /// It is over, one way or another, and has cleaned up.
    fn end(&self);

    /// So many parts of a longer task are done, such as the runs of a report. A task holds jobs
    /// and other tasks. However it ends, it is last reported with all of its parts.
    fn task(&self, _name: &str, _done: usize, _parts: usize) {}
}

/// A longer task's line to its monitor. The task ends when this is dropped.
#[doc(hidden)]
#[derive(Debug)]
pub struct Task<'a> {
    monitor: Option<&'a dyn Monitor>,
    name: String,
    parts: usize,
    begun: usize,
}

impl<'a> Task<'a> {
    pub(crate) fn new(monitor: Option<&'a dyn Monitor>, name: String, parts: usize) -> Self {
        Self { monitor, name, parts, begun: 0 }
    }

    /// Begins the next part.
    pub fn step(&mut self) {
        self.monitor.inspect(|monitor| monitor.task(&self.name, self.begun, self.parts));
        self.begun += 1;
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.monitor.inspect(|monitor| monitor.task(&self.name, self.parts, self.parts));
    }
}

/// A running job's line to its monitor. The job ends when this is dropped.
#[doc(hidden)]
#[derive(Debug)]
pub struct Watch<'a>(Option<&'a dyn Monitor>);

impl<'a> Watch<'a> {
    pub(crate) fn begin(monitor: Option<&'a dyn Monitor>, job: &Job) -> Self {
        monitor.inspect(|monitor| monitor.begin(job));
        Self(monitor)
    }

    /// Reports the steps done, and fails if the monitor stops the job.
    pub fn advance(&self, done: u64) -> Result<(), SolverError> {
        match self.0.map(|monitor| monitor.advance(done)) {
            Some(ControlFlow::Break(())) => Err(SolverError::Interrupted),
            _ => Ok(()),
        }
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.0.inspect(|monitor| monitor.end());
    }
}
