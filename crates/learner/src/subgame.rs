//! A game as the methods with tables see it: each pair of twins once, and the smallest first.

use chomp_rules::{Encode, Game, Positions, State};
use rand::{RngExt, seq::IndexedRandom};

use crate::{Syllabus, random::Stream, search::nth_child};

const OUTSIDE: u32 = u32::MAX;

pub(crate) const BYTES_A_STATE: usize = 4 * size_of::<u32>();

/// A part of a game, renumbered.
pub(crate) struct Subgame<'a, G> {
    pub whole: &'a G,
    /// For each state here, the game's state that stands for it.
    members: Vec<u32>,
    /// For each of the game's states, its state here.
    places: Vec<u32>,
}

impl<'a, G: Game> Subgame<'a, G> {
    /// The positions of a syllabus, and their twins.
    pub fn new(game: &'a G, symmetric: bool, syllabus: Syllabus<'_>) -> Self {
        let twin = |position| Some(game.canonical(&position)).filter(|&twin| game.contains(twin));
        let stand_in = |position| symmetric.then(|| twin(position)).flatten().unwrap_or(position);
        let stand_ins: Vec<_> =
            game.positions().map(|at| game.rank(stand_in(at)).0 as u32).collect();
        let allowed = game.positions().zip(&stand_ins).filter(|(at, _)| syllabus.allows(game, at));
        let mut members: Vec<_> = allowed.map(|(_, &stand_in)| stand_in).collect();
        members.sort_unstable();
        members.dedup();
        members.sort_by_cached_key(|&member| game.size(&game.unrank(State(member.into()))) as u32);
        let mut numbers = vec![OUTSIDE; stand_ins.len()];
        for (number, &member) in (0..).zip(&members) {
            numbers[member as usize] = number;
        }
        let places = stand_ins.into_iter().map(|stand_in| numbers[stand_in as usize]).collect();
        Self { whole: game, members, places }
    }

    pub fn state_count(&self) -> u64 {
        self.members.len() as u64
    }

    pub fn states(&self) -> impl DoubleEndedIterator<Item = State> + use<G> {
        (0..self.state_count()).map(State)
    }

    /// The state here of one of the game's.
    pub fn place(&self, state: State) -> Option<State> {
        Some(self.places[state.index()])
            .filter(|&place| place != OUTSIDE)
            .map(|at| State(at.into()))
    }

    /// The game's position that stands for a state here.
    pub fn member(&self, state: State) -> G::Position {
        self.whole.unrank(State(self.members[state.index()].into()))
    }

    /// No move leads out of a syllabus.
    fn place_of_child(&self, child: G::Position) -> State {
        State(self.places[self.whole.rank(child).index()].into())
    }

    pub fn children(&self, state: State) -> Vec<State> {
        self.whole.children(&self.member(state)).map(|child| self.place_of_child(child)).collect()
    }

    pub fn nth_child(&self, state: State, index: usize) -> State {
        self.place_of_child(nth_child(self.whole, &self.member(state), index))
    }

    pub fn random_state(&self, rng: &mut Stream) -> State {
        State(rng.random_range(0..self.members.len()) as u64)
    }

    /// Where so many games of self-play begin: a share of them anywhere, and the rest at a start.
    pub fn random_starts(&self, games: usize, share: f64, rng: &mut Stream) -> Vec<State> {
        let starts = self.whole.starts().into_iter();
        let usual: Vec<_> = starts.filter_map(|start| self.place(self.whole.rank(start))).collect();
        let start = |_| match usual.choose(rng) {
            Some(&start) if !rng.random_bool(share) => start,
            _ => self.random_state(rng),
        };
        (0..games).map(start).collect()
    }

    /// Lends out some states as a network is shown them: as the whole game's.
    pub fn encoded<R>(&self, states: &[State], read: impl FnOnce(Positions<'_>) -> R) -> R
    where
        G: Encode,
    {
        let members: Vec<_> = states.iter().map(|&state| self.member(state)).collect();
        read(self.whole.encode(&members))
    }
}
