//! PUCT tree search. Many trees grow in step, so that their leaves are evaluated as one batch.

mod prediction;
mod tree;

use std::hash::Hash;

use chomp_rules::Rules;
use rustc_hash::FxHashMap;

pub(crate) use self::{
    prediction::Prediction,
    tree::{Tree, greatest},
};
use crate::SearchConfig;

/// Predictions are kept from one search to the next, up to this many moves' worth.
const MOST_MOVES_CACHED: usize = 4_000_000;

/// About the most bytes that a search of so many trees holds.
pub(crate) fn memory(config: &SearchConfig, trees: usize, most_moves: usize) -> f64 {
    let edges = trees as f64 * f64::from(config.simulations + 1) * most_moves as f64;
    edges * tree::BYTES_A_MOVE as f64 + (16 * MOST_MOVES_CACHED) as f64
}

/// Where each of a position's moves is among a policy head's outputs.
pub(crate) fn actions<R: Rules>(rules: &R, position: &R::Position) -> Vec<usize> {
    rules.moves(position).map(|step| rules.action(step)).collect()
}

/// What one of a position's moves leaves. They count from 0, in the order of the rules.
pub(crate) fn nth_child<R: Rules>(rules: &R, position: &R::Position, index: usize) -> R::Position {
    let child = rules.moves(position).nth(index).and_then(|step| rules.after(position, step));
    child.expect("the position has so many moves")
}

pub(crate) struct Search<'a, P, F, C> {
    config: &'a SearchConfig,
    predict: F,
    child: C,
    cache: FxHashMap<P, tree::Leaf>,
    moves_cached: usize,
    /// How many positions have been evaluated.
    pub asked: usize,
}

impl<'a, P, F, C> Search<'a, P, F, C>
where
    P: Clone + Ord + Hash,
    F: FnMut(&[P]) -> Vec<Prediction>,
    C: Fn(&P, usize) -> P,
{
    /// `child` makes one of the moves of a position's prediction.
    pub fn new(config: &'a SearchConfig, predict: F, child: C) -> Self {
        Self { config, predict, child, cache: FxHashMap::default(), moves_cached: 0, asked: 0 }
    }

    /// Grows a tree from each root. `prepare` may first alter the root's priors.
    pub fn run(&mut self, roots: &[P], mut prepare: impl FnMut(&mut Tree<P>)) -> Vec<Tree<P>> {
        if self.moves_cached > MOST_MOVES_CACHED {
            self.cache.clear();
            self.moves_cached = 0;
        }
        self.evaluate(roots.to_vec());
        let plant = |root: &P| Tree::new(root.clone(), &self.cache[root]);
        let mut trees: Vec<_> = roots.iter().map(plant).collect();
        trees.iter_mut().for_each(&mut prepare);
        loop {
            let known = |leaf: &P| self.cache.get(leaf);
            let grow = |tree: &mut Tree<P>| tree.grow(self.config, &self.child, known);
            let leaves: Vec<_> = trees.iter_mut().filter_map(grow).collect();
            if leaves.is_empty() {
                return trees;
            }
            self.evaluate(leaves);
        }
    }

    fn evaluate(&mut self, mut positions: Vec<P>) {
        positions.retain(|position| !self.cache.contains_key(position));
        positions.sort_unstable();
        positions.dedup();
        self.asked += positions.len();
        let predictions = (self.predict)(&positions);
        for (position, prediction) in positions.into_iter().zip(predictions) {
            self.moves_cached += prediction.logits.len();
            self.cache.insert(position, prediction.into());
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
        for state in game.positions() {
            is_lost.push(game.children(&state).all(|child| !is_lost[child.index()]));
        }
        (game, is_lost)
    }

    /// How many won states the search misplays, with a network that has these outputs.
    fn mistakes(board: &str, simulations: u32, logit: impl Fn(bool) -> f32) -> usize {
        let (game, is_lost) = solved(board);
        let evaluate = |states: &[State]| {
            let prediction = |&state: &State| {
                // The policy loves every illegal move, and is indifferent to the legal ones.
                let mut outputs = vec![50.0; 1 + game.action_count()];
                actions(&game, &state).into_iter().for_each(|action| outputs[1 + action] = 0.0);
                outputs[0] = logit(is_lost[state.index()]);
                Prediction::from_heads(actions(&game, &state), &outputs)
            };
            states.iter().map(prediction).collect()
        };
        let config = SearchConfig { simulations, ..SearchConfig::default() };
        let won: Vec<_> = game.positions().filter(|state| !is_lost[state.index()]).collect();
        let child = |state: &State, index| nth_child(&game, state, index);
        let trees = Search::new(&config, evaluate, child).run(&won, |_| {});
        let is_mistake = |&(&state, tree): &(&State, &Tree<State>)| {
            let children: Vec<_> = game.children(&state).collect();
            assert_eq!((tree.visits().count(), tree.visits().sum()), (children.len(), simulations));
            !is_lost[children[tree.top_k(1)[0]].index()]
        };
        won.iter().zip(&trees).filter(is_mistake).count()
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
