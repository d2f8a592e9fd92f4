//! The rules of Chomp, and the traits through which learners, players and solvers meet.
//!
//! ```
//! use chomp_rules::{Bite, Position};
//!
//! let bar: Position = "4x7".parse()?;
//! let bite: Bite = "3,4".parse()?;
//! let left = bar.after(bite)?.expect("the poison is still there");
//! assert_eq!(left.to_string(), "7,7,3,3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bars;
mod bite;
mod board;
mod chomp;
mod coords;
mod drawing;
mod encode;
mod features;
mod game;
mod notation;
mod oracle;
mod outcome;
mod outline;
mod outlines;
mod player;
mod position;
mod ranking;
mod rules;
mod strategy;
mod written;

pub use bite::Bite;
pub use board::{Board, MAX_SIDE};
pub use chomp::{BoardTooLarge, Chomp};
pub use coords::Coords;
pub use drawing::Drawing;
pub use encode::{Dimensions, Encode, FeatureWriter, Positions};
pub use features::{misfit, moved_features};
pub use game::{Game, State};
pub use notation::{Fault, NotationError, TIMES, excerpt, without_fraction};
pub use oracle::{GameId, Oracle};
pub use outcome::{Outcome, Side};
pub use outline::Outline;
pub use outlines::Outlines;
pub use player::{Checked, Player, PlayerError, Rankings, in_batches};
pub use position::{IllegalBite, Position};
pub use ranking::{Rank, Ranking, TooManyPositions};
pub use rules::Rules;
pub use strategy::Strategy;
pub use written::Written;
