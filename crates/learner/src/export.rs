//! A network for other programs.

mod onnx;
mod safetensors;

use chomp_rules::Dimensions;

use crate::{Checkpoint, CheckpointError, network::Layout};

/// The kind of file that a network is exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportFormat {
    /// Its weights, by name.
    Safetensors(WeightLayout),
    /// The whole player, from a bar's cells to a policy and a value.
    Onnx,
}

/// Which way round a linear layer's weights are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WeightLayout {
    /// `[inputs, outputs]`.
    Burn,
    /// `[outputs, inputs]`, as `torch.nn.Linear` holds them.
    #[default]
    Torch,
}

/// Why a checkpoint cannot be exported.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// It is the table of a method that learns no network.
    #[error("it has no network")]
    NoNetwork,
    /// It holds the answers of a player that is not ours.
    #[error(
        "it holds only the answers of a player of your own; any weights are beside it, as safetensors"
    )]
    Recording,
    /// Its weights are not those of a network for the game.
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
    /// Only its weights can be exported.
    #[error(
        "ONNX is for a network that sees only a bar's cells, and this one {0}; a .safetensors file takes its weights"
    )]
    NotOfCells(&'static str),
    /// The format has a limit.
    #[error("it is too large for the format")]
    TooLarge,
}

/// A parameter's name and shape, and its weights.
type Parameter<'a> = (Layout, &'a [f32]);

impl Checkpoint {
    /// The bytes of a file that holds the network, which was trained on `game`.
    pub fn export(&self, game: Dimensions, format: ExportFormat) -> Result<Vec<u8>, ExportError> {
        if !self.has_network() {
            return Err(ExportError::NoNetwork);
        }
        if self.is_recording() {
            return Err(ExportError::Recording);
        }
        let (shape, mut rest) = (self.shape(game)?, &self.weights[..]);
        let parameter = |layout: Layout| {
            let weights = rest.split_off(..layout.len()).expect("the weights have been counted");
            (layout, weights)
        };
        let parameters: Vec<_> = shape.layouts().into_iter().map(parameter).collect();
        let provenance = serde_json::to_string(&self.provenance).expect("it is plain data");
        match format {
            ExportFormat::Safetensors(layout) => {
                safetensors::file(parameters, layout, provenance).ok_or(ExportError::TooLarge)
            }
            ExportFormat::Onnx => onnx::file(&shape, &parameters, provenance),
        }
    }
}
