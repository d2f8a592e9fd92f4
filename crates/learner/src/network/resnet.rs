//! A residual network of convolutions with global pooling. No weight belongs to a place on the
//! board, so it plays any bar.

mod grid;

use burn::{
    module::Module,
    nn::Linear,
    tensor::{Tensor, activation::relu},
};
use chomp_rules::Board;

use self::grid::{Gathered, Grid, Masked, Rows, TAPS};
use super::{
    Layout, Network, Padding, Positions, Shape, Target,
    architecture::Architecture,
    tensors::{
        Batching, DENSE_OPTIMISER, Frame, Layers, OptimiserConfig, TensorNetwork, Trainable,
        floats, summed_loss,
    },
};
use crate::{device::Backend, random::Stream};

/// Each position is many rows of a matrix, so a few already fill a CPU's cache.
const SHARD: usize = 32;
/// The cells of the largest bar that it plays.
const MOST_CELLS: u64 = 1 << 16;
/// Bars with more cells than this go in smaller batches.
const CELLS_A_BAR: usize = 256;
/// A full batch has at least so many cells, since a smaller matrix product rounds differently.
const FEWEST_CELLS: u32 = 257;

#[derive(Debug)]
pub(super) struct Resnet;

/// A convolution is held as the matrix `[TAPS * inputs, outputs]`.
#[derive(Module, Debug)]
struct ResnetModule {
    input: Linear,
    blocks: Vec<PoolingBlock>,
    head: Linear,
    value: Linear,
    policy: Option<Linear>,
}

#[derive(Module, Debug)]
struct PoolingBlock {
    first: Linear,
    /// From each channel's mean over the bar to a bias for every cell, as in KataGo.
    pooled: Linear,
    second: Linear,
}

impl Architecture for Resnet {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        let width = shape.config.width;
        let body =
            |name: &str, inputs| Layout::linear(&format!("body.resnet.{name}"), inputs, width);
        let mut layers = vec![body("input", TAPS)];
        for block in 0..shape.config.blocks {
            let parts = [("first", TAPS * width), ("pooled", width), ("second", TAPS * width)];
            layers.extend(
                parts.map(|(part, inputs)| body(&format!("blocks.{block}.{part}"), inputs)),
            );
        }
        layers.extend([body("head", width), Layout::linear("value", width, 1)]);
        layers.extend(shape.has_policy().then(|| Layout::linear("policy", width, 1)));
        layers.concat()
    }

    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        let model = ResnetModule::new(shape, Layers { device: &backend.device(), rng });
        Box::new(TensorNetwork::new(model, shape, backend))
    }

    fn footprint(&self, shape: &Shape, shards: usize) -> [usize; 2] {
        let units = shape.game.moves * shape.config.width;
        [12 + shards, 4 * TAPS * units * (shape.config.blocks + 1)]
    }

    fn shard(&self) -> usize {
        SHARD
    }

    fn objection(&self, shape: &Shape) -> Option<&'static str> {
        let cause = "the body `resnet` is for bars of Chomp; take \"mlp\"";
        shape.game.bar.is_none().then_some(cause)
    }

    fn reach(&self, _: Board) -> Board {
        Board::LARGEST
    }

    fn most_cells(&self) -> u64 {
        MOST_CELLS
    }
}

impl ResnetModule {
    fn new(shape: &Shape, mut layers: Layers<'_, Stream>) -> Self {
        let width = shape.config.width;
        let input = layers.linear(TAPS, width);
        let block = |_| PoolingBlock {
            first: layers.linear(TAPS * width, width),
            pooled: layers.linear(width, width),
            second: layers.linear(TAPS * width, width),
        };
        let blocks = (0..shape.config.blocks).map(block).collect();
        let (head, value) = (layers.linear(width, width), layers.linear(width, 1));
        let policy = shape.has_policy().then(|| layers.linear(width, 1));
        Self { input, blocks, head, value, policy }
    }

    /// `[positions, outputs]`.
    fn forward(&self, grid: &dyn Grid) -> Tensor<2> {
        let input = relu(grid.convolve(grid.ones(), &self.input));
        let hidden = self.blocks.iter().fold(input, |hidden, block| {
            let bias = grid.spread(block.pooled.forward(grid.mean(hidden.clone())));
            let inner = relu(grid.convolve(hidden.clone(), &block.first) + bias);
            relu(grid.convolve(inner, &block.second) + hidden)
        });
        let values = self.value.forward(relu(self.head.forward(grid.mean(hidden.clone()))));
        match &self.policy {
            Some(policy) => Tensor::cat(vec![values, grid.on_board(policy.forward(hidden))], 1),
            None => values,
        }
    }
}

impl Trainable for ResnetModule {
    const OPTIMISER: OptimiserConfig = DENSE_OPTIMISER;

    fn outputs(&self, positions: Positions<'_>, padding: Padding, frame: &Frame) -> Vec<f32> {
        let (bars, board) = (bars(positions), positions.board());
        let largest = bars.iter().map(|rows| rows.iter().sum()).fold(1, u32::max);
        let cells = frame.batching.batch().max(MOST_CELLS as usize / CELLS_A_BAR) * CELLS_A_BAR;
        let batch = |bars: &[Rows]| {
            let mut padded = bars.to_vec();
            padded.resize(frame.batching.rows(bars.len(), padding), vec![1]);
            if padding == Padding::Full && matches!(frame.batching, Batching::Cpu { .. }) {
                let cells: u32 = padded.iter().flatten().sum();
                padded.push(vec![FEWEST_CELLS.saturating_sub(cells).max(1)]);
            }
            floats(self.forward(&*grid(&padded, board, frame)).narrow(0, 0, bars.len()))
        };
        let size = (cells / largest as usize).clamp(1, frame.batching.batch());
        bars.chunks(size).flat_map(batch).collect()
    }

    fn loss(&self, positions: Positions<'_>, targets: &[Target], frame: &Frame) -> Tensor<1> {
        let grid = grid(&bars(positions), positions.board(), frame);
        summed_loss(self.forward(&*grid), targets, &frame.device)
    }
}

fn bars(positions: Positions<'_>) -> Vec<Rows> {
    let rows = |index| {
        let mut rows = Vec::new();
        positions.push_rows(index, &mut rows);
        rows
    };
    (0..positions.len()).map(rows).collect()
}

fn grid(bars: &[Rows], board: Option<Board>, frame: &Frame) -> Box<dyn Grid> {
    let board = board.expect("the shape has been checked");
    match frame.batching {
        Batching::Cpu { .. } => Box::new(Gathered::new(bars, board, &frame.device)),
        Batching::Gpu(_) => Box::new(Masked::new(bars, board, &frame.device)),
    }
}

#[cfg(test)]
mod tests;
