use chomp_context::Context;

use crate::{
    Game, GameId, Outcome, Player, PlayerError, State, in_batches,
    player::{check_move, counted},
};

const NO_MOVE: u16 = u16::MAX;

/// A player's choice in every position of a game. Each has been held against the rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategy {
    game: GameId,
    actions: Vec<u16>,
    expected: Option<Vec<Outcome>>,
    logits: Option<Vec<f32>>,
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
        let (mut actions, mut expected) = (Vec::with_capacity(count as usize), Vec::new());
        let task = ("asking the player about every position", count);
        in_batches(context, task, player.is_sequential(), ask, |(more, outcomes)| {
            actions.extend(more);
            expected.extend(outcomes.into_iter().flatten());
            Ok::<_, PlayerError>(())
        })?;
        let expected = (expected.len() == actions.len()).then_some(expected);
        Ok(Self { game: GameId::of(game), actions, expected, logits: None })
    }

    /// Says that the player ranks its moves by the logits of the states that they leave, and of
    /// equals prefers the first. That saves asking it for rankings.
    pub fn ranked_by(self, logits: Vec<f32>) -> Self {
        Self { logits: (logits.len() == self.actions.len()).then_some(logits), ..self }
    }

    /// The logits that it is [ranked by](Strategy::ranked_by), if there are any.
    pub fn logits(&self) -> Option<&[f32]> {
        self.logits.as_deref()
    }

    /// The game that it is for.
    pub fn game(&self) -> &GameId {
        &self.game
    }

    /// The outcome that the player expects of a state, if it has an opinion.
    pub fn expected(&self, state: State) -> Option<Outcome> {
        Some(self.expected.as_ref()?[state.index()])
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
