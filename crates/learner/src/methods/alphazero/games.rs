//! Games in which every move is searched.

use chomp_rules::{Encode, Game, State};
use rand::{RngExt, seq::IndexedRandom};
use rand_distr::Gamma;

use super::history::PlayedMove;
use crate::{
    SearchConfig,
    network::Padding,
    random::Stream,
    search::{Prediction, Search, Tree, actions},
    subgame::Subgame,
    trainer::Trainer,
};

/// The games that one thread plays in step.
pub(super) const IN_STEP: usize = 128;

/// Plays from each start to the end. Returns the moves, and the number of positions evaluated.
/// Games that are still running at the deadline are dropped.
pub(super) fn play(
    game: &Subgame<'_, impl Game + Encode>,
    trainer: &Trainer<'_>,
    starts: &[State],
    config: &SearchConfig,
    rng: &mut Stream,
) -> (Vec<PlayedMove>, usize) {
    let predict = |states: &[State]| {
        let outputs = game.encoded(states, |shown| trainer.network.outputs(shown, Padding::None));
        let heads = states.iter().zip(outputs.chunks(1 + game.whole.action_count()));
        let prediction = |(&state, outputs)| {
            Prediction::from_heads(actions(game.whole, &game.member(state)), outputs)
        };
        heads.map(prediction).collect()
    };
    let mut search = Search::new(config, predict, |&state, index| game.nth_child(state, index));
    let mut finished = Vec::new();
    let mut running: Vec<(State, Vec<PlayedMove>)> =
        starts.iter().map(|&s| (s, Vec::new())).collect();
    while !running.is_empty() && !trainer.is_late() {
        let roots: Vec<_> = running.iter().map(|&(state, _)| state).collect();
        let mut trees = search.run(&roots, |tree| add_noise(tree, config, rng)).into_iter();
        running.retain_mut(|(state, moves)| {
            let tree = trees.next().expect("each root has a tree");
            let visits: Vec<_> = tree.visits().enumerate().collect();
            let choice = if moves.len() < config.sampled_moves {
                visits.choose_weighted(rng, |&(_, visits)| visits).ok().map(|&(index, _)| index)
            } else {
                tree.top_k(1).pop()
            };
            let Some(choice) = choice else {
                // Whoever moved last has won.
                moves.iter_mut().rev().skip(1).step_by(2).for_each(|step| step.is_lost = true);
                finished.append(moves);
                return false;
            };
            let visits = visits.iter().map(|&(_, visits)| visits as u16).collect();
            moves.push(PlayedMove { state: *state, visits, is_lost: false });
            *state = game.nth_child(*state, choice);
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
