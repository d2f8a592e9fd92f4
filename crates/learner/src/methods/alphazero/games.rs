//! Games in which every move is searched.

use chomp_rules::{Game, Numbered, State};
use rand::{RngExt, seq::IndexedRandom};
use rand_distr::Gamma;

use super::history::Example;
use crate::{
    SearchConfig,
    network::{Network, Padding, Visible},
    random::Stream,
    search::{Prediction, Search, Tree},
};

/// The games that one thread plays in step.
pub(super) const TABLE: usize = 128;

/// Plays from each start to the end. Returns the moves, and the number of positions evaluated.
pub(super) fn play(
    game: &impl Game,
    network: &dyn Network,
    starts: &[State],
    config: &SearchConfig,
    rng: &mut Stream,
) -> (Vec<Example>, usize) {
    let mut search = Search::new(config, |states: &[State]| {
        let outputs = network.outputs(Numbered(game).show(states), Padding::None);
        let heads = states.iter().zip(outputs.chunks(1 + game.move_count()));
        heads.map(|(&state, outputs)| Prediction::from_heads(game, state, outputs)).collect()
    });
    let mut finished = Vec::new();
    let mut running: Vec<(State, Vec<Example>)> = starts.iter().map(|&s| (s, Vec::new())).collect();
    while !running.is_empty() {
        let roots: Vec<_> = running.iter().map(|&(state, _)| state).collect();
        let mut trees = search.run(&roots, |tree| add_noise(tree, config, rng)).into_iter();
        running.retain_mut(|(state, moves)| {
            let tree = trees.next().expect("each root has a tree");
            let visits: Vec<_> = tree.visits().collect();
            let next = if moves.len() < config.sampled_moves {
                visits.choose_weighted(rng, |&(_, visits)| visits).ok().map(|&(child, _)| child)
            } else {
                tree.choice()
            };
            let Some(next) = next else {
                // Whoever moved last has won.
                moves.iter_mut().rev().skip(1).step_by(2).for_each(|step| step.is_lost = true);
                finished.append(moves);
                return false;
            };
            let visits = visits.iter().map(|&(_, visits)| visits as u16).collect();
            moves.push(Example { state: *state, visits, is_lost: false });
            *state = next;
            true
        });
    }
    (finished, search.asked)
}

/// Mixes Dirichlet noise into the root's priors, so that every move is tried now and then.
fn add_noise(tree: &mut Tree<State>, config: &SearchConfig, rng: &mut Stream) {
    let gamma = Gamma::new(config.noise_concentration, 1.0).expect("the config has been checked");
    let noise: Vec<f64> = tree.root_priors().map(|_| rng.sample(gamma)).collect();
    let sum = noise.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    for (prior, noise) in tree.root_priors().zip(noise) {
        *prior += (config.noise_share * (noise / sum - f64::from(*prior))) as f32;
    }
}
