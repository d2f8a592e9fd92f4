//! The forward pass of each body that sees only the cells.

use std::collections::HashMap;

use super::graph::{Graph, Tensor};
use crate::{Body, Inputs, NetworkConfig, export::Parameter, network::Shape};

pub(super) struct Heads<'g> {
    /// `[n, rows, cols]`.
    pub policy: Option<Tensor<'g>>,
    /// `[n]`: for "the player to move loses".
    pub lost_logit: Tensor<'g>,
}

type Forward = for<'g> fn(&Weights<'g>, Tensor<'g>) -> Heads<'g>;

/// A body's forward pass, or what it sees instead of the cells.
pub(super) fn of(config: NetworkConfig) -> Result<Forward, &'static str> {
    match (config.body, config.inputs) {
        (Body::Mlp, Inputs::Cells) => Ok(mlp),
        (Body::Conv, _) => Ok(conv),
        (Body::Resnet, _) => Ok(resnet),
        (Body::Mlp, Inputs::Features) => {
            Err("sees hand-made features, as it was not trained with network.inputs = \"cells\"")
        }
        (Body::Windows, _) => Err("sees hashed windows of the bar's edge"),
        (Body::Tuples, _) => Err("sees hashed tuples of the rows' lengths"),
        (Body::Sheets, _) => Err("sees hand-made features of the rows' lengths"),
        (Body::Table, _) => Err("is a table, which sees a position's number"),
        (Body::External, _) => Err("is not the lab's"),
    }
}

fn mlp<'g>(weights: &Weights<'g>, cells: Tensor<'g>) -> Heads<'g> {
    let signs = cells + cells - cells.graph().float(1.0);
    let mut hidden = weights.linear("body.mlp.input", signs.flatten());
    for block in 0..weights.shape.config.blocks {
        let layer = |name, x| weights.linear(&format!("body.mlp.blocks.{block}.{name}"), x);
        hidden = hidden + layer("second", layer("first", hidden).relu()).relu();
    }
    split(weights.linear("output", hidden), &weights.shape)
}

fn conv<'g>(weights: &Weights<'g>, cells: Tensor<'g>) -> Heads<'g> {
    let layer = |name: &str, x: Tensor<'g>, padding| {
        let [kernel, bias] = weights.layer(&format!("body.conv.{name}"));
        x.convolve(kernel, bias, padding)
    };
    let (graph, left) = (cells.graph(), cells.unsqueeze(&[1]));
    let mut hidden = layer("input", graph.concat(1, &[left, graph.float(1.0) - left]), 1).relu();
    for block in 0..weights.shape.config.blocks {
        let layer = |name, x| layer(&format!("blocks.{block}.{name}"), x, 1);
        hidden = (hidden + layer("second", layer("first", hidden).relu())).relu();
    }
    split(weights.linear("output", layer("head", hidden, 0).relu().flatten()), &weights.shape)
}

fn resnet<'g>(weights: &Weights<'g>, cells: Tensor<'g>) -> Heads<'g> {
    let (mask, width) = (cells.unsqueeze(&[1]), weights.shape.config.width as i64);
    let convolve = |name: &str, x: Tensor<'g>| {
        let [matrix, bias] = weights.layer(&format!("body.resnet.{name}"));
        (x * mask).convolve(matrix.reshape(&[3, 3, -1, width]).permute(&[3, 2, 0, 1]), bias, 1)
    };
    let of_mean = |name: &str, x: Tensor<'g>| {
        let mean = (x * mask).sum(&[2, 3]) / mask.sum(&[2, 3]);
        weights.linear(&format!("body.resnet.{name}"), mean.flatten())
    };
    let mut hidden = convolve("input", mask).relu();
    for block in 0..weights.shape.config.blocks {
        let name = |layer| format!("blocks.{block}.{layer}");
        let bias = of_mean(&name("pooled"), hidden).unsqueeze(&[2, 3]);
        let inner = (convolve(&name("first"), hidden) + bias).relu();
        hidden = (convolve(&name("second"), inner) + hidden).relu();
    }
    let policy = || weights.linear("policy", hidden.permute(&[0, 2, 3, 1])).at(3, 0);
    Heads {
        policy: weights.shape.has_policy().then(policy),
        lost_logit: weights.linear("value", of_mean("head", hidden).relu()).at(1, 0),
    }
}

/// The heads in the outputs of one layer, `[n, 1 + cells]` or `[n, 1]`.
fn split<'g>(outputs: Tensor<'g>, shape: &Shape) -> Heads<'g> {
    let [rows, cols] = shape.game.grid.map(|side| side as i64);
    let policy = || outputs.skip(1, 1).reshape(&[-1, rows, cols]);
    Heads { policy: shape.has_policy().then(policy), lost_logit: outputs.at(1, 0) }
}

/// A network's parameters in a graph, under the names and in the shapes of its checkpoint.
pub(super) struct Weights<'g> {
    shape: Shape,
    by_name: HashMap<String, Tensor<'g>>,
}

impl<'g> Weights<'g> {
    pub fn new(graph: &'g Graph, shape: &Shape, parameters: &[Parameter<'_>]) -> Self {
        let named = |(layout, weights): &Parameter<'_>| {
            (layout.name.clone(), graph.parameter(&layout.name, &layout.dims, weights))
        };
        Self { shape: *shape, by_name: parameters.iter().map(named).collect() }
    }

    fn layer(&self, name: &str) -> [Tensor<'g>; 2] {
        ["weight", "bias"].map(|part| self.by_name[&format!("{name}.{part}")])
    }

    fn linear(&self, name: &str, inputs: Tensor<'g>) -> Tensor<'g> {
        let [weight, bias] = self.layer(name);
        inputs.matmul(weight) + bias
    }
}
