//! Judging a player on every position of a game.

use std::{iter, ops::Range};

use chomp_context::Context;
use chomp_rules::{
    Checked, Coords, Game, GameId, Oracle, Outcome, Player, PlayerError, State, Strategy, Written,
};

use crate::{
    Defeat, Findings, JudgeError, Mistake, Scorecard, Sinks, StartScore, Tally,
    certificate::{Certificate, Certified},
    evaluation::{Graded, Questions, Solved, Totals, evaluate},
    greedy::{Greedy, Keeping, Margins},
};

/// A game, and the true outcome of each of its positions.
pub struct Judge<'a, G> {
    pub(crate) game: &'a G,
    pub(crate) truth: &'a dyn Oracle,
    pub(crate) context: Context,
}

/// A player that has been graded on every position, and walked against every defence.
pub struct Evaluation<'a, G> {
    /// Its accuracy on the [`Sinks::subset`].
    pub subset_accuracy: Tally,
    card: Scorecard,
    player: &'a dyn Player<G>,
    /// The answers of a player that is not greedy, which is thus asked about each position once.
    strategy: Option<Strategy>,
}

impl<G: Game> Evaluation<'_, G> {
    /// All of its scores, but for the measures of the paper.
    pub fn score(&self) -> Scorecard {
        self.card.clone()
    }

    /// The player, as it answered.
    pub fn player(&self) -> &dyn Player<G> {
        self.strategy.as_ref().map_or(self.player, |strategy| strategy)
    }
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

    /// Evaluates a player, or a strategy, with the default sinks.
    pub fn examine<'p>(&self, player: &'p dyn Player<G>) -> Result<Evaluation<'p, G>, JudgeError> {
        self.evaluate(player, Sinks::default())
    }

    /// Evaluates a player. That takes no memory beside the truth if it is greedy and its logits
    /// tell the lost positions from the won. If they nearly do, it takes a few bits a position, and
    /// otherwise under three bytes.
    pub fn evaluate<'p, E: From<JudgeError> + From<PlayerError>>(
        &self,
        player: &'p dyn Player<G>,
        mut sinks: Sinks<'_, G, E>,
    ) -> Result<Evaluation<'p, G>, E> {
        let (game, wants_rows, sinks) = (self.game, sinks.rows.is_some(), &mut sinks);
        let asking = |player, strategy| Questions {
            player: Checked(game, player),
            strategy,
            solved: self,
            wants_rows,
        };
        let mut strategy = None;
        let (totals, certificate) = match self.greedy(player)? {
            Some(greedy)
                if !wants_rows && let Some(totals) = self.if_perfect(&greedy, sinks)? =>
            {
                (totals, None)
            }
            Some(greedy) => {
                let table =
                    greedy.tabulate(if wants_rows { Keeping::All } else { Keeping::Decisive })?;
                let questions = asking(&table, None);
                let grade =
                    |states| if wants_rows { questions.grade(states) } else { table.grade(states) };
                self.walk(&grade, false, sinks)?
            }
            None => {
                let strategy = strategy.insert(player.strategy_in(game, &self.context)?);
                self.check_game("strategy", strategy.game())?;
                let questions = asking(player, Some(strategy));
                self.walk(&|states| questions.grade(states), player.is_sequential(), sinks)?
            }
        };
        let mut evaluation = Evaluation {
            subset_accuracy: totals.subset,
            card: Scorecard::default(),
            player,
            strategy,
        };
        let certified = Certified { certificate, truth: self.truth };
        evaluation.card =
            self.scorecard(&Checked(game, evaluation.player()), totals, &certified)?;
        Ok(evaluation)
    }

    /// A player's choice in every position, by the quickest way.
    pub fn strategy(&self, player: &dyn Player<G>) -> Result<Strategy, JudgeError> {
        Ok(match self.greedy(player)? {
            Some(greedy) => greedy.tabulate(Keeping::All)?.strategy_in(self.game, &self.context)?,
            None => player.strategy_in(self.game, &self.context)?,
        })
    }

    fn greedy<'p>(
        &'p self,
        player: &'p dyn Player<G>,
    ) -> Result<Option<Greedy<'p, G>>, JudgeError> {
        self.check_game("oracle", self.truth.game())?;
        Ok(Greedy::new(self.game, player, self.truth, &self.context)?)
    }

    fn check_game(&self, kind: &'static str, other: &GameId) -> Result<(), JudgeError> {
        match GameId::of(self.game) {
            game if game == *other => Ok(()),
            game => Err(JudgeError::OtherGame(kind, other.name.clone(), game.name)),
        }
    }

    /// The totals of a greedy player whose every lost position ranks above every won one. The pass
    /// ends as soon as that is seen to be false.
    fn if_perfect<E>(
        &self,
        greedy: &Greedy<'_, G>,
        sinks: &Sinks<'_, G, E>,
    ) -> Result<Option<Totals<G>>, PlayerError> {
        let (mut margins, all) = (Margins::default(), (self.game, self.game.state_count(), false));
        let sinks = &mut Sinks { outside: sinks.outside, subset: sinks.subset, ..Sinks::default() };
        // `None` is the error that ends the pass.
        let take = |more| margins.stay_apart(more).then_some(()).ok_or(None);
        match evaluate(all, |states| greedy.presume_perfect(states), take, sinks, &self.context) {
            Ok(totals) => Ok(Some(totals)),
            Err(error) => error.map_or(Ok(None), Err),
        }
    }

    /// Adds up the grades of every state, and certifies the player as they come.
    fn walk<E: From<PlayerError>>(
        &self,
        grade: &(dyn Fn(Range<u64>) -> Result<Graded<G>, PlayerError> + Sync),
        is_sequential: bool,
        sinks: &mut Sinks<'_, G, E>,
    ) -> Result<(Totals<G>, Option<Certificate>), E> {
        let (game, mut certificate) = (self.game, Certificate::new(self.game));
        let grade = |states: Range<u64>| {
            let graded = grade(states.clone())?;
            let replies = iter::zip(states, &graded.grades).filter_map(|(state, grade)| {
                let is_wanted = grade.reply.is_some() || grade.outcome == Outcome::Loss;
                is_wanted.then_some((State(state), grade.position, grade.reply))
            });
            let replies = Vec::from_iter(replies);
            Ok((graded, replies))
        };
        let take = |replies: Vec<_>| {
            replies.into_iter().for_each(|(state, position, reply)| match reply {
                Some(reply) => certificate.add_won(state, reply),
                None => certificate.add_lost(game, state, position),
            });
            Ok(())
        };
        let totals =
            evaluate((game, game.state_count(), is_sequential), grade, take, sinks, &self.context)?;
        Ok((totals, Some(certificate)))
    }

    fn scorecard(
        &self,
        player: &Checked<'_, G, dyn Player<G> + '_>,
        Totals { profile, mistakes, .. }: Totals<G>,
        certified: &Certified<'_>,
    ) -> Result<Scorecard, PlayerError> {
        let (game, starts, won) = (self.game, self.won_starts(), profile.accuracy.total);
        let (openings, played) = (player.choose(&starts)?, player.choose(&mistakes)?);
        let uncertified = starts.iter().filter(|&&start| !certified.covers(game.rank(start)));
        let beatable = uncertified.min_by_key(|start| game.size(start)).or(mistakes.first());
        let line = beatable.map(|&start| certified.losing_line(player, start)).transpose()?;
        let findings = [Coords::Standard, Coords::Puzzle].map(|coords| {
            let start = |(start, opening): (&G::Position, &Option<_>)| StartScore {
                name: game.write(start).written(coords),
                opening_correct: opening.is_some_and(|step| self.wins(0, start, step)),
                certified: certified.covers(game.rank(*start)),
            };
            let mistake = |(position, played): (&G::Position, &Option<_>)| {
                let winning = game.winning_moves(*position, self.truth);
                Some(Mistake::new(&game.write(position), (*played)?, &winning, coords))
            };
            Findings {
                certified: Tally { correct: certified.count(won), total: won },
                starts: starts.iter().zip(&openings).map(start).collect(),
                mistakes: mistakes.iter().zip(&played).filter_map(mistake).collect(),
                defeat: line.as_ref().map(|line| Defeat::along(game, line, coords)),
            }
        });
        Ok(Scorecard {
            openings: findings[0].starts.iter().map(|start| start.opening_correct).sum(),
            findings: Some(findings),
            ..Scorecard::of(profile)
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
    fn positions(&self, places: Range<u64>) -> Vec<G::Position> {
        self.game.range(places).collect()
    }

    fn outcome(&self, place: u64) -> Outcome {
        self.truth.outcome(State(place))
    }

    fn wins(&self, _: u64, position: &G::Position, step: G::Move) -> bool {
        self.play(0, position, step).0
    }

    #[inline]
    fn play(&self, _: u64, position: &G::Position, step: G::Move) -> (bool, Option<State>) {
        let left = self.game.after(position, step).map(|left| self.game.rank(left));
        let lost = left.filter(|&left| self.truth.outcome(left) == Outcome::Loss);
        (lost.is_some(), lost)
    }
}

/// For each state, the moves that are left if the winner hurries and the loser delays. This is
/// Steinhaus's remoteness, which is even just where the position is lost.
pub fn game_lengths(game: &impl Game) -> Vec<u16> {
    let mut lengths = Vec::<u16>::with_capacity(game.state_count() as usize);
    for position in game.positions() {
        let (mut quickest_win, mut longest) = (u16::MAX, 0);
        game.each_option(position, |_, child| {
            let length = lengths[child.index()] + 1;
            quickest_win = quickest_win.min(if length % 2 == 1 { length } else { u16::MAX });
            longest = longest.max(length);
        });
        lengths.push(if quickest_win < u16::MAX { quickest_win } else { longest });
    }
    lengths
}
