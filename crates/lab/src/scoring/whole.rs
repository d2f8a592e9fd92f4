//! Scoring on every position of a board, in any game.

use std::{iter, slice, sync::Arc};

use chomp_judge::{Evaluation, Judge, Scorecard, Sinks};
use chomp_rules::{Game, Oracle};
use chomp_solver::Solvable;

use super::{EvalRequest, Footprint, Pairing, Scores, rows::RowMaker};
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
    pub(super) fn solve(&self) -> Result<SolvedGame<'_, G>, LabError> {
        Ok(SolvedGame { game: self, truth: self.rules.oracle(&self.lab.solver)? })
    }

    pub(super) fn evaluate(
        &self,
        request: &mut EvalRequest<'_>,
        maker: Option<RowMaker<'_, G>>,
    ) -> Result<Scores, LabError> {
        let EvalRequest { players, seed, match_starts, .. } = *request;
        players.iter().try_for_each(|player| self.player(player).map(drop))?;
        let solved = self.solve()?;
        let evaluation = |player| {
            let mut rows = maker
                .as_ref()
                .zip(request.rows.as_mut())
                .map(|(maker, take)| |row| take(maker.row(row)));
            let sinks = Sinks { rows: rows.as_mut().map(|rows| rows as _), ..Sinks::default() };
            solved.evaluate(player, sinks)
        };
        let evaluations = players.iter().map(evaluation).collect::<Result<Vec<_>, _>>()?;
        let card = |(player, evaluation): (_, &Evaluation<'_, G>)| {
            self.lab.with_paper_measures(evaluation.score(), player, self.board, seed)
        };
        let cards = iter::zip(players, &evaluations).map(card).collect::<Result<_, _>>()?;

        let judge = solved.judge();
        let starts =
            if players.len() > 1 { judge.varied_starts(match_starts, seed) } else { Vec::new() };
        let pairs = (0..players.len()).flat_map(|a| (a + 1..players.len()).map(move |b| [a, b]));
        let play = |players: [usize; 2]| {
            let result = judge.play_match(players.map(|at| evaluations[at].player()), &starts)?;
            Ok(Pairing { players, result })
        };
        Ok(Scores { cards, pairings: pairs.map(play).collect::<Result<_, LabError>>()? })
    }
}

impl<G: Game + Solvable> SolvedGame<'_, G> {
    pub fn judge(&self) -> Judge<'_, G> {
        Judge::new(&self.game.rules, &*self.truth).within(self.game.lab.context())
    }

    pub fn evaluate<'p>(
        &self,
        player: &'p NamedPlayer,
        sinks: Sinks<'_, G, LabError>,
    ) -> Result<Evaluation<'p, G>, LabError> {
        self.judge().evaluate(self.game.player(player)?, Sinks { outside: player.outside, ..sinks })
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
        self.check_scoring(board, Footprint::of(slice::from_ref(player)))?;
        with_game!(self, board, |game| {
            let sinks = Sinks { mistakes, ..Sinks::default() };
            Ok(game.solve()?.evaluate(player, sinks)?.score())
        })
    }
}
