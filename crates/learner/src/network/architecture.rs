//! What every body provides.

use std::fmt::Debug;

use chomp_rules::Board;

use super::{Dimensions, NetworkConfig, Positions};
use crate::{
    Workers,
    device::Backend,
    error::LearnerError,
    random::{self, Stream},
};

/// On a CPU, a training batch is cut into shards of this size whatever the number of threads, and
/// their gradients are summed in order, so that the weights do not depend on the threads.
pub(crate) const SHARD: usize = 256;

/// A kind of network: how it encodes a position, and what it computes from that.
pub(crate) trait Architecture: Debug + Sync {
    /// The parameters, in the order of [`Network::weights`]. Any that have a column for each
    /// output are `output.weight`, `[inputs, outputs]`, and `output.bias`.
    fn layouts(&self, shape: &Shape) -> Vec<Layout>;

    /// How many numbers its checkpoint holds.
    fn checkpoint_length(&self, shape: &Shape) -> usize {
        shape.weight_count()
    }

    /// A new network. Its weights come from `rng`, since burn's own generator is global.
    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network>;

    /// A network that has these weights, of which there must be the right number.
    fn load(&self, shape: &Shape, backend: &Backend, weights: &[f32]) -> Box<dyn Network> {
        let mut network = self.build(shape, backend, &mut random::stream(0, 0));
        network.set_weights(weights);
        network
    }

    /// About how many numbers training holds for each weight, and for each position of a shard.
    fn footprint(&self, shape: &Shape, shards: usize) -> [usize; 2];

    /// The positions of a training shard, on a CPU.
    fn shard(&self) -> usize {
        SHARD
    }

    /// Why it cannot have this shape, if it cannot.
    fn objection(&self, _shape: &Shape) -> Option<&'static str> {
        None
    }

    /// The largest bar that it can be asked about, given the one that it was trained on.
    fn reach(&self, home: Board) -> Board {
        home
    }

    /// The most cells that a bar within its reach may have.
    fn most_cells(&self) -> u64 {
        u64::MAX
    }

    /// If one of its matrices has more rows on a larger bar: where each of the old ones goes.
    fn moved_rows(&self, _config: NetworkConfig, _from: Board, _to: Board) -> Vec<usize> {
        Vec::new()
    }
}

/// Gives a position a logit for "the player to move here loses", and then, if it has a policy
/// head, one for each of the game's moves.
pub(crate) trait Network: Debug + Send + Sync {
    /// The outputs for each position, one after another, computed on this thread.
    fn outputs(&self, positions: Positions<'_>, padding: Padding) -> Vec<f32>;

    /// For each position, where each of the network's sheets crosses its line, if it has any: the
    /// length of the first row there, and the chance that the line's lost position is `within` so
    /// many cells of that.
    fn crossings(&self, _positions: Positions<'_>, _within: f32) -> Vec<Vec<(f32, f32)>> {
        Vec::new()
    }

    /// How many positions are worth handing to a thread.
    fn job_size(&self) -> usize;

    /// Learns from a batch, and returns its mean loss. The threads' number changes nothing.
    fn step(
        &mut self,
        positions: Positions<'_>,
        targets: &[Target],
        rates: Rates,
        workers: &Workers,
    ) -> f32;

    fn weights(&self) -> Vec<f32>;

    /// Whether every weight is still a number.
    fn is_finite(&self) -> bool {
        self.weights().into_iter().all(f32::is_finite)
    }

    /// Takes as many weights as [`Network::weights`] gives, in that order.
    fn set_weights(&mut self, weights: &[f32]);

    /// What its optimiser carries from step to step.
    fn optimiser_state(&self) -> Vec<f32>;

    /// Takes as many numbers as [`Network::optimiser_state`] gives, in that order.
    fn set_optimiser_state(&mut self, optimiser_state: &[f32], steps_taken: u64);
}

impl dyn Network {
    /// The outputs for each position, computed on every thread.
    pub fn outputs_in_parallel(&self, positions: Positions<'_>, workers: &Workers) -> Vec<f32> {
        let job = |positions| self.outputs(positions, Padding::Full);
        workers.map(positions.chunks(self.job_size()), job).concat()
    }
}

/// Whether a short batch is filled up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Padding {
    /// On a CPU, a position's outputs are then the same to the last bit, whatever it is asked with.
    Full,
    None,
}

/// What a network should say of a position.
pub(crate) struct Target {
    pub is_lost: bool,
    /// For a policy head: the index of each legal move, and its weight.
    pub policy: Vec<(usize, f32)>,
}

impl Target {
    pub fn outcome(is_lost: bool) -> Self {
        Self { is_lost, policy: Vec::new() }
    }
}

/// The learning rates of one step.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "burn"), expect(dead_code, reason = "three of them are for burn"))]
pub(crate) struct Rates {
    pub muon: f64,
    /// Muon's momentum.
    pub momentum: f64,
    pub adam: f64,
    pub adagrad: f64,
    /// Whether an n-tuple network trains shards side by side, and averages them.
    pub is_averaged: bool,
    /// Whether an n-tuple network is to mend a few mistakes, and change as little else as it can.
    pub is_settling: bool,
}

/// The name and shape of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Layout {
    pub name: String,
    pub dims: Vec<usize>,
}

impl Layout {
    pub fn new(name: impl Into<String>, dims: &[usize]) -> Self {
        Self { name: name.into(), dims: dims.to_vec() }
    }

    /// The weights and the bias of a dense layer.
    pub fn linear(name: &str, inputs: usize, outputs: usize) -> [Self; 2] {
        [
            Self::new(format!("{name}.weight"), &[inputs, outputs]),
            Self::new(format!("{name}.bias"), &[outputs]),
        ]
    }

    pub fn len(&self) -> usize {
        self.dims.iter().product()
    }
}

/// All that decides how many weights a network has, and where.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub config: NetworkConfig,
    pub architecture: &'static dyn Architecture,
    pub game: Dimensions,
    pub outputs: usize,
}

impl Shape {
    pub fn new(
        config: NetworkConfig,
        game: Dimensions,
        has_policy: bool,
    ) -> Result<Self, LearnerError> {
        let (architecture, outputs) =
            (config.body.architecture()?, 1 + if has_policy { game.moves } else { 0 });
        let shape = Self { config, architecture, game, outputs };
        architecture.objection(&shape).map_or(Ok(shape), |cause| Err(LearnerError::Unsuited(cause)))
    }

    pub fn has_policy(&self) -> bool {
        self.outputs > 1
    }

    pub fn layouts(&self) -> Vec<Layout> {
        self.architecture.layouts(self)
    }

    pub fn weight_count(&self) -> usize {
        self.layouts().iter().map(Layout::len).sum()
    }

    pub fn build(&self, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        self.architecture.build(self, backend, rng)
    }
}
