//! Exact answers about Chomp.
//!
//! ```
//! use chomp_rules::{Bite, Outcome};
//! use chomp_solver::Solver;
//!
//! let solution = Solver::default().solve(&"4x7".parse()?)?;
//! assert_eq!(solution.outcome, Outcome::Win);
//! assert_eq!(solution.winning_bites, Some(vec![Bite::new(3, 4)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bit_set;

mod census;
mod error;
mod explanation;
mod groups;
mod grundy;
mod instructions;
mod listing;

mod openings;
mod outcome_table;
mod periodicity;
mod proving;
mod puzzle;
mod replay;
mod search;
mod sieve;
mod solution;
mod solvable;
mod solve;
mod solver;
mod tablebase;
mod theorems;
mod three_rows;

pub use census::Census;
pub use error::{Partial, SolverError};
pub use explanation::{Explanation, Family, Refutation};
pub use grundy::Grundy;
pub use instructions::Instructions;
pub use listing::{Labelled, Selection};

pub use openings::Opening;
pub use outcome_table::OutcomeTable;
pub use proving::Ruling;
pub use puzzle::{Probability, Puzzle};
pub use replay::{JudgedBite, Replay, ReplayError, Verdict};
pub use search::SearchEnd;
pub use solution::{Ground, Solution};
pub use solvable::Solvable;
pub use solver::Solver;
pub use tablebase::{Tablebase, TablebaseError};
