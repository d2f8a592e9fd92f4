//! A scale-free network for a few rows, in the form that Friedman and Landsberg's result suggests.
//!
//! A *line* is the positions that differ only in their first row. The network is a mixture density
//! for where on its line the lost position is: each *sheet* crosses the line at a place that grows
//! with the lower rows, and has there a thickness and a chance. See `docs/learner.md`.

mod inputs;
mod mixture;
mod module;

use chomp_rules::{Board, MAX_SIDE};

use self::module::{GATE_UNITS, SheetsModule};
use super::{
    Layout, Network, Shape,
    architecture::Architecture,
    tensors::{Layers, TensorNetwork},
};
use crate::{device::Backend, random::Stream};

#[derive(Debug)]
pub(super) struct Sheets;

/// The numbers that its layers' sizes are made of.
#[derive(Clone, Copy)]
struct Sizes {
    /// One below each row but the first. A lone row counts as having an eaten one under it.
    gaps: usize,
    /// The number of sheets, over all the members.
    sheets: usize,
    bends: usize,
    horizon: usize,
    width: usize,
}

impl Sizes {
    fn of(Shape { config, game, .. }: &Shape) -> Self {
        let (sheets, width) = (config.sheets, config.width);
        let gaps = game.grid[0].min(game.grid[1]).max(2) - 1;
        Self {
            gaps,
            sheets: sheets.count * sheets.members,
            bends: sheets.bends,
            horizon: sheets.horizon,
            width,
        }
    }

    /// For each gap, its share of the second row, and whether it is 0 or 1.
    fn gate_inputs(self) -> usize {
        3 * self.gaps
    }

    /// For each lower row, its length up to the horizon, and whether its gap is 0 or 1.
    fn detail_inputs(self) -> usize {
        (self.horizon + 2) * self.gaps
    }
}

impl Architecture for Sheets {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        let sizes @ Sizes { gaps, sheets, bends, horizon, width } = Sizes::of(shape);
        let matrix = |name, dims: [usize; 2]| Layout::new(format!("body.sheets.{name}"), &dims);
        let mut layouts = vec![matrix("slopes", [gaps, sheets]), matrix("shifts", [1, sheets])];
        if bends > 0 {
            layouts.extend([matrix("creases", [gaps, bends]), matrix("bends", [bends, sheets])]);
        }
        layouts.extend(Layout::linear("body.sheets.gate.0", sizes.gate_inputs(), GATE_UNITS));
        layouts.extend(Layout::linear("body.sheets.gate.1", GATE_UNITS, 2 * sheets));
        if horizon > 0 {
            layouts.extend([
                matrix("detail.0.weight", [sizes.detail_inputs(), width]),
                matrix("detail.1.weight", [width, width]),
                matrix("detail.2.weight", [width, 3 * sheets]),
            ]);
        }
        layouts
    }

    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        let module = SheetsModule::new(Sizes::of(shape), Layers { device: &backend.device(), rng });
        Box::new(TensorNetwork::new(module, shape, backend))
    }

    fn footprint(&self, shape: &Shape, shards: usize) -> [usize; 2] {
        let sizes = Sizes::of(shape);
        [
            12 + shards,
            4 * sizes.detail_inputs() + 16 * (sizes.width + sizes.bends) + 80 * sizes.sheets,
        ]
    }

    fn objection(&self, shape: &Shape) -> Option<&'static str> {
        let cause = "the body `sheets` is for bars of Chomp, and has no policy head";
        (shape.game.bar.is_none() || shape.outputs > 1).then_some(cause)
    }

    fn reach(&self, home: Board) -> Board {
        let long = Board::new(home.rows().min(home.cols()), MAX_SIDE).expect("it is a board");
        if home.rows() > home.cols() { long.transposed() } else { long }
    }
}

#[cfg(test)]
mod tests;
