//! What the checkpoint of an [external](super::external) player holds: its answer in every position
//! of a bar. So it can be played, scored and reported on without its code.
//!
//! An answer is the value's logit and then, if the player has a policy, the action of its bite.

use chomp_rules::{Bite, Board, Chomp, Encode, Game, Ranking, Rules};

use super::{
    External, Layout, Network, Padding, Positions, Rates, Shape, Target, architecture::Architecture,
};
use crate::{Workers, device::Backend, random::Stream, search::greatest};

/// The logit of the recorded bite, beside which the others, at 0, have no probability.
const CHOSEN: f32 = 100.0;

#[derive(Debug)]
pub(super) struct Recorded;

fn answer_length(shape: &Shape) -> usize {
    1 + usize::from(shape.has_policy())
}

impl Architecture for Recorded {
    fn layouts(&self, _: &Shape) -> Vec<Layout> {
        Vec::new()
    }

    fn checkpoint_length(&self, shape: &Shape) -> usize {
        (shape.game.states as usize).saturating_mul(answer_length(shape))
    }

    /// It only holds the place of the caller's model.
    fn build(&self, shape: &Shape, backend: &Backend, _: &mut Stream) -> Box<dyn Network> {
        self.load(shape, backend, &[])
    }

    fn load(&self, shape: &Shape, _: &Backend, answers: &[f32]) -> Box<dyn Network> {
        let ranking = shape.game.bar.and_then(|bar| Ranking::new(&bar.into()).ok());
        Box::new(Recording { answers: answers.to_vec(), ranking, shape: *shape })
    }

    fn footprint(&self, _: &Shape, _: usize) -> [usize; 2] {
        [0, 0]
    }

    fn objection(&self, shape: &Shape) -> Option<&'static str> {
        if shape.game.bar.is_none() {
            return Some("a network of your own learns a bar");
        }
        let cause = "a network of your own is shown both twins: set `network.symmetric` to false";
        shape.config.symmetric.then_some(cause)
    }
}

/// The answers of a network on a bar inside its own, unless it fails or runs out of time.
pub(crate) fn of_network(
    network: &External,
    game: &Chomp,
    is_late: impl Fn() -> bool,
) -> Option<Vec<f32>> {
    let (mut answers, count, job) = (Vec::new(), game.state_count(), network.job_size());
    for first in (0..count).step_by(job) {
        if is_late() {
            return None;
        }
        let positions = Vec::from_iter(game.range(first..count.min(first + job as u64)));
        let outputs = network.outputs(game.encode(&positions), Padding::Full);
        if network.has_failed() {
            return None;
        }
        for (position, outputs) in positions.iter().zip(outputs.chunks(network.outputs)) {
            answers.push(outputs[0].clamp(f32::MIN, f32::MAX));
            if network.outputs > 1 {
                let logits = game.moves(position).map(|at| outputs[1 + network.board.action(at)]);
                let bite = greatest(logits, 1).pop().and_then(|at| game.moves(position).nth(at));
                answers.push(action(game.board(), bite));
            }
        }
    }
    Some(answers)
}

/// The answers of a player that gives a bite in each position, and no value.
pub(crate) fn of_bites(board: Board, bites: &[Option<Bite>]) -> Vec<f32> {
    bites.iter().flat_map(|&bite| [0.0, action(board, bite)]).collect()
}

fn action(board: Board, bite: Option<Bite>) -> f32 {
    board.action(bite.unwrap_or(Bite::POISON)) as f32
}

#[derive(Debug)]
struct Recording {
    answers: Vec<f32>,
    ranking: Option<Ranking>,
    shape: Shape,
}

impl Network for Recording {
    fn outputs(&self, positions: Positions<'_>, _: Padding) -> Vec<f32> {
        let (ranking, length) = (self.ranking.as_ref(), answer_length(&self.shape));
        let mut all = vec![0.0; positions.len() * self.shape.outputs];
        for (index, outputs) in all.chunks_mut(self.shape.outputs).enumerate() {
            let rank = ranking.and_then(|ranking| ranking.rank(&positions.bar(index)));
            // The empty board has the first rank, and is no state.
            let state = rank.expect("the bar fits the board").0 as usize - 1;
            let answer = &self.answers[state * length..][..length];
            outputs[0] = answer[0];
            if let Some(logit) = answer.get(1).and_then(|&at| outputs[1..].get_mut(at as usize)) {
                *logit = CHOSEN;
            }
        }
        all
    }

    fn job_size(&self) -> usize {
        4096
    }

    fn step(&mut self, _: Positions<'_>, _: &[Target], _: Rates, _: &Workers) -> f32 {
        unreachable!("a learner with the body `external` has a model")
    }

    fn weights(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_weights(&mut self, _: &[f32]) {}

    fn optimiser_state(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_optimiser_state(&mut self, _: &[f32], _: u64) {}
}
