//! A relative as a [`Game`], for the learner and the judge.

mod features;
mod remains;
mod symmetry;

use std::{
    fmt, mem,
    sync::{Arc, OnceLock},
};

use chomp_rules::{
    Dimensions, Encode, FeatureWriter, Game, GameId, Oracle, Positions, Rules, State,
};
use chomp_solver::{Solvable, Solver, SolverError};
use rand::{
    SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{IteratorRandom, SliceRandom},
};
use rustc_hash::FxHashMap;

pub use self::remains::Remains;
use self::{features::Features, symmetry::Symmetry};
use crate::{
    Element, GrundyTable, Relative,
    diagram::Diagram,
    order::{Order, Set},
};

/// Listing a position's children takes time in the square of its elements.
const MOST_ELEMENTS: usize = 1_000;

/// A relative whose positions are numbered. It is cheap to clone.
///
/// Taking the poison is not a move here, so the lone poison is lost for want of one.
#[derive(Clone, Debug)]
pub struct PosetGame(pub(crate) Arc<Parts>);

#[derive(Debug)]
pub(crate) struct Parts {
    pub relative: Relative,
    pub order: Order,
    pub elements: Vec<Element>,
    pub numbers: FxHashMap<Element, usize>,
    diagram: Arc<Diagram>,
    feature_count: usize,
    features: FeatureWriter,
    symmetry: Symmetry,
    outcomes: OnceLock<GrundyTable>,
}

/// The move that takes an element. [`PosetGame::element`] gives its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Take(pub(crate) usize);

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "element {}", self.0 + 1)
    }
}

impl PosetGame {
    /// Numbers a relative's positions, unless they are too many for the solver's limits.
    pub fn new(relative: &Relative, solver: &Solver) -> Result<Self, SolverError> {
        let (order, elements) = order_and_elements(relative, solver)?;
        if order.len() > MOST_ELEMENTS {
            let (job, limit) = (format!("playing {relative}"), format!("{MOST_ELEMENTS} elements"));
            return Err(SolverError::PastLimit { job, limit });
        }
        let diagram = Arc::new(Diagram::new(&order, solver, &relative.job())?);
        let (features, shared) = (Features::new(relative, &order), diagram.clone());
        Ok(Self(Arc::new(Parts {
            relative: relative.clone(),
            diagram: diagram.clone(),
            feature_count: features.count(),
            features: FeatureWriter {
                features: Box::new(move |state, inputs| {
                    features.write(diagram.members(state.0 as u32), inputs);
                }),
                cells: Box::new(move |state, cells| {
                    shared.members(state.0 as u32).for_each(|element| cells[element] = 1.0);
                }),
            },
            symmetry: Symmetry::new(relative),
            numbers: elements.iter().cloned().zip(0..).collect(),
            outcomes: OnceLock::new(),
            elements,
            order,
        })))
    }

    /// What is played.
    pub fn relative(&self) -> &Relative {
        &self.0.relative
    }

    /// What a move takes.
    ///
    /// # Panics
    ///
    /// It may, if the move is of another game.
    pub fn element(&self, take: Take) -> &Element {
        &self.0.elements[take.0]
    }

    /// Solves every position, once for the game and all its clones.
    pub fn outcomes(&self, solver: &Solver) -> Result<GrundyTable, SolverError> {
        if let Some(known) = self.0.outcomes.get() {
            return Ok(known.clone());
        }
        let values = crate::values::all(&self.0.diagram, solver, &self.0.relative.job())?;
        let table = GrundyTable::new(values, GameId::of(self));
        Ok(self.0.outcomes.get_or_init(|| table).clone())
    }

    /// Its states, or only the lost ones: in order, or so many different ones in a random order.
    pub fn listed<'a>(
        &'a self,
        truth: &'a GrundyTable,
        only_lost: bool,
        sample: Option<u32>,
        seed: u64,
    ) -> Box<dyn Iterator<Item = State> + 'a> {
        let states =
            move || self.positions().filter(move |&state| !only_lost || truth.value(state) == 0);
        let Some(size) = sample else { return Box::new(states()) };
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut drawn = states().sample(rng, self.state_count().min(size.into()) as usize);
        drawn.shuffle(rng);
        Box::new(drawn.into_iter())
    }

    pub(crate) fn members(&self, state: State) -> Set {
        let mut members = Set::with_capacity(self.0.order.len());
        self.0.diagram.members(state.0 as u32).for_each(|element| members.insert(element));
        members
    }

    /// The state of some elements and all below them.
    pub(crate) fn beneath(&self, tops: impl IntoIterator<Item = usize>) -> State {
        State(self.0.diagram.rank(&self.0.order.beneath(tops)).into())
    }
}

