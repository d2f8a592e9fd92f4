use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// A file that cannot be read as text.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is longer than this many megabytes.
    #[error("it is larger than the limit of {0} MB")]
    TooLong(u64),
    /// The file holds NUL bytes.
    #[error("it is not text; save it as UTF-8")]
    Binary,
}

/// Reads a text file however it was saved, and ends all of its lines with `\n`.
///
/// A byte-order mark selects UTF-8 or UTF-16. Without one, what is not UTF-8 is Windows-1252.
pub fn read_text(source: impl Read, most_megabytes: u64) -> Result<String, TextError> {
    let limit = most_megabytes.saturating_mul(1_000_000);
    let mut bytes = Vec::new();
    if source.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(TextError::TooLong(most_megabytes));
    }
    let unmarked: &Encoding = if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, ..) = unmarked.decode(&bytes);
    if text.contains('\0') {
        return Err(TextError::Binary);
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether a text begins with `#`, and not as a spreadsheet's failed formula does.
pub fn is_comment(text: &str) -> bool {
    const ERROR_CELLS: [&str; 8] =
        ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
    text.starts_with('#') && !ERROR_CELLS.iter().any(|error| text.starts_with(error))
}
