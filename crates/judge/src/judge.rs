//! Judging a player on every position of a game.

use std::{cmp::Reverse, ops::Range};

use chomp_context::Context;
use chomp_rules::{
    Coords, Game, GameId, Oracle, Outcome, Player, PlayerError, Rankings, State, Strategy, Written,
};

use crate::{
    Defeat, Findings, JudgeError, Mistake, Scorecard, Sinks, StartScore, Tally,
    certificate::Certificate,
    evaluation::{Solved, Totals, evaluate},
};

/// A game, and the true outcome of each of its positions.
pub struct Judge<'a, G> {
    pub(crate) game: &'a G,
    truth: &'a dyn Oracle,
    context: Context,
}

/// A strategy that has been graded on every position, and walked against every defence.
pub struct Evaluation<'a, G: Game> {
    judge: &'a Judge<'a, G>,
    strategy: &'a Strategy,
    certificate: Certificate<'a, G>,
    totals: Totals<G>,
}

impl<'a, G: Game> Judge<'a, G> {
    /// A judge that knows the `truth` about `game`.
    pub fn new(game: &'a G, truth: &'a dyn Oracle) -> Self {
        Self { game, truth, context: Context::default() }
    }

    /// Keeps to a context's threads, and reports to its monitor.
    pub fn within(self, context: &Context) -> Self {
        Self { context: context.clone(), ..self }
    }

    /// Evaluates a strategy by itself, with the default sinks.
    pub fn examine(&'a self, strategy: &'a Strategy) -> Result<Evaluation<'a, G>, JudgeError> {
        self.evaluate(strategy, None, Sinks::default())
    }

    /// Evaluates a strategy. The `player` whose it is, if given, is asked how it ranks its moves.
    pub fn evaluate<E: From<JudgeError> + From<PlayerError>>(
        &'a self,
        strategy: &'a Strategy,
        player: Option<&dyn Player<G>>,
        sinks: Sinks<'_, G, E>,
    ) -> Result<Evaluation<'a, G>, E> {
        let game = GameId::of(self.game);
        for (kind, other) in [("oracle", self.truth.game()), ("strategy", strategy.game())] {
            if *other != game {
                return Err(JudgeError::OtherGame(kind, other.name.clone(), game.name).into());
            }
        }
        let totals =
            evaluate((self.game, &Replay { strategy, player }), self, sinks, &self.context)?;
        Ok(Evaluation {
            judge: self,
            strategy,
            certificate: Certificate::new(self.game, strategy),
            totals,
        })
    }

    /// The game's usual starts that can be won.
    pub fn won_starts(&self) -> Vec<G::Position> {
        self.game.starts().into_iter().filter(|&start| self.is_won(start)).collect()
    }

    pub(crate) fn is_won(&self, position: G::Position) -> bool {
        self.truth.outcome(self.game.rank(position)) == Outcome::Win
    }
}

impl<G: Game> Solved<G> for Judge<'_, G> {
    const HAS_STRATEGY: bool = true;

    fn count(&self) -> u64 {
        self.game.state_count()
    }

    fn positions(&self, places: Range<u64>) -> Vec<G::Position> {
        self.game.range(places).collect()
    }

    fn outcome(&self, place: u64) -> Outcome {
        self.truth.outcome(State(place))
    }

    fn wins(&self, place: u64, step: G::Move) -> bool {
        self.game
            .after(&self.game.unrank(State(place)), step)
            .is_some_and(|left| !self.is_won(left))
    }
}

/// Answers from a strategy, and turns to its player only for what that does not hold.
struct Replay<'a, G> {
    strategy: &'a Strategy,
    player: Option<&'a dyn Player<G>>,
}

impl<G: Game> Player<G> for Replay<'_, G> {
    fn choose(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Vec<Option<G::Move>>, PlayerError> {
        Ok(positions.iter().map(|&position| self.strategy.chosen(game, position)).collect())
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        Ok(positions.iter().map(|&position| self.strategy.expected(game.rank(position))).collect())
    }

    fn top_k(
        &self,
        game: &G,
        positions: &[G::Position],
        k: usize,
    ) -> Result<Rankings<G::Move>, PlayerError> {
        let Some(logits) = self.strategy.logits() else {
            return self.player.map_or(Ok(None), |player| player.top_k(game, positions, k));
        };
        let ranking = |position| {
            let scored = |(step, child)| (Reverse(logits[game.rank(child).index()]), step);
            let mut moves: Vec<_> = game.options(position).map(scored).collect();
            moves.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
            moves.into_iter().take(k).map(|(_, step)| step).collect()
        };
        Ok(Some(positions.iter().map(ranking).collect()))
    }

    /// A strategy lacks a move only where its player was allowed to forfeit.
    fn forfeits(&self) -> Option<u64> {
        Some(0)
    }

    fn is_sequential(&self) -> bool {
        self.player.is_some_and(Player::is_sequential)
    }
}

impl<G: Game> Evaluation<'_, G> {
    /// Its accuracy on the [`Sinks::subset`].
    pub fn subset_accuracy(&self) -> Tally {
        self.totals.subset
    }

    /// All of its scores, but for the measures of the paper.
    pub fn score(&self) -> Scorecard {
        let findings = [Coords::Standard, Coords::Puzzle].map(|coords| self.findings(coords));
        Scorecard {
            openings: findings[0].starts.iter().map(|start| start.opening_correct).sum(),
            findings: Some(findings),
            ..Scorecard::of(self.totals.profile.clone())
        }
    }

    fn findings(&self, coords: Coords) -> Findings {
        let Self { judge, strategy, certificate, totals } = self;
        let (game, starts) = (judge.game, judge.won_starts());
        let uncertified = starts.iter().copied().filter(|&start| !certificate.covers(start));
        let smallest_mistake = totals.mistakes.first().map(|&(_, position, _)| position);
        let beatable = uncertified.min_by_key(|start| game.size(start)).or(smallest_mistake);
        let start = |&start: &G::Position| StartScore {
            name: game.write(&start).written(coords),
            opening_correct: strategy.reply(game, start).is_some_and(|left| !judge.is_won(left)),
            certified: certificate.covers(start),
        };
        let mistake = |&(_, position, played): &(_, _, _)| {
            let winning = game.winning_moves(position, judge.truth);
            Mistake::new(&game.write(&position), played, &winning, coords)
        };
        Findings {
            certified: Tally { correct: certificate.count(), ..totals.profile.accuracy },
            starts: starts.iter().map(start).collect(),
            mistakes: totals.mistakes.iter().map(mistake).collect(),
            defeat: beatable
                .map(|start| Defeat::along(game, &certificate.losing_line(start), coords)),
        }
    }
}

/// For each state, the moves that are left if the winner hurries and the loser delays. This is
/// Steinhaus's remoteness, which is even just where the position is lost.
pub fn game_lengths(game: &impl Game) -> Vec<u16> {
    let mut lengths = Vec::<u16>::with_capacity(game.state_count() as usize);
    for position in game.positions() {
        let (mut quickest_win, mut longest) = (u16::MAX, 0);
        for child in game.children(&position) {
            let length = lengths[game.rank(child).index()] + 1;
            quickest_win = quickest_win.min(if length % 2 == 1 { length } else { u16::MAX });
            longest = longest.max(length);
        }
        lengths.push(if quickest_win < u16::MAX { quickest_win } else { longest });
    }
    lengths
}
