//! A network that scores afterstates, on a bar that need not be numbered.

use chomp_rules::{Bar, Bite, Chomp, Game, Numbered, Outcome, Outline, State, Strategy};

use super::{
    evaluator::{Afterstates, Evaluator, as_seen, expected, values},
    policy::Policy,
};
use crate::network::Network;

#[derive(Debug)]
pub(super) struct OutlinePlayer<'a> {
    /// The bar that it was trained on, which says which twin it sees.
    pub bar: Bar,
    pub network: Box<dyn Network>,
    pub symmetric: bool,
    pub policy: Policy<'a>,
}

impl OutlinePlayer<'_> {
    fn logits(&self, outlines: &[Outline]) -> Vec<f32> {
        values(&*self.network, &self.bar, &as_seen(&self.bar, self.symmetric, outlines))
    }

    fn evaluator(&self) -> impl Evaluator<Outline> {
        Afterstates { rules: self.bar.clone(), logits: |own: &[Outline]| self.logits(own) }
    }

    pub fn choose(&self, outlines: &[Outline]) -> Vec<Option<Bite>> {
        let evaluator = self.evaluator();
        self.policy.in_jobs(outlines.iter().copied(), |job| {
            let moves = job.iter().map(|own| own.cells() as usize).max().unwrap_or(1);
            let replies = self.policy.replies(&evaluator, job, moves);
            job.iter().zip(replies).map(|(own, reply)| own.bite_to(reply?)).collect()
        })
    }

    pub fn expect(&self, outlines: &[Outline]) -> Vec<Outcome> {
        let logits = self.policy.in_jobs(outlines.iter().copied(), |job| self.logits(job));
        logits.into_iter().map(expected).collect()
    }

    pub fn shares(&self, outline: Outline) -> Vec<(Bite, f32)> {
        let prediction = self.evaluator().predict(&[outline]).remove(0);
        let bites = prediction.children.iter().filter_map(|&child| outline.bite_to(child));
        bites.zip(prediction.priors()).collect()
    }

    /// Its choice everywhere in a game whose board outlines cover.
    pub fn strategy(&self, game: &Chomp) -> Strategy {
        let states = || (0..game.state_count()).map(State);
        let table = self.policy.in_jobs(states(), |job| {
            self.logits(&job.iter().filter_map(|&state| game.outline(state)).collect::<Vec<_>>())
        });
        let logits = |states: &[State]| states.iter().map(|own| table[own.index()]).collect();
        let evaluator = Afterstates { rules: Numbered(game), logits };
        let replies = self
            .policy
            .in_jobs(states(), |job| self.policy.replies(&evaluator, job, game.move_count()));
        Strategy::from(replies).expecting(Some(table.into_iter().map(expected).collect()))
    }
}
