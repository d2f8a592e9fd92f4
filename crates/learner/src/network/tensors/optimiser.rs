//! Gradient steps: Muon on the body's matrices, Adam on the rest.

use std::fmt;

use burn::{
    optim::{
        Adam, AdamConfig, AdamState, AdaptiveMomentumState, MuonConfig, MuonState, Optimizer,
        RecordState, StateSink,
        momentum::{MomentumConfig, MomentumState},
    },
    tensor::{Device, Tensor},
};

use super::parameters::matrix;
use crate::{
    Workers,
    network::{Layout, Rates},
};

/// A dead unit's momentum decays into subnormal numbers and sticks there, and on Intel processors
/// those make Muon's products several times slower. So every few steps, the tiny ones are zeroed.
const NEGLIGIBLE: f32 = 1e-23;
const STEPS_BETWEEN_SWEEPS: u64 = 32;

/// How a kind of module is stepped.
#[derive(Clone, Copy)]
pub(crate) struct OptimiserConfig {
    /// Without Muon, Adam takes every parameter.
    pub has_muon: bool,
    pub beta_2: f32,
    /// A gradient with a greater norm is scaled down to this.
    pub clip_norm: Option<f32>,
}

impl OptimiserConfig {
    fn gives_muon(self, layout: &Layout) -> bool {
        self.has_muon && layout.name.starts_with("body") && layout.dims.len() > 1
    }
}

pub(super) struct Optimiser {
    config: OptimiserConfig,
    adam: Adam,
    layouts: Vec<Layout>,
    momenta: Vec<Momentum>,
    steps_taken: u64,
}

/// What is carried from one step of a parameter to the next.
#[expect(clippy::large_enum_variant, reason = "a network has only a few parameters")]
enum Momentum {
    Muon(MuonState<2>),
    Adam(AdamState<2>),
}

impl Momentum {
    fn new(is_muon: bool, steps: u64, mut next: impl FnMut() -> Tensor<2>) -> Self {
        if is_muon {
            Self::Muon(MuonState::new(MomentumState::new(next())))
        } else {
            Self::Adam(AdamState::new(AdaptiveMomentumState::new(steps as usize, next(), next())))
        }
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        let mut sink = StateSink::default();
        match self {
            Self::Muon(state) => state.state_flatten("", &mut sink),
            Self::Adam(state) => state.state_flatten("", &mut sink),
        }
        sink.tensors.into_iter().flat_map(|(_, data)| data.iter().collect::<Vec<f32>>())
    }
}

impl Optimiser {
    pub fn new(config: OptimiserConfig, layouts: &[Layout], parameters: Vec<Tensor<2>>) -> Self {
        let at_rest = |(layout, parameter): (_, Tensor<2>)| {
            Momentum::new(config.gives_muon(layout), 0, || parameter.zeros_like())
        };
        Self {
            config,
            adam: AdamConfig::new().with_epsilon(1e-8).with_beta_2(config.beta_2).build(),
            layouts: layouts.to_vec(),
            momenta: layouts.iter().zip(parameters).map(at_rest).collect(),
            steps_taken: 0,
        }
    }

    /// The parameters after one step, given each shard's gradients for all of them.
    pub fn step(
        &mut self,
        parameters: Vec<Tensor<2>>,
        mut shards: Vec<Vec<Tensor<2>>>,
        rates: Rates,
        workers: &Workers,
    ) -> Vec<Tensor<2>> {
        if let Some(longest) = self.config.clip_norm {
            shards = vec![clipped(&shards, longest)];
        }
        let nesterov = MomentumConfig { momentum: rates.momentum, dampening: 0.0, nesterov: true };
        let muon = MuonConfig::new().with_momentum(nesterov).build();
        let jobs = parameters.into_iter().zip(self.momenta.drain(..)).enumerate();
        let stepped = workers.map(jobs, |(index, (parameter, momentum))| {
            let gradient = summed(&shards, index);
            const KEPT: &str = "both optimisers keep a state";
            match momentum {
                Momentum::Muon(state) => {
                    let (stepped, state) = muon.step(rates.muon, parameter, gradient, Some(state));
                    (stepped, Momentum::Muon(state.expect(KEPT)))
                }
                Momentum::Adam(state) => {
                    let (stepped, state) =
                        self.adam.step(rates.adam, parameter, gradient, Some(state));
                    (stepped, Momentum::Adam(state.expect(KEPT)))
                }
            }
        });
        let parameters;
        (parameters, self.momenta) = stepped.into_iter().unzip();
        self.steps_taken += 1;
        if self.steps_taken.is_multiple_of(STEPS_BETWEEN_SWEEPS) {
            self.zero_negligible_momenta(&workers.backend().device());
        }
        parameters
    }

