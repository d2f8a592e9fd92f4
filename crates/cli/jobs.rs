//! Shows long jobs, and lets Ctrl-C stop them cleanly.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use chomp_context::{Job, Monitor};

use crate::{
    interrupt::{self, Hold},
    render::progress::{ProgressMeter, note},
};

/// A job of this size is announced before it starts; any other, once it turns out to be slow.
const MANY_STEPS: u64 = 20_000_000_000;
const MANY_BYTES: u64 = 1_000_000_000;
const SLOW: Duration = Duration::from_secs(2);
const BETWEEN_UPDATES: Duration = Duration::from_millis(50);

#[derive(Debug)]
struct RunningJob {
    job: Job,
    began: Instant,
    progress: Option<ProgressMeter>,
    next_update: Duration,
    /// The job may have a partial file to remove.
    _hold: Hold,
}

impl RunningJob {
    fn announce(&mut self) -> &mut ProgressMeter {
        self.progress.get_or_insert_with(|| {
            note(format_args!(
                "{}, in up to {} of memory",
                self.job.name,
                ByteSize(self.job.bytes).display().si()
            ));
            ProgressMeter::new(self.job.steps, self.began)
        })
    }
}

/// The outermost task. Those inside it are not shown.
#[derive(Debug)]
struct RunningTask {
    name: String,
    began: Instant,
    progress: Option<ProgressMeter>,
}

#[derive(Debug, Default)]
pub struct JobMonitor {
    job: Mutex<Option<RunningJob>>,
    task: Mutex<Option<RunningTask>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Monitor for JobMonitor {
    fn is_cancelled(&self) -> bool {
        interrupt::is_requested()
    }

    fn begin(&self, job: &Job) {
        let mut running = RunningJob {
            job: job.clone(),
            began: Instant::now(),
            progress: None,
            next_update: SLOW,
            _hold: Hold::new(),
        };
        if job.steps >= MANY_STEPS || job.bytes >= MANY_BYTES {
            running.announce();
            running.next_update = Duration::ZERO;
        }
        *locked(&self.job) = Some(running);
    }

    fn advance(&self, done: u64) {
        if let Some(running) = locked(&self.job).as_mut()
            && running.began.elapsed() >= running.next_update
        {
            running.next_update = running.began.elapsed() + BETWEEN_UPDATES;
            let message = running.job.name.clone();
            running.announce().update(done, message);
        }
    }

    fn end(&self) {
        *locked(&self.job) = None;
    }

    fn task(&self, name: &str, done: u64, parts: u64) {
        let mut current = locked(&self.task);
        if done == parts {
            current.take_if(|task| task.name == name);
            return;
        }
        let task = current.get_or_insert_with(|| RunningTask {
            name: name.to_owned(),
            began: Instant::now(),
            progress: None,
        });
        if task.name == name && task.began.elapsed() >= SLOW {
            let progress =
                task.progress.get_or_insert_with(|| ProgressMeter::new(parts, task.began));
            progress.update(done, format_args!("{name}, {done} of {parts}"));
        }
    }
}
