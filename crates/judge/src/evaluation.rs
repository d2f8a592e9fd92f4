//! The one evaluation: a player's moves are graded against the truth, and the grades go to sinks.

use std::{collections::BinaryHeap, iter, ops::Range};

use chomp_context::{Context, OutOfMemory};
use chomp_rules::{
    Board, Checked, Outcome, Player, PlayerError, Rules, State, Strategy, in_batches,
};
use chomp_solver::SolverError;
use rustc_hash::FxHashMap;

use crate::{
    Profile, Tally,
    classic::Arms,
    score::{Found, Kind},
};

/// Why a player could not be judged.
#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    /// The player could not move, or broke the rules.
    #[error(transparent)]
    Player(#[from] PlayerError),
    /// An oracle or a strategy is of the first game, and the judge of the second.
    #[error("the {0} is for {1}, but the game is {2}")]
    OtherGame(&'static str, String, String),
    /// The positions are past the solver's limits.
    #[error(transparent)]
    Solver(#[from] SolverError),
    /// What the judge must hold is past the memory limit.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// Positions whose truth is known, by their places from 0: a whole game, or a list.
pub(crate) trait Solved<R: Rules>: Sync {
    fn positions(&self, places: Range<u64>) -> Vec<R::Position>;

    fn outcome(&self, place: u64) -> Outcome;

    fn wins(&self, place: u64, position: &R::Position, step: R::Move) -> bool;

    /// Whether a move wins and, if it does and the positions are a whole game, what it leaves.
    fn play(&self, place: u64, position: &R::Position, step: R::Move) -> (bool, Option<State>) {
        (self.wins(place, position, step), None)
    }
}

/// What a player did in one position, beside the truth.
#[derive(Debug)]
pub(crate) struct Grade<R: Rules> {
    pub position: R::Position,
    pub outcome: Outcome,
    pub expected: Option<Outcome>,
    pub found: Found,
    /// What the player's move leaves, if that wins and a certificate may need it.
    pub reply: Option<State>,
    pub is_forfeit: bool,
}

/// The grades at some places in a row.
pub(crate) struct Graded<R: Rules> {
    pub grades: Vec<Grade<R>>,
    /// Whether the player ranks its moves.
    pub is_ranked: bool,
    /// The same positions in full, if they are wanted.
    pub rows: Vec<Row<R>>,
}

/// All that is known of a player's move in one position.
#[derive(Debug)]
pub struct Row<R: Rules> {
    /// The position.
    pub written: R::Written,
    /// The truth about it.
    pub outcome: Outcome,
    /// The player's move, unless it has none or forfeits.
    pub chosen: Option<R::Move>,
    /// Whether that move wins.
    pub keeps_win: bool,
    /// In Chomp, whether the position is won, but not by a [classic bite](crate::classic_bite).
    pub is_hard: Option<bool>,
    /// The first winning move in the player's ranking, and its place there, from 0.
    pub best_ranked: Option<(usize, R::Move)>,
    /// The moves that win.
    pub winning: Vec<R::Move>,
}

/// What an evaluation is to gather, beside a [`Profile`].
#[expect(clippy::type_complexity, reason = "they are plain callbacks")]
pub struct Sinks<'a, R: Rules, E> {
    /// A box, outside which the player is also scored.
    pub outside: Option<Board>,
    /// How many of the smallest mistakes to keep.
    pub mistakes: usize,
    /// Some positions, on which the player is also scored.
    pub subset: Option<&'a (dyn Fn(&R::Position) -> bool + Sync)>,
    /// Given a row for each position, in order.
    pub rows: Option<&'a mut dyn FnMut(Row<R>) -> Result<(), E>>,
}

impl<R: Rules, E> Default for Sinks<'_, R, E> {
    fn default() -> Self {
        Self { outside: None, mistakes: 5, subset: None, rows: None }
    }
}

/// The sums of some grades.
#[derive(Debug)]
pub(crate) struct Totals<R: Rules> {
    pub profile: Profile,
    pub subset: Tally,
    /// The smallest positions in which the player gives the win away, the smallest first.
    pub mistakes: Vec<R::Position>,
}

/// What a thread makes of its batch, and what the batches are merged into.
struct Counts<P> {
    kinds: FxHashMap<Kind, u64>,
    is_ranked: bool,
    subset: Tally,
    /// Each with its size.
    mistakes: BinaryHeap<(u64, P)>,
}

impl<P: Ord + Clone> Counts<P> {
    fn new(is_ranked: bool) -> Self {
        let (kinds, subset, mistakes) = Default::default();
        Self { kinds, is_ranked, subset, mistakes }
    }

    #[inline]
    fn keep_smallest(&mut self, most: usize, size: u64, position: &P) {
        if self.mistakes.len() < most {
            self.mistakes.push((size, position.clone()));
        } else if let Some(mut largest) = self.mistakes.peek_mut()
            && (size, position) < (largest.0, &largest.1)
        {
            *largest = (size, position.clone());
        }
    }

    fn merge(&mut self, other: Self, most: usize) {
        other
            .kinds
            .into_iter()
            .for_each(|(kind, more)| *self.kinds.entry(kind).or_default() += more);
        self.is_ranked |= other.is_ranked;
        self.subset += other.subset;
        other.mistakes.iter().for_each(|(size, at)| self.keep_smallest(most, *size, at));
    }
}

/// Grades `count` positions in batches, and adds them up. Whatever else `grade` makes of each
/// batch is given to `take`, in order.
pub(crate) fn evaluate<R: Rules, T: Send, E: From<PlayerError>>(
    (rules, count, is_sequential): (&R, u64, bool),
    grade: impl Fn(Range<u64>) -> Result<(Graded<R>, T), PlayerError> + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
    sinks: &mut Sinks<'_, R, E>,
    context: &Context,
) -> Result<Totals<R>, E> {
    let Sinks { outside, mistakes: most, subset, .. } = *sinks;
    let count_up = |places| {
        let (Graded { grades, is_ranked, rows }, more) = grade(places)?;
        let mut counts = Counts::new(is_ranked);
        for Grade { position, outcome, expected, found, is_forfeit, .. } in grades {
            let (cells, arms) = (rules.size(&position), Arms::of(rules, &position));
            let is_outside = |(inner, arms): (Board, Arms)| !inner.contains_either_way(arms.bounds);
            let kind = Kind {
                cells,
                rows: arms.map(|arms| arms.bounds.rows()),
                outcome,
                expected,
                found,
                is_hard: is_hard(arms, outcome) == Some(true),
                is_outside: outside.zip(arms).is_some_and(is_outside),
            };
            *counts.kinds.entry(kind).or_default() += 1;
            if outcome == Outcome::Win {
                let keeps_win = found == Found::First;
                subset.filter(|has| has(&position)).inspect(|_| counts.subset.count(keeps_win));
                if !keeps_win && !is_forfeit {
                    counts.keep_smallest(most, cells, &position);
                }
            }
        }
        Ok((counts, rows, more))
    };
    let mut all = Counts::new(false);
    let merge = |(counts, rows, more): (_, Vec<_>, _)| {
        all.merge(counts, most);
        take(more)?;
        sinks.rows.as_mut().map_or(Ok(()), |sink| rows.into_iter().try_for_each(sink))
    };
    in_batches(context, ("checking the player's moves", count), is_sequential, count_up, merge)?;
    Ok(Totals {
        profile: Profile::of(&all.kinds, outside, all.is_ranked),
        subset: all.subset,
        mistakes: all.mistakes.into_sorted_vec().into_iter().map(|(_, at)| at).collect(),
    })
}

#[inline]
fn is_hard(arms: Option<Arms>, outcome: Outcome) -> Option<bool> {
    arms.map(|arms| outcome == Outcome::Win && arms.classic_bite().is_none())
}

/// Grades a player by asking it.
pub(crate) struct Questions<'a, R: Rules, S> {
    pub player: Checked<'a, R, dyn Player<R> + 'a>,
    /// Its moves, if they are known already. It then need rank only where it errs.
    pub strategy: Option<&'a Strategy>,
    pub solved: &'a S,
    pub wants_rows: bool,
}

