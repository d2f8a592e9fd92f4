//! Whole jobs go to a thread each, which beats splitting every small matrix product. Each thread is
//! a rayon pool of one, so that burn finds no other thread to split its products over.

use std::{
    mem,
    num::NonZeroUsize,
    process,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

const UNPOISONED: &str = "no thread panics while it holds the lock";

/// The system would not start a thread.
#[derive(Debug, thiserror::Error)]
#[error("cannot start a thread: {0}; try fewer threads")]
pub struct ThreadRefused(ThreadPoolBuildError);

#[derive(Debug)]
pub(crate) struct Threads {
    pub count: NonZeroUsize,
    /// The process that started them, since a fork has none of its parent's threads.
    started: Mutex<Option<(u32, Arc<[ThreadPool]>)>>,
    nanoseconds: AtomicU64,
}

impl Threads {
    pub fn new(count: NonZeroUsize) -> Self {
        Self { count, started: Mutex::default(), nanoseconds: AtomicU64::new(0) }
    }

    pub fn pools(&self) -> Result<Arc<[ThreadPool]>, ThreadRefused> {
        let mut started = self.started.lock().expect(UNPOISONED);
        // Dropping a parent's pools could wait for a lock that no thread is left to release.
        mem::forget(started.take_if(|(owner, _)| *owner != process::id()));
        if let Some((_, pools)) = &*started {
            return Ok(pools.clone());
        }
        let pools = (0..self.count.get()).map(|_| ThreadPoolBuilder::new().num_threads(1).build());
        let pools = pools.collect::<Result<_, _>>().map_err(ThreadRefused)?;
        Ok(started.insert((process::id(), pools)).1.clone())
    }

    pub fn time_in_parallel(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    pub fn map<T, R: Send>(
        &self,
        jobs: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let is_nested = rayon::current_thread_index().is_some();
        let Some(Ok(pools)) = (!is_nested).then(|| self.pools()) else {
            return jobs.map(work).collect();
        };
        let (jobs, results) = (Mutex::new(jobs.enumerate()), Mutex::new(Vec::new()));
        let (next_job, began) = (|| jobs.lock().expect(UNPOISONED).next(), Instant::now());
        on_each(&pools, &|| {
            while let Some((index, job)) = next_job() {
                let result = work(job);
                results.lock().expect(UNPOISONED).push((index, result));
            }
        });
        self.nanoseconds.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        let mut results = results.into_inner().expect(UNPOISONED);
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn on_each(pools: &[ThreadPool], task: &(dyn Fn() + Sync)) {
    if let Some((pool, others)) = pools.split_first() {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| task());
            on_each(others, task);
        });
    }
}
