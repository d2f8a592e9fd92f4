//! A game's positions in two parts, to train on and to test on, and how much the one gives away
//! of the other.

use std::iter;

use chomp_rules::{Game, State, Strategy};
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
            SplitBy::Orbit => self.of_each(|state| game.canonical(&state).0),
            SplitBy::Size => self.of_each(|state| game.size(&state)),
            SplitBy::Box(inner) => {
                return Some(self.outside(inner.or_else(|| self.box_leaving(share))?));
            }
        };
        let mut counts = vec![0_u32; 1 + groups.iter().max().map_or(0, |&most| most as usize)];
        groups.iter().for_each(|&group| counts[group as usize] += 1);
        let mut order = Vec::from_iter((0..counts.len()).rev().filter(|&group| counts[group] > 0));
        if by != SplitBy::Size {
            order.shuffle(rng);
        }
        let (mut taken, mut is_held) = (0.0, vec![false; counts.len()]);
        for (group, count) in order.into_iter().map(|group| (group, f64::from(counts[group]))) {
            if taken > 0.0 && taken + count / 2.0 > wanted {
                break;
            }
            (taken, is_held[group]) = (taken + count, true);
        }
        Some(groups.into_iter().map(|group| is_held[group as usize]).collect())
    }

    /// Something of each state, found on every thread.
    fn of_each<T: Send + Clone>(&self, find: impl Fn(State) -> T + Sync) -> Vec<T> {
        let count = self.game.state_count();
        let batch = |first: u64| {
            Vec::from_iter((first..count.min(first + Strategy::BATCH as u64)).map(State).map(&find))
        };
        self.context.map((0..count).step_by(Strategy::BATCH), batch).concat()
    }

    /// A position is inside another if it has no move that the other lacks.
    fn is_inside(&self, inner: State) -> impl Fn(State) -> bool + Sync {
        let (game, mut has) = (self.game, vec![false; self.game.action_count()]);
        game.moves(&inner).for_each(|step| has[game.action(step)] = true);
        move |state| game.moves(&state).all(|step| has[game.action(step)])
    }

    fn outside(&self, inner: State) -> Vec<bool> {
        let is_seen = self.has_twin_among(&self.of_each(self.is_inside(inner)));
        is_seen.into_iter().map(|is_seen| !is_seen).collect()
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

    /// Whether each state, or a twin of it, is a member.
    fn has_twin_among(&self, is_member: &[bool]) -> Vec<bool> {
        let twins = self.of_each(|state| self.game.canonical(&state));
        let mut is_marked = vec![false; twins.len()];
        iter::zip(&twins, is_member)
            .for_each(|(twin, is_member)| is_marked[twin.index()] |= is_member);
        twins.iter().map(|twin| is_marked[twin.index()]).collect()
    }

    /// The leaks of a split.
    pub fn leaks(&self, is_test: &[bool]) -> Leaks {
        let is_trained = Vec::from_iter(is_test.iter().map(|is_test| !is_test));
        let gives_away = self.of_each(|state| is_trained[state.index()] && !self.is_won(state));
        let has_such_child = self.of_each(|state| {
            is_test[state.index()] && self.game.children(&state).any(|it| gives_away[it.index()])
        });
        let in_test =
            |all: Vec<bool>| iter::zip(all, is_test).filter_map(|(it, is)| is.then_some(it)).sum();
        Leaks { twin: in_test(self.has_twin_among(&is_trained)), child: in_test(has_such_child) }
    }
}
