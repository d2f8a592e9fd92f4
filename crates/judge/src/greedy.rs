//! Judging a [greedy](Player::greedy_logits) player from one logit for each position.

mod levels;
mod store;
mod table;

use std::ops::Range;

use chomp_context::Context;
use chomp_rules::{Checked, Game, Oracle, Outcome, Player, PlayerError, State};

pub(crate) use self::table::Keeping;
use crate::{
    evaluation::{Grade, Graded},
    score::Found,
};

/// The positions in which the player's own move is held against what its logits say.
const SPOT_CHECKS: u64 = 256;
/// On a GPU, the last digits of a logit depend on the batch that it is in.
const ROUNDING: f32 = 1e-3;

/// A greedy player, and the truth about its game.
pub(crate) struct Greedy<'a, G> {
    game: &'a G,
    player: &'a dyn Player<G>,
    truth: &'a dyn Oracle,
    context: &'a Context,
}

impl<'a, G: Game> Greedy<'a, G> {
    /// `None` unless the player says that it is greedy. It is not taken at its word.
    pub fn new(
        game: &'a G,
        player: &'a dyn Player<G>,
        truth: &'a dyn Oracle,
        context: &'a Context,
    ) -> Result<Option<Self>, PlayerError> {
        if player.greedy_logits(game, &[game.whole()])?.is_none() {
            return Ok(None);
        }
        let greedy = Self { game, player, truth, context };
        let mut positions = Vec::from_iter(spread(game, SPOT_CHECKS));
        positions.push(game.whole());
        let children = Vec::from_iter(positions.iter().flat_map(|at| game.children(at)));
        let mut logits = greedy.logits(&children)?.into_iter();
        for (position, chosen) in positions.iter().zip(Checked(game, player).choose(&positions)?) {
            let options = Vec::from_iter(game.moves(position).zip(&mut logits));
            let own = options.iter().find(|&&(step, _)| Some(step) == chosen);
            let own = own
                .map_or(f32::NEG_INFINITY, |&(_, logit)| logit + ROUNDING * logit.abs().max(1.0));
            if options.iter().any(|&(_, logit)| logit > own) {
                return Err(PlayerError::NotGreedy(game.write(position).to_string()));
            }
        }
        Ok(Some(greedy))
    }

    fn logits(&self, positions: &[G::Position]) -> Result<Vec<f32>, PlayerError> {
        let logits = self.player.greedy_logits(self.game, positions)?.unwrap_or_default();
        if logits.len() != positions.len() {
            return Err(PlayerError::Miscounted(logits.len(), "logits", positions.len()));
        }
        match logits.iter().fold(false, |any, logit| any | logit.is_nan()) {
            true => Err(PlayerError::unable("one of the player's logits is not a number")),
            false => Ok(logits),
        }
    }

    /// Grades some states as if the player never errs. That is so if no lost position has a logit
    /// as low as some won one, which the batch's `Margins` help to tell.
    pub fn presume_perfect(&self, states: Range<u64>) -> Result<(Graded<G>, Margins), PlayerError> {
        let positions = Vec::from_iter(self.game.range(states.clone()));
        let (logits, mut margins) = (self.logits(&positions)?, Margins::default());
        let grade = |((state, position), logit): ((u64, _), f32)| {
            let outcome = self.truth.outcome(State(state));
            match outcome {
                Outcome::Loss => margins.least_lost = margins.least_lost.min(logit),
                Outcome::Win => margins.greatest_won = margins.greatest_won.max(logit),
            }
            let (expected, found) = (Some(Outcome::lost_if(logit > 0.0)), Found::First);
            Grade { position, outcome, expected, found, reply: None, is_forfeit: false }
        };
        let grades = states.zip(positions).zip(logits).map(grade).collect();
        Ok((Graded { grades, is_ranked: true, rows: Vec::new() }, margins))
    }
}

/// Up to so many positions, evenly spaced by their numbers.
fn spread<G: Game>(game: &G, most: u64) -> impl Iterator<Item = G::Position> {
    let states = (0..game.state_count()).step_by(game.state_count().div_ceil(most) as usize);
    states.map(|state| game.unrank(State(state)))
}

/// The extreme logits among some positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margins {
    least_lost: f32,
    greatest_won: f32,
}

impl Default for Margins {
    fn default() -> Self {
        Self { least_lost: f32::INFINITY, greatest_won: f32::NEG_INFINITY }
    }
}

impl Margins {
    /// Takes in more positions, and says whether the lost ones all still rank above the won ones.
    pub fn stay_apart(&mut self, more: Self) -> bool {
        self.least_lost = self.least_lost.min(more.least_lost);
        self.greatest_won = self.greatest_won.max(more.greatest_won);
        self.least_lost > self.greatest_won
    }
}
