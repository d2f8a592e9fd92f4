//! How far the work on one question has come.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use chomp_context::{Job, Monitor};
use serde::Serialize;

use super::locked;

#[derive(Debug, Default)]
pub struct Progress {
    is_abandoned: AtomicBool,
    /// The tasks that are under way, each inside the one before.
    tasks: Mutex<Vec<Step>>,
    job: Mutex<Option<Job>>,
    job_steps_done: AtomicU64,
}

/// A task or a job, and the share of it that is done.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    name: String,
    share: Option<f64>,
}

impl Step {
    fn new(name: &str, done: u64, parts: u64) -> Self {
        Self { name: name.to_owned(), share: (parts > 0).then(|| done as f64 / parts as f64) }
    }
}

impl Progress {
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Relaxed);
    }

    /// What is under way, from the outermost step in.
    pub fn steps(&self) -> Vec<Step> {
        // Whoever is looking waits for another question.
        if self.is_cancelled() {
            return vec![Step::new("stopping earlier work", 0, 0)];
        }
        let done = self.job_steps_done.load(Relaxed);
        let job = locked(&self.job).as_ref().map(|job| Step::new(&job.name, done, job.steps));
        locked(&self.tasks).iter().cloned().chain(job).collect()
    }
}

impl Monitor for Progress {
    fn is_cancelled(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    fn begin(&self, job: &Job) {
        self.advance(0);
        *locked(&self.job) = Some(job.clone());
    }

    fn advance(&self, done: u64) {
        self.job_steps_done.store(done, Relaxed);
    }

    fn end(&self) {
        *locked(&self.job) = None;
    }

    fn task(&self, name: &str, done: u64, parts: u64) {
        let mut tasks = locked(&self.tasks);
        let outer = tasks.iter().take_while(|task| task.name != name).count();
        tasks.truncate(outer);
        // A task of one part has no progress of its own to show.
        tasks.extend((done < parts && parts > 1).then(|| Step::new(name, done, parts)));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use chomp_context::Context;

    use super::*;

    #[test]
    fn only_the_steps_that_are_under_way_are_shown() {
        let progress = Arc::<Progress>::default();
        let context = Context::default().with_monitor(progress.clone());
        let step = |name: &str, share| Step { name: name.to_owned(), share };

        let outer = context.task("outer", 4);
        outer.report(1);
        let job = context.begin(&Job { name: "inner".into(), steps: 10, bytes: 0 }).unwrap();
        job.advance(5).unwrap();
        assert_eq!(progress.steps(), [step("outer", Some(0.25)), step("inner", Some(0.5))]);
        drop(job);
        outer.report(2);
        assert_eq!(progress.steps(), [step("outer", Some(0.5))]);
        drop(outer);
        assert_eq!(progress.steps(), []);
        progress.abandon();
        assert_eq!(progress.steps(), [step("stopping earlier work", None)]);
    }
}
