//! A network's weights for other programs, in the safetensors format.

use std::collections::HashMap;

use chomp_rules::Dimensions;
use safetensors::{Dtype, tensor::TensorView};

use crate::{Checkpoint, network::Layout};

/// Which way round a linear layer's weights are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WeightLayout {
    /// `[inputs, outputs]`.
    #[default]
    Burn,
    /// `[outputs, inputs]`, as `torch.nn.Linear` holds them.
    Torch,
}

impl Checkpoint {
    /// The weights in the safetensors format, or `None` if they are no network's for `game`.
    pub fn export(&self, game: Dimensions, layout: WeightLayout) -> Option<Vec<u8>> {
        let (mut rest, mut parameters) = (&self.weights[..], Vec::new());
        for parameter in self.shape(game).ok().filter(|_| self.has_network())?.layouts() {
            let weights = rest.split_off(..parameter.len())?;
            let Layout { name, dims } = parameter;
            let (dims, weights) = match (layout, &dims[..]) {
                (WeightLayout::Torch, &[inputs, outputs]) if name.ends_with(".weight") => {
                    let column = |output| weights.iter().copied().skip(output).step_by(outputs);
                    (vec![outputs, inputs], (0..outputs).flat_map(column).collect())
                }
                _ => (dims, weights.to_vec()),
            };
            let bytes: Vec<_> = weights.into_iter().flat_map(f32::to_le_bytes).collect();
            parameters.push((name, dims, bytes));
        }
        let views = parameters.iter().map(|(name, dims, bytes)| {
            Some((name, TensorView::new(Dtype::F32, dims.clone(), bytes).ok()?))
        });
        let provenance = serde_json::to_string(&self.provenance).ok()?;
        let mut header = HashMap::from([("provenance".to_owned(), provenance)]);
        if layout == WeightLayout::Torch {
            header.insert("layout".to_owned(), "torch".to_owned());
        }
        let has_order = header.len() == 1;
        let file = safetensors::serialize(views.collect::<Option<Vec<_>>>()?, Some(header)).ok()?;
        if has_order { Some(file) } else { with_keys_sorted(file) }
    }
}

/// safetensors writes the metadata in a hash map's order, which differs from call to call.
fn with_keys_sorted(mut file: Vec<u8>) -> Option<Vec<u8>> {
    let (length, rest) = file.split_first_chunk_mut()?;
    let text = rest.get_mut(..u64::from_le_bytes(*length) as usize)?;
    let mut header: serde_json::Value = serde_json::from_slice(text).ok()?;
    header.sort_all_objects();
    text.fill(b' ');
    serde_json::to_writer(text, &header).ok()?;
    Some(file)
}
