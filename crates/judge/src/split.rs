//! A game's positions in two parts, to train on and to test on, and how much the one gives away
//! of the other.

use std::collections::BTreeMap;

use chomp_rules::{Game, State};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use crate::{Judge, Tally};

/// The states from which a box's share of the game is estimated.
const PROBES: u64 = 4096;

/// What goes to the test together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SplitBy {
    /// Any positions.
    Random,
    /// A position and its twins.
    Orbit,
    /// The largest sizes.
    Size,
    /// All that does not fit inside this position, however turned. By default it is the largest
    /// start that leaves enough.
    Box(Option<State>),
}

/// The test positions of which training has seen something.
#[derive(Clone, Copy, Debug)]
pub struct Leaks {
    /// The test positions that have a twin among the training positions.
    pub twin: Tally,
    /// The test positions that have a winning move to a training position.
    pub child: Tally,
}

impl<G: Game<Position = State>> Judge<'_, G> {
    /// Whether each state is held out for the test, which gets about a `share` of them. `None` if
    /// a box is wanted, and no start is one.
    pub fn split(&self, by: SplitBy, share: f64, seed: u64) -> Option<Vec<bool>> {
        let (game, rng) = (self.game, &mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let wanted = share * game.state_count() as f64;
        let groups: Vec<_> = match by {
            SplitBy::Random => game.positions().map(|state| state.0).collect(),
            SplitBy::Orbit => game.positions().map(|state| game.canonical(&state).0).collect(),
            SplitBy::Size => game.positions().map(|state| game.size(&state)).collect(),
            SplitBy::Box(inner) => {
                return Some(self.outside(inner.or_else(|| self.box_leaving(share))?));
            }
        };
        let mut counts = BTreeMap::new();
        groups.iter().for_each(|&group| *counts.entry(group).or_insert(0.0) += 1.0);
        let mut order: Vec<_> = counts.into_iter().rev().collect();
        if by != SplitBy::Size {
            order.shuffle(rng);
        }
        let (mut taken, mut is_held) =
            (0.0, vec![false; 1 + groups.iter().max().map_or(0, |&most| most as usize)]);
        for (group, count) in order {
            if taken > 0.0 && taken + count / 2.0 > wanted {
                break;
            }
            (taken, is_held[group as usize]) = (taken + count, true);
        }
        Some(groups.into_iter().map(|group| is_held[group as usize]).collect())
    }

    /// A position is inside another if it has no move that the other lacks.
    fn is_inside(&self, inner: State) -> impl Fn(State) -> bool {
        let (game, mut has) = (self.game, vec![false; self.game.action_count()]);
        game.moves(&inner).for_each(|step| has[game.action(step)] = true);
        move |state| game.moves(&state).all(|step| has[game.action(step)])
    }

    fn outside(&self, inner: State) -> Vec<bool> {
        let (game, is_inside) = (self.game, self.is_inside(inner));
        let seen = self.orbits_of(game.positions().filter(|&state| is_inside(state)));
        game.positions().map(|state| !seen[game.canonical(&state).index()]).collect()
    }

    fn box_leaving(&self, share: f64) -> Option<State> {
        let (game, mut starts) = (self.game, self.game.starts());
        starts.sort_by_key(|start| game.size(start));
        let probes = (0..game.state_count()).step_by(game.state_count().div_ceil(PROBES) as usize);
        starts.into_iter().rev().find(|&start| {
            let is_inside = self.is_inside(start);
            let outside: Tally = probes.clone().map(|state| !is_inside(State(state))).sum();
            outside.share().is_some_and(|left| left >= share) && self.outside(start).contains(&true)
        })
    }

    /// Marks the state that stands for each of these.
    fn orbits_of(&self, states: impl Iterator<Item = State>) -> Vec<bool> {
        let mut is_marked = vec![false; self.game.state_count() as usize];
        states.for_each(|state| is_marked[self.game.canonical(&state).index()] = true);
        is_marked
    }

    /// The leaks of a split.
    pub fn leaks(&self, is_test: &[bool]) -> Leaks {
        let (game, is_trained) = (self.game, |state: State| !is_test[state.index()]);
        let seen = self.orbits_of(game.positions().filter(|&state| is_trained(state)));
        let tested = || game.positions().filter(|&state| !is_trained(state));
        let gives_away = |child: State| is_trained(child) && !self.is_won(child);
        Leaks {
            twin: tested().map(|state| seen[game.canonical(&state).index()]).sum(),
            child: tested().map(|state| game.children(&state).any(gives_away)).sum(),
        }
    }
}
