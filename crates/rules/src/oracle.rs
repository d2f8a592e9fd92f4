use crate::{Outcome, State};

/// Knows the true outcome of every state of a [`Game`].
pub trait Oracle: Sync {
    /// The outcome for the player to move.
    fn outcome(&self, state: State) -> Outcome;

    /// The game whose states it knows, if it can say. A judge refuses the oracle of another.
    fn game(&self) -> Option<&GameId> {
        None
    }
}

impl<O: Oracle + ?Sized> Oracle for Box<O> {
    fn outcome(&self, state: State) -> Outcome {
        O::outcome(self, state)
    }

    fn game(&self) -> Option<&GameId> {
        O::game(self)
    }
}

/// Tells games apart by how their states are numbered. It is not to be stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameId {
    pub(crate) name: String,
    pub(crate) fingerprint: u64,
}
