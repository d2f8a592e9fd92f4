//! PUCT tree search. Many trees grow in step, so that their leaves are evaluated as one batch.

mod prediction;
mod tree;

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(crate) use self::{
    prediction::Prediction,
    tree::{Tree, best},
};
use crate::SearchConfig;

/// Predictions are kept from one search to the next, up to this many moves' worth.
const MOST_MOVES_CACHED: usize = 4_000_000;

/// About the most bytes that a search of so many trees holds.
pub(crate) fn memory(config: &SearchConfig, trees: usize, most_moves: usize) -> f64 {
    let edges = trees as f64 * f64::from(config.simulations + 1) * most_moves as f64;
    edges * Tree::<u32>::BYTES_A_MOVE as f64 + (16 * MOST_MOVES_CACHED) as f64
}

pub(crate) struct Search<'a, P, F> {
    config: &'a SearchConfig,
    evaluate: F,
    cache: FxHashMap<P, Prediction<P>>,
    moves_cached: usize,
    /// How many states have been evaluated.
    pub asked: usize,
}

impl<'a, P: Copy + Ord + Hash, F: FnMut(&[P]) -> Vec<Prediction<P>>> Search<'a, P, F> {
    pub fn new(config: &'a SearchConfig, evaluate: F) -> Self {
        Self { config, evaluate, cache: FxHashMap::default(), moves_cached: 0, asked: 0 }
    }

    /// Grows a tree from each root. `prepare` may first alter the root's priors.
    pub fn run(&mut self, roots: &[P], mut prepare: impl FnMut(&mut Tree<P>)) -> Vec<Tree<P>> {
        if self.moves_cached > MOST_MOVES_CACHED {
            self.cache.clear();
            self.moves_cached = 0;
        }
        self.learn(roots.to_vec());
        let mut trees: Vec<_> = roots.iter().map(|root| Tree::new(&self.cache[root])).collect();
        trees.iter_mut().for_each(&mut prepare);
        loop {
            let grow = |tree: &mut Tree<P>| tree.grow(self.config, |leaf| self.cache.get(&leaf));
            let leaves: Vec<_> = trees.iter_mut().filter_map(grow).collect();
            if leaves.is_empty() {
                return trees;
            }
            self.learn(leaves);
        }
    }

    fn learn(&mut self, mut states: Vec<P>) {
        states.retain(|state| !self.cache.contains_key(state));
        states.sort_unstable();
        states.dedup();
        self.asked += states.len();
        for (&state, prediction) in states.iter().zip((self.evaluate)(&states)) {
            self.moves_cached += prediction.children.len();
            self.cache.insert(state, prediction);
        }
    }
}

#[cfg(test)]
mod tests {
    use chomp_rules::{Chomp, Game, State};

    use super::*;

    /// The game, and whether each state is lost, by brute force.
    fn solved(board: &str) -> (Chomp, Vec<bool>) {
        let game = Chomp::new(board.parse().unwrap()).unwrap();
        let mut is_lost: Vec<bool> = Vec::new();
        for state in game.states() {
            is_lost.push(game.children(state).iter().all(|child| !is_lost[child.index()]));
        }
        (game, is_lost)
    }

    /// How many won states the search misplays, with a network that has these outputs.
    fn mistakes(board: &str, simulations: u32, logit: impl Fn(bool) -> f32) -> usize {
        let (game, is_lost) = solved(board);
        let evaluate = |states: &[State]| {
            let prediction = |&state: &State| {
                // The policy loves every illegal move, and is indifferent to the legal ones.
                let mut outputs = vec![50.0; 1 + game.move_count()];
                game.each_move(state, |step, _| outputs[1 + game.move_index(step)] = 0.0);
                outputs[0] = logit(is_lost[state.index()]);
                Prediction::from_heads(&game, state, &outputs)
            };
            states.iter().map(prediction).collect()
        };
        let config = SearchConfig { simulations, ..SearchConfig::default() };
        let won: Vec<_> = game.states().filter(|state| !is_lost[state.index()]).collect();
        let trees = Search::new(&config, evaluate).run(&won, |_| {});
        for (&state, tree) in won.iter().zip(&trees) {
            let (children, visits): (Vec<_>, Vec<_>) = tree.visits().unzip();
            assert_eq!((children, visits.iter().sum()), (game.children(state), simulations));
        }
        trees.iter().filter(|tree| !is_lost[tree.choice().unwrap().index()]).count()
    }

    #[test]
    fn true_values_lead_to_winning_moves_and_inverted_ones_do_not() {
        assert_eq!(mistakes("4x5", 60, |is_lost| if is_lost { 9.0 } else { -9.0 }), 0);
        assert!(mistakes("4x5", 60, |is_lost| if is_lost { -9.0 } else { 9.0 }) > 50);
    }

    #[test]
    fn with_no_knowledge_the_rules_alone_solve_a_small_board() {
        assert_eq!(mistakes("3x3", 3_000, |_| 0.0), 0);
        assert!(mistakes("3x3", 1, |_| 0.0) > 5);
    }
}
