use std::{
    num::NonZeroUsize,
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant},
};

use crate::{Interrupted, MemoryBudget, Monitor, ThreadRefused, threads::Threads};

/// The threads and the memory that a job may use, and who follows it. Clones share their threads.
#[derive(Clone, Debug)]
pub struct Context {
    threads: Arc<Threads>,
    /// Measured when it is first needed, unless it has been set.
    memory: Arc<OnceLock<MemoryBudget>>,
    pub(crate) monitor: Option<Arc<dyn Monitor>>,
    deadline: Option<Instant>,
}

impl Default for Context {
    /// Every core, and the memory that is [available](MemoryBudget::available).
    fn default() -> Self {
        let threads = Threads::new(thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
        Self { threads: threads.into(), memory: Arc::default(), monitor: None, deadline: None }
    }
}

impl Context {
    /// Sets the number of threads. No result depends on it.
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { threads: Threads::new(threads).into(), ..self }
    }

    /// Sets the memory limit, in bytes. A job that needs more is refused before it starts.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Arc::new(MemoryBudget(bytes).into()), ..self }
    }

    /// Reports every job to `monitor`, which may also cancel it.
    pub fn with_monitor(self, monitor: Arc<dyn Monitor>) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// Cancels whatever is still running after this much time from now.
    pub fn with_timeout(self, time: Duration) -> Self {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Self { deadline, ..self }
    }

    /// The number of threads.
    pub fn threads(&self) -> NonZeroUsize {
        self.threads.count
    }

    /// The memory limit.
    pub fn memory(&self) -> MemoryBudget {
        *self.memory.get_or_init(|| MemoryBudget::available(self.threads()))
    }

    /// Fails once the work has been cancelled, or its time is up.
    pub fn check_cancelled(&self) -> Result<(), Interrupted> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let is_cancelled = self.monitor.as_ref().is_some_and(|monitor| monitor.is_cancelled());
        if is_late || is_cancelled { Err(Interrupted) } else { Ok(()) }
    }

    /// Starts the threads now, and not at their first job, so that a refusal can be reported.
    pub fn start_threads(&self) -> Result<(), ThreadRefused> {
        self.threads.pools().map(drop)
    }

    /// The result of `work` on each job, in the jobs' order. A job that itself calls this keeps to
    /// its own thread.
    pub fn map<T, R: Send>(
        &self,
        jobs: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        self.threads.map(jobs, work)
    }

    /// The wall time that has been spent in [`Context::map`].
    pub fn time_in_parallel(&self) -> Duration {
        self.threads.time_in_parallel()
    }
}
