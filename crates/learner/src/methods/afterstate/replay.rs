//! Batches from the memory.

use chomp_rules::{Game, State};
use rand::{RngExt, distr::weighted::WeightedIndex, seq::IndexedRandom};

use super::memory::Memory;
use crate::{TrainingConfig, network::Target, random::Stream, subgame::Subgame};

/// A position's weight falls off with the network's agreement on this scale of logits.
const SOFTNESS: f32 = 2.0;
/// From this agreement on, it has no weight.
const SURE: f32 = 8.0;

/// The visited positions, by belief. Lost ones are rare, and so are drawn more often.
pub(super) struct ReplayBuffer {
    lost: Pool,
    won: Pool,
}

struct Pool {
    all: Vec<State>,
    /// Those on which the network is wrong or unsure, and their weights if there are any.
    hard: Vec<State>,
    weights: Option<WeightedIndex<f32>>,
}

impl Pool {
    fn new(memory: &Memory, all: Vec<State>) -> Self {
        let hard: Vec<_> = all.iter().copied().filter(|&s| memory.agreement(s) < SURE).collect();
        let doubt = |&state: &State| (1.0 + (memory.agreement(state) / SOFTNESS).exp()).recip();
        Self { weights: WeightedIndex::new(hard.iter().map(doubt)).ok(), hard, all }
    }

    fn draw(&self, hard_share: f64, rng: &mut Stream) -> State {
        match &self.weights {
            Some(weights) if rng.random_bool(hard_share) => self.hard[rng.sample(weights)],
            _ => *self.all.choose(rng).expect("no one draws from an empty pool"),
        }
    }
}

impl ReplayBuffer {
    pub fn new(memory: &Memory, game: &Subgame<'_, impl Game>) -> Self {
        let visited = game.states().filter(|&state| memory.outcome(state).is_some());
        let (lost, won) = visited.partition(|&state| memory.is_lost(state));
        Self { lost: Pool::new(memory, lost), won: Pool::new(memory, won) }
    }

    pub fn batch(&self, config: &TrainingConfig, rng: &mut Stream) -> (Vec<State>, Vec<Target>) {
        let example = |_| {
            // The smallest position that a game has visited is always believed lost.
            let is_lost = self.won.all.is_empty() || rng.random_bool(config.lost_share);
            let pool = if is_lost { &self.lost } else { &self.won };
            (pool.draw(config.hard_share, rng), Target::outcome(is_lost))
        };
        (0..config.batch).map(example).collect()
    }
}
