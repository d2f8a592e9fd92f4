//! Playing and grading a greedy player from a table of its logits.

use std::{cmp::Reverse, ops::Range};

use chomp_rules::{Game, Outcome, Player, PlayerError, Rankings, State, in_batches};

use super::{
    Greedy,
    levels::{Level, Levels},
    spread,
    store::Store,
};
use crate::{
    JudgeError,
    evaluation::{Grade, Graded},
    score::Found,
};

/// Which logits a table is to keep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keeping {
    All,
    /// Those that decide a grade, if they are few: the lost positions', and those of the won
    /// positions that might be chosen over them.
    Decisive,
}

/// One lost position in so many may lie under the floor, so that an outlier does not sink it.
const LOST_AN_OUTLIER: usize = 1000;
/// The decisive logits are few if no more than one position in so many has one.
const POSITIONS_A_DECISIVE: usize = 8;

impl<'a, G: Game> Greedy<'a, G> {
    /// Asks for every logit.
    pub fn tabulate(self, keeping: Keeping) -> Result<LogitTable<'a, G>, JudgeError> {
        let Self { game, truth, context, .. } = self;
        let count = game.state_count();
        // Moves are decided among the greatest logits, so half of the levels are those of lost positions.
        let is_lost = |state| truth.outcome(State(state)) == Outcome::Loss;
        let stride = (count / (Levels::SAMPLE * 256)).max(1) as usize;
        let lost = Vec::from_iter((0..count).step_by(stride).filter(|&state| is_lost(state)));
        let lost = lost.iter().step_by(lost.len().div_ceil(Levels::SAMPLE as usize / 2).max(1));
        let mut lost =
            self.logits(&Vec::from_iter(lost.map(|&state| game.unrank(State(state)))))?;
        let any = self.logits(&Vec::from_iter(spread(game, Levels::SAMPLE / 2)))?;
        let scale = Levels::new([&lost[..], &any].concat());

        lost.sort_unstable_by(f32::total_cmp);
        let floor = lost.get(lost.len() / LOST_AN_OUTLIER).map_or(0.0, |logit| logit.min(0.0));
        let decisive = any.iter().filter(|&&logit| logit >= floor).count();
        let is_sparse =
            keeping == Keeping::Decisive && decisive * POSITIONS_A_DECISIVE <= any.len();
        let mut levels = Store::new(count, is_sparse.then(|| scale.of(floor)), context.memory())?;
        let batch = |states: Range<u64>| {
            let logits = self.logits(&Vec::from_iter(game.range(states.clone())))?;
            Ok(scale.of_all(&logits, states.map(is_lost)))
        };
        let keep = |more: Vec<_>| levels.extend(&more, context.memory()).map_err(JudgeError::from);
        in_batches(
            context,
            ("asking the network about every position", count),
            false,
            batch,
            keep,
        )?;
        Ok(LogitTable { greedy: self, zero: scale.of(0.0), levels })
    }
}

/// The [`Level`] of every state's logit. It plays as the player does, and asks it again only about
/// the children whose order the levels leave in doubt.
pub(crate) struct LogitTable<'a, G> {
    greedy: Greedy<'a, G>,
    levels: Store,
    zero: Level,
}

impl<G: Game> LogitTable<'_, G> {
    pub fn grade(&self, states: Range<u64>) -> Result<Graded<G>, PlayerError> {
        let (game, most) = (self.greedy.game, self.greedy.game.action_count());
        let (mut levels, mut children) = (vec![Level::default(); most], vec![State(0); most]);
        let mut in_doubt = Vec::new();
        let grade = |(index, position): (usize, G::Position)| {
            let level = self.levels.at(State(states.start + index as u64));
            let (mut found, mut reply) = (Found::Later, None);
            if !level.is_lost() {
                let count = self.levels.gather(
                    (game, position),
                    |_, child| child,
                    &mut levels,
                    &mut children,
                );
                let winning = Level::best_lost(&levels[..count]);
                let (above, tied) = winning.place_among(&levels[..count]);
                found = Found::after(above);
                if found != Found::after(above + tied - 1) {
                    in_doubt.push(index);
                } else if found == Found::First {
                    reply = levels.iter().position(|&it| it == winning).map(|at| children[at]);
                }
            }
            Grade {
                position,
                outcome: Outcome::lost_if(level.is_lost()),
                expected: Some(Outcome::lost_if(level.is_above(self.zero))),
                found,
                reply,
                is_forfeit: false,
            }
        };
        let mut grades = Vec::from_iter(game.range(states.clone()).enumerate().map(grade));
        let positions = Vec::from_iter(in_doubt.iter().map(|&index| grades[index].position));
        for (index, ranking) in in_doubt.into_iter().zip(self.rankings(&positions, Found::DEPTH)?) {
            let before = ranking.iter().position(|option| option.level.is_lost());
            grades[index].found = before.map_or(Found::Later, Found::after);
            grades[index].reply = (before == Some(0)).then(|| ranking[0].child);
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
                options.push(Ranked { step, child, level: self.levels.at(child), asked: None });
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
    child: State,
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
        let (most, mut in_doubt) = (game.action_count(), Vec::new());
        let (mut levels, mut actions) = (vec![Level::default(); most], vec![0; most]);
        let best = |(index, &position): (usize, &G::Position)| {
            let action = |step, _| game.action(step) as u16;
            let count = self.levels.gather((game, position), action, &mut levels, &mut actions);
            let (levels, top) = (&levels[..count], Level::top_order(&levels[..count]));
            let first = levels.iter().position(|level| level.order() == top)?;
            let (_, tied) = levels[first].place_among(levels);
            in_doubt.extend((tied > 1 && !levels[first].is_exact()).then_some(index));
            Some(game.move_of(actions[first].into()))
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
        let expected = |&at| Outcome::lost_if(self.levels.at(game.rank(at)).is_above(self.zero));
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
