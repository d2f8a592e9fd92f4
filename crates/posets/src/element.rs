use std::fmt;

use serde::{Deserialize, Serialize};

/// What a player can take, by the name that people give it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Element {
    /// A cell of a box, or in Nim a heap and a counter of it. All count from 1.
    Cell(Vec<u32>),
    /// A divisor.
    Divisor(u64),
    /// An element of a poset.
    Name(String),
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(indices) => f.pad(&joined(indices, ",")),
            Self::Divisor(divisor) => divisor.fmt(f),
            Self::Name(name) => f.pad(name),
        }
    }
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
