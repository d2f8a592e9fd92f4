//! Lists of positions, as they are typed or saved from a spreadsheet.

mod labelled;

use self::labelled::PositionColumn;
use crate::is_comment;

/// A title, a subtitle and a header. More lines of words than that are not a list of positions.
const MOST_HEADINGS: usize = 3;

/// A line of a list that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct BatchError<E> {
    line: usize,
    cause: E,
}

/// The positions in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch<P> {
    /// The positions, in order.
    pub positions: Vec<P>,
    /// The lines that were taken for a title or a header, from 1.
    pub headings: Vec<usize>,
}

/// Reads one position a line, by `read`.
///
/// It passes over blank lines, `#` comments, quotes, empty cells, and headings above the first
/// position. A heading is made of words, so mistyped numbers are not taken for one. Under a
/// header that names the columns `position` and `outcome`, only the first of those is read.
pub fn read_batch<P, E>(
    text: &str,
    read: impl Fn(&str) -> Result<P, E>,
) -> Result<Batch<P>, BatchError<E>> {
    let mut positions = Vec::new();
    let mut headings = Vec::new();
    let mut column: Option<PositionColumn> = None;
    for (line, raw) in (1..).zip(text.lines()) {
        let comment = raw.match_indices('#').map(|(at, _)| at).find(|&at| is_comment(&raw[at..]));
        let raw = &raw[..comment.unwrap_or(raw.len())];
        let content = filled_cells(raw);
        if content.is_empty() {
            continue;
        }
        if let Some(column) = &mut column {
            positions.push(read(&column.cell(raw)).map_err(|cause| BatchError { line, cause })?);
            continue;
        }
        if positions.is_empty()
            && let found @ Some(_) = PositionColumn::under(raw)
        {
            column = found;
            continue;
        }
        // As it stands first, since an element's name may end in a prime.
        match read(raw).or_else(|_| read(&content)) {
            Ok(position) => positions.push(position),
            Err(cause)
                if positions.is_empty()
                    && headings.len() < MOST_HEADINGS
                    && is_heading(&content) =>
            {
                headings.push(BatchError { line, cause });
            }
            Err(cause) => return Err(BatchError { line, cause }),
        }
    }
    // Headings above nothing are more likely mistyped positions.
    if let Some(last) = headings.pop_if(|_| positions.is_empty() && column.is_none()) {
        return Err(last);
    }
    Ok(Batch { positions, headings: headings.into_iter().map(|heading| heading.line).collect() })
}

/// The cells of a line that hold something, joined by commas.
fn filled_cells(line: &str) -> String {
    let padding = |c: char| c.is_whitespace() || "\"'\u{feff}".contains(c);
    let cells = line.split([',', ';', '\t']).map(|cell| cell.trim_matches(padding));
    cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(",")
}

fn is_heading(content: &str) -> bool {
    let has_a_word = content.chars().any(|c| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit());
    let (numbers, words): (Vec<_>, Vec<_>) = content.split([',', ' ']).partition(is_number);
    content.starts_with(char::is_alphabetic)
        && has_a_word
        && numbers.len() <= words.len()
        && !content.split(',').any(|cell| is_number(&cell))
}
