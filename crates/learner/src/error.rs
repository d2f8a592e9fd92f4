use crate::{Body, setting::InvalidSetting};

/// A body that is written in burn, in a build without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the body `{0}` needs burn, which this build lacks: build again without `--no-default-features`"
)]
pub struct NoBurn(pub(crate) Body);

/// Why a learner could not begin or go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnerError {
    /// A setting makes no sense.
    #[error(transparent)]
    Setting(#[from] InvalidSetting),
    /// The supervised method has no labels, or another method was offered them.
    #[error("exact labels go to the supervised method, and to no other")]
    Labels,
    /// A snapshot is not of this game, method and network.
    #[error("the saved learner is not of this game, method and network")]
    Snapshot,
    /// The loss or a weight is no longer a number.
    #[error("the loss became NaN or infinite in iteration {0}; try lower learning rates")]
    Diverged(u32),
    /// A call to the caller's network failed.
    #[error("the network of your own failed")]
    Model,
    /// The body or the method cannot be used on this game.
    #[error("{0}")]
    Unsuited(&'static str),
    /// A checkpoint's weights cannot begin this run.
    #[error("cannot start from those weights: {0}")]
    Start(String),
    /// The body is written in burn, and this build is without it.
    #[error(transparent)]
    NoBurn(#[from] NoBurn),
}
