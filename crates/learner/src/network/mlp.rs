//! A residual network of dense layers. Muon's steps are bounded, so it needs no normalisation.

use burn::{
    module::Module,
    nn::Linear,
    tensor::{Tensor, activation::relu},
};
use chomp_rules::Board;

use super::{
    Inputs, Layout, Network, NetworkConfig, Positions, Shape,
    architecture::Architecture,
    tensors::{Forward, Layers, TensorNetwork, footprint},
    transfer::moved_cells,
};
use crate::{device::Backend, random::Stream};

#[derive(Debug)]
pub(super) struct Mlp;

#[derive(Module, Debug)]
struct MlpModule {
    input: Linear,
    blocks: Vec<DenseBlock>,
    output: Linear,
}

#[derive(Module, Debug)]
struct DenseBlock {
    first: Linear,
    second: Linear,
}

impl Architecture for Mlp {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        let width = shape.config.width;
        let mut layers =
            vec![Layout::linear("body.mlp.input", MlpModule::input_count(shape), width)];
        for block in 0..shape.config.blocks {
            let name = |layer| format!("body.mlp.blocks.{block}.{layer}");
            layers.extend(
                ["first", "second"].map(|layer| Layout::linear(&name(layer), width, width)),
            );
        }
        layers.push(Layout::linear("output", width, shape.outputs));
        layers.concat()
    }

    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        let (width, mut layers) = (shape.config.width, Layers { device: &backend.device(), rng });
        let input = layers.linear(MlpModule::input_count(shape), width);
        let block = |_| DenseBlock {
            first: layers.linear(width, width),
            second: layers.linear(width, width),
        };
        let blocks = (0..shape.config.blocks).map(block).collect();
        let model = MlpModule { input, blocks, output: layers.linear(width, shape.outputs) };
        Box::new(TensorNetwork::new(model, shape, backend))
    }

    fn footprint(&self, shape: &Shape, shards: usize) -> [usize; 2] {
        footprint(shape, shape.config.width, shards)
    }

    fn moved_rows(&self, config: NetworkConfig, from: Board, to: Board) -> Vec<usize> {
        match config.inputs {
            Inputs::Features => chomp_rules::moved_features(from, to),
            Inputs::Cells => moved_cells(from, to).collect(),
        }
    }
}

impl Forward for MlpModule {
    fn input_count(shape: &Shape) -> usize {
        match shape.config.inputs {
            Inputs::Features => shape.game.features,
            Inputs::Cells => shape.game.moves,
        }
    }

    fn encode(shape: &Shape, positions: Positions<'_>, index: usize, inputs: &mut [f32]) {
        match shape.config.inputs {
            Inputs::Features => positions.write_features(index, inputs),
            Inputs::Cells => {
                positions.write_cells(index, inputs);
                inputs.iter_mut().for_each(|cell| *cell = 2.0 * *cell - 1.0);
            }
        }
    }

    fn forward(&self, features: Tensor<2>) -> Tensor<2> {
        let hidden = self.blocks.iter().fold(self.input.forward(features), |hidden, block| {
            relu(block.second.forward(relu(block.first.forward(hidden.clone())))) + hidden
        });
        self.output.forward(hidden)
    }
}