fn order_and_elements(
    relative: &Relative,
    solver: &Solver,
) -> Result<(Order, Vec<Element>), SolverError> {
    let job = &relative.job();
    let of_box = |cuboid: &crate::Cuboid| {
        let order = cuboid.order(solver, job)?;
        Ok((order, cuboid.cells().into_iter().skip(1).map(|cell| relative.at(cell)).collect()))
    };
    match relative {
        Relative::Box(cuboid) => of_box(cuboid),
        Relative::Divisors(divisors) => of_box(divisors.cuboid()),
        Relative::Nim(heaps) => {
            let counters: Vec<_> = heaps.counters().collect();
            let next = |index: usize| {
                counters.get(index + 1).filter(|next| next[1] > 1).map(|_| index + 1)
            };
            let order = Order::new(counters.len(), next);
            Ok((order, counters.iter().map(|counter| Element::Cell(counter.into())).collect()))
        }
        Relative::Poset(poset) => {
            let order = poset.order(&(0..poset.names().len()).collect::<Vec<_>>(), job)?;
            Ok((order, poset.names().iter().cloned().map(Element::Name).collect()))
        }
    }
}

impl Rules for PosetGame {
    type Position = State;
    type Move = Take;
    type Written = Remains;

    fn moves(&self, state: &State) -> impl Iterator<Item = Take> {
        self.0.diagram.members(state.0 as u32).map(Take)
    }

    fn children(&self, state: &State) -> impl Iterator<Item = State> {
        self.0.diagram.children(state.0 as u32).map(|child| State(child.into()))
    }

    fn after(&self, &state: &State, Take(element): Take) -> Option<State> {
        let mut members = Some(self.members(state)).filter(|members| members.contains(element))?;
        members.difference_with(self.0.order.above(element));
        Some(State(self.0.diagram.rank(&members).into()))
    }

    /// Every box inside a box, the first so many heaps, or a whole poset.
    fn starts(&self) -> Vec<State> {
        let order = &self.0.order;
        match self.relative() {
            Relative::Box(_) | Relative::Divisors(_) => {
                (0..order.len()).map(|corner| self.beneath([corner])).collect()
            }
            Relative::Nim(_) => order.tops(&order.all()).map(|top| self.beneath(0..=top)).collect(),
            Relative::Poset(_) => vec![self.whole()],
        }
    }

    fn size(&self, state: &State) -> u64 {
        self.move_count(state) + u64::from(self.relative().cuboid().is_some())
    }

    fn canonical(&self, &state: &State) -> State {
        let images = self.0.symmetry.images(&self.members(state));
        images.iter().map(|image| State(self.0.diagram.rank(image).into())).min().unwrap_or(state)
    }

    /// A network needs an output even where there is nothing to take.
    fn action_count(&self) -> usize {
        self.0.order.len().max(1)
    }

    fn action(&self, take: Take) -> usize {
        take.0
    }

    fn move_of(&self, action: usize) -> Take {
        Take(action)
    }

    fn write(&self, &state: &State) -> Remains {
        Remains { game: self.clone(), state }
    }

    /// It also reads the positions of a smaller game that fits inside this one.
    fn read(&self, Remains { game, state }: &Remains) -> Option<State> {
        if Arc::ptr_eq(&self.0, &game.0) || self.relative() == game.relative() {
            return Some(*state);
        }
        // The same names need not be in the same order.
        let is_alike = !matches!(self.relative(), Relative::Poset(_))
            && mem::discriminant(self.relative()) == mem::discriminant(game.relative());
        let numbers = game.moves(state).map(|take| self.0.numbers.get(game.element(take)).copied());
        Some(self.beneath(numbers.collect::<Option<Vec<_>>>().filter(|_| is_alike)?))
    }
}

impl Game for PosetGame {
    fn state_count(&self) -> u64 {
        self.0.diagram.positions().into()
    }

    fn rank(&self, state: State) -> State {
        state
    }

    fn unrank(&self, state: State) -> State {
        state
    }
}

impl Encode for PosetGame {
    fn dimensions(&self) -> Dimensions {
        let (states, features) = (self.state_count() as f64, self.0.feature_count);
        Dimensions { states, features, grid: [1, features], moves: self.action_count(), bar: None }
    }

    fn encode<'a>(&'a self, states: &'a [State]) -> Positions<'a> {
        Positions::Relative(&self.0.features, states)
    }

    fn fits(&self, &state: &State) -> bool {
        self.contains(state)
    }
}

impl Solvable for PosetGame {
    fn solve_all(
        &self,
        states: &[State],
        _: bool,
        solver: &Solver,
    ) -> Result<Vec<Vec<Take>>, SolverError> {
        let truth = self.outcomes(solver)?;
        Ok(states.iter().map(|&state| self.winning_moves(state, &truth)).collect())
    }

    fn oracle(&self, solver: &Solver) -> Result<Arc<dyn Oracle + Send>, SolverError> {
        Ok(Arc::new(self.outcomes(solver)?))
    }
}
