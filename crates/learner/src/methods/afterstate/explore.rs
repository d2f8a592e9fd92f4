//! Positions worth a look that games may not reach.

use chomp_rules::{Game, State};
use rand::seq::{IndexedRandom, SliceRandom};
use rustc_hash::FxHashSet;

use super::memory::Memory;
use crate::{SelfPlayConfig, random::Stream, subgame::Subgame};

/// Positions to ask the network about, to notice what it has wrong: up to half on which it was in
/// doubt, and the rest from anywhere.
pub(super) fn reviews(
    memory: &Memory,
    game: &Subgame<'_, impl Game>,
    config: &SelfPlayConfig,
    rng: &mut Stream,
) -> Vec<State> {
    let is_doubted = |&state: &State| f64::from(memory.agreement(state)) < config.margin;
    let doubted: Vec<_> = game.states().filter(is_doubted).collect();
    let mut reviews: Vec<_> = doubted.sample(rng, config.reviews / 2).copied().collect();
    reviews.resize_with(config.reviews, || game.random_state(rng));
    reviews
}

/// The unvisited positions that the network thinks most likely to be lost.
pub(super) fn surprises(
    memory: &Memory,
    game: &Subgame<'_, impl Game>,
    config: &SelfPlayConfig,
) -> Vec<State> {
    let is_surprise = |&state: &State| {
        memory.is_fresh(state)
            && memory.outcome(state).is_none()
            && f64::from(memory.agreement(state)) < config.margin
    };
    let mut surprises: Vec<_> = game.states().filter(is_surprise).collect();
    most_suspect_first(memory, &mut surprises, config.surprises);
    surprises
}

/// Unvisited replies to the smallest positions believed lost. That belief is only as good as the
/// answer to every move, and the network says which to try first.
pub(super) fn refutations(
    memory: &Memory,
    game: &Subgame<'_, impl Game>,
    config: &SelfPlayConfig,
    rng: &mut Stream,
) -> Vec<State> {
    let mut taken = FxHashSet::default();
    let replies = |claim| {
        let mut replies = game.children(claim);
        replies.retain(|&reply| memory.outcome(reply).is_none());
        replies.shuffle(rng);
        most_suspect_first(memory, &mut replies, config.replies);
        replies
    };
    let claims = game.states().filter(|&state| memory.is_lost(state));
    claims.flat_map(replies).filter(|&reply| taken.insert(reply)).take(config.refutations).collect()
}

fn most_suspect_first(memory: &Memory, states: &mut Vec<State>, most: usize) {
    states.sort_by(|&a, &b| memory.logit(b).total_cmp(&memory.logit(a)));
    states.truncate(most);
}

#[cfg(test)]
mod tests {
    use chomp_rules::{Chomp, Rules};

    use super::*;
    use crate::random;

    #[test]
    fn the_networks_suspicion_is_reviewed_visited_and_tried_first() {
        let whole = Chomp::new("2x3".parse().unwrap()).unwrap();
        let game = Subgame::new(&whole, false, Default::default());
        let state = |text: &str| game.place(whole.read(&text.parse().unwrap()).unwrap()).unwrap();
        let (claim, suspect) = (state("3,2"), state("3,1"));
        let network = |states: &[State]| {
            let logit = |&s| {
                if s == suspect {
                    -1.0
                } else if s == claim {
                    9.0
                } else {
                    -9.0
                }
            };
            states.iter().map(logit).collect()
        };
        let mut memory = Memory::new(&game);
        memory.visit(&game, claim);
        memory.predict(game.states().collect(), Some(&network));

        let mut rng = random::stream(0, 0);
        let config = SelfPlayConfig { reviews: 4, replies: 1, ..SelfPlayConfig::default() };
        assert!(reviews(&memory, &game, &config, &mut rng)[..2].contains(&suspect));
        assert_eq!(surprises(&memory, &game, &config), [suspect]);
        assert_eq!(refutations(&memory, &game, &config, &mut rng), [suspect]);
        let wide = SelfPlayConfig { replies: 99, ..config };
        assert_eq!(refutations(&memory, &game, &wide, &mut rng).len(), 4);
    }
}
