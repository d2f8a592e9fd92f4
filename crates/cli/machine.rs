//! The threads and memory that a command may use.

use std::{num::NonZeroUsize, sync::Arc, thread};

use bytesize::ByteSize;
use chomp_context::{Context, MemoryBudget};
use chomp_learner::Device;
use chomp_runs::{Lab, LabError};
use chomp_solver::{Instructions, Solver};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::jobs::JobMonitor;

const MOST_THREADS: usize = 1024;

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

impl Machine {
    pub fn solver(&self) -> Solver {
        let context = Context::default().with_threads(self.threads()).with_memory(self.memory());
        Solver::new(context.with_monitor(Arc::new(JobMonitor::default())))
            .with_instructions(self.simd)
    }

    pub fn lab(&self, device: Device) -> Result<Lab, LabError> {
        Lab::new(self.solver(), device)
    }

    pub fn memory(&self) -> u64 {
        self.memory.map_or_else(|| MemoryBudget::available(self.threads()).0, |size| size.as_u64())
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}
