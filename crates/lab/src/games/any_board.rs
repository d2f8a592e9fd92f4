use std::{fmt, path::Path};

use chomp_posets::{Relative, RelativeError};
use chomp_rules::{Board, Coords, NotationError, TIMES};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::LabError;

/// What a config's `board` names: a bar of Chomp, or one of its relatives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AnyBoard {
    /// A bar, such as `4x7`.
    Chomp(Board),
    /// A box, divisors, heaps or a poset.
    Relative(Relative),
}

/// Text that names no board.
#[derive(Debug, thiserror::Error)]
pub enum BoardError {
    /// It has the form of a bar.
    #[error(transparent)]
    Chomp(#[from] NotationError),
    /// It has another form.
    #[error(transparent)]
    Relative(#[from] RelativeError),
}

impl AnyBoard {
    /// Reads a board. A poset's file is looked for in `folder`, and then in the working directory.
    pub fn load(text: &str, coords: Coords, folder: &Path) -> Result<Self, BoardError> {
        Self::read(text, coords, |text| Relative::load(text, folder))
    }

    fn read(
        text: &str,
        coords: Coords,
        relative: impl Fn(&str) -> Result<Relative, RelativeError>,
    ) -> Result<Self, BoardError> {
        let is_named = text.trim_start().starts_with(char::is_alphabetic);
        Ok(match is_named || text.matches(TIMES).count() > 1 {
            true => Self::Relative(relative(text)?),
            false => Self::Chomp(coords.read_board(text)?),
        })
    }

    /// Reads what [`AnyBoard::definition`] wrote, which names no file.
    pub fn defined(text: &str) -> Result<Self, BoardError> {
        Self::read(text, Coords::Standard, str::parse)
    }

    /// The text that reads back as this board. It spells a poset out.
    pub fn definition(&self) -> String {
        match self {
            Self::Chomp(board) => board.to_string(),
            Self::Relative(relative) => relative.definition(),
        }
    }

    /// Its name for people.
    pub fn written(&self, coords: Coords) -> String {
        match self {
            Self::Chomp(board) => coords.write_board(*board),
            Self::Relative(relative) => relative.to_string(),
        }
    }

    /// The relative, unless it is a bar.
    pub fn relative(&self) -> Option<&Relative> {
        if let Self::Relative(relative) = self { Some(relative) } else { None }
    }

    /// The bar, for a `job` that no relative has.
    pub fn bar(&self, job: &'static str) -> Result<Board, LabError> {
        match self {
            Self::Chomp(board) => Ok(*board),
            _ => Err(LabError::OnlyChomp { job, board: self.to_string() }),
        }
    }
}

impl From<Board> for AnyBoard {
    fn from(board: Board) -> Self {
        Self::Chomp(board)
    }
}

impl fmt::Display for AnyBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written(Coords::Standard))
    }
}

impl Serialize for AnyBoard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.definition())
    }
}

impl<'de> Deserialize<'de> for AnyBoard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::defined(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
