//! Ctrl-C and SIGTERM. Work that has something to save is asked to stop; all else just stops.

use std::{
    process,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use crate::render::progress::note;

/// The exit status of an interrupted command.
pub const STATUS: u8 = 130;

static HOLDS: AtomicUsize = AtomicUsize::new(0);
static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn handle() {
    let is_first = !REQUESTED.swap(true, SeqCst);
    if HOLDS.load(SeqCst) == 0 {
        process::exit(STATUS.into());
    }
    if is_first {
        note("Stopping at the next safe point");
    }
}

/// For a caller that has no way to return an interrupted job's error.
pub fn exit_if_requested() {
    if is_requested() {
        process::exit(STATUS.into());
    }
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
