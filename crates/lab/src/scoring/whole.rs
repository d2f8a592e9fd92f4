//! Scoring on every position of a board, in any game.

use std::{iter, sync::Arc};

use chomp_judge::{Judge, Scorecard, Sinks, Tally};
use chomp_rules::{Game, Oracle, Strategy};
use chomp_solver::Solvable;

use super::{EvalRequest, Pairing, Scores, rows::RowMaker};
use crate::{
    AnyBoard, Lab, LabError, NamedPlayer,
    games::{LabGame, with_game},
};

/// A game, with the true outcome of each of its positions.
pub(super) struct SolvedGame<'a, G: Game> {
    pub game: &'a LabGame<'a, G>,
    truth: Arc<dyn Oracle + Send>,
}

impl<G: Game + Solvable> LabGame<'_, G> {
    /// Solves it, if there is room to hold so many players' strategies beside it.
    pub(super) fn solve(&self, players: usize) -> Result<SolvedGame<'_, G>, LabError> {
        self.lab.check_scoring(self.board, players)?;
        Ok(SolvedGame { game: self, truth: self.rules.oracle(&self.lab.solver)? })
    }

    pub(super) fn strategy(&self, player: &NamedPlayer) -> Result<Strategy, LabError> {
        Ok(self.player(player)?.strategy_in(&self.rules, self.lab.context())?)
    }

    pub(super) fn evaluate(
        &self,
        request: &mut EvalRequest<'_>,
        maker: Option<RowMaker<'_, G>>,
    ) -> Result<Scores, LabError> {
        let EvalRequest { players, seed, match_starts, .. } = *request;
        let solved = self.solve(players.len())?;
        let strategies = players.iter().map(|player| self.strategy(player));
        let strategies = strategies.collect::<Result<Vec<_>, _>>()?;
        let card = |(player, strategy)| {
            let mut rows = maker
                .as_ref()
                .zip(request.rows.as_mut())
                .map(|(maker, take)| |grade| take(maker.row(grade)));
            let sinks = Sinks { rows: rows.as_mut().map(|rows| rows as _), ..Sinks::default() };
            let (card, _) = solved.score(player, strategy, sinks)?;
            self.lab.with_paper_measures(card, player, self.board, seed)
        };
        let cards = iter::zip(players, &strategies).map(card).collect::<Result<_, _>>()?;

        let judge = solved.judge();
        let starts =
            if players.len() > 1 { judge.varied_starts(match_starts, seed) } else { Vec::new() };
        let pairs = (0..players.len()).flat_map(|a| (a + 1..players.len()).map(move |b| [a, b]));
        let play = |players: [usize; 2]| Pairing {
            players,
            result: judge.play_match(players.map(|player| &strategies[player]), &starts),
        };
        Ok(Scores { cards, pairings: pairs.map(play).collect() })
    }
}

impl<G: Game + Solvable> SolvedGame<'_, G> {
    pub fn judge(&self) -> Judge<'_, G> {
        Judge::new(&self.game.rules, &*self.truth).within(self.game.lab.context())
    }

    /// A player's scores, and its accuracy on the sinks' subset.
    pub fn score(
        &self,
        player: &NamedPlayer,
        strategy: &Strategy,
        sinks: Sinks<'_, G, LabError>,
    ) -> Result<(Scorecard, Tally), LabError> {
        let (judge, sinks) = (self.judge(), Sinks { outside: player.outside, ..sinks });
        let evaluation = judge.evaluate(strategy, Some(self.game.player(player)?), sinks)?;
        Ok((evaluation.score(), evaluation.subset_accuracy()))
    }
}

impl Lab {
    /// Scores one player on every position of a board, and keeps so many of its smallest mistakes.
    pub fn scorecard(
        &self,
        player: &NamedPlayer,
        board: &AnyBoard,
        mistakes: usize,
    ) -> Result<Scorecard, LabError> {
        with_game!(self, board, |game| {
            let sinks = Sinks { mistakes, ..Sinks::default() };
            Ok(game.solve(1)?.score(player, &game.strategy(player)?, sinks)?.0)
        })
    }
}
