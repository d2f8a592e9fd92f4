//! From a line's sheets to the chance that a stretch of it holds the lost position.
//!
//! Across a sheet the chance follows Student's t with two degrees of freedom. Its tails are heavy,
//! and its integral is simple, so a whole line costs no more than one position.

use std::iter;

use burn::tensor::{Tensor, TensorData};

use super::{
    inputs::{Inputs, RowLengths, is_near},
    module::{Crossings, SheetsModule},
};
use crate::network::{
    Padding, Positions, Target,
    tensors::{Frame, OptimiserConfig, Trainable, floats},
};

/// A wrong label costs no more than the logarithm of this.
const LEAST_LIKELIHOOD: f32 = 1e-5;
/// Less than this is lost in rounding.
const LEAST_CHANCE: f32 = 1e-7;
/// The lines of a forward pass. It is always filled up, so that no result depends on the others.
const LINES: usize = 512;

impl Trainable for SheetsModule {
    const OPTIMISER: OptimiserConfig =
        OptimiserConfig { has_muon: false, beta_2: 0.99, clip_norm: Some(1.0) };
    const BATCHES_A_JOB: usize = 32;

    fn outputs(&self, positions: Positions<'_>, _: Padding, frame: &Frame) -> Vec<f32> {
        let members = frame.shape.config.sheets.members as f32;
        self.read(positions, frame, |lengths, index, Crossings { places, thicknesses, chances }| {
            let (lead, mut sum) = (lengths.lead(index), 0.0);
            for ((place, thickness), chance) in iter::zip(places, thicknesses).zip(chances) {
                let below = |edge: f32| share_within(edge - place, *thickness);
                sum += chance * (below(lead + 0.5) - below(lead - 0.5)) / 2.0;
            }
            let chance = (sum / members).clamp(LEAST_CHANCE, 1.0 - LEAST_CHANCE);
            (chance / (1.0 - chance)).ln()
        })
    }

    fn crossings(
        &self,
        positions: Positions<'_>,
        within: f32,
        frame: &Frame,
    ) -> Vec<Vec<(f32, f32)>> {
        let members = frame.shape.config.sheets.members as f32;
        self.read(positions, frame, |lengths, index, Crossings { places, thicknesses, chances }| {
            let second = lengths.line(index)[0] as f32;
            let crossing = |((place, &thickness), chance): ((&f32, _), &f32)| {
                (second + place, chance * share_within(within, thickness) / members)
            };
            iter::zip(places, thicknesses).zip(chances).map(crossing).collect()
        })
    }

    /// A target that is not lost says so of all its line, from the shortest first row to its own.
    /// Each member has a likelihood of its own.
    fn loss(&self, positions: Positions<'_>, targets: &[Target], frame: &Frame) -> Tensor<1> {
        let (config, count) = (frame.shape.config.sheets, targets.len());
        let lengths = RowLengths::of(positions, &frame.shape);
        // From no horizon to the whole of it, so that the sheets learn to do without the detail.
        let horizon = |index| {
            config.horizon as f32
                * (2.0 * (index as f32 + 0.5) / count as f32 - 0.5).clamp(0.0, 1.0)
        };
        let lines: Vec<_> = (0..count).map(|index| (lengths.line(index), horizon(index))).collect();
        let inputs = Inputs::new(&lines, count, config.horizon > 0, &frame.shape, &frame.device);
        let Crossings { places, thicknesses, chances } = self.forward(inputs, config.members);

        let column = |number: &dyn Fn(f32, bool) -> f32| {
            let numbers = targets
                .iter()
                .enumerate()
                .map(|(index, target)| number(lengths.lead(index), target.is_lost));
            Tensor::<2>::from_data(TensorData::new(numbers.collect(), [count, 1]), &frame.device)
        };
        let squares = thicknesses.clone() * thicknesses;
        let below = |edges: Tensor<2>| {
            let distances = edges - places.clone();
            distances.clone() / (squares.clone() + distances.clone() * distances).sqrt()
        };
        let first = column(&|lead, is_lost| if is_lost { lead - 0.5 } else { -0.5 });
        let within = chances * (below(column(&|lead, _| lead + 0.5)) - below(first));
        let within = within
            .reshape([count * config.members, config.count])
            .sum_dim(1)
            .reshape([count, config.members]);
        let likelihoods = within * column(&|_, is_lost| if is_lost { 0.5 } else { -0.5 })
            + column(&|_, is_lost| f32::from(!is_lost));
        likelihoods
            .clamp_min(0.0)
            .add_scalar(LEAST_LIKELIHOOD)
            .log()
            .sum()
            .div_scalar(-(config.members as f32))
    }
}

/// The share of a sheet's chance that is within a distance of it, with that distance's sign.
fn share_within(distance: f32, thickness: f32) -> f32 {
    distance / (thickness * thickness + distance * distance).sqrt()
}

impl SheetsModule {
    /// What `read` makes of each position's sheets. Most lines of a wide board need no detail, and
    /// many positions share a line, so they are sorted for that.
    fn read<R: Default>(
        &self,
        positions: Positions<'_>,
        frame: &Frame,
        read: impl Fn(&RowLengths, usize, Crossings<&[f32]>) -> R,
    ) -> Vec<R> {
        let (config, lengths) =
            (frame.shape.config.sheets, RowLengths::of(positions, &frame.shape));
        let (sheets, horizon) = (config.count * config.members, config.horizon as f32);
        let mut results: Vec<_> = iter::repeat_with(R::default).take(positions.len()).collect();
        for has_detail in [false, true] {
            let mut indices: Vec<_> = (0..positions.len())
                .filter(|&index| is_near(lengths.line(index), horizon) == has_detail)
                .collect();
            indices.sort_by_key(|&index| lengths.line(index));
            let shared: Vec<_> =
                indices.chunk_by(|&a, &b| lengths.line(a) == lengths.line(b)).collect();
            for batch in shared.chunks(LINES) {
                let lines: Vec<_> =
                    batch.iter().map(|sharing| (lengths.line(sharing[0]), horizon)).collect();
                let inputs = Inputs::new(&lines, LINES, has_detail, &frame.shape, &frame.device);
                let Crossings { places, thicknesses, chances } =
                    self.forward(inputs, config.members);
                let [places, thicknesses, chances] = [places, thicknesses, chances].map(floats);
                for (row, &sharing) in batch.iter().enumerate() {
                    let [places, thicknesses, chances] =
                        [&places, &thicknesses, &chances].map(|all| &all[row * sheets..][..sheets]);
                    for &index in sharing {
                        results[index] =
                            read(&lengths, index, Crossings { places, thicknesses, chances });
                    }
                }
            }
        }
        results
    }
}
