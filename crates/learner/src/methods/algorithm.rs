//! What every method provides, and what it is given.

use chomp_rules::{Board, Oracle, Rules, State, Written};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    LearnerConfig, Workers, network::Shape, random::Stream, stopwatch::Stopwatch, trainer::Trainer,
};

/// A method at work on one game.
pub(crate) trait Algorithm<'a>: Send + Sync {
    /// Plays, and then trains.
    fn iterate(&mut self, round: Round<'_>) -> Report;

    /// Whether its own checks find nothing to mend: each position looks lost just if none of its
    /// children does. Only the true outcomes are like that.
    fn is_perfect(&self) -> bool {
        false
    }

    /// The method's network, if it has one.
    fn trainer(&self) -> Option<&Trainer<'a>>;

    fn trainer_mut(&mut self) -> Option<&mut Trainer<'a>>;

    /// What its checkpoint holds.
    fn weights(&self) -> Vec<f32> {
        self.trainer().map(|trainer| trainer.network.weights()).unwrap_or_default()
    }

    /// Whether self-play has labelled a position or its twin, if it keeps a record of that.
    fn has_visited(&self, _state: State) -> bool {
        false
    }

    /// All that it keeps beside its network, from [`encode`].
    fn save(&self) -> Vec<u8>;

    /// Goes on from what [`Algorithm::save`] wrote, unless that is of another method or game.
    fn restore(&mut self, saved: &[u8]) -> Option<()>;
}

/// What a learner is given beside the rules. By default, all positions and no labels.
#[derive(Clone, Copy, Default)]
pub struct Syllabus<'a> {
    /// The smaller bar that self-play keeps inside.
    pub within: Option<Board>,
    /// The true outcomes, for [`Method::Azal`](crate::Method::Azal) alone.
    pub labels: Option<&'a dyn Oracle>,
}

impl Syllabus<'_> {
    pub(crate) fn allows<R: Rules>(&self, rules: &R, position: &R::Position) -> bool {
        let is_inside = |inner: Board| {
            rules.write(position).as_bar().is_some_and(|bar| inner.contains(bar.bounds()))
        };
        self.within.is_none_or(is_inside)
    }
}

pub(crate) struct Setup<'a, 'b> {
    pub config: &'b LearnerConfig,
    pub shape: Option<Shape>,
    pub syllabus: Syllabus<'a>,
    pub workers: &'a Workers,
}

impl<'a> Setup<'a, '_> {
    pub fn trainer(&self) -> Option<Trainer<'a>> {
        let LearnerConfig { seed, training, .. } = self.config;
        self.shape.map(|shape| Trainer::new(shape, *seed, training, self.workers))
    }
}

pub(crate) struct Round<'a> {
    /// The share of the run that is over when this iteration ends, by iterations or by time.
    pub progress: f64,
    pub rng: Stream,
    pub clock: Stopwatch<'a>,
}

/// An iteration's part of the [`Metrics`](crate::Metrics).
#[derive(Default)]
pub(crate) struct Report {
    pub loss: Option<f32>,
    pub visited: usize,
    pub buffer: Option<usize>,
    pub curriculum: Option<f32>,
    pub mistakes: Option<usize>,
    pub checked: Option<f32>,
    pub believed_lost: Option<usize>,
    pub asked: usize,
    pub searched: Option<usize>,
    pub dropped: usize,
    pub unfitted: usize,
}

/// What a method's memory depends on, beside its config.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub states: f64,
    pub grid: [usize; 2],
    pub most_moves: usize,
    pub threads: usize,
}

/// A method's saved part. The tag tells methods apart, and is never to change.
pub(super) fn encode(tag: u32, kept: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(&(tag, kept)).expect("every part of a snapshot can be written")
}

pub(super) fn decode<T: DeserializeOwned>(tag: u32, saved: &[u8]) -> Option<T> {
    let (saved_tag, kept) = postcard::take_from_bytes::<u32>(saved).ok()?;
    (saved_tag == tag).then(|| postcard::from_bytes(kept).ok())?
}
