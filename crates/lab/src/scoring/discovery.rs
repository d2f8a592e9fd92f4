//! The families that a player steers into, and the laws of a scale-free network.

use chomp_judge::{Beliefs, Crossing, Discovery, Laws, LongPlayer};
use chomp_learner::NetworkPlayer;
use chomp_rules::{Bite, Board, Game, Outlines, PlayerError, Position, Rules};

use super::{Footprint, plan::QueryCount};
use crate::{AnyBoard, Lab, LabError, LoadedNetwork, NamedPlayer};

/// On a longer board there are too many lines through the lost positions to try them all.
const LONGEST_SIDE: u32 = 32;

impl Lab {
    /// The first rows and columns of a bar, which are all that discovery asks about.
    fn game_to_mine(&self, board: &AnyBoard) -> Result<Outlines, LabError> {
        let largest = Board::new(LONGEST_SIDE, LONGEST_SIDE).expect("it is a board");
        let bar = board.bar("discovery")?.overlap(largest);
        self.check_scoring(&bar.into(), Footprint::TABLES)?;
        Ok(Outlines::new(bar).expect("it is small enough"))
    }

    /// The most questions that [`Lab::discover`] asks, if the player is an engine.
    pub fn discovery_questions(
        &self,
        player: &NamedPlayer,
        board: &AnyBoard,
    ) -> Result<Option<u64>, LabError> {
        let Some(engine) = player.external().filter(|it| it.is_engine()) else { return Ok(None) };
        let (game, engines) = (self.game_to_mine(board)?, [engine]);
        let count = QueryCount::of(&engines, game.positions().map(|state| game.write(&state)));
        Ok(count.plus(|engine| engine.asked_again(game.state_count())).questions.pop())
    }

    /// Finds the families that a player steers into on a board, and has the solver test them.
    pub fn discover(&self, player: &NamedPlayer, board: &AnyBoard) -> Result<Discovery, LabError> {
        Ok(Discovery::new(&self.game_to_mine(board)?, player.on_bars()?, &self.solver)?)
    }

    /// The laws of a scale-free network, each beside the truth. Any other player has none.
    pub fn laws(&self, player: &NamedPlayer) -> Result<Option<Laws>, LabError> {
        let network = player.network().and_then(LoadedNetwork::on_bars);
        let Some(network) = network.filter(|it| it.is_scale_free()) else { return Ok(None) };
        let beliefs = Beliefs::read(&LaidFlat(network), Laws::board_for(*network.home()))?;
        Ok(Some(Laws::new(beliefs, &self.solver)?))
    }
}

/// Laws speak of a few rows, so a network of a few columns is turned.
struct LaidFlat<'a>(&'a NetworkPlayer<Board>);

impl LongPlayer for LaidFlat<'_> {
    fn policy(&self, position: &Position) -> Result<Vec<(Bite, f32)>, PlayerError> {
        if self.0.home().rows() <= self.0.home().cols() {
            return self.0.policy(position);
        }
        let shares = self.0.policy(&position.transposed())?;
        Ok(shares.into_iter().map(|(bite, share)| (bite.transposed(), share)).collect())
    }

    fn crossings(&self, lines: &[Position], within: f64) -> Vec<Vec<Crossing>> {
        let crossing = |(first_row, chance): (f32, f32)| Crossing {
            first_row: first_row.into(),
            chance: chance.into(),
        };
        let lines = self.0.crossings(lines, within as f32).into_iter();
        lines.map(|line| line.into_iter().map(crossing).collect()).collect()
    }
}
