//! Networks that learn an impartial game by self-play. This crate has no path to any solver.
//!
//! ```
//! use chomp_learner::{Device, Learner, LearnerConfig, Syllabus, Workers};
//! use chomp_rules::Chomp;
//!
//! let game = Chomp::new("2x3".parse()?)?;
//! let workers = Workers::new(std::num::NonZeroUsize::MIN, Device::Cpu)?;
//! let mut config = LearnerConfig::default();
//! config.iterations = 1;
//! let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers)?;
//! while let Some(metrics) = learner.iterate()? {
//!     assert_eq!(metrics.visited, 9);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod config;
mod device;
mod error;
mod export;
mod heads;
mod learner;
mod methods;
mod network;
mod player;
mod random;
mod search;
mod setting;
mod stopwatch;
mod subgame;
mod trainer;
mod workers;

pub use checkpoint::{Checkpoint, CheckpointError, ExternalNetwork, Provenance};
pub use config::{LearnerConfig, SearchConfig, SelfPlayConfig, TrainingConfig, Until};
pub use device::{Device, DeviceError};
pub use error::{LearnerError, NoBurn};
pub use export::{ExportError, ExportFormat, WeightLayout};
pub use heads::HeadMetrics;
pub use learner::{Learner, Metrics};
pub use methods::{Method, PolicyIterationConfig, Syllabus, Targets, TdConfig};
pub use network::{Batch, Body, Inputs, Model, NetworkConfig, SheetsConfig};
pub use player::NetworkPlayer;
pub use setting::InvalidSetting;
pub use stopwatch::Phase;
pub use trainer::Deadline;
pub use workers::{Workers, WorkersError};
