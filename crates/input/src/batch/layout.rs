//! Guessing how a list of positions is laid out, where no flag says.

use std::collections::BTreeSet;

use chomp_rules::excerpt;

use super::{
    columns::Columns,
    error::{BatchError, Cause},
};
use crate::{
    MOST_HEADINGS, Row,
    table::{is_padding, is_skipped, without_comment},
};

/// How a list is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchFormat {
    /// A position a line, under an optional header.
    Table,
    /// One JSON array of positions.
    Json,
    /// A JSON value a line.
    JsonLines,
}

/// A lone `[7,7,3,3]` is a line of a table, and so is the name of a set, such as `{1,2}`.
pub(super) fn format_of(text: &str) -> BatchFormat {
    let lines = text.lines().filter(|line| !is_skipped(line));
    let mut signs = lines.flat_map(str::chars).filter(|c| !c.is_whitespace());
    match [signs.next(), signs.next()] {
        [Some('{'), Some('"')] => BatchFormat::JsonLines,
        [Some('['), Some('[' | '{' | '"' | ']')] => BatchFormat::Json,
        _ => BatchFormat::Table,
    }
}

#[derive(Default)]
pub(super) struct Layout<'a> {
    pub titles: Vec<usize>,
    /// Its line, and the names of the columns that are read.
    pub header: Option<(usize, Vec<String>)>,
    /// The row of the first position, split as all are to be.
    pub first: Row<'a>,
    /// The columns that hold a position. With none, a whole row is one.
    pub columns: Option<Columns>,
    /// The most cells in a row.
    pub width: Option<usize>,
    /// Whether a position of several rows could have spilt into the next column.
    pub may_spill: bool,
}

