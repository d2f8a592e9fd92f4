//! Configs, runs, sweeps and reports: where the learner, the judge and the solver are put together.
//!
//! ```
//! use chomp_runs::RunConfig;
//!
//! let config = RunConfig::read(&"board = '4x5'".into(), &["network.width=32".to_owned()])?;
//! assert_eq!((config.board.to_string(), config.network.width), ("4x5".to_owned(), 32));
//! # Ok::<(), chomp_runs::ConfigError>(())
//! ```

mod config;
mod error;

mod files;
mod games;
mod lab;
mod players;
mod report;
mod run;
mod scoring;
mod sweep;
mod training;

pub use config::{ConfigFile, ConfigSource, RunConfig};
pub use error::{ConfigError, LabError};
pub use files::{as_text, quoted, write_whole};
pub use games::{AnyBoard, AnyPosition, BoardError, Words};
pub use lab::Lab;
pub use players::{LoadedNetwork, NamedPlayer, PlayerOptions, supervision_mark};
pub use report::{ReportRequest, draw_laws};
pub use run::{CurvePoint, Record, Run};
pub use scoring::{
    EvalRequest, FinishedRun, Pairing, PositionRow, RunJson, Scores, SplitRequest, Verdict,
};
pub use sweep::{
    Group, Job, Launcher, Measure, RunResult, Status, SummaryTable, Sweep, SweepConfig,
};
pub use training::{RunSource, Shortage, TrainRequest, TrainingEvent, TrainingProgress};
