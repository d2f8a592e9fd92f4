//! Reads text files, tables and lists of positions as people really save them. `docs/inputs.md` has
//! the forms.
//!
//! ```
//! use chomp_input::{BatchOptions, read_batch};
//! use chomp_rules::Position;
//!
//! let text = "id;position\n1;7,7,3,3\n";
//! let batch = read_batch(text, &BatchOptions::default(), str::parse::<Position>)?;
//! assert_eq!(batch.positions[0].cells(), 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod table;
mod text;
pub mod vocabulary;

pub use batch::{Batch, BatchError, BatchFormat, BatchOptions, read_batch};
pub use table::{MOST_HEADINGS, Row, begins_comment};
pub use text::{TextError, is_comment, read_text};
