//! Checkpoints playing.

mod bar;
mod evaluator;
mod numbered;
mod outlines;
mod policy;

pub use self::{bar::BarPlayer, numbered::NetworkPlayer};
