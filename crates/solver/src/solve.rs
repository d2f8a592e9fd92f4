//! Answers each position by the cheapest means that applies.

use std::iter;

use chomp_rules::{Bite, Position, Rank, Ranking};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Ground, Partial, Solution, Solver, SolverError,
    bit_set::BitSet,
    error::ran_to_end,
    groups::{Groups, JobGroup, largest_first},
    periodicity::Plans,
    solver::{is_tall, laid_flat},
    theorems,
    three_rows::ThreeRows,
};

impl Solver {
    /// Solves one position.
    pub fn solve(&self, position: &Position) -> Result<Solution, SolverError> {
        Ok(self.solve_all(std::slice::from_ref(position))?.remove(0))
    }

    /// Every winning bite, sorted. Unlike [`Solver::solve`], it refuses a position that is known
    /// to be won but is too large for them all to be found.
    pub fn winning_bites(&self, position: &Position) -> Result<Vec<Bite>, SolverError> {
        let mut solutions = self.solve_or(std::slice::from_ref(position), |_| None)?.whole()?;
        Ok(solutions.remove(0).winning_bites.expect("only a fallback leaves them out"))
    }

    /// Solves many positions, sharing the work, and answers in their order.
    pub fn solve_all(&self, positions: &[Position]) -> Result<Vec<Solution>, SolverError> {
        self.solve_until_interrupted(positions)?.whole()
    }

    /// Solves many positions. If it is cancelled, it gives the answers that it has.
    pub fn solve_until_interrupted(
        &self,
        positions: &[Position],
    ) -> Result<Partial<Solution>, SolverError> {
        self.solve_or(positions, theorems::partial_win)
    }

    /// `fallback` may answer for a position that is too large.
    fn solve_or(
        &self,
        positions: &[Position],
        fallback: fn(&Position) -> Option<Solution>,
    ) -> Result<Partial<Solution>, SolverError> {
        let flat: Vec<_> = positions.iter().map(laid_flat).collect();
        let mut solutions = vec![None; flat.len()];
        let (mut to_recur, mut to_sieve) = (Groups::default(), Groups::default());
        let mut periodic = Plans::default();
        // Everything is checked against the limits before anything long begins.
        for index in largest_first(&flat) {
            let position = &flat[index];
            let looked_up = self.table().and_then(|table| table.solve(position));
            solutions[index] = looked_up.or_else(|| theorems::solve(position));
            let planned = if solutions[index].is_some() {
                Ok(())
            } else if let Some(plan) = self.periodic_plan(position) {
                periodic.add(index, plan);
                Ok(())
            } else if ThreeRows::applies_to(position) {
                to_recur.add_for_recurrence(self, index, position)
            } else {
                to_sieve.add_for_sieve(self, index, position, |ranking| {
                    children_bytes(ranking, position.cells())
                })
            };
            match planned {
                Err(error) if error.is_too_large() => {
                    solutions[index] = Some(fallback(position).ok_or(error)?);
                }
                other => other?,
            }
        }

        let chosen =
            |members: &[usize]| members.iter().map(|&index| &flat[index]).collect::<Vec<_>>();
        let mut record = |(&index, solution): (&usize, Solution)| solutions[index] = Some(solution);
        let jobs = periodic.0.len() + to_recur.0.len() + to_sieve.0.len();
        let mut task = self.context().task("solving groups of positions", jobs as u64);
        let run = || {
            for (plan, members) in periodic.0 {
                task.step();
                iter::zip(&members, self.by_periodicity(&plan, &chosen(&members))?)
                    .for_each(&mut record);
            }
            // The small groups first, which leaves more to show after an interruption.
            for JobGroup { outline, members, .. } in to_recur.0.into_iter().rev() {
                task.step();
                iter::zip(&members, self.by_recurrence(&outline, &chosen(&members))?)
                    .for_each(&mut record);
            }
            for JobGroup { outline, members, .. } in to_sieve.0.into_iter().rev() {
                task.step();
                self.by_sieve(&outline, &chosen(&members), |index, solution| {
                    record((&members[index], solution));
                })?;
            }
            Ok(())
        };
        ran_to_end(run())?;
        let upright = |(position, solution): (&Position, Option<Solution>)| {
            if is_tall(position) { solution.map(Solution::transposed) } else { solution }
        };
        Ok(Partial(positions.iter().zip(solutions).map(upright).collect()))
    }

