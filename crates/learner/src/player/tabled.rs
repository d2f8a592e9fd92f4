//! The strategy of a network with no policy head. Every child is among the game's positions, so the
//! network is asked about each once.

use chomp_context::Context;
use chomp_rules::{Game, Outcome, Player, PlayerError, Strategy, in_batches};

use super::{evaluator::Afterstates, policy::Policy};

pub(super) fn strategy<G: Game>(
    game: &G,
    policy: &Policy,
    context: &Context,
    predict: impl Fn(&[G::Position]) -> Result<Vec<f32>, PlayerError> + Sync,
) -> Result<Strategy, PlayerError> {
    let mut logits = Vec::with_capacity(game.state_count() as usize);
    let task = ("asking the network about every position", game.state_count());
    let predict = |numbers| predict(&Vec::from_iter(game.range(numbers)));
    in_batches(context, task, false, predict, |batch| {
        logits.extend(batch);
        Ok::<_, PlayerError>(())
    })?;
    Strategy::ask(&Tabled { logits: &logits, policy }, game, context)
}

/// Plays by a table of every state's logit.
struct Tabled<'a> {
    logits: &'a [f32],
    policy: &'a Policy,
}

impl<G: Game> Player<G> for Tabled<'_> {
    fn choose(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Vec<Option<G::Move>>, PlayerError> {
        let logit = |position| self.logits[game.rank(position).index()];
        let logits = |children: Vec<_>| children.into_iter().map(logit).collect();
        let (evaluator, most_moves) = (Afterstates { rules: game, logits }, game.action_count());
        Ok(self.policy.in_jobs(positions, most_moves, |job| {
            let step = |(position, best): (_, Vec<_>)| game.moves(position).nth(*best.first()?);
            job.iter().zip(self.policy.top_k(&evaluator, job, most_moves, 1)).map(step).collect()
        }))
    }

    fn expect(
        &self,
        game: &G,
        positions: &[G::Position],
    ) -> Result<Option<Vec<Outcome>>, PlayerError> {
        let expected = |&at| Outcome::lost_if(self.logits[game.rank(at).index()] > 0.0);
        Ok(Some(positions.iter().map(expected).collect()))
    }
}
