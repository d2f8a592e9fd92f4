use std::{num::NonZeroUsize, sync::Mutex};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::{Device, DeviceError, device::Backend};

/// Why workers could not be started.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WorkersError {
    /// The device is not there.
    #[error(transparent)]
    Device(#[from] DeviceError),
    /// The system refused a thread.
    #[error("cannot start a thread: {0}; try fewer threads")]
    Thread(String),
}

/// The threads and the device on which a network runs.
///
/// Whole batches go to a thread each, which beats splitting every small matrix product. Each
/// thread is a rayon pool of one, so that burn finds no other thread to split its products over.
#[derive(Debug)]
pub struct Workers {
    pools: Vec<ThreadPool>,
    backend: Backend,
}

impl Workers {
    /// Starts the threads. No result depends on their number.
    pub fn new(threads: NonZeroUsize, device: Device) -> Result<Self, WorkersError> {
        let pools = (0..threads.get()).map(|_| ThreadPoolBuilder::new().num_threads(1).build());
        let refused = |cause: ThreadPoolBuildError| WorkersError::Thread(cause.to_string());
        Ok(Self {
            backend: device.open()?,
            pools: pools.collect::<Result<_, _>>().map_err(refused)?,
        })
    }

    pub(crate) fn threads(&self) -> usize {
        self.pools.len()
    }

    pub(crate) fn backend(&self) -> &Backend {
        &self.backend
    }

    /// The result of `work` on each job, in the jobs' order.
    pub(crate) fn map<T, R: Send>(
        &self,
        jobs: impl Iterator<Item = T> + Send,
        work: impl Fn(T) -> R + Sync,
    ) -> Vec<R> {
        let jobs = Mutex::new(jobs.enumerate());
        let next_job = || jobs.lock().expect("no worker panics while it takes a job").next();
        let results = Mutex::new(Vec::new());
        on_each(&self.pools, &|| {
            while let Some((index, job)) = next_job() {
                let result = work(job);
                results.lock().expect("no worker panics while it reports").push((index, result));
            }
        });
        let mut results = results.into_inner().expect("a worker's panic has been passed on");
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

fn on_each(pools: &[ThreadPool], task: &(impl Fn() + Sync)) {
    if let Some((pool, others)) = pools.split_first() {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| task());
            on_each(others, task);
        });
    }
}
