//! A residual network of convolutions over the game's grid.

use burn::{
    module::Module,
    nn::{Linear, conv::Conv2d},
    tensor::{Tensor, activation::relu},
};
use chomp_rules::Board;

use super::{
    Layout, Network, NetworkConfig, Positions, Shape,
    architecture::Architecture,
    tensors::{Forward, Layers, TensorNetwork, footprint},
    transfer::moved_cells,
};
use crate::{device::Backend, random::Stream};

const SIDE: usize = 3;
/// The channels that are left for the output layer, as in AlphaZero's heads.
const HEAD_CHANNELS: usize = 4;

#[derive(Debug)]
pub(super) struct Conv;

#[derive(Module, Debug)]
struct ConvModule {
    input: Conv2d,
    blocks: Vec<ConvBlock>,
    head: Conv2d,
    output: Linear,
    #[module(skip)]
    grid: [usize; 2],
}

#[derive(Module, Debug)]
struct ConvBlock {
    first: Conv2d,
    second: Conv2d,
}

impl Architecture for Conv {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        let conv = |name: &str, inputs, outputs, side| {
            [
                Layout::new(format!("body.conv.{name}.weight"), &[outputs, inputs, side, side]),
                Layout::new(format!("body.conv.{name}.bias"), &[outputs]),
            ]
        };
        let width = shape.config.width;
        let mut layers = vec![conv("input", 2, width, SIDE)];
        for block in 0..shape.config.blocks {
            let name = |layer| format!("blocks.{block}.{layer}");
            layers.extend(["first", "second"].map(|layer| conv(&name(layer), width, width, SIDE)));
        }
        layers.push(conv("head", width, HEAD_CHANNELS, 1));
        layers.push(Layout::linear(
            "output",
            HEAD_CHANNELS * ConvModule::input_count(shape),
            shape.outputs,
        ));
        layers.concat()
    }

    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        let (width, mut layers) = (shape.config.width, Layers { device: &backend.device(), rng });
        let input = layers.conv(2, width, SIDE);
        let block = |_| ConvBlock {
            first: layers.conv(width, width, SIDE),
            second: layers.conv(width, width, SIDE),
        };
        let blocks = (0..shape.config.blocks).map(block).collect();
        let head = layers.conv(width, HEAD_CHANNELS, 1);
        let output = layers.linear(HEAD_CHANNELS * ConvModule::input_count(shape), shape.outputs);
        let model = ConvModule { input, blocks, head, output, grid: shape.game.grid };
        Box::new(TensorNetwork::new(model, shape, backend))
    }

    fn footprint(&self, shape: &Shape, shards: usize) -> [usize; 2] {
        footprint(shape, ConvModule::input_count(shape) * shape.config.width, shards)
    }

    fn moved_rows(&self, _: NetworkConfig, from: Board, to: Board) -> Vec<usize> {
        let moved =
            |channel| moved_cells(from, to).map(move |cell| channel * to.cells() as usize + cell);
        (0..HEAD_CHANNELS).flat_map(moved).collect()
    }
}

impl Forward for ConvModule {
    fn input_count(shape: &Shape) -> usize {
        shape.game.grid.iter().product()
    }

    fn encode(_: &Shape, positions: Positions<'_>, index: usize, inputs: &mut [f32]) {
        positions.write_grid(index, inputs);
    }

    fn forward(&self, cells: Tensor<2>) -> Tensor<2> {
        let ([batch, _], [rows, cols]) = (cells.dims(), self.grid);
        let cells = cells.reshape([batch, 1, rows, cols]);
        // The second plane tells an eaten cell from the padding.
        let planes = Tensor::cat(vec![cells.clone(), cells.neg().add_scalar(1.0)], 1);
        let hidden = self.blocks.iter().fold(relu(self.input.forward(planes)), |hidden, block| {
            relu(hidden.clone() + block.second.forward(relu(block.first.forward(hidden))))
        });
        self.output.forward(relu(self.head.forward(hidden)).flatten(1, 3))
    }
}
