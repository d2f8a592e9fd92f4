//! One iteration's search. It reads the frozen network, and all that it finds ends with it.

use std::hash::Hash;

use chomp_rules::{Encode, Game};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    PolicyIterationConfig,
    predictor::{Prediction, Predictor},
};
use crate::methods::domain::Domain;

/// To the search, a position looks lost if its logit is above this.
const MARGIN: f32 = 0.5;
/// The positions that a thread labels at a time.
const JOB: usize = 256;

/// What the search makes of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Label<P> {
    /// This child looks lost.
    Won(P),
    /// Every child has a reply: a child of its own that looks lost.
    Lost,
    /// No child looks lost, and this is the smallest that has no reply.
    Unknown(P),
}

impl<P> Label<P> {
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown(_))
    }
}

pub(super) struct Search<'a, G: Game> {
    predictor: &'a Predictor<'a, G>,
    domain: &'a Domain<'a, G>,
    config: &'a PolicyIterationConfig,
    /// The transposition table, so that the network is asked about each position once.
    predictions: FxHashMap<G::Position, Prediction<G::Position>>,
    /// Those of them that look lost, with their logits. A label overrules the network here.
    looks_lost: FxHashMap<G::Position, f32>,
    labels: FxHashMap<G::Position, Label<G::Position>>,
}

impl<'a, G: Game + Encode> Search<'a, G> {
    pub fn new(predictor: &'a Predictor<'a, G>, config: &'a PolicyIterationConfig) -> Self {
        let (predictions, looks_lost, labels) = Default::default();
        Self { domain: predictor.domain, predictor, config, predictions, looks_lost, labels }
    }

    /// Plays a game from each start, and returns the labels that the starts had before it.
    pub fn play(&mut self, starts: &[G::Position]) -> Vec<Label<G::Position>> {
        self.play_on(starts, self.config.plies, true)
    }

    /// Searches some positions. It plays on only from those that are unknown, and from those that
    /// looked lost and seem not to be, since a child that falsely looks lost would spoil them.
    pub fn review(&mut self, positions: &[G::Position]) {
        self.play_on(&distinct(positions.iter().copied()), self.config.plies / 2, false);
    }

    /// The winner moves to the child that looks lost, and the defender to one that has no reply.
    /// Then the game is searched again, from its end.
    fn play_on(
        &mut self,
        positions: &[G::Position],
        plies: u32,
        plays_wins: bool,
    ) -> Vec<Label<G::Position>> {
        let labels = self.search(positions);
        let next = |(&position, &label)| match label {
            _ if plies == 0 => None,
            Label::Won(child) if plays_wins || self.prediction(position).value > 0.0 => {
                Some((position, child))
            }
            Label::Unknown(child) => Some((position, child)),
            _ => None,
        };
        let (open, children): (Vec<_>, Vec<_>) =
            positions.iter().zip(&labels).filter_map(next).unzip();
        if !open.is_empty() {
            self.play_on(&distinct(children), plies - 1, plays_wins);
            self.search(&open);
        }
        labels
    }

    /// Tries the policy's move and, where that shows no win, every move and the policy's reply to it.
    /// Once the time is up, it labels nothing.
    fn search(&mut self, positions: &[G::Position]) -> Vec<Label<G::Position>> {
        self.predict_two_plies(positions);
        if (self.predictor.is_late)() {
            return Vec::new();
        }
        let children = self.in_parallel(positions, |position| {
            let is_open = self.reply(position).is_none();
            is_open.then(|| Vec::from_iter(self.domain.children(&position)))
        });
        self.predict_two_plies(&children.concat());
        if (self.predictor.is_late)() {
            return Vec::new();
        }

        let labels = self.in_parallel(positions, |position| Some(self.label(position)));
        for (&position, &label) in positions.iter().zip(&labels) {
            self.labels.insert(position, label);
            match label {
                Label::Lost => self.looks_lost.insert(position, f32::MAX),
                Label::Won(_) => self.looks_lost.remove(&position),
                Label::Unknown(_) => None,
            };
        }
        labels
    }

    fn label(&self, position: G::Position) -> Label<G::Position> {
        match self.reply(position) {
            Some(child) => Label::Won(child),
            None if !self.config.probe => Label::Lost,
            None => {
                let open = self.domain.children(&position).filter(|&at| self.reply(at).is_none());
                open.min_by_key(|&child| self.domain.size(child))
                    .map_or(Label::Lost, Label::Unknown)
            }
        }
    }

    /// A child that looks lost: the policy's choice, or else the surest that has been asked about.
    fn reply(&self, position: G::Position) -> Option<G::Position> {
        let choice = self.prediction(position).child;
        choice.filter(|child| self.looks_lost.contains_key(child)).or_else(|| {
            let children = self.domain.children(&position);
            let lost = children.filter_map(|child| Some((child, self.looks_lost.get(&child)?)));
            lost.max_by(|a, b| a.1.total_cmp(b.1)).map(|(child, _)| child)
        })
    }

    /// Asks the network about some positions, and returns those with a child that looks lost.
    pub fn with_a_reply(&mut self, positions: &[G::Position]) -> Vec<G::Position> {
        self.predict(positions.iter().copied());
        self.in_parallel(positions, |position| self.reply(position).map(|_| position))
    }

    fn predict_two_plies(&mut self, positions: &[G::Position]) {
        self.predict(positions.iter().copied());
        self.predict(Vec::from_iter(positions.iter().filter_map(|&at| self.prediction(at).child)));
    }

    fn predict(&mut self, positions: impl IntoIterator<Item = G::Position>) {
        let new = distinct(positions.into_iter().filter(|at| !self.predictions.contains_key(at)));
        for (&position, prediction) in new.iter().zip(self.predictor.predict(&new)) {
            self.predictions.insert(position, prediction);
            match prediction.child {
                None => self.looks_lost.insert(position, f32::MAX),
                _ if prediction.value > MARGIN => {
                    self.looks_lost.insert(position, prediction.value)
                }
                _ => None,
            };
        }
    }

    fn in_parallel<T: Clone + Send>(
        &self,
        positions: &[G::Position],
        work: impl Fn(G::Position) -> Option<T> + Sync,
    ) -> Vec<T> {
        let job = |job: &[_]| Vec::from_iter(job.iter().copied().filter_map(&work));
        self.predictor.workers.map(positions.chunks(JOB), job).concat()
    }

    /// What the network said of a position that it was asked about.
    pub fn prediction(&self, position: G::Position) -> Prediction<G::Position> {
        self.predictions[&position]
    }

    /// The latest label of each position that was searched.
    pub fn labels(&self) -> &FxHashMap<G::Position, Label<G::Position>> {
        &self.labels
    }

    /// The number of positions that the network was asked about.
    pub fn asked(&self) -> usize {
        self.predictions.len()
    }

    /// Counts the searched positions on which the network's value or move is against the label.
    pub fn count_faults(&self, positions: impl IntoIterator<Item = G::Position>) -> usize {
        let is_fault = |&position: &G::Position| {
            let Prediction { value, child, .. } = self.prediction(position);
            match self.labels[&position] {
                Label::Won(lost) => value > 0.0 || child != Some(lost),
                Label::Lost => value <= 0.0,
                Label::Unknown(_) => true,
            }
        };
        distinct(positions.into_iter().filter(is_fault)).len()
    }
}

fn distinct<P: Copy + Eq + Hash>(positions: impl IntoIterator<Item = P>) -> Vec<P> {
    let mut seen = FxHashSet::default();
    positions.into_iter().filter(|&position| seen.insert(position)).collect()
}
