use std::{
    fs::{File, TryLockError},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use serde_json::Value;

use super::{OutsideError, answers::FORMAT};

/// A file that an engine's answers are added to, a whole line at a time.
#[derive(Debug)]
pub(super) struct Journal {
    file: File,
    player: Value,
}

impl Journal {
    pub fn open(path: &Path, player: &str) -> Result<Self, OutsideError> {
        let file = open_at_a_new_line(path).map_err(|cause| OutsideError::file(path, cause))?;
        Ok(Self { file, player: player.into() })
    }

    pub fn add(&mut self, position: &str, bite: &Value) -> io::Result<()> {
        let Self { file, player } = self;
        let line = format!(
            r#"{{"position":{position},"bite":{bite},"player":{player},"format":{FORMAT}}}"#
        );
        file.write_all((line + "\n").as_bytes())
    }
}

fn open_at_a_new_line(path: &Path) -> io::Result<File> {
    let mut file = File::options().create(true).read(true).append(true).open(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(io::Error::other("another command is adding to it"));
    }
    let mut end = Vec::new();
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(2)))?;
    (&file).take(2).read_to_end(&mut end)?;
    // An editor may have saved it as UTF-16, or with no end to its last line.
    match end[..] {
        [0, _] | [_, 0] => return Err(io::Error::other("save it as UTF-8, to have more added")),
        [] | [.., b'\n'] => {}
        _ => file.write_all(b"\n")?,
    }
    Ok(file)
}
