//! The threads and memory that a command may use.

use std::{num::NonZeroUsize, sync::Arc, thread};

use bytesize::ByteSize;
use chomp_context::Context;
use chomp_learner::Device;
use chomp_runs::{Lab, LabError};
use chomp_solver::{Instructions, Solver};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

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
        self.memory.map_or_else(available_memory, |size| size.as_u64())
    }

    pub fn threads(&self) -> NonZeroUsize {
        self.threads.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

/// The least of what the machine, this process's cgroup and `ulimit -v` allow.
fn available_memory() -> u64 {
    let mut system = System::new().ok();
    let machine = system.as_mut().and_then(free_on_machine);
    let cgroup = system.as_mut().and_then(free_in_cgroup);
    [machine, cgroup, address_space()].into_iter().flatten().min().unwrap_or(u64::MAX)
}

fn free_on_machine(system: &mut System) -> Option<u64> {
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}

fn free_in_cgroup(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing(),
    );
    let cgroup = system.process(pid)?.cgroup_limits()?;
    // Not its free memory, which takes the page cache for used.
    Some(cgroup.total_memory.saturating_sub(cgroup.rss))
}

#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    // The program, its stacks and the allocator's reserves take address space too.
    const RESERVES: u64 = 256 << 20;
    let usable = |bytes: u64| (bytes.saturating_sub(RESERVES) / 4 * 3).max(bytes / 8);
    rlimit::Resource::AS.get_soft().ok().map(usable)
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}
