//! Any finite poset, and its solution part by part.

mod dot;
mod error;
mod file;
mod json;
mod layout;
mod line;
mod lines;
mod relations;
mod stored;

use std::sync::Arc;

use chomp_solver::{Solver, SolverError};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

pub use self::{error::PosetError, file::PosetFile, layout::PosetFormat, relations::Spelling};
use crate::{Answer, Element, answer::Value, diagram::Diagram, order::Order, splitting, values};

/// A table of so many moves is filled faster than a search could give up.
const MOVES_OF_A_SMALL_TABLE: f64 = 2e8;

/// A finite poset of named elements. It has no poison: whoever cannot move loses.
///
/// ```
/// use chomp_posets::Poset;
///
/// let poset: Poset = "a < b < c\nd".parse()?;
/// let answer = poset.solve(&chomp_solver::Solver::default())?;
/// assert_eq!(answer.winning_moves[0].to_string(), "b");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Poset {
    /// Each comes after all that are below it.
    names: Arc<[String]>,
    /// The elements that are said to be above each one.
    uppers: Arc<[Vec<usize>]>,
}

impl Poset {
    /// The poset that some pairs of a lower and an upper element make, or else a cycle of them.
    ///
    /// Networks depend on how it numbers the elements, which follows from their names alone.
    fn new(names: &[&str], pairs: &[[usize; 2]]) -> Result<Self, Vec<usize>> {
        let last_name_first = |elements: &mut Vec<usize>| {
            elements.sort_unstable_by_key(|&element| std::cmp::Reverse(names[element]));
            elements.dedup();
        };
        let (mut uppers, mut lowers_left) = (vec![Vec::new(); names.len()], vec![0; names.len()]);
        pairs.iter().for_each(|&[lower, upper]| uppers[lower].push(upper));
        uppers.iter_mut().for_each(last_name_first);
        uppers.iter().flatten().for_each(|&upper| lowers_left[upper] += 1);

        // A stack keeps related elements close, and so the diagram small.
        let mut ready: Vec<_> =
            (0..names.len()).filter(|&element| lowers_left[element] == 0).collect();
        last_name_first(&mut ready);
        let (mut sorted, mut numbers) = (Vec::new(), vec![0; names.len()]);
        while let Some(element) = ready.pop() {
            numbers[element] = sorted.len();
            sorted.push(element);
            for &upper in &uppers[element] {
                lowers_left[upper] -= 1;
                ready.extend((lowers_left[upper] == 0).then_some(upper));
            }
        }
        if sorted.len() < names.len() {
            return Err(cycle(pairs.iter().filter(|pair| lowers_left[pair[0]] > 0)));
        }
        let renumbered =
            |&element: &usize| uppers[element].iter().rev().map(|&up| numbers[up]).collect();
        Ok(Self {
            names: sorted.iter().map(|&element| names[element].to_owned()).collect(),
            uppers: sorted.iter().map(renumbered).collect(),
        })
    }

    /// The elements' names, each after all that are below it.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The order on some sorted elements, which are related to no others.
    pub(crate) fn order(&self, members: &[usize], job: &str) -> Result<Order, SolverError> {
        Order::check_size(job, members.len() as f64)?;
        let place = |upper: &usize| members.partition_point(|member| member < upper);
        Ok(Order::new(members.len(), |index| self.uppers[members[index]].iter().map(place)))
    }

    /// The elements of each connected part, the largest part first.
    fn parts(&self) -> Vec<Vec<usize>> {
        let mut parts = UnionFind::new(self.names.len());
        for (lower, uppers) in self.uppers.iter().enumerate() {
            uppers.iter().for_each(|&upper| _ = parts.union(lower, upper));
        }
        let mut members = vec![Vec::new(); self.names.len()];
        (0..).zip(parts.into_labeling()).for_each(|(element, part)| members[part].push(element));
        members.retain(|part| !part.is_empty());
        members.sort_by_key(|part| std::cmp::Reverse(part.len()));
        members
    }

    /// The outcome, the Grundy value and every winning first move.
    pub fn solve(&self, solver: &Solver) -> Result<Answer, SolverError> {
        let moves = |part: Vec<usize>| {
            let job = format!("solving the part of the poset with {:?}", self.names[part[0]]);
            let values = first_moves(&self.order(&part, &job)?, solver, &job)?;
            let names = part.into_iter().map(|element| Element::Name(self.names[element].clone()));
            Ok::<_, SolverError>(names.zip(values).collect())
        };
        Ok(Answer::of_parts(self.parts().into_iter().map(moves).collect::<Result<_, _>>()?))
    }
}

fn first_moves(order: &Order, solver: &Solver, job: &str) -> Result<Vec<Value>, SolverError> {
    let diagram = Diagram::new(order, solver, job);
    let moves = |diagram: &Diagram| f64::from(diagram.positions()) * order.len() as f64;
    let is_small = diagram.as_ref().is_ok_and(|diagram| moves(diagram) <= MOVES_OF_A_SMALL_TABLE);
    if !is_small && let Some(values) = splitting::first_moves(order) {
        return Ok(values);
    }
    values::first_moves(&diagram?, solver, job)
}

/// A cycle, upwards, among pairs in which every lower element is also an upper one.
fn cycle<'a>(pairs: impl Iterator<Item = &'a [usize; 2]>) -> Vec<usize> {
    let lower_of: FxHashMap<_, _> = pairs.map(|&[lower, upper]| (upper, lower)).collect();
    let down =
        |from: usize| std::iter::successors(Some(from), |element| lower_of.get(element).copied());
    let start = lower_of.keys().min().and_then(|&any| down(any).nth(lower_of.len()));
    let start = start.expect("a path that never ends runs into a cycle");
    let mut cycle: Vec<_> = down(start).skip(1).take_while(|&element| element != start).collect();
    cycle.push(start);
    cycle.reverse();
    let first_written = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
    cycle.rotate_left(first_written);
    cycle
}
