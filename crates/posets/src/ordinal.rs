//! Chomp on boards whose sides are ordinals. `docs/ordinals.md` lists the theorems that are used.

mod arithmetic;
mod board;
mod error;
mod known;
mod moves;
mod notation;
mod number;
mod solution;
mod solve;
mod tokens;
mod two_rows;

pub use board::{OrdinalBoard, OrdinalCell};
pub use error::OrdinalError;
pub use number::Ordinal;
pub use solution::{OrdinalGround, OrdinalMove, OrdinalOutcome, OrdinalSolution};
pub use two_rows::TwoRows;
