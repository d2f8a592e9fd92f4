//! Chomp's relatives: games on posets, boxes, divisors, heaps and ordinals.
//!
//! ```
//! use chomp_posets::{Element, Relative};
//! use chomp_solver::Solver;
//!
//! let answer = "3x3x3".parse::<Relative>()?.solve(&Solver::default())?;
//! assert_eq!(answer.winning_moves, [Element::Cell(vec![2, 2, 2])]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod cuboid;
mod diagram;
mod divisors;
mod drawing;
mod element;
mod game;
mod notation;
mod order;
mod ordinal;
mod poset;
mod relative;
mod splitting;

mod values;

pub use answer::Answer;
pub use cuboid::Cuboid;
pub use divisors::Divisors;
pub use element::Element;
pub use game::{PosetGame, Remains, Take};
pub use notation::RelativeError;
pub use ordinal::{
    Ordinal, OrdinalBoard, OrdinalCell, OrdinalError, OrdinalGround, OrdinalMove, OrdinalOutcome,
    OrdinalSolution, TwoRows,
};
pub use poset::{Poset, PosetError, PosetFile, PosetFormat, Spelling};
pub use relative::{Heaps, Relative};

pub use values::GrundyTable;
