use std::hash::{DefaultHasher, Hash, Hasher};

use crate::{Coords, Game, Outcome, State, Written, excerpt};

/// Knows the true outcome of every position of a [`Game`].
pub trait Oracle: Sync {
    /// The outcome for the player to move.
    fn outcome(&self, state: State) -> Outcome;

    /// The game whose states it knows. A judge refuses the oracle of another.
    fn game(&self) -> &GameId;
}

/// Tells games apart by how their positions are numbered. It is not to be stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameId {
    /// The whole board, in words.
    pub name: String,
    fingerprint: u64,
}

impl GameId {
    /// The identity of a game: its number of states, and the moves from a sample of them.
    pub fn of<G: Game>(game: &G) -> Self {
        const SAMPLED: u64 = 16;
        let (mut hasher, count) = (DefaultHasher::new(), game.state_count());
        for state in (0..count).rev().step_by(count.div_ceil(SAMPLED) as usize).map(State) {
            state.hash(&mut hasher);
            game.children(&game.unrank(state)).for_each(|child| game.rank(child).hash(&mut hasher));
        }
        let name = excerpt(&game.write(&game.whole()).written(Coords::Standard));
        Self { name, fingerprint: hasher.finish() }
    }
}
