use std::{
    fs::{self, File, TryLockError},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use chomp_rules::{Rank, Ranking};
use tempfile::NamedTempFile;

use super::{MAGIC, VERSION, page, page_count};

const BUFFER_BYTES: usize = 1 << 20;

/// Streams rising ranks to a file, which is removed again unless [`Writer::finish`] names it.
pub(crate) struct Writer {
    path: PathBuf,
    file: NamedTempFile,
    crc: crc32fast::Hasher,
    buffer: Vec<u8>,
    written: u64,
    page_count: usize,
    /// Where each page begins, the open one included.
    page_starts: Vec<u64>,
    open_page: Vec<u16>,
    count: u64,
}

impl Writer {
    pub fn memory(ranking: &Ranking) -> u64 {
        (page_count(ranking) + 1) * size_of::<u64>() as u64 + 2 * BUFFER_BYTES as u64
    }

    pub fn create(path: &Path, ranking: &Ranking) -> io::Result<Self> {
        refuse_other_files(path)?;
        let file = partial_file(path)?;

        let board = ranking.outline().bounds();
        let mut buffer = MAGIC.to_vec();
        buffer.extend([VERSION, board.rows(), board.cols()].into_iter().flat_map(u32::to_le_bytes));
        let page_count = page_count(ranking) as usize;
        let mut page_starts = Vec::with_capacity(page_count + 1);
        page_starts.push(buffer.len() as u64);
        let (path, crc) = (path.to_owned(), crc32fast::Hasher::new());
        Ok(Self {
            path,
            file,
            crc,
            buffer,
            written: 0,
            page_count,
            page_starts,
            open_page: Vec::new(),
            count: 0,
        })
    }

    #[inline]
    pub fn push(&mut self, rank: Rank) -> io::Result<()> {
        while self.page_starts.len() as u64 <= rank.0 / page::RANKS {
            self.close_page()?;
        }
        self.open_page.push((rank.0 % page::RANKS) as u16);
        Ok(())
    }

    /// Puts the file in its place, and returns the number of ranks in it.
    pub fn finish(mut self) -> io::Result<u64> {
        while self.page_starts.len() <= self.page_count {
            self.close_page()?;
        }
        for number in std::mem::take(&mut self.page_starts).into_iter().chain([self.count]) {
            self.buffer.extend(number.to_le_bytes());
            self.flush_at(BUFFER_BYTES)?;
        }
        self.flush_at(0)?;
        self.file.write_all(&self.crc.finalize().to_le_bytes())?;
        self.file.as_file().sync_all()?;
        self.file.persist(self.path)?;
        Ok(self.count)
    }

    fn close_page(&mut self) -> io::Result<()> {
        page::encode(&self.open_page, &mut self.buffer);
        self.count += self.open_page.len() as u64;
        self.open_page.clear();
        self.page_starts.push(self.written + self.buffer.len() as u64);
        self.flush_at(BUFFER_BYTES)
    }

    fn flush_at(&mut self, bytes: usize) -> io::Result<()> {
        if self.buffer.len() >= bytes {
            self.crc.update(&self.buffer);
            self.file.as_file().write_all(&self.buffer)?;
            self.written += self.buffer.len() as u64;
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Its name follows from the tablebase's, so that the next try removes what a killed one left.
fn partial_file(path: &Path) -> io::Result<NamedTempFile> {
    let (folder, name) = (folder_of(path)?, path.file_name().unwrap_or_default());
    let name = format!(".chomp-{:08x}.partial", crc32fast::hash(name.as_encoded_bytes()));
    if let Ok(left) = File::open(folder.join(&name)) {
        if let Err(TryLockError::WouldBlock) = left.try_lock() {
            return Err(io::Error::other("another process is saving to it"));
        }
        fs::remove_file(folder.join(&name))?;
    }
    let mut builder = tempfile::Builder::new();
    // Otherwise only its owner could read the file, whatever the umask.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let file =
        builder.prefix(&name).rand_bytes(0).tempfile_in(folder).map_err(|error| error.kind())?;
    // A file system without locks can still hold a tablebase.
    let _ = file.as_file().try_lock();
    Ok(file)
}

fn folder_of(path: &Path) -> io::Result<&Path> {
    let whole = path.as_os_str().as_encoded_bytes();
    if !path.file_name().is_some_and(|name| whole.ends_with(name.as_encoded_bytes())) {
        return Err(io::Error::new(ErrorKind::InvalidFilename, "it names a folder, not a file"));
    }
    let folder = path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
    if folder.is_dir() {
        Ok(folder)
    } else {
        Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist"))
    }
}

/// Only a tablebase or an empty file may be replaced.
fn refuse_other_files(path: &Path) -> io::Result<()> {
    let is_file = match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        other => other?.is_file(),
    };
    let mut start = Vec::new();
    if is_file
        && (File::open(path)?.take(MAGIC.len() as u64).read_to_end(&mut start)? == 0
            || start == MAGIC)
    {
        return Ok(());
    }
    Err(io::Error::new(ErrorKind::AlreadyExists, "it exists and is not a tablebase"))
}
