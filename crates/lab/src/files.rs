//! Writing that a crash or a full disk cannot spoil.

use std::{
    fs::{self, File, TryLockError},
    io::{self, BufReader, BufWriter, Write},
    path::Path,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::LabError;

pub(crate) const LOCK: &str = "lock";
pub(crate) const PARTIAL: &str = "partial";

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), LabError> {
    write_whole(path, |file| file.write_all(bytes))
}

/// Does not wait for the disk, so it is for a file that may be lost if the power fails.
pub(crate) fn write_unsynced(path: &Path, bytes: &[u8]) -> Result<(), LabError> {
    write_and_rename(path, |mut file| file.write_all(bytes))
}

/// Writes a file that appears under its name whole, or not at all.
pub fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), LabError> {
    write_and_rename(path, |file| {
        let mut file = BufWriter::new(file);
        fill(&mut file)?;
        file.into_inner()?.sync_all()
    })?;
    sync_folder_of(path).map_err(unwritable(path))
}

fn write_and_rename(
    path: &Path,
    fill: impl FnOnce(File) -> io::Result<()>,
) -> Result<(), LabError> {
    let partial = path.with_added_extension(PARTIAL);
    let written = File::create(&partial).and_then(fill).and_then(|()| fs::rename(&partial, path));
    written.inspect_err(|_| drop(fs::remove_file(&partial))).map_err(unwritable(path))
}

/// A rename is not on the disk until its folder is.
fn sync_folder_of(path: &Path) -> io::Result<()> {
    match path.parent().filter(|folder| cfg!(unix) && folder.is_dir()) {
        Some(folder) => File::open(folder)?.sync_all().or_else(|cause| match cause.kind() {
            // Some network and FUSE file systems cannot sync a folder.
            io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported => Ok(()),
            _ => Err(cause),
        }),
        None => Ok(()),
    }
}

/// Locks a folder, unless another process has. The system drops the lock with the file, however its process ends.
pub(crate) fn lock(folder: &Path) -> Result<Option<File>, LabError> {
    let path = folder.join(LOCK);
    // Windows does not lock a file that is open only for appending.
    let file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(&path)
        .map_err(unwritable(&path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(unusable(
            folder,
            format!(
                "it cannot be locked ({cause}); use a file system that supports `flock`, or mount this one with it"
            ),
        )),
    }
}

pub(crate) fn remove(path: &Path) -> Result<(), LabError> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(unwritable(path)(cause)),
        _ => Ok(()),
    }
}

pub(crate) fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("our records have only strings for keys");
    line.push(b'\n');
    line
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_reader(BufReader::new(File::open(path)?))?)
}

/// The values in a file of JSON lines, if there is one, less any lines that are cut or damaged.
pub(crate) fn read_json_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>, LabError> {
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes.map_err(|cause| unusable(path, cause))?,
    };
    let lines = bytes.split(|&byte| byte == b'\n');
    Ok(lines.filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

/// Checks the `format` in a folder's manifest. The inner error is that it cannot be read.
pub(crate) fn check_format(manifest: &Path, known: u32) -> Result<io::Result<()>, LabError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    match read_json(manifest) {
        Ok(Versioned { format }) if format != known => Err(unusable(
            manifest,
            format!("it has format {format}, and this version reads format {known}"),
        )),
        other => Ok(other.map(drop)),
    }
}

/// Whether a folder holds nothing, or only files of these names.
pub(crate) fn holds_only(folder: &Path, names: &[&str]) -> io::Result<bool> {
    let is_named = |entry: fs::DirEntry| names.iter().any(|&name| entry.file_name() == name);
    Ok(fs::read_dir(folder)?.flatten().all(is_named))
}

pub(crate) fn unusable(path: &Path, cause: impl ToString) -> LabError {
    LabError::RunFolder { path: path.to_owned(), cause: cause.to_string() }
}

pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> LabError {
    move |cause| LabError::Write { path: path.to_owned(), cause }
}

/// A cell of a CSV file, marked if it begins like a formula, which a spreadsheet would run.
pub fn as_text(cell: &str) -> String {
    let is_formula = cell != "-" && cell.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{cell}") } else { cell.to_owned() }
}

/// A path as one word of a command that is suggested to the user, which a shell will not expand.
pub fn quoted(path: impl AsRef<Path>) -> String {
    let path = path.as_ref().to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}").into() } else { path };
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(&path).expect("only a NUL could be refused").into_owned()
}
