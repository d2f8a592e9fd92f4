//! How moves are chosen, over any evaluator.

use std::hash::Hash;

use super::evaluator::Evaluator;
use crate::{
    InvalidSetting, SearchConfig, Workers,
    search::{Prediction, Search, greatest},
};

/// A thread takes so many positions at a time, or as many as have so many moves. Their searches
/// share evaluations.
const JOB: usize = 2048;
const MOVES_A_JOB: usize = 256 * JOB;
/// Trees grow in step until they have about this many moves between them, or are this many.
const MOVES_IN_STEP: usize = 4_000_000;
const TREES_IN_STEP: usize = 128;

/// Takes the top-scoring move or, given a search, the most visited.
#[derive(Clone, Debug)]
pub(super) struct Policy {
    search: Option<SearchConfig>,
    workers: Workers,
}

impl Policy {
    pub fn greedy(workers: Workers) -> Self {
        Self { search: None, workers }
    }

    pub fn with_simulations(self, simulations: u32) -> Result<Self, InvalidSetting> {
        let search =
            (simulations > 0).then(|| SearchConfig { simulations, ..SearchConfig::default() });
        search.as_ref().map(SearchConfig::validate).transpose()?;
        Ok(Self { search, ..self })
    }

    pub fn simulations(&self) -> u32 {
        self.search.as_ref().map_or(0, |search| search.simulations)
    }

    /// The results of `job` on all the items, a few at a time on every thread.
    pub fn in_jobs<T: Sync, R: Send>(
        &self,
        items: &[T],
        moves_each: usize,
        job: impl Fn(&[T]) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let size = (MOVES_A_JOB / moves_each.max(1)).clamp(1, JOB);
        self.workers.map(items.chunks(size), job).into_iter().flatten().collect()
    }

    /// The `k` best moves from each position, on this thread. None has more than `most_moves`.
    pub fn top_k<P: Clone + Ord + Hash>(
        &self,
        evaluator: &dyn Evaluator<P>,
        positions: &[P],
        most_moves: usize,
        k: usize,
    ) -> Vec<Vec<usize>> {
        let Some(config) = &self.search else {
            let top = |Prediction { logits, .. }| greatest(logits.into_iter(), k);
            return evaluator.predict(positions).into_iter().map(top).collect();
        };
        let trees = MOVES_IN_STEP / (config.simulations as usize * most_moves.max(1));
        let child = |position: &P, index| evaluator.child(position, index);
        let mut search = Search::new(config, |leaves: &[P]| evaluator.predict(leaves), child);
        let groups = positions.chunks(trees.clamp(1, TREES_IN_STEP));
        groups.flat_map(|roots| search.run(roots, |_| {})).map(|tree| tree.top_k(k)).collect()
    }
}
