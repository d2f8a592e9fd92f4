//! Grundy values, by sieving again and again.
//!
//! The P-positions are those of value 0. Leave them out, and the P-positions of what remains are
//! those of value 1, and so on.

use std::fmt;

use chomp_rules::{Position, Ranking};
use serde::Serialize;

use crate::{
    Partial, Solver, SolverError,
    bit_set::BitSet,
    error::ran_to_end,
    groups::{Groups, largest_first},
    solver::laid_flat,
    theorems,
};

/// The size of the Nim heap that a position is equivalent to. A loss has value 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Grundy(pub u32);

impl fmt::Display for Grundy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Solver {
    /// The Grundy values of some positions, in their order.
    pub fn grundy_values(&self, positions: &[Position]) -> Result<Vec<Grundy>, SolverError> {
        self.grundy_until_interrupted(positions)?.whole()
    }

    /// The Grundy values of some positions. If it is cancelled, it gives the values that it has.
    pub fn grundy_until_interrupted(
        &self,
        positions: &[Position],
    ) -> Result<Partial<Grundy>, SolverError> {
        let flat: Vec<_> = positions.iter().map(laid_flat).collect();
        let mut values: Vec<_> = flat.iter().map(theorems::grundy).collect();
        let mut groups = Groups::default();
        for index in largest_first(&flat).into_iter().filter(|&index| values[index].is_none()) {
            groups.add_for_sieve(self, index, &flat[index], bytes)?;
        }
        let mut task = self
            .context()
            .task("finding the Grundy values of groups of positions", groups.0.len() as u64);
        for group in groups.0.into_iter().rev() {
            task.step();
            let ranking = self.ranking(&group.outline)?;
            let rank =
                |index: usize| ranking.rank(&flat[index]).expect("the outline holds its positions");
            let mut asked: Vec<_> =
                group.members.iter().map(|&index| (rank(index), index)).collect();
            let peeled = self.peel(&ranking, 0, |value, valued| {
                for (_, index) in asked.extract_if(.., |(rank, _)| valued.contains(rank.0)) {
                    values[index] = Some(value);
                }
                asked.is_empty()
            });
            if !ran_to_end(peeled)? {
                break;
            }
        }
        Ok(Partial(values))
    }

    /// The value of every shape of a ranking, by its rank.
    pub(crate) fn all_grundy_values(&self, ranking: &Ranking) -> Result<Vec<Grundy>, SolverError> {
        let (shapes, mut values) = (ranking.positions() + 1, Vec::new());
        self.peel(ranking, shapes.saturating_mul(size_of::<Grundy>() as u64), |value, valued| {
            values.resize(shapes as usize, Grundy(0));
            let mut is_done = true;
            for rank in (1..shapes).filter(|&rank| !valued.contains(rank)) {
                (values[rank as usize], is_done) = (Grundy(value.0 + 1), false);
            }
            is_done
        })?;
        Ok(values)
    }

    /// Peels off one value after another, until `is_done` with a value and the ranks up to it.
    fn peel(
        &self,
        ranking: &Ranking,
        beside: u64,
        mut is_done: impl FnMut(Grundy, &BitSet) -> bool,
    ) -> Result<(), SolverError> {
        let (sieve, job) = self.plan(ranking, bytes(ranking).saturating_add(beside))?;
        let watch = self.begin(&job)?;
        let (valued, mut valued_count) = (BitSet::new(ranking.positions()), 0);
        for value in (0..).map(Grundy) {
            sieve.run(Some(&valued), |stretch| {
                stretch.lost().for_each(|rank| valued.insert(rank.0));
                valued_count += stretch.lost().len() as u64;
                Ok::<_, SolverError>(watch.advance(valued_count)?)
            })?;
            if is_done(value, &valued) {
                break;
            }
        }
        Ok(())
    }
}

fn bytes(ranking: &Ranking) -> u64 {
    BitSet::bytes(ranking.positions())
}
