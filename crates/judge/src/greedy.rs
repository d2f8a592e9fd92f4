//! Judging a [greedy](Player::greedy_logits) player from one logit for each position.

mod levels;

use std::{cmp::Reverse, ops::Range};

use chomp_context::Context;
use chomp_rules::{
    Checked, Game, Oracle, Outcome, Player, PlayerError, Rankings, State, in_batches,
};

use self::levels::{Level, Levels};
use crate::{
    JudgeError,
    evaluation::{Grade, Graded},
    score::Found,
};

/// The positions in which the player's own move is held against what its logits say.
const SPOT_CHECKS: u64 = 256;
/// On a GPU, the last digits of a logit depend on the batch that it is in.
const ROUNDING: f32 = 1e-3;

/// A greedy player, and the truth about its game.
pub(crate) struct Greedy<'a, G> {
    game: &'a G,
    player: &'a dyn Player<G>,
    truth: &'a dyn Oracle,
    context: &'a Context,
}

impl<'a, G: Game> Greedy<'a, G> {
    /// `None` unless the player says that it is greedy. It is not taken at its word.
    pub fn new(
        game: &'a G,
        player: &'a dyn Player<G>,
        truth: &'a dyn Oracle,
        context: &'a Context,
    ) -> Result<Option<Self>, PlayerError> {
        if player.greedy_logits(game, &[game.whole()])?.is_none() {
            return Ok(None);
        }
        let greedy = Self { game, player, truth, context };
        let mut positions = Vec::from_iter(spread(game, SPOT_CHECKS));
        positions.push(game.whole());
        let children = Vec::from_iter(positions.iter().flat_map(|at| game.children(at)));
        let mut logits = greedy.logits(&children)?.into_iter();
        for (position, chosen) in positions.iter().zip(Checked(game, player).choose(&positions)?) {
            let options = Vec::from_iter(game.moves(position).zip(&mut logits));
            let own = options.iter().find(|&&(step, _)| Some(step) == chosen);
            let own = own
                .map_or(f32::NEG_INFINITY, |&(_, logit)| logit + ROUNDING * logit.abs().max(1.0));
            if options.iter().any(|&(_, logit)| logit > own) {
                return Err(PlayerError::NotGreedy(game.write(position).to_string()));
            }
        }
        Ok(Some(greedy))
    }

    fn logits(&self, positions: &[G::Position]) -> Result<Vec<f32>, PlayerError> {
        let logits = self.player.greedy_logits(self.game, positions)?.unwrap_or_default();
        if logits.len() != positions.len() {
            return Err(PlayerError::Miscounted(logits.len(), "logits", positions.len()));
        }
        match logits.iter().fold(false, |any, logit| any | logit.is_nan()) {
            true => Err(PlayerError::unable("one of the player's logits is not a number")),
            false => Ok(logits),
        }
    }

    /// Grades some states as if the player never errs. That is so if no lost position has a logit
    /// as low as some won one, which the batch's `Margins` help to tell.
    pub fn presume_perfect(&self, states: Range<u64>) -> Result<(Graded<G>, Margins), PlayerError> {
        let positions = Vec::from_iter(self.game.range(states.clone()));
        let (logits, mut margins) = (self.logits(&positions)?, Margins::default());
        let grade = |((state, position), logit): ((u64, _), f32)| {
            let outcome = self.truth.outcome(State(state));
            match outcome {
                Outcome::Loss => margins.least_lost = margins.least_lost.min(logit),
                Outcome::Win => margins.greatest_won = margins.greatest_won.max(logit),
            }
            let (expected, found) = (Some(expected(logit > 0.0)), Found::First);
            Grade { position, outcome, expected, found, winning: None, is_forfeit: false }
        };
        let grades = states.zip(positions).zip(logits).map(grade).collect();
        Ok((Graded { grades, is_ranked: true, rows: Vec::new() }, margins))
    }

