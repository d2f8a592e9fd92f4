//! A board's positions with their exact labels, one at a time.

use std::{mem, ops::Range, sync::LazyLock};

use chomp_rules::{Board, Position, Rank, Ranking};
use rand::{
    SeedableRng,
    rngs::Xoshiro256PlusPlus,
    seq::{SliceRandom, index},
};

use crate::{
    Ground, Grundy, Solution, Solver, SolverError,
    bit_set::BitSet,
    solver::{is_tall, laid_flat},
};

/// What a sampled position, its copies and its answer take.
const BYTES_A_SAMPLE: f64 = 300.0;
const BYTES_A_ROW: f64 = 32.0;
/// The positions that a thread labels at a time, and the batches that are held for each thread.
const BATCH: u64 = 512;
const BATCHES_A_THREAD: u64 = 16;

/// Which of a board's positions to list, and with what.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// Only those that are lost.
    pub only_lost: bool,
    /// Only so many different ones, drawn evenly, in a random order. Without it children come
    /// before their parents.
    pub sample: Option<u32>,
    /// The seed of that sample.
    pub seed: u64,
    /// Whether each position comes with its Grundy value.
    pub grundy: bool,
}

/// A position, and the truth about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labelled {
    /// The position.
    pub position: Position,
    /// Its outcome and its winning bites.
    pub solution: Solution,
    /// Its Grundy value, if that was asked for.
    pub grundy: Option<Grundy>,
}

impl Solver {
    /// Calls `visit` with each chosen position of a board, until it fails. Only a sample is held.
    pub fn list<E: From<SolverError>>(
        &self,
        board: Board,
        selection: Selection,
        mut visit: impl FnMut(Labelled) -> Result<(), E>,
    ) -> Result<(), E> {
        let visit = |batch: Vec<_>| batch.into_iter().try_for_each(&mut visit);
        self.list_in_batches(board, selection, |batch| batch.collect(), visit)
    }

    /// Lists a board's positions in batches. What `digest` makes of each, on any thread, is given to
    /// `take` in order.
    pub fn list_in_batches<T: Send, E: From<SolverError>>(
        &self,
        board: Board,
        selection: Selection,
        digest: impl Fn(&mut dyn Iterator<Item = Labelled>) -> T + Sync,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        let ranking = &self.ranking(&laid_flat(&board.into()))?;
        let is_turned = is_tall(&board.into());
        let labelled = |rank, solution: Solution, grundy| match position(ranking, rank) {
            flat if is_turned => {
                Labelled { position: flat.transposed(), solution: solution.transposed(), grundy }
            }
            position => Labelled { position, solution, grundy },
        };
        // Labels the items of a range, a round of batches at a time.
        let mut list = |items: Range<u64>, label: &(dyn Fn(u64) -> Labelled + Sync)| {
            let round = BATCH * BATCHES_A_THREAD * self.context().threads().get() as u64;
            items.clone().step_by(round as usize).try_for_each(|start| {
                self.context().check_cancelled().map_err(SolverError::from)?;
                let firsts = (start..items.end.min(start + round)).step_by(BATCH as usize);
                let batch = |first| digest(&mut (first..items.end.min(first + BATCH)).map(label));
                self.context().map(firsts, batch).into_iter().try_for_each(&mut take)
            })
        };
        let lost = |rank| {
            labelled(
                rank,
                Solution::complete([], Ground::Sieve),
                selection.grundy.then_some(Grundy(0)),
            )
        };
        match (selection.sample, selection.only_lost) {
            (None, true) => self.each_stretch(ranking, 0, |ranks, _| {
                list(0..ranks.len() as u64, &|index| lost(ranks[index as usize]))
            }),
            (None, false) => {
                let values = selection.grundy.then(|| self.all_grundy_values(ranking));
                let values = values.transpose()?.unwrap_or_default();
                let bytes = BitSet::bytes(ranking.positions()) + size_of_val(&values[..]) as u64;
                let (is_lost, mut next) = (LazyLock::new(|| BitSet::new(ranking.positions())), 1);
                let label = |rank| {
                    let mut winning = Vec::new();
                    let is_lost = &*is_lost;
                    ranking.each_child(0, Rank(rank), |bite, child| {
                        if is_lost.contains(child.0) {
                            winning.push(bite);
                        }
                    });
                    let value = values.get(rank as usize).copied();
                    labelled(Rank(rank), Solution::complete(winning, Ground::Sieve), value)
                };
                self.each_stretch(ranking, bytes, |ranks, Rank(end)| {
                    ranks.iter().for_each(|rank| is_lost.insert(rank.0));
                    list(mem::replace(&mut next, end)..end, &label)
                })
            }
            (Some(size), true) => {
                let ranks = self.draw_lost(ranking, size, selection.seed)?;
                list(0..ranks.len() as u64, &|index| lost(ranks[index as usize]))
            }
            (Some(size), false) => {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(selection.seed);
                let drawn = self.draw(ranking, size, ranking.positions(), &mut rng)?;
                let ranks: Vec<_> = drawn.into_iter().map(|index| Rank(index + 1)).collect();
                let positions: Vec<_> = ranks.iter().map(|&rank| position(ranking, rank)).collect();
                let values = selection.grundy.then(|| self.grundy_values(&positions));
                let (values, solved) =
                    (values.transpose()?.unwrap_or_default(), self.solve_all(&positions)?);
                let label =
                    |at: usize| labelled(ranks[at], solved[at].clone(), values.get(at).copied());
                list(0..ranks.len() as u64, &|index| label(index as usize))
            }
        }
    }

