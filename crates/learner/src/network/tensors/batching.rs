//! How many positions go to a device at a time.

use super::{Padding, Shape};
use crate::{device::Backend, network::SHARD};

/// Small enough for a CPU's cache.
const BATCH: usize = 128;

/// A GPU gets as many positions as fit in a gibibyte while it trains on them, up to this many.
const LARGEST_ON_GPU: usize = 8192;
const NUMBERS_ON_GPU: usize = (1 << 30) / size_of::<f32>();

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Batching {
    Cpu { shard: usize },
    Gpu(usize),
}

impl Batching {
    pub fn new(backend: &Backend, shape: &Shape) -> Self {
        if !backend.is_gpu() {
            return Self::Cpu { shard: shape.architecture.shard() };
        }
        let [_, a_position] = shape.architecture.footprint(shape, 1);
        Self::Gpu(1 << (NUMBERS_ON_GPU / a_position).clamp(SHARD, LARGEST_ON_GPU).ilog2())
    }

    /// The most positions in a forward pass.
    pub fn batch(self) -> usize {
        match self {
            Self::Cpu { shard } => BATCH.min(shard),
            Self::Gpu(positions) => positions,
        }
    }

    /// The most positions in a backward pass.
    pub fn shard(self) -> usize {
        match self {
            Self::Cpu { shard } => shard,
            Self::Gpu(positions) => positions,
        }
    }

    /// The rows of a batch of so many positions.
    pub fn rows(self, positions: usize, padding: Padding) -> usize {
        match (self, padding) {
            (Self::Cpu { .. }, Padding::Full) => self.batch(),
            (Self::Cpu { .. }, Padding::None) => positions,
            // A GPU may compile kernels and allocate buffers for each new size.
            (Self::Gpu(_), _) => positions.next_power_of_two(),
        }
    }
}

#[cfg(test)]
mod tests {
    use chomp_rules::{Chomp, Encode};

    use super::*;
    use crate::{Body, NetworkConfig};

    #[test]
    fn a_gpu_gets_large_batches_of_small_networks() {
        let game = Chomp::new("10x11".parse().unwrap()).unwrap();
        let batching = |is_gpu, body| {
            let config = NetworkConfig { body, ..Default::default() };
            let shape = Shape::new(config, game.dimensions(), false).unwrap();
            Batching::new(&Backend::on(burn::tensor::Device::flex(), is_gpu).unwrap(), &shape)
        };
        assert_eq!(batching(false, Body::Mlp), Batching::Cpu { shard: SHARD });
        assert_eq!(batching(true, Body::Mlp), Batching::Gpu(8192));
        assert_eq!(batching(true, Body::Conv), Batching::Gpu(256));
    }
}
