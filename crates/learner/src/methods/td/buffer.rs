//! The replay buffer: positions that are, or once seemed, worth training on.

use std::iter;

use chomp_rules::{Encode, Game};
use serde::{Deserialize, Serialize};

use crate::{
    Workers,
    methods::domain::Domain,
    network::{Network, Padding},
};

/// The entries that a thread takes at a time, where it does little with each.
const LIGHT_JOB: usize = 1 << 14;

/// Stands for all of a position's replies, in the count of those that its probe has answered.
pub(super) const ALL: u16 = u16::MAX;

/// What the frozen network says of a position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Predicted {
    Won,
    /// It looks lost, but so does one of its children.
    Inconsistent,
    /// It looks lost, and none of its children does: a position to move to.
    Lost,
}

/// What a position's last backup found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Label {
    Won,
    Lost,
    /// Its only winning moves are in doubt, or a reply to it has no answer yet.
    Waiting,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Entry<P> {
    pub position: P,
    /// By the weights as they are now.
    #[serde(skip)]
    pub logit: f32,
    pub predicted: Predicted,
    pub label: Label,
    /// How many of its replies the probe has found an answer to, or [`ALL`].
    pub probed: u16,
}

impl<P> Entry<P> {
    pub fn new(position: P) -> Self {
        Self { position, logit: 0.0, predicted: Predicted::Won, label: Label::Waiting, probed: 0 }
    }

    /// The network is believed only of a position that has passed its probe. Of any other, a
    /// positive logit is an accident of training.
    pub fn looks_lost(&self) -> bool {
        self.logit > 0.0 && self.probed == ALL
    }

    /// The target. While it waits, a position is trained to stay as it looks.
    pub fn is_lost(&self) -> bool {
        match self.label {
            Label::Waiting => self.predicted != Predicted::Won,
            label => label == Label::Lost,
        }
    }

    /// How far the logit is on the side of the target.
    pub fn agreement(&self) -> f32 {
        if self.is_lost() { self.logit } else { -self.logit }
    }
}

/// Brings some entries' logits up to date. Short slices go to the network together.
pub(super) fn predict<'e, R: Encode<Position: Copy + 'e>>(
    rules: &R,
    network: &dyn Network,
    slices: impl IntoIterator<Item = &'e mut [Entry<R::Position>], IntoIter: Send>,
    workers: &Workers,
) {
    let size = network.job_size();
    let mut pieces = slices.into_iter().flat_map(|slice| slice.chunks_mut(size)).peekable();
    let jobs = iter::from_fn(|| {
        let mut room = size;
        let mut fits =
            |piece: &&mut [_]| room.checked_sub(piece.len()).map(|left| room = left).is_some();
        let job: Vec<_> = iter::from_fn(|| pieces.next_if(&mut fits)).collect();
        (!job.is_empty()).then_some(job)
    });
    workers.map(jobs, |job| {
        let positions: Vec<_> =
            job.iter().flat_map(|piece| piece.iter()).map(|entry| entry.position).collect();
        let logits = network.outputs(rules.encode(&positions), Padding::Full);
        iter::zip(job.into_iter().flatten(), logits).for_each(|(entry, logit)| entry.logit = logit);
    });
}

/// The entries of each size. They are sorted, so that neighbours read the same weights.
#[derive(Serialize)]
pub(super) struct Buffer<P>(Vec<Vec<Entry<P>>>);

impl<P> Default for Buffer<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P: Copy + Ord + std::hash::Hash + Send + Sync> Buffer<P> {
    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<P>> {
        self.0.iter().flatten()
    }

    pub fn layers(&mut self) -> &mut [Vec<Entry<P>>] {
        &mut self.0
    }

    pub fn holds(&self, size: u32, position: P) -> bool {
        let search = |layer: &Vec<Entry<P>>| {
            layer.binary_search_by_key(&position, |entry| entry.position).is_ok()
        };
        self.0.get(size as usize).is_some_and(search)
    }

    /// The entries from the size `least` up, in pieces that each come with their size.
    pub fn jobs(
        &mut self,
        least: u32,
        length: usize,
    ) -> impl Iterator<Item = (u32, &mut [Entry<P>])> + Send {
        let layers = iter::zip(0.., &mut self.0).skip(least as usize);
        layers.flat_map(move |(size, layer)| layer.chunks_mut(length).map(move |job| (size, job)))
    }

    pub fn count(&self, workers: &Workers, test: impl Fn(&Entry<P>) -> bool + Sync) -> usize {
        let jobs = self.0.iter().flat_map(|layer| layer.chunks(LIGHT_JOB));
        workers.map(jobs, |job| job.iter().filter(|entry| test(entry)).count()).into_iter().sum()
    }

    pub fn select(
        &self,
        workers: &Workers,
        test: impl Fn(&Entry<P>) -> bool + Sync,
    ) -> Vec<Entry<P>> {
        let jobs = self.0.iter().flat_map(|layer| layer.chunks(LIGHT_JOB));
        workers.map(jobs, |job| job.iter().copied().filter(&test).collect::<Vec<_>>()).concat()
    }

    /// Takes in some entries that it does not hold, each with its size.
    pub fn absorb(&mut self, fresh: impl IntoIterator<Item = (u32, Entry<P>)>, workers: &Workers) {
        let mut additions = Vec::new();
        for (size, entry) in fresh {
            additions.resize_with(additions.len().max(size as usize + 1), Vec::new);
            additions[size as usize].push(entry);
        }
        self.0.resize_with(self.0.len().max(additions.len()), Vec::new);
        let jobs = iter::zip(&mut self.0, additions).filter(|(_, added)| !added.is_empty());
        workers.map(jobs, |(layer, mut added)| {
            added.sort_unstable_by_key(|entry| entry.position);
            layer.extend(added);
            // This sort merges the two runs.
            layer.sort_by_key(|entry| entry.position);
        });
    }

    /// Drops the positions that are won, look won, and have a logit below `limit`.
    pub fn forget(&mut self, limit: f32, workers: &Workers) {
        workers.map(self.0.iter_mut().filter(|layer| !layer.is_empty()), |layer| {
            layer.retain(|entry| {
                (entry.predicted, entry.label) != (Predicted::Won, Label::Won)
                    || entry.logit > limit
            });
            layer.shrink_to(2 * layer.len());
        });
    }

    /// Drops the largest positions until `most` are left, and returns how many went.
    pub fn truncate(&mut self, most: usize, mut drop: impl FnMut(P)) -> usize {
        let (dropped, mut room) = (self.len().saturating_sub(most), most);
        for layer in &mut self.0 {
            if layer.len() > room {
                layer.split_off(room).iter().for_each(|entry| drop(entry.position));
                layer.shrink_to_fit();
            }
            room -= layer.len();
        }
        dropped
    }
}

impl<R: Game + Encode> Domain<'_, R> {
    /// Those of some positions that a buffer does not hold, each with its size.
    pub(super) fn unheld(
        &self,
        buffer: &Buffer<R::Position>,
        positions: impl IntoIterator<Item = R::Position>,
    ) -> Vec<(u32, R::Position)> {
        let sized = positions.into_iter().map(|position| (self.size(position), position));
        sized.filter(|&(size, position)| !buffer.holds(size, position)).collect()
    }
}
