//! The bodies that a network may have. A new one is a file here, and a variant of [`Body`].

mod architecture;
#[cfg(feature = "burn")]
mod conv;
mod external;
#[cfg(feature = "burn")]
mod mlp;
mod ntuple;
pub(crate) mod recording;
#[cfg(feature = "burn")]
mod resnet;
#[cfg(feature = "burn")]
mod sheets;
mod sheets_config;
mod table;
#[cfg(feature = "burn")]
mod tensors;
mod transfer;

use std::{borrow::Cow, fmt};

use chomp_rules::{Board, Position};
pub(crate) use chomp_rules::{Dimensions, Positions};
use serde::{Deserialize, Serialize};

pub(crate) use self::{
    architecture::{Layout, Network, Padding, Rates, SHARD, Shape, Target},
    external::External,
    table::SURE,
};
pub use self::{
    external::{Batch, Model},
    sheets_config::SheetsConfig,
};
use crate::{
    NoBurn,
    setting::{InvalidSetting, within},
};

/// The kind of a network's hidden layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Body {
    /// Dense layers over all the inputs.
    Mlp,
    /// 3x3 convolutions over the cells.
    Conv,
    /// An n-tuple network over stretches of a bar's broken edge. It is for Chomp alone.
    Windows,
    /// No network, but each position's last target: the control for any other body.
    Table,
    /// A scale-free network for a few rows of any length: it expects the lost positions near sheets.
    Sheets,
    /// An n-tuple network over a position's numbers, for a long bar or for any other game.
    Tuples,
    /// A fully convolutional residual network with global pooling, which plays any bar.
    Resnet,
    /// A network of the caller's own, which is a [`Model`].
    External,
}

/// What an `mlp` is shown of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Inputs {
    /// Hand-made, one-hot features, such as the lengths of the rows and their differences.
    #[default]
    Features,
    /// For each cell or element, 1 if it is left, and otherwise -1.
    Cells,
}

impl Body {
    fn architecture(self) -> Result<&'static dyn architecture::Architecture, NoBurn> {
        match self {
            Self::Windows => Ok(&ntuple::Keys::Windows),
            Self::Tuples => Ok(&ntuple::Keys::Tuples),
            Self::Table => Ok(&table::Table),
            Self::External => Ok(&recording::Recorded),
            #[cfg(feature = "burn")]
            Self::Mlp => Ok(&mlp::Mlp),
            #[cfg(feature = "burn")]
            Self::Conv => Ok(&conv::Conv),
            #[cfg(feature = "burn")]
            Self::Sheets => Ok(&sheets::Sheets),
            #[cfg(feature = "burn")]
            Self::Resnet => Ok(&resnet::Resnet),
            #[cfg(not(feature = "burn"))]
            _ => Err(NoBurn(self)),
        }
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The shape of the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkConfig {
    /// The kind of its hidden layers. Default `mlp`.
    pub body: Body,
    /// For `mlp`: what it is shown of a position. Default `features`.
    #[serde(skip_serializing_if = "crate::config::is_default")]
    pub inputs: Inputs,
    /// For `mlp`, `conv`, `resnet` and `sheets`: units, or channels, in each hidden layer. Default 128.
    pub width: usize,
    /// For `mlp`, `conv` and `resnet`: residual blocks of two layers each. Default 4.
    pub blocks: usize,
    /// Whether a position and its transpose count as one. Default true.
    pub symmetric: bool,
    /// For `windows`: the steps of the edge in each window. Default 10.
    #[serde(skip_serializing_if = "is_default_window")]
    pub window: u32,
    /// For `windows` and `tuples`: the rows of the table that they are hashed to. Default 6144.
    #[serde(skip_serializing_if = "is_default_slots")]
    pub slots: u32,
    /// For `sheets`: its own settings.
    #[serde(skip_serializing_if = "crate::config::is_default")]
    pub sheets: SheetsConfig,
}

impl Default for NetworkConfig {
    fn default() -> Self {
        Self {
            body: Body::Mlp,
            inputs: Inputs::default(),
            width: 128,
            blocks: 4,
            symmetric: true,
            window: 10,
            slots: 6144,
            sheets: SheetsConfig::default(),
        }
    }
}

// Keys that format 1 lacks are written only where they are set, so that its readers still read it.
fn is_default_window(window: &u32) -> bool {
    *window == NetworkConfig::default().window
}

fn is_default_slots(slots: &u32) -> bool {
    *slots == NetworkConfig::default().slots
}

impl NetworkConfig {
    pub(crate) fn validate(&self) -> Result<(), InvalidSetting> {
        within("network.width", self.width, 2..=4096)?;
        within("network.blocks", self.blocks, 0..=64)?;
        within("network.window", self.window, 3..=20)?;
        within("network.slots", self.slots, 1..=1 << 24)?;
        self.sheets.validate()
    }
}

/// A bar as it is if its board is wide, and otherwise turned. Doing it twice gives the bar again.
pub(crate) fn laid_flat(board: Board, bar: Cow<'_, Position>) -> Cow<'_, Position> {
    if board.rows() > board.cols() { Cow::Owned(bar.transposed()) } else { bar }
}

#[cfg(all(test, feature = "burn"))]
mod tests {
    use chomp_rules::{Chomp, Encode, Game};

    use super::*;
    use crate::random;

    #[test]
    fn every_shape_has_the_weights_and_outputs_that_it_says() {
        let game = Chomp::new("3x5".parse().unwrap()).unwrap();
        let states: Vec<_> = game.positions().take(4).collect();
        for body in [Body::Mlp, Body::Conv, Body::Resnet, Body::Windows, Body::Tuples] {
            for (has_policy, outputs) in [(false, 1), (true, 16)] {
                let config = NetworkConfig { body, width: 6, blocks: 2, ..Default::default() };
                let shape = Shape::new(config, game.dimensions(), has_policy).unwrap();
                let backend = crate::Device::Cpu.open().unwrap();
                let network = shape.build(&backend, &mut random::stream(1, 0));
                assert_eq!(network.weights().len(), shape.weight_count());
                let given = network.outputs(game.encode(&states), Padding::Full);
                assert_eq!(given.len(), 4 * outputs);
            }
        }
    }
}
