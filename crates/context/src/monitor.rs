use std::fmt::Debug;

use crate::{Context, OutOfMemory};

/// The work was cancelled, or its time was up.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// A piece of work whose size is known before it begins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Job {
    /// What it is, such as `solving 20x21`.
    pub name: String,
    /// The steps that it takes, each about as long as another.
    pub steps: u64,
    /// The most memory that it will hold.
    pub bytes: u64,
}

/// Follows the work in a [`Context`], and may cancel it.
pub trait Monitor: Debug + Send + Sync {
    /// Whether the work is to stop at its next safe point.
    fn is_cancelled(&self) -> bool;

    /// A job has passed its checks.
    fn begin(&self, _job: &Job) {}

    /// The job has done this many steps. This is called many thousand times a second.
    fn advance(&self, _done: u64) {}

    /// The job is over, one way or another, and has cleaned up.
    fn end(&self) {}

    /// So many parts of a longer task are done, such as the runs of a report. A task holds jobs
    /// and other tasks. However it ends, it is last reported with all of its parts.
    fn task(&self, _name: &str, _done: u64, _parts: u64) {}
}

impl Context {
    /// Begins a job, unless it needs more memory than the limit.
    pub fn begin(&self, job: &Job) -> Result<Watch<'_>, OutOfMemory> {
        self.memory().check(&job.name, job.bytes as f64)?;
        self.monitor.iter().for_each(|monitor| monitor.begin(job));
        Ok(Watch(self))
    }

    /// Begins a task of so many parts.
    pub fn task(&self, name: impl Into<String>, parts: u64) -> Task<'_> {
        Task { context: self, name: name.into(), parts, begun: 0 }
    }
}

/// A running job's line to its monitor. The job ends when this is dropped.
#[derive(Debug)]
pub struct Watch<'a>(&'a Context);

impl Watch<'_> {
    /// Reports the steps done, and fails if the job is cancelled.
    pub fn advance(&self, done: u64) -> Result<(), Interrupted> {
        self.0.monitor.iter().for_each(|monitor| monitor.advance(done));
        self.0.check_cancelled()
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        self.0.monitor.iter().for_each(|monitor| monitor.end());
    }
}

/// A longer task's line to its monitor. The task ends when this is dropped.
#[derive(Debug)]
pub struct Task<'a> {
    context: &'a Context,
    name: String,
    parts: u64,
    begun: u64,
}

impl Task<'_> {
    /// Begins the next part.
    pub fn step(&mut self) {
        self.report(self.begun);
        self.begun += 1;
    }

    /// Reports the parts done.
    pub fn report(&self, done: u64) {
        self.context.monitor.iter().for_each(|monitor| monitor.task(&self.name, done, self.parts));
    }
}

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.report(self.parts);
    }
}
