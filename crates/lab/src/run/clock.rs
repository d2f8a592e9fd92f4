//! The time that a run has trained for.

use std::time::Instant;

use chomp_learner::{Deadline, Learner};
use cpu_time::ProcessTime;

use crate::RunConfig;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    began: (Instant, ProcessTime),
    earlier: (f64, f64),
}

impl Clock {
    /// Starts from so many wall and CPU seconds.
    pub fn start(earlier: (f64, f64)) -> Self {
        Self { began: (Instant::now(), ProcessTime::now()), earlier }
    }

    /// The wall and CPU seconds so far.
    pub fn read(self) -> (f64, f64) {
        let (wall, cpu) = (self.began.0.elapsed(), self.began.1.elapsed());
        (self.earlier.0 + wall.as_secs_f64(), self.earlier.1 + cpu.as_secs_f64())
    }

    /// Stands still during work that is not training.
    pub fn pause<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (earlier, result) = (self.read(), work());
        *self = Self::start(earlier);
        result
    }

    /// Has a learner cut short the iteration in which this clock passes a config's budget.
    pub fn limit(self, learner: &mut Learner<'_>, config: &RunConfig) {
        let config = config.clone();
        let has_passed: Deadline = Box::new(move || config.time_spent(self.read()) >= 1.0);
        learner.set_deadline(has_passed);
    }
}