    /// Asks for every logit, and keeps each in two bytes.
    pub fn tabulate(self) -> Result<LogitTable<'a, G>, JudgeError> {
        let Self { game, truth, context, .. } = self;
        let count = game.state_count();
        context
            .memory()
            .check("a table of the player's logits", count as f64 * size_of::<Level>() as f64)?;
        // Moves are decided among the greatest logits, so half of the levels are those of lost positions.
        let is_lost = |state| truth.outcome(State(state)) == Outcome::Loss;
        let stride = (count / (Levels::SAMPLE * 256)).max(1) as usize;
        let lost = Vec::from_iter((0..count).step_by(stride).filter(|&state| is_lost(state)));
        let lost = lost.iter().step_by(lost.len().div_ceil(Levels::SAMPLE as usize / 2).max(1));
        let sample =
            lost.map(|&state| game.unrank(State(state))).chain(spread(game, Levels::SAMPLE / 2));
        let levels = Levels::new(self.logits(&Vec::from_iter(sample))?);

        let mut table = Vec::with_capacity(count as usize);
        let batch = |states: Range<u64>| {
            let logits = self.logits(&Vec::from_iter(game.range(states.clone())))?;
            Ok(levels.of_all(&logits, states.map(is_lost)))
        };
        in_batches(
            context,
            ("asking the network about every position", count),
            false,
            batch,
            |more| {
                table.extend(more);
                Ok::<_, PlayerError>(())
            },
        )?;
        Ok(LogitTable { greedy: self, zero: levels.zero(), table })
    }
}

/// Up to so many positions, evenly spaced by their numbers.
fn spread<G: Game>(game: &G, most: u64) -> impl Iterator<Item = G::Position> {
    let states = (0..game.state_count()).step_by(game.state_count().div_ceil(most) as usize);
    states.map(|state| game.unrank(State(state)))
}

fn expected(looks_lost: bool) -> Outcome {
    if looks_lost { Outcome::Loss } else { Outcome::Win }
}

/// The extreme logits among some positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margins {
    least_lost: f32,
    greatest_won: f32,
}

impl Default for Margins {
    fn default() -> Self {
        Self { least_lost: f32::INFINITY, greatest_won: f32::NEG_INFINITY }
    }
}

impl Margins {
    /// Takes in more positions, and says whether the lost ones all still rank above the won ones.
    pub fn stay_apart(&mut self, more: Self) -> bool {
        self.least_lost = self.least_lost.min(more.least_lost);
        self.greatest_won = self.greatest_won.max(more.greatest_won);
        self.least_lost > self.greatest_won
    }
}

/// The [`Level`] of every state's logit. It plays as the player does, and asks it again only about
/// the children whose order the levels leave in doubt.
pub(crate) struct LogitTable<'a, G> {
    greedy: Greedy<'a, G>,
    table: Vec<Level>,
    zero: Level,
}

