//! The replay buffer, and the batches that are drawn from an iteration's labels.

use std::hash::Hash;

use chomp_rules::{Encode, Game};
use rand::{RngExt, distr::weighted::WeightedIndex};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::search::{Label, Search};
use crate::{
    TrainingConfig, Workers,
    methods::domain::Domain,
    network::{SHARD, Target},
    random::Stream,
};

/// Priorities are errors of logits softened by this, so that what is barely right is drawn too.
const TEMPERATURE: f32 = 1.5;

/// The positions that are kept for the next iteration. The search reads no outcome from it.
#[derive(Serialize, Deserialize)]
pub(super) struct Buffer<P> {
    /// Each stays until a search finds it won. The next to be reanalysed come first.
    pub lost: Vec<P>,
    /// The won positions that the network had learned worst.
    pub hard: Vec<P>,
}

#[derive(Clone, Copy)]
struct Example<P> {
    position: P,
    label: Label<P>,
    priority: f32,
}

/// What an iteration trains on. An unknown position counts as won, since most positions are.
pub(super) struct Examples<P> {
    lost: Vec<Example<P>>,
    won: Vec<Example<P>>,
}

impl<P: Copy + Eq + Hash> Buffer<P> {
    /// The lost positions that have waited longest. They go to the back of the queue.
    pub fn oldest_lost(&mut self, count: usize) -> Vec<P> {
        let oldest = self.lost[..count.min(self.lost.len())].to_vec();
        self.lost.rotate_left(oldest.len());
        oldest
    }

    /// Takes in a search's labels, and keeps at most `capacity` of the won positions.
    pub fn refill<G: Game<Position = P> + Encode>(
        &mut self,
        search: &Search<'_, G>,
        capacity: usize,
    ) -> Examples<P> {
        let error = |margin: f32| (1.0 + (margin / TEMPERATURE).exp()).recip();
        let example = |position, label| {
            let said = search.prediction(position);
            let priority = match label {
                Label::Lost => error(said.value),
                Label::Unknown(_) => error(-said.value),
                Label::Won(child) if said.child == Some(child) => {
                    error(-said.value) + error(said.lead)
                }
                Label::Won(_) => error(-said.value) + error(-said.lead),
            };
            Example { position, label, priority: priority + f32::EPSILON }
        };

        let labels = search.labels();
        self.lost.retain(|position| !matches!(labels.get(position), Some(Label::Won(_))));
        let (held, mut won) = (FxHashSet::from_iter(self.lost.iter().copied()), Vec::new());
        for (&position, &label) in labels.iter().filter(|(at, _)| !held.contains(at)) {
            match label {
                Label::Lost => self.lost.push(position),
                _ => won.push(example(position, label)),
            }
        }
        let lost = self.lost.iter().map(|&position| example(position, Label::Lost)).collect();

        won.sort_by(|a, b| b.priority.total_cmp(&a.priority));
        let known = won.iter().filter(|example| !example.label.is_unknown());
        self.hard = known.take(capacity).map(|example| example.position).collect();
        if capacity == 0 {
            self.lost.clear();
        }
        Examples { lost, won }
    }
}

/// Draws examples: a fixed share of lost ones, and mostly by priority.
pub(super) struct Sampler<P> {
    examples: Vec<Example<P>>,
    chances: WeightedIndex<f64>,
}

impl<P: Copy> Examples<P> {
    pub fn len(&self) -> usize {
        self.lost.len() + self.won.len()
    }

    /// `None` if a priority is not a number.
    pub fn sampler(self, config: &TrainingConfig) -> Option<Sampler<P>> {
        let TrainingConfig { lost_share, hard_share, .. } = *config;
        let mut chances = Vec::with_capacity(self.len());
        for (examples, share) in [(&self.lost, lost_share), (&self.won, 1.0 - lost_share)] {
            let priorities = examples.iter().map(|example| f64::from(example.priority));
            let (sum, even) = (priorities.clone().sum::<f64>(), (examples.len() as f64).recip());
            let chance = |priority| hard_share * priority / sum + (1.0 - hard_share) * even;
            chances.extend(priorities.map(|priority| share * chance(priority)));
        }
        let chances = WeightedIndex::new(chances).ok()?;
        Some(Sampler { examples: [self.lost, self.won].concat(), chances })
    }
}

impl<P: Copy + PartialEq + Sync> Sampler<P> {
    /// Positions and their targets. The policy's target is the one move that was found to win.
    pub fn batch<G: Game<Position = P> + Encode>(
        &self,
        domain: &Domain<'_, G>,
        size: usize,
        rng: &mut Stream,
        workers: &Workers,
    ) -> (Vec<P>, Vec<Target>) {
        let batch: Vec<_> = (0..size).map(|_| self.examples[rng.sample(&self.chances)]).collect();
        let target = |&Example { position, label, .. }: &Example<P>| {
            let Label::Won(lost) = label else { return Target::outcome(label == Label::Lost) };
            let winning = domain.children(&position).position(|child| child == lost);
            let mut policy = Vec::with_capacity(domain.size(position) as usize);
            domain.game.moves(&position).for_each(|step| {
                policy.push((domain.game.action(step), f32::from(winning == Some(policy.len()))));
            });
            Target { is_lost: false, policy }
        };
        let shards =
            workers.map(batch.chunks(SHARD), |shard| Vec::from_iter(shard.iter().map(target)));
        let positions = batch.iter().map(|example| example.position).collect();
        (positions, shards.into_iter().flatten().collect())
    }
}
