//! Training makes and frees large tensors all the time, which the system's allocator does slowly.

use std::ffi::c_long;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pub fn keep_within_limits() {
    #[cfg(unix)]
    restart_with_a_small_reserve();
    return_freed_memory_soon();
}

/// Before `main` begins, the allocator maps 1 GiB, which counts against a `ulimit` and holds no
/// large table. Only a variable can say otherwise so early.
#[cfg(unix)]
fn restart_with_a_small_reserve() {
    use std::{env, os::unix::process::CommandExt, process::Command};

    const RESERVE: &str = "MIMALLOC_ARENA_RESERVE";
    if chomp_context::ulimit().is_some()
        && env::var_os(RESERVE).is_none()
        && let Ok(program) = env::current_exe()
    {
        // If that fails, we go on with less room.
        let _ = Command::new(program).args(env::args_os().skip(1)).env(RESERVE, "64MiB").exec();
    }
}

/// By default the allocator keeps freed memory for seconds, in which a fast machine piles it up
/// past `--memory`. Keeping none makes training up to twice as slow, so small blocks stay briefly.
fn return_freed_memory_soon() {
    const DELAY_MS: c_long = 10;
    const AT_ONCE_FROM_KIB: c_long = 4096;
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, DELAY_MS);
    mimalloc::option_set(mimalloc::sys::mi_option_arena_purge_immediate_size, AT_ONCE_FROM_KIB);
}
