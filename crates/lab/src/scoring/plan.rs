//! Which positions some players are to be scored on, and how many questions that takes.

use std::{hash::Hash, iter};

use chomp_judge::{ExternalPlayer, PaperMeasures};
use chomp_rules::{Game, Rules, Written};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rustc_hash::FxHashSet;

use super::{EvalRequest, Footprint};
use crate::{AnyBoard, Lab, LabError, games::LabGame};

const USUAL_SAMPLES: u32 = 10_000;
/// What a position of a list, its grade and its answer take. A bar takes more for each row.
const BYTES_A_POSITION: f64 = 500.0;
const BYTES_A_ROW: f64 = 32.0;

fn bytes_a_position(board: &AnyBoard) -> f64 {
    let rows = board.bar("").map_or(0, |bar| bar.rows().min(bar.cols()));
    BYTES_A_POSITION + BYTES_A_ROW * f64::from(rows)
}

impl Lab {
    /// Refuses a list of so many positions, if it does not fit the memory.
    pub(crate) fn check_list(&self, board: &AnyBoard, count: u64) -> Result<(), LabError> {
        let bytes = count as f64 * bytes_a_position(board);
        Ok(self.context().memory().check("scoring a list of positions", bytes)?)
    }
}

pub(super) enum Scope<P> {
    Whole,
    Listed {
        positions: Vec<P>,
        /// The positions that were left out, for want of an answer or of budget.
        unanswered: u64,
        is_random: bool,
        /// Whether every rectangle, and the paper's measures, are scored beside them.
        has_starts: bool,
    },
}

/// The questions that each of some external players needs, as positions are added.
pub(super) struct QueryCount<'a> {
    players: &'a [&'a ExternalPlayer],
    pub questions: Vec<u64>,
}

impl<'a> QueryCount<'a> {
    fn new(players: &'a [&'a ExternalPlayer]) -> Self {
        Self { players, questions: vec![0; players.len()] }
    }

    pub fn of<M: Copy>(
        players: &'a [&'a ExternalPlayer],
        positions: impl Iterator<Item = impl Written<M>>,
    ) -> Self {
        let mut count = Self::new(players);
        positions.take_while(|_| !players.is_empty()).for_each(|at| _ = count.add(&at, u64::MAX));
        count
    }

    /// Adds a position, unless that would pass the budget.
    fn add<M: Copy>(&mut self, position: &impl Written<M>, budget: u64) -> bool {
        let more = iter::zip(self.players, &self.questions)
            .map(|(player, asked)| asked + u64::from(!is_answered(player, position)));
        let more: Vec<_> = more.collect();
        more.iter().all(|&asked| asked <= budget).then(|| self.questions = more).is_some()
    }

    /// Adds the questions that each player is asked beside the positions.
    pub fn plus(mut self, more: impl Fn(&ExternalPlayer) -> u64) -> Self {
        iter::zip(&mut self.questions, self.players)
            .for_each(|(asked, player)| *asked += more(player));
        self
    }

    /// Adds the questions that each function is asked twice, where the budget has room for them.
    fn with_repeats(mut self, budget: u64) -> Self {
        iter::zip(&mut self.questions, self.players)
            .for_each(|(asked, player)| *asked += player.plan_repeats(*asked, budget - *asked));
        self
    }

    fn fits(&self, budget: u64) -> bool {
        self.questions.iter().all(|&asked| asked <= budget)
    }
}

fn is_answered<M: Copy>(player: &ExternalPlayer, position: &impl Written<M>) -> bool {
    position.moves().next().is_none() || player.knows(position)
}

fn distinct<P: Clone + Eq + Hash>(positions: impl Iterator<Item = P>) -> impl Iterator<Item = P> {
    let mut seen = FxHashSet::default();
    positions.filter(move |position| seen.insert(position.clone()))
}

/// What was asked for or, if a file lacks answers or an engine would pass its budget, a part of it.
pub(super) fn scope<
    R: Rules,
    G: Game<Written = R::Written, Move = R::Move>,
    D: Iterator<Item = R::Position>,
