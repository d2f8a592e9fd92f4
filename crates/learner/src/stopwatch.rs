//! Where an iteration's time goes.

use std::time::{Duration, Instant};

use crate::Workers;

/// The time that one part of a method has taken, over all its iterations.
#[derive(Clone, Debug, Default)]
pub struct Phase {
    /// The part's name.
    pub name: &'static str,
    /// The part's wall time.
    pub wall: Duration,
    /// The wall time in which the work was shared among the threads.
    pub shared: Duration,
}

pub(crate) struct Stopwatch<'a> {
    phases: &'a mut Vec<Phase>,
    workers: &'a Workers,
    last: (Instant, Duration),
}

impl<'a> Stopwatch<'a> {
    pub fn start(phases: &'a mut Vec<Phase>, workers: &'a Workers) -> Self {
        Self { phases, workers, last: (Instant::now(), workers.time_in_parallel()) }
    }

    /// Charges the time since the last lap to a phase.
    pub fn lap(&mut self, name: &'static str) {
        let now = (Instant::now(), self.workers.time_in_parallel());
        let index = self.phases.iter().position(|phase| phase.name == name).unwrap_or_else(|| {
            self.phases.push(Phase { name, ..Phase::default() });
            self.phases.len() - 1
        });
        self.phases[index].wall += now.0 - self.last.0;
        self.phases[index].shared += now.1 - self.last.1;
        self.last = now;
    }
}
