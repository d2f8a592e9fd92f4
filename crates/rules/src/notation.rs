//! Reading boards, positions and bites as people write them.

use std::{borrow::Cow, str::FromStr};

use crate::{Bite, Board, MAX_SIDE, Position};

/// What stands between the sides of a board.
pub const TIMES: [char; 3] = ['x', 'X', '×'];

/// What is wrong with a board, position or bite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    /// Not even the poison is there.
    #[error("it has no cells")]
    NoCells,
    /// A side is past [`MAX_SIDE`].
    #[error("the limit is {MAX_SIDE} rows and {MAX_SIDE} columns")]
    TooLong,
    /// A row is longer than the one above it.
    #[error("a row of {below} follows a row of {above}, but rows never grow longer")]
    RowGrows {
        /// The length of the upper row.
        above: u32,
        /// The length of the lower row.
        below: u32,
    },
    /// Something else stands where a number should.
    #[error("{0:?} is not a whole number")]
    NotANumber(String),
    /// A number such as `000`, which is more likely part of `1,000` than a row.
    #[error("{0:?} looks like part of a longer number; leave out thousands separators")]
    ThousandsGroup(String),
    /// Nothing stands where a number should.
    #[error("a number is missing")]
    MissingNumber,
    /// The text has another form altogether.
    #[error("write it like {0}")]
    Form(&'static str),
    /// A board has more than two sides.
    #[error("three sides or more make a box, which `box` solves and `--board` names")]
    Solid,
    /// A row or column is 0.
    #[error("rows and columns count from 1")]
    CountsFromOne,
    /// A bite names a cell beyond the board.
    #[error("it is off the board")]
    OffTheBoard,
}

/// Text that is not the board, position or bite that it should be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a {kind}: {fault}")]
pub struct NotationError {
    text: String,
    kind: &'static str,
    fault: Fault,
}

impl NotationError {
    pub(crate) fn new(text: &str, kind: &'static str, fault: Fault) -> Self {
        Self { text: excerpt(text), kind, fault }
    }

    /// What is wrong with the text.
    pub fn fault(&self) -> &Fault {
        &self.fault
    }
}

impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        board(text).map_err(|fault| NotationError::new(text, "board", fault))
    }
}

impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let position = if is_board(text) { board(text).map(Self::from) } else { rows(text) };
        position.map_err(|fault| NotationError::new(text, "position", fault))
    }
}

impl FromStr for Bite {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        bite(text).map_err(|fault| NotationError::new(text, "bite", fault))
    }
}

/// Whether a position is written as a board, and not as row lengths.
pub(crate) fn is_board(text: &str) -> bool {
    text.contains(TIMES)
}

fn board(text: &str) -> Result<Board, Fault> {
    match unbracketed(text).split(TIMES).collect::<Vec<_>>()[..] {
        [rows, cols] => Board::new(number(rows)?, number(cols)?),
        [_, _, _, ..] => Err(Fault::Solid),
        _ => Err(Fault::Form("4x7")),
    }
}

fn rows(text: &str) -> Result<Position, Fault> {
    let tight = text.split('^').map(str::trim).collect::<Vec<_>>().join("^");
    let runs = items(&tight).map(|item| match item.split_once('^') {
        Some((length, count)) => Ok((number(length)?, number(count)?)),
        None => Ok((number(item)?, 1)),
    });
    Position::from_runs(runs.collect::<Result<Vec<_>, _>>()?)
}

fn bite(text: &str) -> Result<Bite, Fault> {
    let [row, col] = items(text).collect::<Vec<_>>()[..] else {
        return Err(Fault::Form("3,4"));
    };
    match (number(row)?, number(col)?) {
        (0, _) | (_, 0) => Err(Fault::CountsFromOne),
        (row, col) => Ok(Bite::new(row, col)),
    }
}

/// The items of a list, set apart by commas, semicolons or spaces. A gap is an empty item.
fn items(text: &str) -> impl Iterator<Item = &str> {
    let list = unbracketed(text);
    // Python writes a tuple of one as `(7,)`.
    let list = list.strip_suffix([',', ';']).unwrap_or(list);
    list.split([',', ';']).flat_map(|cell| {
        let gap = cell.trim().is_empty().then_some("");
        cell.split_whitespace().chain(gap)
    })
}

fn unbracketed(text: &str) -> &str {
    let text = text.trim();
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    [('(', ')'), ('[', ']')].into_iter().find_map(inside).map_or(text, str::trim)
}

/// The digits of a whole number that is written as a float, such as `7.0` or `7.0e+00`, or else the
/// text as it is. `7.000` stays too, since it may be seven thousand.
pub fn without_fraction(text: &str) -> Cow<'_, str> {
    let is_float = text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(['.', 'e', 'E'])
        && !text.ends_with(".000");
    let whole = |value: &f64| value.fract() == 0.0 && *value < 1e15;
    let value = is_float.then(|| text.parse().ok().filter(whole)).flatten();
    value.map_or(text.into(), |value| value.to_string().into())
}

fn number(text: &str) -> Result<u32, Fault> {
    let text = text.trim();
    let digits = &*without_fraction(text);
    if text.is_empty() {
        Err(Fault::MissingNumber)
    } else if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        Err(Fault::NotANumber(excerpt(text)))
    } else if digits.len() == 3 && digits.starts_with('0') {
        Err(Fault::ThousandsGroup(digits.to_owned()))
    } else {
        digits.parse().ok().filter(|&number| number <= MAX_SIDE).ok_or(Fault::TooLong)
    }
}

/// Enough of a text to recognise it in a one-line message.
pub fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 48;
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
