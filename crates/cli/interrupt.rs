//! Ctrl-C and SIGTERM. Work that has something to save is asked to stop; all else just stops.

use std::{
    env, io,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    thread,
};

use chomp_runs::Launcher;

use crate::{new_file, render::progress::note};

/// The exit status of an interrupted command.
pub const STATUS: u8 = 130;

static HOLDS: AtomicUsize = AtomicUsize::new(0);
static REQUESTED: AtomicBool = AtomicBool::new(false);
#[cfg(unix)]
static HAD_CTRL_C: AtomicBool = AtomicBool::new(false);

pub fn listen() -> io::Result<()> {
    if env::var_os(Launcher::SUPERVISED).is_some() {
        // The sweep holds the other end, and the system closes that however the sweep ends.
        thread::Builder::new().spawn(|| {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            handle();
        })?;
    }
    listen_to_signals()
}

/// A signal that is ignored, as SIGHUP is under `nohup`, stays so.
#[cfg(unix)]
fn listen_to_signals() -> io::Result<()> {
    use signal_hook::{
        consts::{SIGHUP, SIGINT, SIGTERM},
        iterator::Signals,
    };

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    // Where the system does not say, SIGHUP is left as it is.
    let is_ignored =
        |signal: i32| mask.map_or(signal == SIGHUP, |mask| mask >> (signal - 1) & 1 == 1);
    let mut signals =
        Signals::new([SIGHUP, SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)))?;
    let receive = |signal| {
        HAD_CTRL_C.fetch_or(signal == SIGINT, SeqCst);
        handle();
    };
    thread::Builder::new().spawn(move || signals.forever().for_each(receive)).map(drop)
}

#[cfg(not(unix))]
fn listen_to_signals() -> io::Result<()> {
    ctrlc::set_handler(handle).map_err(io::Error::other)
}

fn handle() {
    let is_first = !REQUESTED.swap(true, SeqCst);
    if HOLDS.load(SeqCst) == 0 {
        exit_now(STATUS);
    }
    if is_first {
        note("Stopping at the next safe point");
    }
}

/// Ends the process, and flushes nothing. It skips the libraries' exit handlers, which would free
/// memory that a GPU driver's threads may still be using.
pub fn exit_now(status: u8) -> ! {
    new_file::remove_unfinished();
    #[cfg(unix)]
    {
        // A shell leaves its loop only if we die of the signal, which a container's first process cannot.
        if HAD_CTRL_C.load(SeqCst) && matches!(status, 0 | STATUS) && std::process::id() != 1 {
            let _ = signal_hook::low_level::emulate_default_handler(signal_hook::consts::SIGINT);
        }
        signal_hook::low_level::exit(status.into());
    }
    #[cfg(not(unix))]
    std::process::exit(status.into());
}

/// Exits after Ctrl-C, for a caller that has no way to return an interrupted job's error.
pub fn exit_if_requested() {
    if is_requested() {
        exit_now(STATUS);
    }
}

/// Lets the work go on until the next interruption, so that what was found can be shown.
pub fn postpone() {
    REQUESTED.store(false, SeqCst);
}

pub fn is_requested() -> bool {
    REQUESTED.load(SeqCst)
}

/// While one lives, an interruption is only requested.
#[derive(Debug)]
pub struct Hold(());

impl Hold {
    pub fn new() -> Self {
        HOLDS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}