impl<'a> Layout<'a> {
    pub fn guess<E>(
        text: &'a str,
        asked: &[String],
        is_position: impl Fn(&str) -> bool,
    ) -> Result<Self, BatchError<E>> {
        let (mut rows, mut above) = (Row::at_top(text).peekable(), Vec::<Row<'_>>::new());
        let is_heading = |row: &Row<'_>| is_words(row.text) && !is_position(row.text);
        while above.len() < MOST_HEADINGS && !above.last().is_some_and(is_plain_header) {
            let Some(mut heading) = rows.next_if(is_heading) else { break };
            heading.drop_comment(|_| true);
            above.push(heading);
        }
        let first = rows.next().unwrap_or_else(|| Row::first_of("", 1));
        // NumPy writes its header as a comment.
        let comment = first.line.checked_sub(2).and_then(|index| text.lines().nth(index));
        let comment = comment.and_then(|line| line.strip_prefix('#')).unwrap_or_default();
        let comment = Row::first_of(comment, (first.line - 1).max(1));
        let top = above.last().unwrap_or(&comment);
        let mut layout = Self { first, may_spill: !text.contains('"'), ..Self::default() };
        let taken = layout.take_header(top, above.is_empty(), asked);
        taken.map_err(|doubt| Cause::Layout(doubt).at("line", top.line))?;
        above.pop_if(|_| layout.header.is_some());
        // Headings above nothing are more likely mistyped positions.
        if layout.first.text.is_empty() && layout.columns.is_none() {
            layout.first = above.pop().unwrap_or(layout.first);
        }
        if layout.columns.is_none() && layout.first.cells.iter().any(String::is_empty) {
            (layout.columns, layout.may_spill) = (beside_spacers(&layout.first), false);
        }
        Ok(Self { titles: above.iter().map(|row| row.line).collect(), ..layout })
    }

    /// Settles the columns by a line that may be a header or a title.
    fn take_header(&mut self, top: &Row, is_comment: bool, asked: &[String]) -> Result<(), String> {
        // Names may be set apart by spaces above cells that are not.
        let is_loose = is_comment || top.separator == b' ';
        let separator = if is_loose { self.first.separator } else { top.separator };
        if let Some(first) = self.first.onwards(separator).next() {
            self.first = first;
        }
        self.first.drop_comment(|_| true);
        let (names, cells) = (&top.cells, &self.first.cells);
        let is_as_wide = names.len() == cells.len();
        let is_sentence = (names.iter().any(|name| name.contains(' ')) || !is_as_wide)
            && (top.text.contains(", ") || top.text.contains("; "));
        let may_be_prose = is_loose || is_sentence;
        let (line, last) = (excerpt(top.text.trim()), names.len());
        let doubt = format!(
            "it is not plain which of `{line}` hold the position; name or number them, \
             as in `--columns {last}` or `--columns 1,2`"
        );
        self.columns = match (Columns::choose(names, cells, asked)?, &names[..]) {
            (asked_for, _) if !asked.is_empty() => asked_for,
            // pandas gives its index no name. But a title may stand in the second column too.
            (_, [index, name]) if index.is_empty() => {
                let is_plain = name == "0" || name.eq_ignore_ascii_case("position");
                let has_index = cells.first().is_none_or(|cell| !cell.is_empty());
                if !is_plain && has_index && is_as_wide && cells[1].parse::<f64>().is_ok() {
                    return Err(doubt);
                }
                let is_header = has_index && is_as_wide || is_plain && (has_index || is_as_wide);
                is_header.then(|| Columns::rows(vec![1]))
            }
            _ if names.iter().filter(|name| !name.is_empty()).count() < 2 => None,
            (chosen, _) if !may_be_prose => Some(chosen.ok_or(doubt)?),
            // Prose is a header only if it names several columns, and a comment only if it must be.
            (chosen, _) => chosen.filter(|Columns { places, is_bar }| {
                let is_needed = is_as_wide && (places.len() < names.len() || *is_bar);
                places.len() > 1 && (is_needed || !is_comment)
            }),
        };
        let Some(Columns { places, .. }) = &self.columns else { return Ok(()) };
        let has_names = !names.is_empty() && (asked.is_empty() || is_as_wide || !may_be_prose);
        let chosen: Option<_> = places.iter().map(|&at| names.get(at).cloned()).collect();
        self.header = chosen.filter(|_| has_names).map(|chosen| (top.line, chosen));
        self.width = has_names.then_some(names.len());
        self.may_spill &= asked.is_empty() && places.len() == 1 && separator == b',';
        Ok(())
    }
}

/// The columns in use, in a table of several rows of numbers. One that is empty throughout is no gap.
fn beside_spacers(first: &Row<'_>) -> Option<Columns> {
    let (mut used, mut rows) = (BTreeSet::new(), 0);
    for row in first.onwards(first.separator) {
        let filled = row.cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        for (at, cell) in filled {
            used.insert(cell.parse::<u32>().ok().and(Some(at))?);
        }
        rows += 1;
    }
    (rows > 1).then(|| Columns::rows(Vec::from_iter(used)))
}

/// Whether a line is words, or counts its columns from 0. A mistyped number is neither.
fn is_words(line: &str) -> bool {
    let cells = without_comment(line).split([',', ';', '\t']).map(|it| it.trim_matches(is_padding));
    let cells: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
    let is_number = |text: &&str| text.starts_with(|c: char| c.is_ascii_digit());
    let (numbers, words): (Vec<_>, Vec<_>) =
        cells.iter().flat_map(|cell| cell.split(' ')).partition(is_number);
    let has_letter = |word: &&str| word.contains(|c: char| c.is_alphabetic() && !"xX".contains(c));
    match cells.first().and_then(|cell| cell.chars().next()) {
        Some('0') => (0..).zip(&numbers).all(|(index, text)| index.to_string() == *text),
        first => {
            first.is_some_and(char::is_alphabetic)
                && cells.iter().any(has_letter)
                && numbers.len() <= words.len()
                && !cells.iter().any(is_number)
        }
    }
}

/// Whether a row is a header beyond doubt, so that the next is none.
fn is_plain_header(Row { cells, separator, .. }: &Row<'_>) -> bool {
    let has_rows = matches!(Columns::choose(cells, &[], &[]), Ok(Some(it)) if it.places.len() > 1);
    let has_position = cells.iter().any(|name| name.eq_ignore_ascii_case("position"));
    *separator != b' ' && cells.len() > 1 && (has_rows || has_position)
}
