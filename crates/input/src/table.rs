//! Splitting a table into rows and cells. What they mean is for its reader to say.

use std::{io::Cursor, iter};

use csv::{Position, ReaderBuilder, StringRecord};

use crate::is_comment;

/// A title, a subtitle and a header. More lines of words than that are some other kind of file.
pub const MOST_HEADINGS: usize = 3;

/// A line of a table, or several if a quoted cell holds a line break.
#[derive(Clone, Debug, Default)]
pub struct Row<'a> {
    /// Where it begins, from 1.
    pub line: usize,
    /// As it is written.
    pub text: &'a str,
    /// Its cells, trimmed, up to the last that holds something.
    pub cells: Vec<String>,
    /// A tab, a semicolon, a comma or a space.
    pub separator: u8,
    onwards: &'a str,
}

impl<'a> Row<'a> {
    /// The first row of a text, by the separator that its own line has.
    pub(crate) fn first_of(text: &'a str, line: usize) -> Self {
        let outside_quotes = text.split('"').step_by(2).flat_map(str::chars);
        let first: String = outside_quotes.take_while(|&c| c != '\n').collect();
        let is_used = |&sign: &u8| without_comment(&first).contains(char::from(sign));
        let separator = b"\t;,".iter().copied().find(is_used).unwrap_or(b' ');
        split(text, line, separator).next().unwrap_or(Self { line, separator, ..Self::default() })
    }

    /// The rows at the top of a file, above which nothing has settled a separator.
    pub fn at_top(text: &'a str) -> impl Iterator<Item = Self> {
        let (mut rest, mut line) = (text, 1);
        let rows = iter::from_fn(move || {
            let first = rest.split_inclusive('\n').next()?;
            let row = (!is_skipped(first)).then(|| Self::first_of(rest, line));
            let taken = row.as_ref().map_or(first, |row| row.text);
            line += taken.matches('\n').count();
            rest = &row.as_ref().map_or(rest, |row| row.onwards)[taken.len()..];
            Some(row)
        });
        rows.flatten().filter(Self::has_content)
    }

    /// This row and all below it, less blank rows and comments.
    pub fn onwards(&self, separator: u8) -> impl Iterator<Item = Self> + use<'a> {
        split(self.onwards, self.line, separator).filter(Self::has_content)
    }

    /// A spreadsheet may quote a comment, but then nothing stands beside it.
    fn has_content(&self) -> bool {
        let mut filled = self.cells.iter().filter(|cell| !cell.is_empty());
        let has_cell = filled.next().is_some_and(|it| !is_comment(it) || filled.next().is_some());
        has_cell && !is_skipped(self.text) || self.check().is_err()
    }

    /// Refuses a quote that is never closed, which would swallow the rows after it.
    pub fn check(&self) -> Result<(), &'static str> {
        let mut after_quotes = self.text.split('"').step_by(2).skip(1);
        let goes_on = |after: &str| after.starts_with(|c: char| !is_padding(c));
        let is_torn = self.text.trim_end().contains('\n')
            && (self.text.matches('"').count() % 2 == 1 || after_quotes.any(goes_on));
        if is_torn { Err("a quote opens a cell, and none closes it") } else { Ok(()) }
    }

    /// Drops a comment at its end, if that begins in a column that `may_hold` one.
    pub(crate) fn drop_comment(&mut self, may_hold: impl Fn(usize) -> bool) {
        let is_cut = |column: usize| without_comment(&self.cells[column]) != self.cells[column];
        if let Some(column) = (0..self.cells.len()).find(|&at| may_hold(at) && is_cut(at)) {
            self.cells[column] = without_comment(&self.cells[column]).trim().to_owned();
            self.cells.truncate(column + 1);
        }
        while self.cells.pop_if(|cell| cell.is_empty()).is_some() {}
    }
}

fn split(text: &str, mut line: usize, separator: u8) -> impl Iterator<Item = Row<'_>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    let (mut reader, mut record) = (builder.from_reader(Cursor::new(text)), StringRecord::new());
    iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        reader.read_record(&mut record).ok().filter(|&has_read| has_read)?;
        // The reader passes over empty lines by itself.
        let onwards = text[start..].trim_start_matches(['\r', '\n']);
        let top = text.len() - onwards.len();
        let mut written = &text[top..reader.position().byte() as usize];
        // A quote in a comment opens no cell, so the reader goes back to the end of that line.
        if let Some((first, _)) = written.trim_end().split_once('\n')
            && before_comments(first).any(|before| before.matches('"').count() % 2 == 0)
        {
            written = &written[..=first.len()];
            reader.seek(Position::new().set_byte((top + written.len()) as u64).clone()).ok()?;
        }
        let number = line + text[start..top].matches('\n').count();
        line = number + written.matches('\n').count();
        let cells = record.iter().map(|cell| unquoted(cell.trim()).to_owned());
        let mut cells: Vec<_> =
            cells.filter(|cell| separator != b' ' || !cell.is_empty()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(Row { line: number, text: written, cells, separator, onwards })
    })
}

/// The `csv` crate leaves the quotes on a cell that follows a space.
fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

/// Whether a comment may begin between two parts of a line. `Issue #4` is a name.
pub fn begins_comment(before: &str, rest: &str) -> bool {
    let is_after_word = before.trim_end().ends_with(char::is_alphabetic);
    is_comment(rest) && !(is_after_word && rest[1..].starts_with(char::is_numeric))
}

/// What is before each `#` that may begin a comment, the shortest first.
pub(crate) fn before_comments(line: &str) -> impl Iterator<Item = &str> {
    let cuts = line.match_indices('#').map(|(at, _)| line.split_at(at));
    cuts.filter(|(before, rest)| begins_comment(before, rest)).map(|(before, _)| before)
}

pub(crate) fn without_comment(line: &str) -> &str {
    before_comments(line).next().unwrap_or(line)
}

pub(crate) fn is_padding(c: char) -> bool {
    c.is_whitespace() || ",;\"'\u{feff}".contains(c)
}

/// Whether a line is blank, or a comment.
pub(crate) fn is_skipped(line: &str) -> bool {
    let start = line.trim_start_matches(|c| c != '"' && is_padding(c));
    start.chars().all(is_padding) || is_comment(start)
}