>(
    game: &LabGame<'_, R>,
    numbered: Option<&G>,
    draws: impl Fn() -> Result<D, LabError>,
    request: &EvalRequest<'_>,
) -> Result<Scope<R::Position>, LabError> {
    let (LabGame { lab, board, rules, .. }, budget) = (game, request.budget.unwrap_or(u64::MAX));
    let externals =
        request.players.iter().filter_map(|player| Some((&player.name, player.external()?)));
    let (names, engines): (Vec<_>, Vec<_>) =
        externals.clone().filter(|(_, it)| it.is_engine()).unzip();
    let files: Vec<_> = externals.map(|(_, it)| it).filter(|it| !it.is_engine()).collect();
    let announced = |scope, count: QueryCount<'_>| {
        iter::zip(&names, count.questions)
            .for_each(|(name, asked)| (request.announce)(name, asked));
        Ok(scope)
    };
    let bar = board.bar("").ok();
    let check_room = |count: usize| lab.check_list(board, count as u64);

    // The first of some positions, out of `total`, as far as the budget goes.
    let within_budget = |positions: &mut dyn Iterator<Item = R::Position>,
                         total: u64,
                         is_random| {
        let (mut count, mut kept) = (QueryCount::new(&engines), Vec::new());
        for position in positions.take_while(|at| count.add(&rules.write(at), budget)) {
            kept.push(position);
            check_room(kept.len())?;
        }
        let unanswered = total - kept.len() as u64;
        if kept.is_empty() || unanswered > 0 && kept.iter().all(|at| rules.move_count(at) == 0) {
            return Err(LabError::NothingToScore(total));
        }
        announced(
            Scope::Listed { positions: kept, unanswered, is_random, has_starts: false },
            count.with_repeats(budget),
        )
    };
    // Those that every file answers or, past the budget, a draw from them: a list's first
    // positions are often its easiest.
    let cut_down = |positions: &mut dyn Iterator<Item = R::Position>, total: u64, is_random| {
        let mut kept = Vec::new();
        for (written, position) in positions.map(|position| (rules.write(&position), position)) {
            files.iter().try_for_each(|file| file.check_game(&written))?;
            if files.iter().all(|file| is_answered(file, &written)) {
                kept.push(position);
                check_room(kept.len())?;
            }
        }
        let is_drawn =
            !QueryCount::of(&engines, kept.iter().map(|at| rules.write(at))).fits(budget);
        if is_drawn {
            kept.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(request.seed));
        }
        within_budget(&mut kept.into_iter(), total, is_random || is_drawn)
    };
    let cut_down_list = |positions: Vec<_>, is_random| {
        let positions: Vec<_> = distinct(positions.into_iter()).collect();
        let total = positions.len() as u64;
        cut_down(&mut positions.into_iter(), total, is_random)
    };

    if let Some(list) = &request.positions {
        let list: Option<_> = list.iter().map(|position| game.read(position)).collect();
        return cut_down_list(
            list.ok_or_else(|| LabError::OtherPositions(board.to_string()))?,
            false,
        );
    }
    // A network that does not fit is refused before anything is solved.
    let networks = request.players.iter().filter_map(|player| player.network()?.on_bars());
    for (network, bar) in networks.filter_map(|network| Some((network, bar?))) {
        network.logits(&bar, &[bar.into()])?;
    }
    let footprint =
        if request.rows.is_some() { Footprint::TABLES } else { Footprint::of(request.players) };
    let whole = lab.check_scoring(board, footprint);
    // A match needs every position, and is not to be dropped unasked.
    let may_sample = whole.is_err() && bar.is_some() && request.players.len() == 1;
    if let Some(size) = request.samples.or(may_sample.then_some(USUAL_SAMPLES)) {
        let starts = bar.map_or(0.0, |bar| bar.cells() as f64);
        let bytes = (f64::from(size) + starts) * bytes_a_position(board);
        lab.context().memory().check(format_args!("sampling {board}"), bytes)?;
        let positions: Vec<_> = draws()?.take(size as usize).collect();
        if let Some(bar) = bar {
            let asked = || {
                distinct(positions.iter().cloned().chain(rules.starts())).map(|at| rules.write(&at))
            };
            let count =
                QueryCount::of(&engines, asked()).plus(|_| PaperMeasures::most_questions(bar));
            if count.fits(budget) && QueryCount::of(&files, asked()).fits(0) {
                return announced(
                    Scope::Listed { positions, unanswered: 0, is_random: true, has_starts: true },
                    count.with_repeats(budget),
                );
            }
        }
        return cut_down_list(positions, true);
    }

    let numbered = whole.map(|_| numbered.expect("it has been found to fit"))?;
    let (all, total) =
        (|| numbered.positions().map(|at| numbered.write(&at)), numbered.state_count());
    let (count, files_have_all) =
        (QueryCount::of(&engines, all()), QueryCount::of(&files, all()).fits(0));
    if files_have_all && !count.fits(budget) {
        return within_budget(&mut distinct(draws()?), total, true);
    }
    match count.plus(|engine| engine.asked_again(total)) {
        count if files_have_all && count.fits(budget) => announced(Scope::Whole, count),
        _ => cut_down(&mut all().filter_map(|written| rules.read(&written)), total, false),
    }
}
