//! Players by name. A new built-in one is a [`Player`](chomp_rules::Player), and an arm below.

mod entrant;
mod networks;

use std::path::Path;

use self::entrant::Kind;
pub use self::entrant::{Entrant, supervision_mark};
use crate::{Lab, LabError};

/// How players are to play.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlayerOptions {
    /// The seed of `random`.
    pub seed: u64,
    /// A network's simulations of tree search for each move; with 0, it plays alone.
    pub simulations: u32,
}

impl Lab {
    /// Finds a player: `exact`, `random`, `pretrained`, a checkpoint, or a run folder's latest.
    pub fn entrant(&self, name: &Path, options: &PlayerOptions) -> Result<Entrant<'_>, LabError> {
        let (kind, simulations) = match name.to_str() {
            Some("exact") => (Kind::Exact, 0),
            Some("random") => (Kind::Random { seed: options.seed }, 0),
            _ => (Kind::Network(Box::new(self.network(name)?)), options.simulations),
        };
        Ok(Entrant { name: name.display().to_string(), simulations, kind, lab: self })
    }
}