impl<G: Game> LogitTable<'_, G> {
    pub fn grade(&self, states: Range<u64>) -> Result<Graded<G>, PlayerError> {
        let (game, table) = (self.greedy.game, &self.table[..]);
        let (mut levels, mut in_doubt) = (vec![Level::default(); game.action_count()], Vec::new());
        let grade = |(index, position): (usize, G::Position)| {
            let (level, mut found, mut best) =
                (table[states.start as usize + index], Found::Later, None);
            if !level.is_lost() {
                let mut count = 0;
                game.each_option(position, |step, child| {
                    let level = table[child.index()];
                    levels[count] = level;
                    count += 1;
                    if level.is_lost() && best.is_none_or(|(_, best)| level > best) {
                        best = Some((step, level));
                    }
                });
                let (_, winning) = best.expect("a won position has a lost child");
                let (above, tied) = winning.place_among(&levels[..count]);
                found = Found::after(above);
                if found != Found::after(above + tied - 1) {
                    in_doubt.push(index);
                }
            }
            Grade {
                position,
                outcome: expected(level.is_lost()),
                expected: Some(expected(level.is_above(self.zero))),
                found,
                winning: best.filter(|_| found == Found::First).map(|(step, _)| step),
                is_forfeit: false,
            }
        };
        let mut grades = Vec::from_iter(game.range(states.clone()).enumerate().map(grade));
        let positions = Vec::from_iter(in_doubt.iter().map(|&index| grades[index].position));
        for (index, ranking) in in_doubt.into_iter().zip(self.rankings(&positions, Found::DEPTH)?) {
            let before = ranking.iter().position(|option| option.level.is_lost());
            grades[index].found = before.map_or(Found::Later, Found::after);
            grades[index].winning = (before == Some(0)).then(|| ranking[0].step);
        }
        Ok(Graded { grades, is_ranked: true, rows: Vec::new() })
    }

    /// The first `k` moves from each position, in the player's order.
    fn rankings(
        &self,
        positions: &[G::Position],
        k: usize,
    ) -> Result<Vec<Vec<Ranked<G::Move>>>, PlayerError> {
        let (game, mut asked) = (self.greedy.game, Vec::new());
        let ranking = |&position: &G::Position| {
            let mut options = Vec::with_capacity(game.move_count(&position) as usize);
            game.each_option(position, |step, child| {
                options.push(Ranked { step, level: self.table[child.index()], asked: None });
            });
            if (1..options.len()).contains(&k) {
                let mut orders = Vec::from_iter(options.iter().map(|it| Reverse(it.level.order())));
                let Reverse(last) = *orders.select_nth_unstable(k - 1).1;
                options.retain(|option| option.level.order() >= last);
            }
            options.sort_by_key(|option| Reverse(option.level.order()));
            let ties = options.chunk_by_mut(|a, b| a.level.order() == b.level.order());
            for option in ties.filter(|tie| tie.len() > 1 && !tie[0].level.is_exact()).flatten() {
                option.asked = Some(asked.len());
                asked.push(game.after(&position, option.step).expect("it is a move"));
            }
            options
        };
        let mut rankings = Vec::from_iter(positions.iter().map(ranking));
        let logits = self.greedy.logits(&asked)?;
        // Adding zero makes the two zeros one.
        let logit = |option: &Ranked<_>| option.asked.map_or(0.0, |index| logits[index] + 0.0);
        for ranking in &mut rankings {
            let ties = ranking.chunk_by_mut(|a, b| a.level.order() == b.level.order());
            ties.for_each(|tie| tie.sort_by(|a, b| logit(b).total_cmp(&logit(a))));
            ranking.truncate(k);
        }
        Ok(rankings)
    }
}

struct Ranked<M> {
    step: M,
    level: Level,
    /// Its place among the children whose exact logits are needed.
    asked: Option<usize>,
}

impl<G: Game> Player<G> for LogitTable<'_, G> {
    fn choose(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Vec<Option<G::Move>>, PlayerError> {
        let mut in_doubt = Vec::new();
        let best = |(index, &position): (usize, &G::Position)| {
            let (mut best, mut order, mut is_in_doubt) = (None, 0, false);
            game.each_option(position, |step, child| {
                let level = self.table[child.index()];
                if level.order() >= order {
                    let is_better = level.order() > order || best.is_none();
                    is_in_doubt = !is_better && !level.is_exact();
                    (best, order) = (if is_better { Some(step) } else { best }, level.order());
                }
            });
            in_doubt.extend(is_in_doubt.then_some(index));
            best
        };
        let mut moves = Vec::from_iter(positions.iter().enumerate().map(best));
        let doubted = Vec::from_iter(in_doubt.iter().map(|&index| positions[index]));
        for (index, ranking) in in_doubt.into_iter().zip(self.rankings(&doubted, 1)?) {
            moves[index] = Some(ranking[0].step);
        }
        Ok(moves)
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let expected = |&at| expected(self.table[game.rank(at).index()].is_above(self.zero));
        Ok(Some(positions.iter().map(expected).collect()))
    }

    fn top_k(
        &self,
        _: &G,
        positions: &[G::Position],
        k: usize,
    ) -> Result<Rankings<G::Move>, PlayerError> {
        let moves = |ranking: Vec<Ranked<_>>| ranking.into_iter().map(|it| it.step).collect();
        Ok(Some(self.rankings(positions, k)?.into_iter().map(moves).collect()))
    }
}
