//! Shows the solver's long jobs, and lets Ctrl-C stop them cleanly.

use std::{
    ops::ControlFlow,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use bytesize::ByteSize;
use chomp_solver::{Job, Monitor};

use crate::{
    interrupt::{self, Hold},
    render::progress::{Progress, note},
};

/// A job of this size is announced before it starts; any other, once it turns out to be slow.
const MANY_STEPS: u64 = 20_000_000_000;
const MANY_BYTES: u64 = 1_000_000_000;
const SLOW: Duration = Duration::from_secs(2);

#[derive(Debug)]
struct Running {
    job: Job,
    began: Instant,
    progress: Option<Progress>,
    /// The steps done at which to look at the clock again.
    next_look: u64,
    /// The job may have a partial file to remove.
    _hold: Hold,
}

impl Running {
    fn announce(&mut self) -> &mut Progress {
        self.progress.get_or_insert_with(|| {
            note(format_args!(
                "{}, in up to {} of memory",
                self.job.name,
                ByteSize(self.job.bytes).display().si()
            ));
            Progress::new(self.job.steps, self.began)
        })
    }
}

#[derive(Debug, Default)]
pub struct JobMonitor(Mutex<Option<Running>>);

impl JobMonitor {
    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Monitor for JobMonitor {
    fn begin(&self, job: &Job) {
        let mut running = Running {
            job: job.clone(),
            began: Instant::now(),
            progress: None,
            next_look: 0,
            _hold: Hold::new(),
        };
        if job.steps >= MANY_STEPS || job.bytes >= MANY_BYTES {
            running.announce();
        }
        *self.running() = Some(running);
    }

    fn advance(&self, done: u64) -> ControlFlow<()> {
        const LOOKS: u64 = 10_000;
        if let Some(running) = self.running().as_mut().filter(|running| done >= running.next_look) {
            running.next_look = done + running.job.steps / LOOKS + 1;
            if running.progress.is_some() || running.began.elapsed() >= SLOW {
                let message = running.job.name.clone();
                running.announce().update(done, message);
            }
        }
        if interrupt::is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn end(&self) {
        *self.running() = None;
    }
}
