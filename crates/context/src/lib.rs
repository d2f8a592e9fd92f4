//! What every long job of Chomp Lab runs in: threads, a memory limit, progress and cancelling.
//!
//! ```
//! let context = chomp_context::Context::default().with_memory(1_000_000);
//! assert_eq!(context.map(1..4, |number| number * number), [1, 4, 9]);
//! assert!(context.memory().check("a table", 2e6).is_err());
//! ```

mod available;
mod context;
mod memory;
mod monitor;
mod threads;

pub use available::ulimit;
pub use context::Context;
pub use memory::{MemoryBudget, OutOfMemory};
pub use monitor::{Interrupted, Job, Monitor, Task, Watch};
pub use threads::ThreadRefused;
