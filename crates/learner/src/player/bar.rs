use std::iter;

use chomp_rules::{
    Bar, Bite, Board, Chomp, Outcome, Outline, Player, PlayerError, Position, Strategy, misfit,
};

use super::{numbered::NetworkPlayer, outlines::OutlinePlayer, policy::Policy};
use crate::{Checkpoint, CheckpointError, InvalidSetting, Workers, checkpoint::Extent};

/// A checkpoint playing Chomp wherever it can: on its own board, on that board turned if it is
/// symmetric, and up to 32x32 if its body needs no board.
///
/// A policy head has no outputs past its board, so there the value head scores each move.
#[derive(Debug)]
pub struct BarPlayer<'a> {
    board: Board,
    symmetric: bool,
    is_boundless: bool,
    /// For what needs the board's numbers: a table, a policy head, or a side longer than 32.
    numbered: Option<NetworkPlayer<'a, Chomp>>,
    outlines: Option<OutlinePlayer<'a>>,
}

/// Who answers for a position.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    Numbered,
    Turned,
    Outlines,
}

impl<'a> BarPlayer<'a> {
    /// The player of a checkpoint, given the board that it was trained on.
    pub fn new(
        checkpoint: Checkpoint,
        board: Board,
        workers: &'a Workers,
    ) -> Result<Self, CheckpointError> {
        let (method, config) = (checkpoint.provenance.method, checkpoint.provenance.network);
        let extent = Extent::of_bar(board)?;
        let has_network = checkpoint.shape(extent)?.is_some();
        let is_boundless = has_network && config.body.architecture().reads_outlines();
        let bar = Bar::new(board).filter(|_| is_boundless || (has_network && !method.has_policy()));
        let network =
            bar.as_ref().map(|_| checkpoint.network(extent, workers)).transpose()?.flatten();
        let (symmetric, policy) = (config.symmetric, Policy::greedy(workers));
        let outlines = bar.zip(network).map(|(bar, network)| OutlinePlayer {
            bar,
            network,
            symmetric,
            policy,
        });
        let numbered = match outlines.is_none() || method.has_policy() {
            true => {
                let game = Chomp::new(board)
                    .map_err(|cause| CheckpointError::Damaged(cause.to_string()))?;
                Some(NetworkPlayer::new(checkpoint, game, workers)?)
            }
            false => None,
        };
        Ok(Self { board, symmetric, is_boundless, numbered, outlines })
    }

    /// Chooses each move by so many simulations of tree search; with 0, by none.
    pub fn with_simulations(mut self, simulations: u32) -> Result<Self, InvalidSetting> {
        self.numbered = self.numbered.map(|own| own.with_simulations(simulations)).transpose()?;
        if let Some(own) = &mut self.outlines {
            own.policy = own.policy.clone().with_simulations(simulations)?;
        }
        Ok(self)
    }

    /// Whether it can play every position of a board.
    pub fn covers(&self, board: Board) -> bool {
        self.route(&board.into()).is_ok()
    }

    /// The probability that the network, with no search, gives to each bite.
    pub fn policy(&self, position: &Position) -> Result<Vec<(Bite, f32)>, PlayerError> {
        let turn = |shares: Vec<(Bite, f32)>| {
            shares.into_iter().map(|(own, share)| (own.transposed(), share)).collect()
        };
        let shares = self.ask(
            std::slice::from_ref(position),
            |player, positions| positions.iter().map(|own| player.policy(own)).collect(),
            turn,
            |player, outlines| outlines.iter().map(|&own| player.shares(own)).collect(),
        );
        Ok(shares?.concat())
    }

    fn route(&self, position: &Position) -> Result<Route, PlayerError> {
        let bounds = position.bounds();
        let fits = self.board.contains(bounds);
        let fits_somehow = fits || (self.symmetric && self.board.contains(bounds.transposed()));
        match self.numbered {
            Some(_) if fits => Ok(Route::Numbered),
            Some(_) if fits_somehow => Ok(Route::Turned),
            _ if fits_somehow || (self.is_boundless && Outline::covers(bounds)) => {
                Ok(Route::Outlines)
            }
            _ => {
                let widest =
                    Board::new(Outline::SIDE, Outline::SIDE).ok().filter(|_| self.is_boundless);
                Err(PlayerError::Unable(misfit(widest.unwrap_or(self.board), position).into()))
            }
        }
    }

    /// Puts each position to whoever answers for it, and returns the answers in order.
    fn ask<T>(
        &self,
        positions: &[Position],
        numbered: impl Fn(&NetworkPlayer<'a, Chomp>, &[Position]) -> Result<Vec<T>, PlayerError>,
        turn: impl Fn(T) -> T,
        outlines: impl Fn(&OutlinePlayer<'a>, &[Outline]) -> Vec<T>,
    ) -> Result<Vec<T>, PlayerError> {
        let routes = positions.iter().map(|own| self.route(own)).collect::<Result<Vec<_>, _>>()?;
        let by = |wanted| {
            iter::zip(positions, &routes)
                .filter(move |(_, own)| **own == wanted)
                .map(|(own, _)| own)
        };
        let mut answers = [const { Vec::new() }; 3];
        if let Some(player) = &self.numbered {
            answers[0] = numbered(player, &by(Route::Numbered).cloned().collect::<Vec<_>>())?;
            let turned: Vec<_> = by(Route::Turned).map(Position::transposed).collect();
            answers[1] = numbered(player, &turned)?.into_iter().map(turn).collect();
        }
        if let Some(player) = &self.outlines {
            answers[2] =
                outlines(player, &by(Route::Outlines).filter_map(Outline::of).collect::<Vec<_>>());
        }
        let mut answers = answers.map(Vec::into_iter);
        Ok(routes.iter().filter_map(|&route| answers[route as usize].next()).collect())
    }
}

impl Player<Chomp> for BarPlayer<'_> {
    fn choose(&self, positions: &[Position]) -> Result<Vec<Option<Bite>>, PlayerError> {
        let turn = |bite: Option<Bite>| bite.map(Bite::transposed);
        self.ask(positions, NetworkPlayer::choose, turn, OutlinePlayer::choose)
    }

    fn expect(&self, positions: &[Position]) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let numbered = |player: &NetworkPlayer<'_, Chomp>, own: &[Position]| {
            Ok(player.expect(own)?.unwrap_or_default())
        };
        self.ask(positions, numbered, |outcome| outcome, OutlinePlayer::expect).map(Some)
    }

    fn strategy(&self, game: &Chomp) -> Result<Strategy, PlayerError> {
        match (self.route(&game.board().into())?, &self.numbered, &self.outlines) {
            (Route::Numbered, Some(player), _) => player.strategy(game),
            (_, None, Some(player)) => Ok(player.strategy(game)),
            _ => Strategy::ask(self, game),
        }
    }
}
