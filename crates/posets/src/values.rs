//! The Grundy value of every position, in the order of their numbers.
//!
//! One walk over the diagram carries along a path for each move made so far, so that positions
//! which begin alike share the work of numbering their children.

use std::sync::Arc;

use chomp_context::Watch;
use chomp_rules::{GameId, Oracle, Outcome, State};
use chomp_solver::{Solver, SolverError};

use crate::{
    answer::{Value, least_missing},
    diagram::{Cursor, Diagram},
};

const POSITIONS_A_REPORT: usize = 1 << 12;

/// The Grundy value of every position of a [`PosetGame`](crate::PosetGame).
#[derive(Clone, Debug)]
pub struct GrundyTable {
    values: Arc<Vec<Value>>,
    game: GameId,
}

impl Oracle for GrundyTable {
    fn outcome(&self, state: State) -> Outcome {
        Outcome::lost_if(self.values[state.index()] == 0)
    }

    fn game(&self) -> &GameId {
        &self.game
    }
}

impl GrundyTable {
    /// A position's Grundy value.
    pub fn value(&self, state: State) -> u32 {
        self.values[state.index()].into()
    }

    pub(crate) fn new(values: Vec<Value>, game: GameId) -> Self {
        Self { values: Arc::new(values), game }
    }
}

pub(crate) fn all(
    diagram: &Diagram,
    solver: &Solver,
    job: &str,
) -> Result<Vec<Value>, SolverError> {
    let positions = diagram.positions();
    let bytes = u64::from(positions) * size_of::<Value>() as u64;
    let watch = solver.watch(job, positions.into(), bytes)?;
    let values = Vec::with_capacity(positions as usize);
    let mut walk = DiagramWalk { diagram, watch, values, children: Vec::new() };
    walk.visit(diagram.start(), 0)?;
    Ok(walk.values)
}

/// The value that each first move leaves, in the order of the elements.
pub(crate) fn first_moves(
    diagram: &Diagram,
    solver: &Solver,
    job: &str,
) -> Result<Vec<Value>, SolverError> {
    let values = all(diagram, solver, job)?;
    Ok(diagram.children(diagram.positions() - 1).map(|child| values[child as usize]).collect())
}

struct DiagramWalk<'a> {
    diagram: &'a Diagram,
    watch: Watch<'a>,
    values: Vec<Value>,
    /// A stack of the paths of the moves, with a frame for each call of `visit`.
    children: Vec<Cursor>,
}

impl DiagramWalk<'_> {
    /// Values the positions that begin with `path`. Their children's paths are those from `frame`.
    fn visit(&mut self, mut path: Cursor, frame: usize) -> Result<(), SolverError> {
        let diagram = self.diagram;
        while let Some(element) = diagram.question(path) {
            let (inner, without) = (self.children.len(), diagram.without(path, element));
            self.children.extend_from_within(frame..);
            for child in &mut self.children[inner..] {
                *child = diagram.without(*child, element);
            }
            self.visit(without, inner)?;
            for child in &mut self.children[frame..] {
                *child = diagram.with(*child, element);
            }
            self.children.push(without);
            path = diagram.with(path, element);
        }
        let left = self.children[frame..].iter().map(|child| self.values[child.rank as usize]);
        self.values.push(least_missing(left));
        self.children.truncate(frame);
        match self.values.len() % POSITIONS_A_REPORT {
            0 => Ok(self.watch.advance(self.values.len() as u64)?),
            _ => Ok(()),
        }
    }
}
