//! A board's positions with their exact labels, one at a time.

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
        let ranking = &self.ranking(&laid_flat(&board.into()))?;
        let is_turned = is_tall(&board.into());
        let mut visit = |rank, solution: Solution, grundy| {
            let position = position(ranking, rank);
            visit(match is_turned {
                true => Labelled {
                    position: position.transposed(),
                    solution: solution.transposed(),
                    grundy,
                },
                false => Labelled { position, solution, grundy },
            })
        };
        let (lost, zero) =
            (Solution::complete([], Ground::Sieve), selection.grundy.then_some(Grundy(0)));
        match (selection.sample, selection.only_lost) {
            (None, true) => self.each_lost(ranking, |rank| visit(rank, lost.clone(), zero)),
            (None, false) => self.each_position(ranking, selection.grundy, visit),
            (Some(size), true) => {
                let ranks = self.draw_lost(ranking, size, selection.seed)?;
                ranks.into_iter().try_for_each(|rank| visit(rank, lost.clone(), zero))
            }
            (Some(size), false) => {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(selection.seed);
                let drawn = self.draw(ranking, size, ranking.positions(), &mut rng)?;
                let ranks: Vec<_> = drawn.into_iter().map(|index| Rank(index + 1)).collect();
                let positions: Vec<_> = ranks.iter().map(|&rank| position(ranking, rank)).collect();
                let values = selection.grundy.then(|| self.grundy_values(&positions));
                let mut values = values.transpose()?.into_iter().flatten();
                let mut solved = ranks.into_iter().zip(self.solve_all(&positions)?);
                solved.try_for_each(|(rank, solution)| visit(rank, solution, values.next()))
            }
        }
    }

    fn each_lost<E: From<SolverError>>(
        &self,
        ranking: &Ranking,
        mut visit: impl FnMut(Rank) -> Result<(), E>,
    ) -> Result<(), E> {
        let (sieve, job) = self.plan(ranking, 0)?;
        let watch = self.begin(&job)?;
        sieve.run(None, |stretch| {
            stretch.lost().try_for_each(&mut visit)?;
            Ok(watch.advance(stretch.end().0).map_err(SolverError::from)?)
        })
    }

    fn each_position<E: From<SolverError>>(
        &self,
        ranking: &Ranking,
        with_grundy: bool,
        mut visit: impl FnMut(Rank, Solution, Option<Grundy>) -> Result<(), E>,
    ) -> Result<(), E> {
        let values = if with_grundy { self.all_grundy_values(ranking)? } else { Vec::new() };
        let bytes = BitSet::bytes(ranking.positions()) + size_of_val(&values[..]) as u64;
        let (sieve, job) = self.plan(ranking, bytes)?;
        let (watch, lost, mut next) = (self.begin(&job)?, BitSet::new(ranking.positions()), 1);
        sieve.run(None, |stretch| {
            stretch.lost().for_each(|rank| lost.insert(rank.0));
            while next < stretch.end().0 {
                let mut winning = Vec::new();
                ranking.each_child(0, Rank(next), |bite, child| {
                    winning.extend(lost.contains(child.0).then_some(bite))
                });
                let value = values.get(next as usize).copied();
                visit(Rank(next), Solution::complete(winning, Ground::Sieve), value)?;
                watch.advance(next).map_err(SolverError::from)?;
                next += 1;
            }
            Ok(())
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
