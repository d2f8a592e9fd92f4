use std::collections::VecDeque;

use chomp_rules::{Game, State};
use serde::{Deserialize, Serialize};

use crate::subgame::Subgame;

/// One move of a game of self-play.
#[derive(Serialize, Deserialize)]
pub(super) struct PlayedMove {
    pub state: State,
    /// The simulations that went to each move, in the game's order of moves.
    pub visits: Vec<u16>,
    /// Whether the player to move went on to lose.
    pub is_lost: bool,
}

/// The games of the latest iterations.
#[derive(Serialize, Deserialize)]
pub(super) struct History {
    iterations: VecDeque<Vec<PlayedMove>>,
    is_visited: Vec<bool>,
}

impl History {
    /// With its saved copies.
    pub const BYTES_A_STATE: usize = 4;

    pub fn new(game: &Subgame<'_, impl Game>) -> Self {
        Self { iterations: VecDeque::new(), is_visited: vec![false; game.state_count() as usize] }
    }

    pub fn fits(&self, game: &Subgame<'_, impl Game>) -> bool {
        self.is_visited.len() == game.state_count() as usize
            && self.iterations.iter().flatten().all(|played| played.state.0 < game.state_count())
    }

    pub fn is_visited(&self, state: State) -> bool {
        self.is_visited[state.index()]
    }

    /// Adds an iteration's moves, and forgets those from before the window.
    pub fn push(&mut self, examples: Vec<PlayedMove>, window: usize) {
        examples.iter().for_each(|played| self.is_visited[played.state.index()] = true);
        self.iterations.push_back(examples);
        self.iterations.drain(..self.iterations.len().saturating_sub(window));
    }

    pub fn examples(&self) -> Vec<&PlayedMove> {
        self.iterations.iter().flatten().collect()
    }
}
