use std::ops::Range;

use chomp_context::Context;
use fixedbitset::FixedBitSet;

use crate::{
    Game, GameId, Outcome, Player, PlayerError, Rules, State, in_batches,
    player::{check_move, counted},
};

const NO_MOVE: u16 = u16::MAX;
/// An action, and a bit each for the expectation and for a judge's truth and certificate.
const BYTES_A_STATE: f64 = 2.375;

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
        let fits =
            context.memory().check("a table of the player's moves", count as f64 * BYTES_A_STATE);
        fits.map_err(PlayerError::unable)?;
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
        self.at(game, game.rank(position))
    }

    #[inline]
    fn at<R: Rules>(&self, rules: &R, state: State) -> Option<R::Move> {
        let action = self.actions[state.index()];
        (action != NO_MOVE).then(|| rules.move_of(action.into()))
    }

    /// Its moves from the positions that have these numbers.
    pub fn moves<R: Rules>(&self, rules: &R, states: Range<u64>) -> Vec<Option<R::Move>> {
        states.map(|state| self.at(rules, State(state))).collect()
    }

    /// What it expects of the positions that have these numbers, if it has an opinion.
    pub fn expectations(&self, states: impl Iterator<Item = u64>) -> Option<Vec<Outcome>> {
        let lost = self.expects_loss.as_ref()?;
        Some(states.map(|state| Outcome::lost_if(lost[state as usize])).collect())
    }

    /// The strategy that takes the least action to a lost position, or else the last move, if the
    /// game can [list parents](Game::each_parent). That spares it a look at every child.
    pub fn towards<G: Game>(lost: &FixedBitSet, game: &G) -> Option<Self> {
        let mut actions = vec![NO_MOVE; game.state_count() as usize];
        for state in lost.ones() {
            let position = game.unrank(State(state as u64));
            game.each_parent(position, |step, parent| {
                let least = &mut actions[parent.index()];
                *least = (*least).min(game.action(step) as u16);
            })?;
            let last = game.move_count(&position).checked_sub(1);
            actions[state] =
                last.map_or(NO_MOVE, |it| game.action(game.nth_move(&position, it)) as u16);
        }
        Some(Self { game: GameId::of(game), actions, expects_loss: Some(lost.clone()) })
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
        Ok(self.expectations(positions.iter().map(|&position| game.rank(position).0)))
    }

    /// It lacks a move only where its player was allowed to forfeit.
    fn forfeits(&self) -> Option<u64> {
        Some(0)
    }

    fn strategy_in(&self, _: &G, _: &Context) -> Result<Strategy, PlayerError> {
        Ok(self.clone())
    }
}
