//! Numbers an order's positions, which are its sets that are closed downwards.
//!
//! A zero-suppressed decision diagram asks of each element in turn whether it is still there. A
//! position's number is its place among the paths, so every move leads to a lower number.

use chomp_context::Task;
use chomp_solver::{Solver, SolverError};
use rustc_hash::FxHashMap;

use crate::{
    answer::Value,
    order::{Order, Set},
};

const MOST_POSITIONS: f64 = u32::MAX as f64;
/// Counting goes on past the limit for this many words of sets, to give a better estimate.
const WORDS_FOR_AN_ESTIMATE: usize = 2_000_000;
/// The words that a node takes while the diagram is built, beside its set.
const WORDS_A_NODE: usize = 16;
const NODES_A_LOOK: usize = 1 << 12;
const GIGABYTE: usize = 1_000_000_000;
/// The node at which every path ends.
const END: u32 = 0;

#[derive(Debug)]
pub(crate) struct Diagram {
    nodes: Vec<DiagramNode>,
    root: u32,
    positions: u32,
}

#[derive(Clone, Copy, Debug)]
struct DiagramNode {
    element: u32,
    /// The next node if the element is gone, and if it is there.
    without: u32,
    with: u32,
    /// The paths through `without`, which come first.
    skipped: u32,
}

/// The start of a path: the node that it has reached, and the number of its first position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    node: u32,
    pub rank: u32,
}

impl Diagram {
    /// Refuses an order with too many positions, by an estimate of the memory that they need.
    pub fn new(order: &Order, solver: &Solver, job: &str) -> Result<Self, SolverError> {
        let end = DiagramNode { element: u32::MAX, without: END, with: END, skipped: 0 };
        let mut builder = Builder {
            order,
            solver,
            job,
            task: solver
                .context()
                .task(format!("{job}: numbering its positions"), order.len() as u64),
            nodes: vec![end],
            paths: vec![1.0],
            most_paths: 1.0,
            known: FxHashMap::from_iter([(Set::with_capacity(order.len()), END)]),
        };
        let root = builder.node(order.all(), 0)?;
        check_positions(solver, job, builder.most_paths)?;
        Ok(Self { nodes: builder.nodes, root, positions: builder.most_paths as u32 })
    }

    pub fn positions(&self) -> u32 {
        self.positions
    }

    pub fn start(&self) -> Cursor {
        Cursor { node: self.root, rank: 0 }
    }

    /// The element that a path has yet to decide on next.
    pub fn question(&self, path: Cursor) -> Option<u32> {
        (path.node != END).then(|| self.nodes[path.node as usize].element)
    }

    /// A path that an earlier choice has robbed of the element stays where it is.
    pub fn without(&self, path: Cursor, element: u32) -> Cursor {
        let node = &self.nodes[path.node as usize];
        if node.element == element { Cursor { node: node.without, ..path } } else { path }
    }

    pub fn with(&self, path: Cursor, element: u32) -> Cursor {
        let node = &self.nodes[path.node as usize];
        let further = Cursor { node: node.with, rank: path.rank.wrapping_add(node.skipped) };
        if node.element == element { further } else { path }
    }

    /// The choices on a position's path: where each is made, on which element, and if it is there.
    fn choices(&self, rank: u32) -> impl Iterator<Item = (Cursor, u32, bool)> {
        let mut path = self.start();
        std::iter::from_fn(move || {
            let (before, element) = (path, self.question(path)?);
            let with = self.with(path, element);
            let is_there = with.rank <= rank;
            path = if is_there { with } else { self.without(path, element) };
            Some((before, element, is_there))
        })
    }

    /// A position's elements, in order.
    pub fn members(&self, rank: u32) -> impl Iterator<Item = usize> {
        self.choices(rank).filter_map(|(_, element, is_there)| is_there.then_some(element as usize))
    }

    /// The number of a set that is closed downwards.
    pub fn rank(&self, set: &Set) -> u32 {
        let mut path = self.start();
        while let Some(element) = self.question(path) {
            let is_there = set.contains(element as usize);
            path = if is_there { self.with(path, element) } else { self.without(path, element) };
        }
        path.rank
    }

    /// What taking each of a position's elements leaves, in their order.
    pub fn children(&self, rank: u32) -> impl Iterator<Item = u32> {
        let mut children = Vec::<Cursor>::with_capacity(u64::BITS as usize);
        for (path, element, is_there) in self.choices(rank) {
            if is_there {
                children.iter_mut().for_each(|child| *child = self.with(*child, element));
                children.push(self.without(path, element));
            } else {
                children.iter_mut().for_each(|child| *child = self.without(*child, element));
            }
        }
        children.into_iter().map(|child| child.rank)
    }
}

/// Refuses a game that has at least this many positions, if they are too many for a table.
pub(crate) fn check_positions(
    solver: &Solver,
    job: &str,
    positions: f64,
) -> Result<(), SolverError> {
    let job = || format!("{job}, with {:.1e} positions or more,", positions.min(1e24));
    solver.budget().check(job(), positions * size_of::<Value>() as f64)?;
    if positions > MOST_POSITIONS {
        return Err(SolverError::PastLimit { job: job(), limit: "2^32 positions".to_owned() });
    }
    Ok(())
}

struct Builder<'a> {
    order: &'a Order,
    solver: &'a Solver,
    job: &'a str,
    task: Task<'a>,
    nodes: Vec<DiagramNode>,
    /// The paths from each node.
    paths: Vec<f64>,
    most_paths: f64,
    /// The node of each set of elements that are still to be decided on.
    known: FxHashMap<Set, u32>,
}

impl Builder<'_> {
    /// `depth` counts the elements left out so far. No two are related, so it stays small.
    fn node(&mut self, mut undecided: Set, depth: i32) -> Result<u32, SolverError> {
        self.most_paths = self.most_paths.max(2_f64.powi(depth));
        let mut unknown = Vec::new();
        while !self.known.contains_key(&undecided) {
            let element = undecided.minimum().expect("the empty set is known");
            unknown.push(element);
            undecided.remove(element);
        }
        let mut with = self.known[&undecided];
        for element in unknown.into_iter().rev() {
            undecided.insert(element);
            if depth == 0 {
                self.task.step();
            }
            self.check(depth)?;
            let without = self.node(self.order.after(&undecided, element), depth + 1)?;
            let [skipped, kept] = [without, with].map(|node| self.paths[node as usize]);
            let node =
                DiagramNode { element: element as u32, without, with, skipped: skipped as u32 };
            with = self.nodes.len() as u32;
            self.nodes.push(node);
            self.paths.push(skipped + kept);
            self.most_paths = self.most_paths.max(skipped + kept);
            self.known.insert(undecided.clone(), with);
        }
        Ok(with)
    }

    fn check(&self, depth: i32) -> Result<(), SolverError> {
        let words = self.nodes.len() * (WORDS_A_NODE + self.order.len() / u64::BITS as usize);
        let is_estimated = words > WORDS_FOR_AN_ESTIMATE || depth > u64::BITS as i32;
        if is_estimated && self.most_paths > MOST_POSITIONS {
            check_positions(self.solver, self.job, self.most_paths)?;
        }
        let bytes = words * size_of::<u64>();
        // Its size is not known beforehand.
        if self.nodes.len().is_multiple_of(NODES_A_LOOK) && bytes >= GIGABYTE {
            log::info!(
                "{}: numbering its positions has passed {} GB of memory",
                self.job,
                1 << (bytes / GIGABYTE).ilog2()
            );
        }
        Ok(self.solver.budget().check(self.job, bytes as f64)?)
    }
}
