//! The stored form of a proof. See `docs/formats.md`.

use std::{fmt, io, iter};

use chomp_rules::{Position, Rank};
use serde::{Deserialize, Serialize};

use crate::{Answer, Class, Classification, Formula, Pattern, Tables};

/// Format 2 adds replies and three chains. A certificate with neither is written in format 1.
const FORMAT: u32 = 2;

/// What a certificate says is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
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
    #[serde(rename = "class")]
    chains: Chains,
    pub(crate) tables: Vec<Listing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    replies: Option<Vec<Answer>>,
}

/// A [`Class`], or else three chains, which have a theorem in place of tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Chains {
    Rows,
    Arms,
    Columns,
    #[serde(rename = "three_chains")]
    Three,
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

impl Listing {
    pub fn lost(&self, y: u32) -> u32 {
        let Some(past) = y.checked_sub(self.start.len() as u32) else {
            return self.start[y as usize];
        };
        let phase = past % self.cycle.len() as u32;
        let x = self.cycle[phase as usize];
        if x == 0 { 0 } else { x + (past - phase) }
    }

    /// The most that the chains of its positions differ by.
    pub fn band(&self) -> u32 {
        let entries = iter::zip(0.., self.start.iter().chain(&self.cycle));
        entries.filter(|&(_, &x)| x > 0).map(|(y, x)| x.abs_diff(y)).max().unwrap_or(0)
    }
}

/// Text that is no certificate, true or false.
#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    /// It is not JSON with the right keys.
    #[error("it is not a certificate: {0}")]
    Malformed(serde_json::Error),
    /// A later version wrote it.
    #[error("it has format {0}, and this version reads formats 1 to {FORMAT}")]
    Format(u32),
}

impl Certificate {
    /// How its JSON begins in format 1.
    pub(crate) const OPENING: &str = r#"{"format":1,"claim":"#;
    /// How it begins in each format.
    pub const OPENINGS: [&str; FORMAT as usize] = [Self::OPENING, r#"{"format":2,"claim":"#];

    /// The certificate that a family is lost by the theorem of [`ThreeChains`](crate::ThreeChains).
    pub fn of_three_chains(formula: Formula) -> Self {
        let (claim, chains) = (formula.into(), Chains::Three);
        Self { format: FORMAT, claim, chains, tables: Vec::new(), replies: None }
    }

    /// Adds to the claim that these replies answer every bite from every member, and win.
    pub fn with_replies(self, replies: Vec<Answer>) -> Self {
        Self { format: FORMAT, replies: Some(replies), ..self }
    }

    /// Reads one from its JSON.
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_str(text).map_err(Unreadable::Malformed)? {
            Versioned { format: 1..=FORMAT } => {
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

    /// The replies that it says are a winning strategy, if it has any.
    pub fn replies(&self) -> Option<&[Answer]> {
        self.replies.as_deref()
    }

    /// The two chains of its tables, or `None` if it rests on the theorem of three chains.
    pub fn class(&self) -> Option<Class> {
        match self.chains {
            Chains::Rows => Some(Class::Rows),
            Chains::Arms => Some(Class::Arms),
            Chains::Columns => Some(Class::Columns),
            Chains::Three => None,
        }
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
        let chains = match self.class {
            Class::Rows => Chains::Rows,
            Class::Arms => Chains::Arms,
            Class::Columns => Chains::Columns,
        };
        Certificate { format: 1, claim, chains, tables, replies: None }
    }
}
