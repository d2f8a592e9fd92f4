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
    answers::{ADOPTS, CHECKSUMS, FORMAT, IN_STEP, is_torn},
    checksums::Sums,
};

/// No line that we write is longer.
const LONGEST_LINE: u64 = 8_000_000;

#[derive(Debug)]
pub(super) struct Journal {
    file: File,
    /// The keys that say whose answer a line is, as JSON.
    signature: String,
    /// Where each line ends whose answer is not yet known to be in step.
    doubted: Vec<u64>,
}

impl Journal {
    /// Locks the file, and drops a last line that a failed write has torn.
    pub fn open(path: &Path) -> Result<Self, ExternalError> {
        let open = || {
            let file =
                File::options().create(true).truncate(false).read(true).write(true).open(path)?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::other("another command is adding to it"));
            }
            let mut journal = Self { file, signature: String::new(), doubted: Vec::new() };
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
        if self.last_line()?.is_empty() { Ok(()) } else { self.append("\n").map(drop) }
    }

    /// Says whose answers are to follow.
    pub fn sign(&mut self, player: &str, checksums: Option<Sums>) {
        let sums = checksums.map(|sums| format!(r#","{CHECKSUMS}":{}"#, Value::Object(sums)));
        let (player, sums) = (Value::from(player), sums.unwrap_or_default());
        self.signature = format!(r#""player":{player},"format":{FORMAT}{sums}"#);
    }

    /// Signs for all the lines above. It repeats one of their answers, so that every line has one.
    pub fn adopt(&mut self, position: &str, bite: &Value) -> io::Result<()> {
        let signature = &self.signature;
        let line =
            format!(r#"{{"position":{position},"bite":{bite},{signature},"{ADOPTS}":true}}"#);
        self.append(&(line + "\n")).map(drop)
    }

    /// An answer that is doubted is kept, but counts only once it has been confirmed.
    pub fn add(
        &mut self,
        position: &str,
        AnswerLine { bite, rest, .. }: &AnswerLine,
        is_doubted: bool,
    ) -> io::Result<()> {
        let pair = |(key, value): (&String, &Value)| match key.as_str() {
            "player" | "format" | ADOPTS | CHECKSUMS | IN_STEP => {
                format!(r#","engine_{key}":{value}"#)
            }
            _ => format!(",{}:{value}", Value::from(key.as_str())),
        };
        let (signature, rest) = (&self.signature, rest.iter().map(pair).collect::<String>());
        let doubt = if is_doubted { format!(r#","{IN_STEP}":null"#) } else { String::new() };
        let line = format!(r#"{{"position":{position},"bite":{bite},{signature}{rest}{doubt}}}"#);
        let end = self.append(&(line + "\n"))?;
        self.doubted.extend(is_doubted.then_some(end));
        Ok(())
    }

    /// Writes `true` over the `null` of each answer that was doubted.
    pub fn confirm(&mut self) -> io::Result<()> {
        self.doubted.drain(..).try_for_each(|end| {
            self.file.seek(SeekFrom::Start(end - "null}\n".len() as u64))?;
            self.file.write_all(b"true")
        })
    }

    /// Leaves the answers that are doubted so for good.
    pub fn abandon(&mut self) {
        self.doubted.clear();
    }

    /// Keeps the answers, under a line that no reader will pass.
    pub fn invalidate(&mut self) -> io::Result<()> {
        self.append("Answers above are out of step.\n").map(drop)
    }

    /// Returns the file's new length.
    fn append(&mut self, text: &str) -> io::Result<u64> {
        let end = self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(text.as_bytes()).map(|()| end + text.len() as u64)
    }
}
