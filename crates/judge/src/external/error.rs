use std::{
    error::Error,
    fmt::Display,
    io,
    path::{Path, PathBuf},
    process::ExitStatus,
};

use chomp_context::Interrupted;

/// Why an external player gave no answer, or why its file cannot be used.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ExternalError(Box<ExternalCause>);

#[derive(Debug, thiserror::Error)]
enum ExternalCause {
    #[error("{subject} {fault}{hint}")]
    Fault { subject: String, fault: PlayerFault, hint: &'static str },
    #[error("{subject} gave an answer that could not be saved")]
    Unsaved { subject: String, source: UnsavedAnswer },
    #[error("cannot use the answers in {path:?}: {cause}")]
    File { path: PathBuf, cause: String },
}

/// A write to a file of answers that failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnsavedAnswer(pub(super) io::Error);

/// What a player did with a question.
#[derive(Debug, thiserror::Error)]
pub(super) enum PlayerFault {
    #[error("could not be started: {0}")]
    Unstarted(io::Error),
    #[error("ended without an answer ({0})")]
    Exited(ExitStatus),
    #[error("closed its output without an answer")]
    Closed,
    #[error(
        "was silent for {0} s; it must flush each line and cannot prompt on the terminal, and --timeout gives it longer"
    )]
    Silent(f64),
    #[error("has no answer: no line has \"position\":{0}")]
    Missing(String),
    #[error("wrote {0:?}, which is not a line like {{\"bite\":[3,4]}}")]
    Unreadable(String),
    #[error("wrote a line past the limit of 1 MB")]
    TooLong,
    #[error("answered about {0}; answers must come in order, one for each question")]
    OutOfOrder(String),
    #[error("answered {0}, which is illegal there")]
    Illegal(String),
    #[error("ate the poison, which is illegal while there is another bite")]
    Poison,
    #[error("answered in two different ways, {0} and {1}; a position must always get the same")]
    Inconsistent(String, String),
    #[error(
        "wrote more lines than it had questions, such as {0:?}, so its answers are out of step; \
        anything else must go to standard error"
    )]
    Surplus(String),
    #[error("failed: {0}")]
    Raised(Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Unsaved(#[from] UnsavedAnswer),
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
}

impl ExternalError {
    pub(super) fn at(
        player: &str,
        position: &impl Display,
        hint: &'static str,
        fault: PlayerFault,
    ) -> Self {
        Self::new(format!("{player}, asked about {position},"), fault, hint)
    }

    pub(super) fn of(player: &str, fault: PlayerFault) -> Self {
        Self::new(player.to_owned(), fault, "")
    }

    fn new(subject: String, fault: PlayerFault, hint: &'static str) -> Self {
        Self(Box::new(match fault {
            PlayerFault::Unsaved(source) => ExternalCause::Unsaved { subject, source },
            fault => ExternalCause::Fault { subject, fault, hint },
        }))
    }

    pub(super) fn file(path: &Path, cause: impl Display) -> Self {
        Self(ExternalCause::File { path: path.to_owned(), cause: cause.to_string() }.into())
    }
}
