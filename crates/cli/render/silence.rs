//! How long nothing has been shown, and whether that is too long.

use std::{
    io::{self, Read, Write},
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

const FIRST_SILENCE: Duration = Duration::from_secs(2);
/// Longer than the gaps between lines of progress, which grow too.
const LATER_SILENCE: Duration = Duration::from_secs(5);

struct Silence {
    began: Instant,
    last_broken: Option<Instant>,
    pauses: usize,
}

fn silence() -> MutexGuard<'static, Silence> {
    static SILENCE: LazyLock<Mutex<Silence>> = LazyLock::new(|| {
        Mutex::new(Silence { began: Instant::now(), last_broken: None, pauses: 0 })
    });
    SILENCE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The time worked, if the silence is too long.
pub fn overdue() -> Option<Duration> {
    let Silence { began, last_broken, pauses } = *silence();
    let worked = began.elapsed();
    let is_long = match last_broken {
        None => worked >= FIRST_SILENCE,
        Some(last) => last.elapsed() >= LATER_SILENCE.max(worked / 5),
    };
    (is_long && pauses == 0).then_some(worked)
}

/// Something has been shown.
pub fn reset() {
    silence().last_broken = Some(Instant::now());
}

/// While one lives, someone else is being waited for, and silence is right.
#[derive(Debug)]
pub struct HeartbeatPause(());

impl HeartbeatPause {
    pub fn new() -> Self {
        silence().pauses += 1;
        Self(())
    }
}

impl Drop for HeartbeatPause {
    fn drop(&mut self) {
        reset();
        silence().pauses -= 1;
    }
}

/// A stream with a person or a pager at its other end, who may take their time.
pub struct Awaited<S>(pub S);

impl<S: Read> Read for Awaited<S> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let _pause = HeartbeatPause::new();
        self.0.read(bytes)
    }
}

impl<S: Write> Write for Awaited<S> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _pause = HeartbeatPause::new();
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
