//! The two ways in which a checkpoint scores moves.

use std::{iter, slice};

use chomp_rules::{Encode, Rules, Written};

use crate::{
    network::{Network, Padding, Shape},
    search::{Prediction, actions, nth_child},
};

/// The most children that are held at once. A long bar has millions.
const CHILDREN_AT_ONCE: usize = 1 << 17;

pub(super) trait Evaluator<P> {
    fn predict(&self, positions: &[P]) -> Vec<Prediction>;

    /// The position to predict after one of a position's moves.
    fn child(&self, position: &P, index: usize) -> P;
}

/// A move is as good as the position after it looks lost.
pub(super) struct Afterstates<'a, R, F> {
    pub rules: &'a R,
    pub logits: F,
}

impl<R: Rules, F: Fn(Vec<R::Position>) -> Vec<f32>> Evaluator<R::Position>
    for Afterstates<'_, R, F>
{
    fn predict(&self, positions: &[R::Position]) -> Vec<Prediction> {
        let (mut counts, mut waiting, mut logits) = (Vec::new(), Vec::new(), Vec::new());
        for position in positions {
            let before = logits.len() + waiting.len();
            for child in self.rules.children(position) {
                waiting.push(child);
                if waiting.len() == CHILDREN_AT_ONCE {
                    logits.extend((self.logits)(std::mem::take(&mut waiting)));
                }
            }
            counts.push(logits.len() + waiting.len() - before);
        }
        let mut logits = logits.into_iter().chain((self.logits)(waiting));
        let prediction = |count| Prediction::from_children(logits.by_ref().take(count).collect());
        counts.into_iter().map(prediction).collect()
    }

    fn child(&self, position: &R::Position, index: usize) -> R::Position {
        nth_child(self.rules, position, index)
    }
}

/// A network with a value head and a policy head. If it is symmetric, it is asked about twins.
pub(super) struct Heads<'a, R> {
    pub rules: &'a R,
    pub network: &'a dyn Network,
    pub shape: &'a Shape,
}

impl<R: Encode> Evaluator<R::Position> for Heads<'_, R> {
    fn predict(&self, positions: &[R::Position]) -> Vec<Prediction> {
        if positions.iter().all(|position| self.rules.fits(position)) {
            return read_heads(self.network, self.rules, positions);
        }
        // A network with no board of its own reads each bar on the smallest that holds it.
        let on_its_own = |position| {
            let written = self.rules.write(position);
            let bar = written.as_bar().expect("only a bar lies outside its game");
            read_heads(self.network, &bar.bounds(), slice::from_ref(bar))
        };
        positions.iter().flat_map(on_its_own).collect()
    }

    fn child(&self, position: &R::Position, index: usize) -> R::Position {
        let child = nth_child(self.rules, position, index);
        if self.shape.config.symmetric { self.rules.canonical(&child) } else { child }
    }
}

fn read_heads<R: Encode>(
    network: &dyn Network,
    rules: &R,
    positions: &[R::Position],
) -> Vec<Prediction> {
    let outputs = network.outputs(rules.encode(positions), Padding::Full);
    let prediction =
        |(position, outputs)| Prediction::from_heads(actions(rules, position), outputs);
    iter::zip(positions, outputs.chunks(1 + rules.action_count())).map(prediction).collect()
}