    /// Calls `visit` with the lost positions of each stretch of a sieve, and the rank after its end.
    /// The caller will hold so many `bytes`.
    fn each_stretch<E: From<SolverError>>(
        &self,
        ranking: &Ranking,
        bytes: u64,
        mut visit: impl FnMut(&[Rank], Rank) -> Result<(), E>,
    ) -> Result<(), E> {
        let (sieve, job) = self.plan(ranking, bytes)?;
        let watch = self.begin(&job)?;
        sieve.run(None, |stretch| {
            visit(&Vec::from_iter(stretch.lost()), stretch.end())?;
            Ok(watch.advance(stretch.end().0).map_err(SolverError::from)?)
        })
    }

    /// One sieve counts the lost positions, and another picks some out.
    fn draw_lost(&self, ranking: &Ranking, size: u32, seed: u64) -> Result<Vec<Rank>, SolverError> {
        let (mut count, mut rng) = (0, Xoshiro256PlusPlus::seed_from_u64(seed));
        self.sieve(ranking, 0, |stretch| count += stretch.lost().len() as u64)?;
        let mut wanted = self.draw(ranking, size, count, &mut rng)?;
        wanted.sort_unstable();
        let (mut wanted, mut indices) = (wanted.into_iter().peekable(), 0..);
        let mut ranks = Vec::new();
        self.sieve(ranking, 0, |stretch| {
            let numbered = stretch.lost().zip(&mut indices);
            let drawn = numbered.filter(|(_, index)| wanted.next_if_eq(index).is_some());
            ranks.extend(drawn.map(|(rank, _)| rank));
        })?;
        ranks.shuffle(&mut rng);
        Ok(ranks)
    }

    /// Up to `size` different numbers below `count`.
    fn draw(
        &self,
        ranking: &Ranking,
        size: u32,
        count: u64,
        rng: &mut Xoshiro256PlusPlus,
    ) -> Result<Vec<u64>, SolverError> {
        let size = count.min(size.into());
        let bytes = size as f64 * (BYTES_A_SAMPLE + BYTES_A_ROW * ranking.rows() as f64);
        self.budget().check(format_args!("a sample of {size} positions"), bytes)?;
        let drawn = index::sample(rng, count as usize, size as usize);
        Ok(drawn.into_iter().map(|index| index as u64).collect())
    }
}

fn position(ranking: &Ranking, rank: Rank) -> Position {
    ranking.position(rank).expect("the rank is a position's")
}
