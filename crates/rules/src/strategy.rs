use chomp_context::Context;
use fixedbitset::FixedBitSet;

use crate::{
    Game, GameId, Outcome, Player, PlayerError, in_batches,
    player::{check_move, counted},
};

const NO_MOVE: u16 = u16::MAX;

/// A player's choice in every position of a game. Each has been held against the rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    game: GameId,
    actions: Vec<u16>,
    /// The states that the player expects to be lost, if it has an opinion.
    expects_loss: Option<FixedBitSet>,
}

impl Strategy {
    /// The positions that a player is asked about at once.
    pub const BATCH: usize = 4096;

    /// Asks a player about every position of a game.
    pub fn ask<G: Game>(
        player: &(impl Player<G> + ?Sized),
        game: &G,
        context: &Context,
    ) -> Result<Self, PlayerError> {
        let (may_forfeit, count) = (player.forfeits().is_some(), game.state_count());
        assert!(game.action_count() <= NO_MOVE.into(), "a numbered game has fewer moves");
        let ask = |numbers| {
            let positions: Vec<_> = game.range(numbers).collect();
            let moves = counted(player.choose(game, &positions)?, "moves", &positions)?;
            let action = |(position, step)| {
                check_move(game, position, step, may_forfeit)?;
                Ok(step.map_or(NO_MOVE, |step| game.action(step) as u16))
            };
            let actions: Result<Vec<_>, PlayerError> =
                positions.iter().zip(moves).map(action).collect();
            Ok((actions?, crate::Checked(game, player).expect(&positions)?))
        };
        let mut actions = Vec::with_capacity(count as usize);
        let mut expects_loss = Some(FixedBitSet::with_capacity(count as usize));
        let task = ("asking the player about every position", count);
        in_batches(context, task, player.is_sequential(), ask, |(more, outcomes)| {
            expects_loss = expects_loss.take().zip(outcomes).map(|(mut lost, outcomes)| {
                let states = (actions.len()..).zip(outcomes);
                lost.extend(states.filter(|&(_, it)| it == Outcome::Loss).map(|(state, _)| state));
                lost
            });
            actions.extend(more);
            Ok::<_, PlayerError>(())
        })?;
        Ok(Self { game: GameId::of(game), actions, expects_loss })
    }

    /// The game that it is for.
    pub fn game(&self) -> &GameId {
        &self.game
    }

    /// The player's move, unless it has none or forfeits.
    pub fn chosen<G: Game>(&self, game: &G, position: G::Position) -> Option<G::Move> {
        let action = self.actions[game.rank(position).index()];
        (action != NO_MOVE).then(|| game.move_of(action.into()))
    }

    /// What the player's move leaves.
    pub fn reply<G: Game>(&self, game: &G, position: G::Position) -> Option<G::Position> {
        game.after(&position, self.chosen(game, position)?)
    }
}

/// A strategy answers as its player did, but ranks no moves.
impl<G: Game> Player<G> for Strategy {
    fn choose(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Vec<Option<G::Move>>, PlayerError> {
        Ok(positions.iter().map(|&position| self.chosen(game, position)).collect())
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let Some(lost) = &self.expects_loss else { return Ok(None) };
        let expected = |&at| if lost[game.rank(at).index()] { Outcome::Loss } else { Outcome::Win };
        Ok(Some(positions.iter().map(expected).collect()))
    }

    /// It lacks a move only where its player was allowed to forfeit.
    fn forfeits(&self) -> Option<u64> {
        Some(0)
    }

    fn strategy_in(&self, _: &G, _: &Context) -> Result<Strategy, PlayerError> {
        Ok(self.clone())
    }
}
