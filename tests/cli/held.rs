//! A command that the test holds back, so that its job lasts long enough to be seen and stopped,
//! however fast the job is.
#![cfg(unix)]

use std::{
    io::{BufRead, BufReader},
    process::{Child, Output, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crate::harness::{Sandbox, signal, wait_until};

/// It runs in bursts, with pauses between them.
const BURST: Duration = Duration::from_millis(5);
const PAUSE: Duration = Duration::from_millis(100);

pub struct Held {
    job: Child,
    notes: Receiver<String>,
}

impl Held {
    pub fn start(chomp: &Sandbox, line: &str) -> Self {
        let mut job =
            chomp.command(line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let ((sender, notes), stderr) = (mpsc::channel(), job.stderr.take().unwrap());
        thread::spawn(move || {
            BufReader::new(stderr).lines().try_for_each(|note| sender.send(note.unwrap()))
        });
        Self { job, notes }
    }

    /// Lets it run in bursts until the condition holds, and leaves it suspended.
    pub fn until(mut self, mut condition: impl FnMut(&Self) -> bool) -> Self {
        wait_until(|| {
            assert_eq!(self.job.try_wait().unwrap(), None, "it has ended");
            signal(&self.job, "CONT");
            thread::sleep(BURST);
            signal(&self.job, "STOP");
            thread::sleep(PAUSE);
            condition(&self)
        });
        self
    }

    pub fn until_it_says(self, words: &str) -> Self {
        self.until(|held| held.notes.try_iter().any(|note| note.contains(words)))
    }

    /// Lets it go on, with Ctrl-C already pressed.
    pub fn interrupt(mut self) -> Output {
        signal(&self.job, "INT");
        signal(&self.job, "CONT");
        let stdout = std::io::read_to_string(self.job.stdout.take().unwrap()).unwrap().into();
        Output { status: self.job.wait().unwrap(), stdout, stderr: Vec::new() }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        let _ = self.job.kill().and_then(|()| self.job.wait());
    }
}
