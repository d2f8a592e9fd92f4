//! How moves are chosen, over any evaluator.

use std::hash::Hash;

use super::evaluator::Evaluator;
use crate::{
    InvalidSetting, SearchConfig, Workers,
    search::{Prediction, Search, best},
};

/// The positions that a thread takes at a time. Their searches share evaluations.
const JOB: usize = 2048;
/// Trees grow in step until they have about this many moves between them, or are this many.
const MOVES_IN_STEP: usize = 4_000_000;
const TREES_IN_STEP: usize = 128;

/// Takes the top-scoring move or, given a search, the most visited.
#[derive(Clone, Debug)]
pub(super) struct Policy<'a> {
    search: Option<SearchConfig>,
    workers: &'a Workers,
}

impl<'a> Policy<'a> {
    pub fn greedy(workers: &'a Workers) -> Self {
        Self { search: None, workers }
    }

    pub fn with_simulations(self, simulations: u32) -> Result<Self, InvalidSetting> {
        let search =
            (simulations > 0).then(|| SearchConfig { simulations, ..SearchConfig::default() });
        search.as_ref().map(SearchConfig::validate).transpose()?;
        Ok(Self { search, ..self })
    }

    /// The results of `job` on all the items, a few at a time on every thread.
    pub fn in_jobs<T, R: Send>(
        &self,
        mut items: impl ExactSizeIterator<Item = T> + Send,
        job: impl Fn(&[T]) -> Vec<R> + Sync,
    ) -> Vec<R> {
        // In rounds, so that the results of a large board are never held twice.
        const JOBS_A_ROUND: usize = 512;
        let mut results = Vec::with_capacity(items.len());
        while items.len() > 0 {
            let jobs = (0..items.len().div_ceil(JOB).min(JOBS_A_ROUND))
                .map(|_| items.by_ref().take(JOB).collect::<Vec<_>>());
            results.extend(self.workers.map(jobs, |own| job(&own)).into_iter().flatten());
        }
        results
    }

    /// The child chosen from each position, on this thread. None has more than `most_moves`.
    pub fn replies<P: Copy + Ord + Hash>(
        &self,
        evaluator: &dyn Evaluator<P>,
        positions: &[P],
        most_moves: usize,
    ) -> Vec<Option<P>> {
        let chosen: Vec<_> = match &self.search {
            Some(config) => {
                let trees = MOVES_IN_STEP / (config.simulations as usize * most_moves);
                let mut search = Search::new(config, |leaves: &[P]| evaluator.predict(leaves));
                let groups = positions.chunks(trees.clamp(1, TREES_IN_STEP));
                groups
                    .flat_map(|roots| search.run(roots, |_| {}))
                    .map(|tree| tree.choice())
                    .collect()
            }
            None => {
                let top = |Prediction { children, preferences, .. }: Prediction<P>| {
                    best(0..children.len(), |index| preferences[index]).map(|index| children[index])
                };
                evaluator.predict(positions).into_iter().map(top).collect()
            }
        };
        let own = |(&position, chosen): (&P, Option<P>)| evaluator.own_child(position, chosen?);
        positions.iter().zip(chosen).map(own).collect()
    }
}
