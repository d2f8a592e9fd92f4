//! Games of the learner against itself, played in step so that the network sees large batches.

use chomp_rules::{Game, State};
use rand::seq::IndexedRandom;

use super::memory::{Logits, Memory};
use crate::{SelfPlayConfig, random::Stream, subgame::Subgame};

/// Plays an iteration's games to their ends, visiting every position on the way, unless the time
/// is up first.
pub(super) fn play(
    memory: &mut Memory,
    game: &Subgame<'_, impl Game>,
    network: Option<Logits<'_>>,
    config: &SelfPlayConfig,
    is_late: impl Fn() -> bool,
    rng: &mut Stream,
) {
    let mut games = game.random_starts(config.games, config.random_starts, rng);
    while !games.is_empty() && !is_late() {
        let (mut next, mut losing) = (Vec::new(), Vec::new());
        for state in games {
            match memory.visit(game, state) {
                Some(winning) => next.push(winning),
                None => losing.push(game.children(state)),
            }
        }
        memory.predict(losing.concat(), network);
        next.extend(losing.iter().filter_map(|children| best_try(memory, children, rng)));
        games = next;
    }
}

/// A player who knows no winning move draws one from the network's policy.
fn best_try(memory: &Memory, children: &[State], rng: &mut Stream) -> Option<State> {
    let top = children.iter().map(|&child| memory.logit(child)).fold(f32::MIN, f32::max);
    children.choose_weighted(rng, |&child| (memory.logit(child) - top).exp()).ok().copied()
}
