//! A file that replaces nothing, and appears under its name whole or not at all.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Result, anyhow, ensure};
use chomp_runs::LabError;
use tempfile::NamedTempFile;

/// The files that have been begun. Those that were finished or dropped are no longer there.
fn begun() -> MutexGuard<'static, Vec<PathBuf>> {
    static BEGUN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    BEGUN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For an exit that drops nothing.
pub fn remove_unfinished() {
    begun().iter().for_each(|path| drop(fs::remove_file(path)));
}

pub struct NewFile {
    path: PathBuf,
    partial: BufWriter<NamedTempFile>,
}

impl NewFile {
    pub fn check(path: &Path) -> Result<()> {
        ensure!(path.symlink_metadata().is_err(), LabError::Occupied(path.to_owned()));
        Ok(())
    }

    pub fn begin(path: &Path) -> Result<Self> {
        Self::check(path)?;
        let (folder, mut begun) = (path.parent().unwrap_or(path), begun());
        // `tempfile` itself would make a file that only its owner can read.
        let partial = tempfile::Builder::new()
            .prefix(".chomp-")
            .suffix(".partial")
            .make_in(folder, |partial| fs::File::create_new(partial))
            .map_err(|cause| anyhow!("cannot create {path:?}: {}", cause.kind()))?;
        begun.push(partial.path().to_owned());
        Ok(Self { path: path.to_owned(), partial: BufWriter::new(partial) })
    }

    /// Makes sure that all of it is on the disk.
    pub fn sync(&mut self) -> Result<(), LabError> {
        let synced = self.flush().and_then(|()| self.partial.get_ref().as_file().sync_all());
        synced.map_err(|cause| self.unwritable(cause))
    }

    pub fn finish(mut self) -> Result<()> {
        self.sync()?;
        let (path, (partial, _)) = (&self.path, self.partial.into_parts());
        let named = partial.persist_noclobber(path).map(drop);
        Ok(named.map_err(|failed| LabError::Write { path: path.clone(), cause: failed.error })?)
    }

    pub fn unwritable(&self, cause: io::Error) -> LabError {
        LabError::Write { path: self.path.clone(), cause }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.partial.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.partial.flush()
    }
}
