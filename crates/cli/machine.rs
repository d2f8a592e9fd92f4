//! The threads and memory that a command may use.

use std::{num::NonZeroUsize, sync::Arc, thread};

use bytesize::ByteSize;
use chomp_context::{Context, MemoryBudget, OutOfMemory, ulimit};
use chomp_learner::Device;
use chomp_runs::{Lab, LabError};
use chomp_solver::{Instructions, Solver};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::jobs::JobMonitor;

const MOST_THREADS: usize = 1024;
/// What a `ulimit` counts before any job: the code, the allocator's reserve and a small network.
const OWN_BYTES: f64 = 100e6;
/// A thread's stack, and its buffers for a network.
const BYTES_A_THREAD: f64 = 6e6;

#[derive(clap::Args)]
pub struct Machine {
    /// Threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// Refuse a job that needs more memory, such as 500MB or 8GB [default: what is available]
    #[arg(long, global = true, value_name = "SIZE")]
    memory: Option<ByteSize>,
    /// The widest vector instructions that the solver may use
    #[arg(
        long,
        global = true,
        default_value = "best",
        value_parser = PossibleValuesParser::new(["best", "avx2", "baseline"]).map(instructions),
    )]
    simd: Instructions,
}

fn instructions(name: String) -> Instructions {
    match name.as_str() {
        "avx2" => Instructions::Avx2,
        "baseline" => Instructions::Baseline,
        _ => Instructions::Best,
    }
}

fn thread_count(text: &str) -> Result<NonZeroUsize, String> {
    let count = text.parse().ok().filter(|count: &NonZeroUsize| count.get() <= MOST_THREADS);
    count.ok_or_else(|| format!("it must be from 1 to {MOST_THREADS}"))
}

/// Refuses a `ulimit` under which this program would abort before it could refuse a job.
pub fn check_ulimit() -> Result<(), OutOfMemory> {
    under_ulimit().check("under `ulimit`, chomp itself", OWN_BYTES)
}

fn under_ulimit() -> MemoryBudget {
    MemoryBudget(ulimit().unwrap_or(u64::MAX))
}

impl Machine {
    pub fn solver(&self) -> Solver {
        let context = Context::default().with_threads(self.threads()).with_memory(self.memory());
        Solver::new(context.with_monitor(Arc::new(JobMonitor::default())))
            .with_instructions(self.simd)
    }

    pub fn lab(&self, device: Device) -> Result<Lab, LabError> {
        self.lab_with(self.solver(), device)
    }

    pub fn lab_with(&self, solver: Solver, device: Device) -> Result<Lab, LabError> {
        let threads = self.threads();
        let needed = OWN_BYTES + BYTES_A_THREAD * threads.get() as f64;
        under_ulimit().check(format!("under `ulimit`, --threads {threads}"), needed)?;
        Lab::new(solver, device)
    }

    /// Whether its threads or its memory were given.
    pub fn is_limited(&self) -> bool {
        self.threads.is_some() || self.memory.is_some()
    }

    pub fn memory(&self) -> u64 {
        self.memory.map_or_else(|| MemoryBudget::available(self.threads()).0, |size| size.as_u64())
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}
