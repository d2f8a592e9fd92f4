use std::{io, path::PathBuf};

use chomp_context::{Interrupted, OutOfMemory};
use chomp_input::TextError;
use chomp_judge::{ExternalError, JudgeError};
use chomp_learner::{CheckpointError, InvalidSetting, LearnerError, WorkersError};
use chomp_rules::{BoardTooLarge, PlayerError, TooManyPositions};
use chomp_solver::SolverError;

use crate::BoardError;

/// Why a config was refused.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// The file has no text, as a failed write leaves it.
    #[error("the file is empty")]
    Empty,
    /// The text is not TOML.
    #[error("line {line}: {message}")]
    Syntax {
        /// Where, from 1.
        line: usize,
        /// What is wrong.
        message: String,
    },
    /// A key is unknown, or its value is of the wrong kind.
    #[error("`{key}`: {message}")]
    Key {
        /// The key, with its section.
        key: String,
        /// What is wrong.
        message: String,
    },
    /// A key that was set for this command, or swept, would do nothing.
    #[error("`{key}` would do nothing, since it is ignored by {cause}")]
    Unused {
        /// The key, with its section.
        key: String,
        /// What ignores it.
        cause: String,
    },
    /// An override has no `=`.
    #[error("{0:?} is not a setting: write it like training.batch=512")]
    Override(String),
    /// A sweep has more than this many runs.
    #[error("the sweep has more than the limit of {0} runs")]
    TooManyRuns(usize),
    /// A value makes no sense.
    #[error(transparent)]
    Setting(#[from] InvalidSetting),
}

/// Why a run or an evaluation stopped.
#[derive(Debug, thiserror::Error)]
pub enum LabError {
    /// The name is no player's.
    #[error(
        "there is no player {0:?}: name a run folder, a checkpoint, `pretrained`, `exact`, `random`, `classic`, exec:COMMAND or file:PATH"
    )]
    NoSuchPlayer(String),
    /// The player cannot be exported in the format that was asked for.
    #[error("cannot export {player:?}: {cause}")]
    Export {
        /// Its name.
        player: String,
        /// Why not.
        cause: chomp_learner::ExportError,
    },
    /// A network was asked to play a game that does not fit its inputs.
    #[error(
        "{player} was trained on {trained}, and cannot play {asked}, which does not fit inside that"
    )]
    OtherGame {
        /// The player.
        player: String,
        /// Its own board.
        trained: String,
        /// The other.
        asked: String,
    },
    /// Something that only Chomp has was asked of a relative.
    #[error("{job} is for bars of Chomp, and not for {board}")]
    OnlyChomp {
        /// What was asked for.
        job: &'static str,
        /// The relative.
        board: String,
    },
    /// A file is not a usable checkpoint.
    #[error("cannot load {path:?}: {cause}")]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: CheckpointError,
    },
    /// A folder is not a usable run.
    #[error("cannot use {path:?}: {cause}")]
    RunFolder {
        /// The folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// A new run would overwrite something.
    #[error("{0:?} already exists, and nothing is ever overwritten")]
    Occupied(PathBuf),
    /// Another process is training the run.
    #[error("the run {0:?} is being trained by another process")]
    Locked(PathBuf),
    /// The run was asked to stop, and has been saved.
    #[error(
        "stopped and saved after iteration {iteration}; go on with `chomp train --resume {}`",
        crate::quoted(path)
    )]
    Interrupted {
        /// The run's folder.
        path: PathBuf,
        /// The iterations done.
        iteration: u32,
    },
    /// A sweep's runs could not be started.
    #[error("cannot start runs with {program:?}: {cause}")]
    Launch {
        /// What was to start them.
        program: PathBuf,
        /// What went wrong.
        cause: String,
    },
    /// A config makes no sense.
    #[error(transparent)]
    Config(#[from] ConfigError),
    /// The config of this description makes no sense.
    #[error("{0}: {1}")]
    NamedConfig(String, ConfigError),
    /// A board has too many positions to sample.
    #[error(transparent)]
    Sample(#[from] TooManyPositions),
    /// The job does not fit the memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// The job was cancelled, and had nothing to save.
    #[error(transparent)]
    Cancelled(#[from] Interrupted),
    /// The threads or the device cannot be had.
    #[error(transparent)]
    Workers(#[from] WorkersError),
    /// A run's folder cannot be made where it was asked for.
    #[error("cannot create the run folder {path:?}: {cause}")]
    Create {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A run's file could not be written.
    #[error("cannot write {path:?}: {cause}")]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A setting makes no sense.
    #[error(transparent)]
    Setting(#[from] InvalidSetting),
    /// The board is too large.
    #[error(transparent)]
    Board(#[from] BoardTooLarge),
    /// The job is past the solver's limits.
    #[error(transparent)]
    Solver(#[from] SolverError),
    /// A player could not move.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// Training broke down.
    #[error(transparent)]
    Learner(#[from] LearnerError),
    /// A player of one game was asked to play another.
    #[error("{player} is a player of another game, and cannot play {asked}")]
    CannotPlay {
        /// The player.
        player: String,
        /// The other.
        asked: String,
    },
    /// A player could not be judged.
    #[error(transparent)]
    Judge(#[from] JudgeError),
    /// A player's name has the right form, but makes no sense.
    #[error("there is no player {name:?}: {cause}")]
    Misnamed {
        /// The name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A file of answers cannot be used.
    #[error(transparent)]
    External(#[from] ExternalError),
    /// A text names no board.
    #[error(transparent)]
    Unread(#[from] BoardError),
    /// Some positions are not of this board's game.
    #[error("the positions are not of {0}")]
    OtherPositions(String),
    /// Of so many positions, none has an answer or fits the budget.
    #[error("there is nothing to score: of {0} positions, none has an answer or fits the budget")]
    NothingToScore(u64),
    /// A board cannot be split as asked.
    #[error("cannot split {board}: {cause}")]
    Unsplit {
        /// The board.
        board: String,
        /// Why not.
        cause: &'static str,
    },
}
