//! The stored form of a proof. See `docs/formats.md`.

use std::{fmt, io};

use chomp_rules::{Position, Rank};
use serde::{Deserialize, Serialize};

use crate::{Class, Classification, Formula, Pattern, Tables};

const FORMAT: u32 = 1;

/// What a certificate says is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Claim {
    /// Every member is lost.
    Family(Formula),
    /// A position of the pattern is lost exactly if it is listed.
    Classification {
        /// The pattern.
        pattern: Pattern,
        /// The row lengths of single positions.
        exceptions: Vec<Vec<u32>>,
        /// Families.
        families: Vec<Formula>,
    },
}

impl From<Formula> for Claim {
    fn from(formula: Formula) -> Self {
        Self::Family(formula)
    }
}

impl From<Classification> for Claim {
    fn from(Classification { pattern, exceptions, families, .. }: Classification) -> Self {
        let exceptions = exceptions.iter().map(|lost| lost.rows().collect()).collect();
        Self::Classification { pattern, exceptions, families }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Family(formula) => write!(f, "every member of {formula} is lost"),
            Self::Classification { pattern, exceptions, families } => write!(
                f,
                "the lost positions of {pattern} are those listed (exceptions: {}, families: {})",
                exceptions.len(),
                families.len()
            ),
        }
    }
}

/// A claim, and the tables that it follows from. Only [`Certificate::check`] says that it holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    format: u32,
    pub(crate) claim: Claim,
    pub(crate) class: Class,
    pub(crate) tables: Vec<Listing>,
}

/// The lost first chains beside one part, for a second chain of 0, 1, 2 and so on. 0 is none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Listing {
    pub part: Vec<u32>,
    pub start: Vec<u32>,
    /// Follows `start` for ever, and its own length is added to it each time round.
    pub cycle: Vec<u32>,
}

/// Text that is no certificate, true or false.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// It is not JSON with the right keys.
    #[error("it is not a certificate: {0}")]
    Malformed(serde_json::Error),
    /// A later version wrote it.
    #[error("it has format {0}, and this version reads format {FORMAT}")]
    Format(u32),
}

impl Certificate {
    /// How its JSON begins.
    pub const OPENING: &str = r#"{"format":1,"claim":"#;

    /// Reads one from its JSON.
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_str(text).map_err(Unreadable::Malformed)? {
            Versioned { format: FORMAT } => {
                serde_json::from_str(text).map_err(Unreadable::Malformed)
            }
            Versioned { format } => Err(Unreadable::Format(format)),
        }
    }

    /// Writes it as JSON.
    pub fn write(&self, mut sink: impl io::Write) -> io::Result<()> {
        serde_json::to_writer(&mut sink, self)?;
        writeln!(sink)
    }

    /// The memory that its tables hold.
    pub fn bytes(&self) -> u64 {
        let bytes = |table: &Listing| size_of_val(&table.start[..]) + size_of_val(&table.cycle[..]);
        self.tables.iter().map(bytes).sum::<usize>() as u64
    }

    /// What it says is true.
    pub fn claim(&self) -> &Claim {
        &self.claim
    }
}

impl Tables {
    /// The certificate of a claim that these tables bear out.
    pub fn certificate(&self, claim: Claim) -> Certificate {
        let listing = |rank| {
            let part = self.ranking.position(Rank(rank));
            let table = self.endless(part.as_ref());
            let (start, cycle) = table.lost.split_at(table.start as usize);
            Listing {
                part: part.iter().flat_map(Position::rows).collect(),
                start: start.into(),
                cycle: cycle.into(),
            }
        };
        let tables = (0..self.parts() as u64).map(listing).collect();
        Certificate { format: FORMAT, claim, class: self.class, tables }
    }
}
