//! Proofs about the positions of Chomp in which two or three chains grow. See `docs/proofs.md`.
//!
//! ```
//! use chomp_proofs::{Formula, Plan};
//!
//! let formula: Formula = "k+4, k+2, 2".parse()?;
//! let tables = Plan::for_formula(&formula).expect("two chains grow").tables()?;
//! assert_eq!(tables.smallest_won(&formula)?, None);
//! tables.certificate(formula.into()).check()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod affine;
mod answer;
mod certificate;
mod check;
mod class;
mod classification;
mod decision;
mod formula;
mod lean;
mod notation;
mod pattern;
mod plan;
mod recurrence;
mod strategy;
mod table;
mod tables;
mod three_chains;
mod written;

pub use answer::Answer;
pub use certificate::{Certificate, Claim, Unreadable};
pub use check::Flaw;
pub use class::Class;
pub use classification::Classification;
pub use formula::Formula;
pub use notation::FormulaError;
pub use pattern::Pattern;
pub use plan::{ClassTooLarge, Plan, Progress};
pub use tables::Tables;
pub use three_chains::{ThreeChainFamily, ThreeChains};
pub use written::{LetterRange, WrittenFormula};