    fn zero_negligible_momenta(&mut self, device: &Device) {
        let momenta = self.layouts.iter().zip(&mut self.momenta);
        for (layout, momentum) in momenta.filter(|(layout, _)| self.config.gives_muon(layout)) {
            let kept = |number: f32| if number.abs() < NEGLIGIBLE { 0.0 } else { number };
            let numbers: Vec<_> = momentum.numbers().map(kept).collect();
            *momentum = Momentum::new(true, 0, || matrix(&mut &numbers[..], layout, device));
        }
    }

    pub fn momenta(&self) -> Vec<f32> {
        self.momenta.iter().flat_map(Momentum::numbers).collect()
    }

    pub fn set_momenta(&mut self, mut numbers: &[f32], steps_taken: u64, device: &Device) {
        let momentum = |layout| {
            Momentum::new(self.config.gives_muon(layout), steps_taken, || {
                matrix(&mut numbers, layout, device)
            })
        };
        self.momenta = self.layouts.iter().map(momentum).collect();
        self.steps_taken = steps_taken;
    }
}

/// One parameter's gradient.
fn summed(shards: &[Vec<Tensor<2>>], index: usize) -> Tensor<2> {
    let parts = shards.iter().map(|gradients| gradients[index].clone());
    parts.reduce(Tensor::add).expect("a batch is never empty")
}

fn clipped(shards: &[Vec<Tensor<2>>], longest: f32) -> Vec<Tensor<2>> {
    let gradients: Vec<_> = (0..shards[0].len()).map(|index| summed(shards, index)).collect();
    let squares = gradients
        .iter()
        .map(|gradient| (gradient.clone() * gradient.clone()).sum().into_scalar::<f32>());
    let scale = (longest / squares.sum::<f32>().sqrt()).min(1.0);
    gradients.into_iter().map(|gradient| gradient.mul_scalar(scale)).collect()
}

impl fmt::Debug for Optimiser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Optimiser").field("steps_taken", &self.steps_taken).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradient_that_never_comes_again_leaves_no_subnormal_momentum() {
        let workers = Workers::new(std::num::NonZeroUsize::MIN, crate::Device::Cpu).unwrap();
        let layout = Layout::new("body.weight", &[2, 2]);
        let of = |numbers: [f32; 4]| {
            vec![matrix(&mut &numbers[..], &layout, &workers.backend().device())]
        };
        let mut parameters = of([0.1, 0.2, 0.3, 0.4]);
        let config = OptimiserConfig { has_muon: true, beta_2: 0.999, clip_norm: None };
        let mut optimiser =
            Optimiser::new(config, std::slice::from_ref(&layout), parameters.clone());
        let rates = Rates {
            muon: 0.02,
            momentum: 0.95,
            adam: 0.005,
            adagrad: 0.1,
            is_averaged: false,
            is_settling: false,
        };
        for step in 0..2_000 {
            let gradients = of([f32::from(step == 0), 0.0, 0.0, 1.0]);
            parameters = optimiser.step(parameters, vec![gradients], rates, &workers);
        }
        assert!(!optimiser.momenta().into_iter().any(f32::is_subnormal));
    }
}
