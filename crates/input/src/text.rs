use std::io::{self, Read};

/// A file that cannot be read as text.
#[derive(Debug, thiserror::Error)]
pub enum TextError {
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is longer than this many megabytes.
    #[error("it is larger than the limit of {0} MB")]
    TooLong(u64),
    /// The file is binary, or in another encoding.
    #[error("it is not text in UTF-8; save it as UTF-8")]
    Encoding,
}

/// Reads UTF-8, or UTF-16 with a byte-order mark. Lines end in `\n`, and code fences become blank.
pub fn read_text(source: impl Read, most_megabytes: u64) -> Result<String, TextError> {
    let limit = most_megabytes.saturating_mul(1_000_000);
    let mut bytes = Vec::new();
    if source.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        return Err(TextError::TooLong(most_megabytes));
    }
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    if has_errors || text.contains('\0') {
        return Err(TextError::Encoding);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_fence = |line: &str| line.trim_start().starts_with("```");
    Ok(text.split_inclusive('\n').map(|line| if is_fence(line) { "\n" } else { line }).collect())
}

/// Whether a text begins with `#`, and not as a spreadsheet's failed formula does.
pub fn is_comment(text: &str) -> bool {
    const ERROR_CELLS: [&str; 8] =
        ["#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"];
    text.starts_with('#') && !ERROR_CELLS.iter().any(|error| text.starts_with(error))
}
