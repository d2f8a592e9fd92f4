//! A file that an engine's answers are added to, a whole line at a time.

use std::{
    fs::{File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use serde_json::Value;

use super::{
    ExternalError,
    answer::AnswerLine,
    answers::{FORMAT, is_torn},
};

/// No line that we write is longer.
const LONGEST_LINE: u64 = 8_000_000;

#[derive(Debug)]
pub(super) struct Journal {
    file: File,
    player: Value,
}

impl Journal {
    /// Locks the file, and drops a last line that a failed write has torn.
    pub fn open(path: &Path, player: &str) -> Result<Self, ExternalError> {
        let open = || {
            let file = File::options().create(true).read(true).append(true).open(path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another command is adding to it"));
            }
            let mut journal = Self { file, player: player.into() };
            let last = journal.last_line()?;
            if last.starts_with(b"{") && is_torn(&String::from_utf8_lossy(&last)) {
                journal.file.set_len(journal.file.metadata()?.len() - last.len() as u64)?;
                log::warn!("The last line of {path:?} was cut short, and is dropped.");
            }
            Ok(journal)
        };
        open().map_err(|cause| ExternalError::file(path, cause))
    }

    /// What follows the last line's end.
    fn last_line(&mut self) -> io::Result<Vec<u8>> {
        let (mut end, length) = (Vec::new(), self.file.metadata()?.len());
        self.file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_LINE)))?;
        (&self.file).take(LONGEST_LINE).read_to_end(&mut end)?;
        if let [.., 0, _] | [.., 0] = end[..] {
            return Err(io::Error::other("save it as UTF-8, to have more added"));
        }
        Ok(end.rsplit(|&byte| byte == b'\n').next().unwrap_or_default().to_vec())
    }

    /// An editor may have saved it with no end to its last line.
    pub fn end_last_line(&mut self) -> io::Result<()> {
        if self.last_line()?.is_empty() { Ok(()) } else { self.file.write_all(b"\n") }
    }

    pub fn add(
        &mut self,
        position: &str,
        AnswerLine { bite, rest, .. }: &AnswerLine,
    ) -> io::Result<()> {
        let pair = |(key, value): (&String, &Value)| match key.as_str() {
            "player" | "format" => format!(r#","engine_{key}":{value}"#),
            _ => format!(",{}:{value}", Value::from(key.as_str())),
        };
        let (player, rest) = (&self.player, rest.iter().map(pair).collect::<String>());
        let line = format!(
            r#"{{"position":{position},"bite":{bite},"player":{player},"format":{FORMAT}{rest}}}"#
        );
        self.file.write_all((line + "\n").as_bytes())
    }

    /// Keeps the answers, under a line that no reader will pass.
    pub fn invalidate(&mut self) -> io::Result<()> {
        self.file.write_all(b"Answers above are out of step.\n")
    }
}
