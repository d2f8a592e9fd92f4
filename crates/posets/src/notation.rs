//! What the names of games, positions and moves have in common.

use std::str::FromStr;

use chomp_rules::{excerpt, without_fraction};

use crate::PosetError;

/// Text that is not the game, position or move that it should be.
#[derive(Debug, thiserror::Error)]
pub enum RelativeError {
    /// It is written wrongly, or is past a limit.
    #[error("{text:?} is not {kind}: {fault}")]
    Notation {
        /// The start of the text.
        text: String,
        /// What it should be.
        kind: &'static str,
        /// What is wrong with it.
        fault: String,
    },
    /// It names a poset that cannot be read.
    #[error("cannot read the poset {name:?}: {cause}")]
    Poset {
        /// Its file.
        name: String,
        /// What is wrong with it.
        cause: PosetError,
    },
}

pub(crate) fn bad(text: &str, kind: &'static str) -> impl FnOnce(String) -> RelativeError {
    move |fault| RelativeError::Notation { text: excerpt(text), kind, fault }
}

/// A whole number from `least` to `most`.
pub(crate) fn number<N>(text: &str, least: N, most: N) -> Result<N, String>
where
    N: FromStr + PartialOrd + std::fmt::Display,
{
    let text = text.trim();
    let number =
        without_fraction(text).parse().ok().filter(|number| (&least..=&most).contains(&number));
    number
        .ok_or_else(|| format!("{:?} is not a whole number from {least} to {most}", excerpt(text)))
}

/// The items of a list, in any brackets, set apart by commas, semicolons or spaces.
pub(crate) fn items(text: &str) -> impl Iterator<Item = &str> {
    let list = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
    list.split(|c: char| c.is_whitespace() || ",;".contains(c)).filter(|item| !item.is_empty())
}
