//! Lines to and from an engine. A thread serves each pipe, so that neither can fill up and block
//! the other, and so that a silence can be timed.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    iter,
    process::{ChildStdin, ChildStdout},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    thread,
    time::Duration,
};

use super::{error::PlayerFault, process::Process};

const LONGEST_LINE: u64 = 1_000_000;
/// An engine that writes without being asked is held up after so many lines.
const LINES_AHEAD: usize = 64;

#[derive(Debug)]
pub(super) struct Engine {
    pub command: String,
    timeout: Duration,
    running: Option<LiveEngine>,
}

/// Its fields are dropped in this order: the engine's input ends before it is waited for.
#[derive(Debug)]
struct LiveEngine {
    questions: Sender<String>,
    process: Process,
    lines: Receiver<String>,
}

impl Engine {
    pub fn new(command: &str, timeout: Duration) -> Self {
        Self { command: command.to_owned(), timeout, running: None }
    }

    /// Sends a question for each position's JSON, and does not wait.
    pub fn ask(&mut self, positions: &[&str]) -> Result<(), PlayerFault> {
        let running = match &self.running {
            Some(running) => running,
            None => self
                .running
                .insert(LiveEngine::start(&self.command).map_err(PlayerFault::Unstarted)?),
        };
        let text =
            positions.iter().flat_map(|&position| [r#"{"position":"#, position, "}\n"]).collect();
        // If it no longer reads, that shows as its end or its silence.
        let _ = running.questions.send(text);
        Ok(())
    }

    /// Its next line.
    pub fn read_line(&mut self) -> Result<String, PlayerFault> {
        let LiveEngine { lines, process, .. } = self.running.as_mut().ok_or(PlayerFault::Closed)?;
        let line =
            lines.recv_timeout(self.timeout).map_err(|cause| match (cause, process.status()) {
                (_, Some(status)) => PlayerFault::Exited(status),
                (RecvTimeoutError::Timeout, None) => {
                    PlayerFault::Silent(self.timeout.as_secs_f64())
                }
                (RecvTimeoutError::Disconnected, None) => PlayerFault::Closed,
            })?;
        // Its rest would be taken for the next answer.
        let is_cut = line.len() as u64 >= LONGEST_LINE && !line.ends_with('\n');
        if is_cut { Err(PlayerFault::TooLong) } else { Ok(line) }
    }

    /// Ends its input, and returns the next line that it still writes, if there is one.
    pub fn finish(&mut self) -> Option<String> {
        let LiveEngine { questions, lines, process: _process } = self.running.take()?;
        drop(questions);
        let left = iter::from_fn(|| lines.recv_timeout(self.timeout).ok());
        left.take(LINES_AHEAD).find(|line| !line.trim().is_empty())
    }

    /// Ends it at once.
    pub fn stop(&mut self) {
        if let Some(mut running) = self.running.take() {
            running.process.kill();
        }
    }
}

impl LiveEngine {
    fn start(command: &str) -> io::Result<Self> {
        let (process, input, output) = Process::start(command)?;
        let ((questions, unsent), (heard, lines)) =
            (mpsc::channel(), mpsc::sync_channel(LINES_AHEAD));
        thread::Builder::new().spawn(|| write_all(unsent, input))?;
        thread::Builder::new().spawn(|| read_lines(output, heard))?;
        Ok(Self { questions, process, lines })
    }
}

fn write_all(texts: Receiver<String>, mut input: ChildStdin) -> io::Result<()> {
    texts.into_iter().try_for_each(|text| input.write_all(text.as_bytes()))
}

fn read_lines(output: ChildStdout, lines: SyncSender<String>) -> Option<()> {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok()? > 0 {
        lines.send(String::from_utf8_lossy(&line).into_owned()).ok()?;
        line.clear();
    }
    Some(())
}