    /// Reports the solution of each position that the sieve reaches, even if it is interrupted.
    fn by_sieve(
        &self,
        outline: &Position,
        positions: &[&Position],
        mut report: impl FnMut(usize, Solution),
    ) -> Result<(), SolverError> {
        let ranking = self.ranking(outline)?;
        let rank =
            |position: &&Position| ranking.rank(position).expect("the outline holds its positions");
        let ranks: Vec<_> = positions.iter().map(rank).collect();
        let bites = positions.iter().map(|position| position.cells()).sum();
        let bytes = children_bytes(&ranking, bites);
        let mut solve_with = |reached: Rank, is_lost: &dyn Fn(Rank) -> bool| {
            for (index, &rank) in ranks.iter().enumerate().filter(|(_, rank)| **rank < reached) {
                let mut winning = Vec::new();
                ranking.each_child(0, rank, |bite, child| {
                    winning.extend(is_lost(child).then_some(bite))
                });
                report(index, Solution::complete(winning, Ground::Sieve));
            }
        };

        let mut reached = Rank(0);
        if bytes == BitSet::bytes(ranking.positions()) {
            let lost = BitSet::new(ranking.positions());
            let sieved = self.sieve(&ranking, bytes, |stretch| {
                stretch.lost().for_each(|rank| lost.insert(rank.0));
                reached = stretch.end();
            });
            solve_with(reached, &|rank| lost.contains(rank.0));
            return sieved;
        }
        let mut children = Vec::with_capacity(bites as usize);
        for &rank in &ranks {
            ranking.each_child(0, rank, |_, child| children.push(child));
        }
        children.sort_unstable();
        let (mut children, mut lost) = (children.into_iter().peekable(), FxHashSet::default());
        let sieved = self.sieve(&ranking, bytes, |stretch| {
            lost.extend(stretch.lost_among(&mut children));
            reached = stretch.end();
        });
        solve_with(reached, &|rank| lost.contains(&rank));
        sieved
    }

    /// Takes each P-position, as it is found, to the positions that can be bitten to it.
    fn by_recurrence(
        &self,
        outline: &Position,
        positions: &[&Position],
    ) -> Result<Vec<Solution>, SolverError> {
        /// What a bite leaves as it was.
        #[derive(PartialEq, Eq, Hash)]
        enum Kept {
            First(u32),
            Lower(u32, u32),
            Third(u32),
        }
        let rows: Vec<_> = positions
            .iter()
            .map(|position| [1, 2, 3].map(|row| position.row_length(row)))
            .collect();
        let mut keeping = FxHashMap::<Kept, Vec<usize>>::default();
        for (index, &[first, second, third]) in rows.iter().enumerate() {
            for kept in [Kept::First(first), Kept::Lower(second, third), Kept::Third(third)] {
                keeping.entry(kept).or_default().push(index);
            }
        }
        let mut winning = vec![Vec::new(); rows.len()];
        self.recur(outline, 0, |lost @ [first, second, third]| {
            // A bite in the first row that cuts the second leaves them equal. It cannot cut the
            // third too, for that leaves a rectangle.
            let lower =
                if first == second { Kept::Third(third) } else { Kept::Lower(second, third) };
            for &index in
                [Kept::First(first), lower].iter().filter_map(|kept| keeping.get(kept)).flatten()
            {
                winning[index].extend(bite_between(rows[index], lost));
            }
        })?;
        Ok(winning
            .into_iter()
            .map(|bites| Solution::complete(bites, Ground::ThreeRowRecurrence))
            .collect())
    }
}

fn bite_between(from: [u32; 3], to: [u32; 3]) -> Option<Bite> {
    let row = (0..3).find(|&row| from[row] != to[row])?;
    let is_bite = (row..3).all(|below| to[below] == from[below].min(to[row]));
    is_bite.then_some(Bite::new(row as u32 + 1, to[row] + 1))
}

/// The memory to learn which of so many bites win: a list of the ranks that they leave, or a bit
/// for every rank if that is less.
fn children_bytes(ranking: &Ranking, bites: u64) -> u64 {
    BitSet::bytes(ranking.positions()).min(bites * size_of::<Rank>() as u64)
}
