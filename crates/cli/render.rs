//! Text and JSON out.

pub mod output;
pub mod progress;
pub mod scores;
pub mod solutions;
pub mod verdicts;
