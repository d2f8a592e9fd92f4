//! The configs that come with the lab, and those that are fitted to a board.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use chomp_rules::{Coords, TIMES};

use crate::{AnyBoard, ConfigError, ConfigFile, Lab, LabError};

const WORDS_IN_A_STEM: usize = 12;

macro_rules! starters {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../starters/", $name, ".toml")))),*]
    };
}

const STARTERS: [(&str, &str); 14] = starters![
    "policy-8x10",
    "policy-10x11",
    "resnet-6x7",
    "td-10x11",
    "td-12x13",
    "td-14x15",
    "long-3x200",
    "long-4x100",
    "quick",
    "10x11",
    "12x13",
    "alphazero",
    "4x4x4",
    "nim"
];

/// A config, and the name that its run or its file takes.
#[derive(Debug)]
pub struct ConfigSource {
    /// Its text.
    pub file: ConfigFile,
    /// Its name, with no folder and no extension.
    pub stem: OsString,
    /// What to call it in an error.
    description: String,
}

impl ConfigSource {
    /// The names of the starters, as a list for people.
    pub fn starters() -> String {
        STARTERS.map(|(name, _)| name).join(", ")
    }

    /// What a name is not, if it is no [built-in](ConfigSource::built_in) config.
    pub fn neither() -> String {
        format!("no board such as 9x12, and none of the starters ({})", Self::starters())
    }

    /// The file of that name, or else the starter, or else the config fitted to that board.
    pub fn named(name: &Path, coords: Coords, lab: &Lab) -> Result<Self, LabError> {
        let description = format!("config {name:?}");
        if !name.is_file()
            && let Some(built_in) = name.to_str().and_then(|name| Self::built_in(name, coords, lab))
        {
            return built_in;
        }
        let file = ConfigFile::load(name).map_err(|cause| match name.exists() {
            true => LabError::NamedConfig(description.clone(), cause),
            false => {
                LabError::NamedConfig(format!("{description}, which is {}", Self::neither()), cause)
            }
        })?;
        Ok(Self { file, stem: name.file_stem().unwrap_or_default().into(), description })
    }

    /// `None` if the name is no starter's, and does not look like a board.
    pub fn built_in(name: &str, coords: Coords, lab: &Lab) -> Option<Result<Self, LabError>> {
        match STARTERS.iter().find(|(starter, _)| starter.eq_ignore_ascii_case(name)) {
            Some(&(_, text)) => {
                let description = format!("config {name:?}");
                Some(Ok(Self { file: text.into(), stem: name.into(), description }))
            }
            None => looks_like_a_board(name).then(|| Self::fitted(name, coords, lab)),
        }
    }

    /// The config that learns a board until it is perfect.
    pub fn fitted(board: &str, coords: Coords, lab: &Lab) -> Result<Self, LabError> {
        let board = AnyBoard::load(board, coords, Path::new(""))?;
        let name = board.written(coords);
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
        let stem = words
            .filter(|word| !word.is_empty())
            .take(WORDS_IN_A_STEM)
            .collect::<Vec<_>>()
            .join("-");
        let file = ConfigFile::fitted(&board, lab)?;
        Ok(Self { file, stem: stem.into(), description: format!("the config for {name}") })
    }

    /// Where its run goes, unless another folder is named.
    pub fn folder(&self) -> PathBuf {
        Path::new("runs").join(&self.stem)
    }

    /// What `parse` makes of its text. An error names the config.
    pub fn read<C>(
        &self,
        parse: impl Fn(&ConfigFile) -> Result<C, ConfigError>,
    ) -> Result<C, LabError> {
        parse(&self.file).map_err(|cause| LabError::NamedConfig(self.description.clone(), cause))
    }
}

/// So that a mistyped board is called that, and a missing file is not.
fn looks_like_a_board(name: &str) -> bool {
    let kind = name.split_whitespace().next().unwrap_or_default().to_lowercase();
    let is_sides = name.contains(TIMES)
        && name.chars().all(|letter| !letter.is_alphabetic() || TIMES.contains(&letter));
    is_sides
        || name.contains(' ') && ["box", "divisor", "divisors", "nim", "poset"].contains(&&*kind)
}
