//! How much memory the system will give this process.

use std::{hint::black_box, iter, num::NonZeroUsize};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::MemoryBudget;

/// A thread's stack, and the arena that the C library maps for it.
const BYTES_A_THREAD: u64 = 66 << 20;

impl MemoryBudget {
    /// The least of what the machine, this process's cgroup, `ulimit -v` and `ulimit -d` leave
    /// free now, for a job on so many threads.
    pub fn available(threads: NonZeroUsize) -> Self {
        let mut system = System::new().ok();
        let machine = system.as_mut().and_then(free_on_machine);
        let cgroup = system.as_mut().and_then(free_in_cgroup);
        let limits = [machine, cgroup, free_under_ulimit(threads)];
        Self(limits.into_iter().flatten().min().unwrap_or(u64::MAX))
    }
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

/// The lesser of `ulimit -v` and `ulimit -d`, in bytes, if either is set and enforced.
pub fn ulimit() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rlimit::{INFINITY, Resource};
        let limits = [Resource::AS, Resource::DATA].map(|resource| resource.get_soft().ok());
        limits.into_iter().flatten().min().filter(|&limit| limit != INFINITY)
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// A `ulimit` counts all that is mapped, by libraries and by the allocator's reserves too. So the
/// allocator is asked for the largest block that it can still give, which is never touched.
fn free_under_ulimit(threads: NonZeroUsize) -> Option<u64> {
    let is_granted =
        |&bytes: &u64| black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes as usize).is_ok();
    let block = iter::successors(ulimit(), |bytes| Some(bytes / 16 * 15)).find(is_granted)?;
    let left = block.saturating_sub(BYTES_A_THREAD * threads.get() as u64);
    // A quarter is kept for what the allocator wastes.
    Some((left / 4 * 3).max(block / 4))
}
