//! A network's weights, in the safetensors format.

use std::collections::HashMap;

use safetensors::{Dtype, tensor::TensorView};

use super::{Parameter, WeightLayout};
use crate::network::Layout;

pub(super) fn file(
    parameters: Vec<Parameter<'_>>,
    layout: WeightLayout,
    provenance: String,
) -> Option<Vec<u8>> {
    let tensor = |(Layout { name, dims }, weights): Parameter<'_>| {
        let (dims, weights) = match (layout, &dims[..]) {
            (WeightLayout::Torch, &[inputs, outputs]) if name.ends_with(".weight") => {
                let column = |output| weights.iter().copied().skip(output).step_by(outputs);
                (vec![outputs, inputs], (0..outputs).flat_map(column).collect())
            }
            _ => (dims, weights.to_vec()),
        };
        (name, dims, Vec::from_iter(weights.into_iter().flat_map(f32::to_le_bytes)))
    };
    let tensors: Vec<_> = parameters.into_iter().map(tensor).collect();
    let views = tensors.iter().map(|(name, dims, bytes)| {
        Some((name, TensorView::new(Dtype::F32, dims.clone(), bytes).ok()?))
    });
    let mut header = HashMap::from([("provenance".to_owned(), provenance)]);
    if layout == WeightLayout::Torch {
        header.insert("layout".to_owned(), "torch".to_owned());
    }
    let has_order = header.len() == 1;
    let file = safetensors::serialize(views.collect::<Option<Vec<_>>>()?, Some(header)).ok()?;
    if has_order { Some(file) } else { with_keys_sorted(file) }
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
