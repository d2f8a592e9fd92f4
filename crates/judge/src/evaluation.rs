//! The one evaluation: a player's moves are graded against the truth, and the grades go to sinks.

use std::{iter, ops::Range};

use chomp_context::{Context, OutOfMemory};
use chomp_rules::{Board, Checked, Outcome, Player, PlayerError, Rules, Written, in_batches};
use chomp_solver::SolverError;

use crate::{HardTop, Profile, Tally, classic_bite};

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
    /// The positions that a defence can reach are past the memory limit.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
}

/// Positions whose truth is known, by their places from 0: a whole game, or a list.
pub(crate) trait Solved<R: Rules>: Sync {
    /// Whether the player's moves are known already, so that it need rank only where it errs.
    const HAS_STRATEGY: bool;

    fn count(&self) -> u64;

    fn positions(&self, places: Range<u64>) -> Vec<R::Position>;

    fn outcome(&self, place: u64) -> Outcome;

    fn wins(&self, place: u64, step: R::Move) -> bool;
}

/// What a player did in one position, beside the truth.
#[derive(Debug)]
pub struct Grade<R: Rules> {
    /// The position.
    pub position: R::Position,
    /// The position as people see it.
    pub written: R::Written,
    /// The truth about it.
    pub outcome: Outcome,
    /// The player's move, unless it has none or forfeits.
    pub chosen: Option<R::Move>,
    /// Whether that move wins.
    pub keeps_win: bool,
    /// In Chomp, whether the position is won, but not by a [`classic_bite`].
    pub is_hard: Option<bool>,
    /// The first winning move in the player's ranking, and its place there, from 0.
    pub best_ranked: Option<(usize, R::Move)>,
    /// The moves that win. Only the sink for rows is given them.
    pub winning: Vec<R::Move>,
    pub(crate) expected: Option<Outcome>,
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
    /// Given every grade, in order.
    pub rows: Option<&'a mut dyn FnMut(Grade<R>) -> Result<(), E>>,
}

impl<R: Rules, E> Default for Sinks<'_, R, E> {
    fn default() -> Self {
        Self { outside: None, mistakes: 5, subset: None, rows: None }
    }
}

/// The sums of some grades. Each thread makes its own, and they are then merged.
#[derive(Debug)]
pub(crate) struct Totals<R: Rules> {
    pub profile: Profile,
    pub subset: Tally,
    /// The smallest first, each with its size and the move that gives the win away.
    pub mistakes: Vec<(u64, R::Position, R::Move)>,
}

pub(crate) fn evaluate<R: Rules, S: Solved<R>, E: From<PlayerError>>(
    (rules, player): (&R, &dyn Player<R>),
    solved: &S,
    Sinks { outside, mistakes: most, subset, mut rows }: Sinks<'_, R, E>,
    context: &Context,
) -> Result<Totals<R>, E> {
    let (wants_rows, checked) = (rows.is_some(), Checked(rules, player));
    let empty =
        || Totals { profile: Profile::default(), subset: Tally::default(), mistakes: Vec::new() };
    let keep_smallest = |mistakes: &mut Vec<_>| {
        mistakes.sort_unstable();
        mistakes.truncate(most);
    };
    let sum = |places| {
        let (mut grades, is_ranked) = grades(&checked, solved, places, wants_rows)?;
        let mut part = Totals { profile: Profile::new(&grades, outside, is_ranked), ..empty() };
        for grade in &grades {
            let Grade { position, outcome, chosen, keeps_win, .. } = grade;
            let size = rules.size(position);
            part.profile.count(grade, size);
            if *outcome == Outcome::Win {
                subset.filter(|has| has(position)).inspect(|_| part.subset.count(*keeps_win));
                let wrong = chosen.filter(|_| !keeps_win);
                part.mistakes.extend(wrong.map(|step| (size, position.clone(), step)));
            }
        }
        keep_smallest(&mut part.mistakes);
        grades.retain(|_| wants_rows);
        Ok((part, grades))
    };
    let (mut totals, task) = (empty(), ("checking the player's moves", solved.count()));
    in_batches(
        context,
        task,
        player.is_sequential(),
        sum,
        |(part, grades): (Totals<R>, Vec<_>)| {
            totals.profile.merge(part.profile);
            totals.subset += part.subset;
            totals.mistakes.extend(part.mistakes);
            keep_smallest(&mut totals.mistakes);
            rows.as_mut().map_or(Ok(()), |row| grades.into_iter().try_for_each(row))
        },
    )?;
    Ok(totals)
}

/// The grades at some places, and whether the player ranks its moves.
fn grades<R: Rules, S: Solved<R>>(
    player: &Checked<'_, R, dyn Player<R> + '_>,
    solved: &S,
    places: Range<u64>,
    wants_rows: bool,
) -> Result<(Vec<Grade<R>>, bool), PlayerError> {
    let (rules, positions) = (player.0, solved.positions(places.clone()));
    let (ranks_all, depth) = (wants_rows || !S::HAS_STRATEGY, HardTop::LONGEST);
    let depth = if wants_rows { usize::MAX } else { depth };
    let mut rankings = if ranks_all { player.top_k(&positions, depth)? } else { None };
    let chosen = match &rankings {
        Some(rankings) => rankings.iter().map(|moves| moves.first().copied()).collect(),
        None => player.choose(&positions)?,
    };
    let mut expected = player.expect(&positions)?.into_iter().flatten();
    let grade = |((place, position), chosen): ((u64, R::Position), Option<R::Move>)| {
        let (written, outcome) = (rules.write(&position), solved.outcome(place));
        let winning = || rules.moves(&position).filter(|&step| solved.wins(place, step)).collect();
        Grade {
            keeps_win: chosen.is_some_and(|step| solved.wins(place, step)),
            is_hard: written
                .as_bar()
                .map(|bar| outcome == Outcome::Win && classic_bite(bar).is_none()),
            winning: if wants_rows { winning() } else { Vec::new() },
            best_ranked: None,
            expected: expected.next(),
            position,
            written,
            outcome,
            chosen,
        }
    };
    let mut grades: Vec<_> = places.clone().zip(positions).zip(chosen).map(grade).collect();

    let needs_ranking =
        |grade: &Grade<R>| ranks_all || grade.is_hard == Some(true) && !grade.keeps_win;
    if !ranks_all {
        let missed = grades.iter().filter(|grade| needs_ranking(grade));
        rankings =
            player.top_k(&Vec::from_iter(missed.map(|grade| grade.position.clone())), depth)?;
    }
    let ranked = places.zip(&mut grades).filter(|(_, grade)| needs_ranking(grade));
    for ((place, grade), moves) in iter::zip(ranked, rankings.iter().flatten()) {
        grade.best_ranked =
            moves.iter().copied().enumerate().find(|&(_, step)| solved.wins(place, step));
    }
    Ok((grades, rankings.is_some()))
}