impl<R: Rules, S: Solved<R>> Questions<'_, R, S> {
    pub fn grade(&self, places: Range<u64>) -> Result<Graded<R>, PlayerError> {
        let Self { player: player @ Checked(rules, _), strategy, solved, wants_rows } = self;
        let (rules, positions) = (*rules, solved.positions(places.clone()));
        let ranks_all = *wants_rows || strategy.is_none();
        let depth = if *wants_rows { usize::MAX } else { Found::DEPTH };
        let mut rankings = if ranks_all { player.top_k(&positions, depth)? } else { None };
        let chosen = match (&rankings, strategy) {
            (_, Some(strategy)) => strategy.moves(rules, places.clone()),
            (Some(rankings), _) => rankings.iter().map(|moves| moves.first().copied()).collect(),
            _ => player.choose(&positions)?,
        };
        let expected = match strategy {
            Some(strategy) => strategy.expectations(places.clone()),
            None => player.expect(&positions)?,
        };
        let grade = |(index, position): (usize, R::Position)| {
            let (place, chosen) = (places.start + index as u64, chosen[index]);
            let (wins, reply) =
                chosen.map_or((false, None), |step| solved.play(place, &position, step));
            Grade {
                outcome: solved.outcome(place),
                expected: expected.as_ref().map(|outcomes| outcomes[index]),
                found: if wins { Found::First } else { Found::Later },
                is_forfeit: chosen.is_none(),
                position,
                reply,
            }
        };
        let mut grades: Vec<_> = positions.into_iter().enumerate().map(grade).collect();

        let is_hard = |grade: &Grade<R>| is_hard(Arms::of(rules, &grade.position), grade.outcome);
        let is_missed =
            |grade: &Grade<R>| grade.found != Found::First && is_hard(grade) == Some(true);
        let ranked =
            Vec::from_iter((0..grades.len()).filter(|&at| ranks_all || is_missed(&grades[at])));
        if !ranks_all {
            let missed = Vec::from_iter(ranked.iter().map(|&at| grades[at].position.clone()));
            rankings = player.top_k(&missed, depth)?;
        }
        let wins = |at: usize, grade: &Grade<R>, step| {
            solved.wins(places.start + at as u64, &grade.position, step)
        };
        let best_ranked = |at, grade: &Grade<R>, moves: &Vec<R::Move>| {
            moves.iter().copied().enumerate().find(|&(_, step)| wins(at, grade, step))
        };
        for (&at, moves) in iter::zip(&ranked, rankings.iter().flatten()) {
            if let Some((before, _)) =
                best_ranked(at, &grades[at], moves).filter(|_| grades[at].found != Found::First)
            {
                grades[at].found = Found::after(before.max(1));
            }
        }

        let row = |(at, grade): (usize, &Grade<R>)| Row {
            written: rules.write(&grade.position),
            outcome: grade.outcome,
            chosen: chosen[at],
            keeps_win: grade.found == Found::First,
            is_hard: is_hard(grade),
            best_ranked: rankings.as_ref().and_then(|all| best_ranked(at, grade, &all[at])),
            winning: rules.moves(&grade.position).filter(|&step| wins(at, grade, step)).collect(),
        };
        let rows = grades.iter().enumerate().take_while(|_| *wants_rows).map(row).collect();
        Ok(Graded { grades, is_ranked: rankings.is_some(), rows })
    }
}
