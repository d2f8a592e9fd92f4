//! The frozen network, read as a value and one move.

use chomp_rules::{Encode, Game};

use crate::{
    Workers,
    methods::domain::Domain,
    network::{Network, Padding},
};

/// What the network says of a position.
#[derive(Clone, Copy)]
pub(super) struct Prediction<P> {
    /// The logit for "the player to move loses".
    pub value: f32,
    /// What the policy's first choice leaves, unless the game is over.
    pub child: Option<P>,
    /// How far that choice's logit is above the next.
    pub lead: f32,
}

pub(super) struct Predictor<'a, G: Game> {
    pub domain: &'a Domain<'a, G>,
    pub network: &'a dyn Network,
    pub workers: &'a Workers,
    /// Whether the run's time is up.
    pub is_late: &'a (dyn Fn() -> bool + Sync),
}

impl<G: Game + Encode> Predictor<'_, G> {
    /// Asks the network about some positions, on every thread. Once the time is up it gives blanks,
    /// which no check passes.
    pub fn predict(&self, positions: &[G::Position]) -> Vec<Prediction<G::Position>> {
        let jobs = self.workers.map(positions.chunks(self.network.job_size()), |job| {
            if (self.is_late)() {
                return vec![Prediction { value: 0.0, child: None, lead: 0.0 }; job.len()];
            }
            let outputs = self.network.outputs(self.domain.encode(job), Padding::None);
            let rows = job.iter().zip(outputs.chunks(outputs.len() / job.len()));
            Vec::from_iter(rows.map(|(position, outputs)| self.read(position, outputs)))
        });
        jobs.concat()
    }

    fn read(&self, position: &G::Position, outputs: &[f32]) -> Prediction<G::Position> {
        let game = self.domain.game;
        let (mut choice, mut first, mut second) = (None, f32::MIN, f32::MIN);
        game.moves(position).for_each(|step| {
            let logit = outputs[1 + game.action(step)];
            if logit > first || choice.is_none() {
                (choice, first, second) = (Some(step), logit, first);
            } else if logit > second {
                second = logit;
            }
        });
        let child = choice.and_then(|step| game.after(position, step));
        let child = child.map(|child| self.domain.canonical(child));
        Prediction { value: outputs[0], child, lead: first - second }
    }
}
