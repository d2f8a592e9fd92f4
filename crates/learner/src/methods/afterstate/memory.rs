//! What the learner believes of the positions that it has visited, and what the network last
//! said of each position.

use chomp_rules::{Game, Outcome, State};
use serde::{Deserialize, Serialize};

use crate::subgame::Subgame;

/// Anything that gives each state a logit for "the player to move here loses".
pub(super) type Logits<'a> = &'a dyn Fn(&[State]) -> Vec<f32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Belief {
    Unvisited,
    /// No child is believed lost.
    Lost,
    /// This child is believed lost.
    WonBy(u32),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    beliefs: Vec<Belief>,
    /// The network's latest logits, some of them from many iterations ago.
    logits: Vec<f32>,
    /// Which logits are of this iteration.
    #[serde(skip)]
    is_fresh: Vec<bool>,
}

impl Memory {
    /// With its saved copy, and a place in each of the lists of states that an iteration makes.
    pub const BYTES_A_STATE: usize =
        3 * (size_of::<Belief>() + size_of::<f32>()) + 3 * size_of::<State>();

    pub fn new(game: &Subgame<'_, impl Game>) -> Self {
        let count = game.state_count() as usize;
        Self {
            beliefs: vec![Belief::Unvisited; count],
            logits: vec![0.0; count],
            is_fresh: vec![false; count],
        }
    }

    pub fn fits(&self, game: &Subgame<'_, impl Game>) -> bool {
        let is_sound = |(state, belief): (u32, &Belief)| match *belief {
            Belief::WonBy(child) => child < state,
            _ => true,
        };
        [self.beliefs.len(), self.logits.len()] == [game.state_count() as usize; 2]
            && (0..).zip(&self.beliefs).all(is_sound)
    }

    /// Makes every logit stale, since the network has been trained.
    pub fn begin_iteration(&mut self) {
        self.is_fresh = vec![false; self.logits.len()];
    }

    pub fn is_fresh(&self, state: State) -> bool {
        self.is_fresh[state.index()]
    }

    pub fn outcome(&self, state: State) -> Option<Outcome> {
        match self.beliefs[state.index()] {
            Belief::Unvisited => None,
            Belief::Lost => Some(Outcome::Loss),
            Belief::WonBy(_) => Some(Outcome::Win),
        }
    }

    pub fn is_lost(&self, state: State) -> bool {
        self.beliefs[state.index()] == Belief::Lost
    }

    pub fn logit(&self, state: State) -> f32 {
        self.logits[state.index()]
    }

    /// How firmly the network last agreed with the memory, which expects the unvisited to be won.
    pub fn agreement(&self, state: State) -> f32 {
        if self.is_lost(state) { self.logit(state) } else { -self.logit(state) }
    }

    /// Asks the network about those states that it has not yet seen in this iteration.
    pub fn predict(&mut self, mut states: Vec<State>, network: Option<Logits<'_>>) {
        let Some(network) = network else { return };
        states.retain(|state| !std::mem::replace(&mut self.is_fresh[state.index()], true));
        for (state, logit) in states.iter().zip(network(&states)) {
            self.logits[state.index()] = if logit.is_finite() { logit } else { 0.0 };
        }
    }

    /// Believes of a state what follows from its children, and returns the one that wins it.
    pub fn visit(&mut self, game: &Subgame<'_, impl Game>, state: State) -> Option<State> {
        if let Belief::WonBy(child) = self.beliefs[state.index()]
            && self.is_lost(State(child.into()))
        {
            return Some(State(child.into()));
        }
        let winning = game.children(state).into_iter().rfind(|&child| self.is_lost(child));
        self.beliefs[state.index()] =
            winning.map_or(Belief::Lost, |child| Belief::WonBy(child.0 as u32));
        winning
    }

    /// Goes over the whole memory, children first, so that a correction reaches the top at once.
    pub fn back_up(&mut self, game: &Subgame<'_, impl Game>) {
        for state in game.states() {
            if self.outcome(state).is_some() {
                self.visit(game, state);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use chomp_rules::{Chomp, Rules};

    use super::*;

    #[test]
    fn one_backup_corrects_beliefs_that_were_formed_from_the_top_down() {
        let whole = Chomp::new("2x9".parse().unwrap()).unwrap();
        let game = Subgame::new(&whole, false, Default::default());
        let is_lost = |state| {
            let position = whole.write(&game.member(state));
            position.row_length(1) == position.row_length(2) + 1
        };
        let mut memory = Memory::new(&game);
        for state in game.states().rev() {
            memory.visit(&game, state);
        }
        assert!(game.states().all(|state| memory.is_lost(state)));

        memory.back_up(&game);
        assert!(game.states().all(|state| memory.is_lost(state) == is_lost(state)));
    }
}
