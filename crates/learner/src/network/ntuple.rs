//! An n-tuple network, as in TD learning for 2048, under a small head, as in NNUE.
//!
//! Each of a position's keys picks a row of a table. The rows are summed, and pass
//! through one narrow hidden layer. Only those few rows are read or trained, which tensors cannot
//! exploit, so the arithmetic is by hand: see `benches/bodies.rs`.

mod head;
mod kernel;
mod lanes;
mod shards;
mod slots;
mod table;
mod tuples;
mod windows;

use std::iter;

use chomp_rules::{Board, Outline};
use fearless_simd::{Level, dispatch};
use rand::RngExt;
use rand_distr::StandardNormal;

use self::{
    head::{HIDDEN, Head},
    shards::Shard,
    slots::Slots,
    table::{Table, WIDTH},
    tuples::Tuples,
    windows::Windows,
};
use super::{
    Layout, Network, Padding, Positions, Rates, SHARD, Shape, Target, architecture::Architecture,
};
use crate::{Workers, device::Backend, random::Stream};

/// Few positions are lost, so that is what an untrained network says.
const FIRST_BIAS: f32 = -2.0;
const TABLE_DEVIATION: f32 = 0.05;
/// The share of its rate at which the table settles.
const SETTLING: f32 = 0.3;

/// The two bodies differ only in the keys that they make of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Keys {
    Windows,
    Tuples,
}

impl Architecture for Keys {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        let name = |part| format!("body.{}.{part}", shape.config.body);
        let table = Layout::new(name("table"), &[shape.config.slots as usize, WIDTH]);
        let hidden = Layout::linear(&name("hidden"), WIDTH, HIDDEN);
        iter::once(table)
            .chain(hidden)
            .chain(Layout::linear("output", HIDDEN, shape.outputs))
            .collect()
    }

    fn build(&self, shape: &Shape, backend: &Backend, rng: &mut Stream) -> Box<dyn Network> {
        let mut weights = Vec::with_capacity(shape.weight_count());
        for layout in self.layouts(shape) {
            let deviation = match layout.dims[..] {
                _ if weights.is_empty() => TABLE_DEVIATION,
                [inputs, _] => (inputs as f32).sqrt().recip(),
                _ => 0.0,
            };
            weights.extend(
                (0..layout.len()).map(|_| deviation * rng.sample::<f32, _>(StandardNormal)),
            );
        }
        weights[shape.weight_count() - shape.outputs] = FIRST_BIAS;
        self.load(shape, backend, &weights)
    }

    fn load(&self, shape: &Shape, _: &Backend, weights: &[f32]) -> Box<dyn Network> {
        Box::new(NTuple::new(*self, shape, weights, Level::new()))
    }

    fn footprint(&self, _: &Shape, _: usize) -> [usize; 2] {
        [5, 0]
    }

    fn objection(&self, shape: &Shape) -> Option<&'static str> {
        let cause = "this `network.body` is for bars of Chomp up to 32x32; take \"tuples\"";
        (*self == Self::Windows && !shape.game.bar.is_some_and(Outline::covers)).then_some(cause)
    }

    fn reach(&self, home: Board) -> Board {
        match self {
            Self::Windows => Board::new(Outline::SIDE, Outline::SIDE).expect("it is a board"),
            Self::Tuples => home,
        }
    }
}

#[derive(Debug)]
struct NTuple {
    keys: Keys,
    shape: Shape,
    table: Table,
    head: Head,
    level: Level,
}

impl NTuple {
    fn new(keys: Keys, &shape: &Shape, weights: &[f32], level: Level) -> Self {
        let (table, head) = (Table::zeros(shape.config.slots as usize), Head::zeros(shape.outputs));
        let mut network = Self { keys, shape, table, head, level };
        network.set_weights(weights);
        network
    }

    fn slots(&self, positions: Positions<'_>) -> Slots {
        let (mut slots, rows) = (Slots::with_capacity(positions.len()), self.shape.config.slots);
        match self.keys {
            Keys::Windows => {
                let (windows, outlines) =
                    (Windows::new(self.shape.config.window), positions.outlines());
                // For the instructions that count bits, and that multiply eight numbers at once.
                dispatch!(self.level, _simd => for &outline in &*outlines {
                    windows.push(outline, &mut slots, rows);
                });
            }
            Keys::Tuples => {
                let mut tuples = Tuples::new(&self.shape.game);
                for index in 0..positions.len() {
                    tuples.each_key(positions, index, |key| slots.push([key], rows));
                    slots.end();
                }
            }
        }
        slots
    }
}

impl Network for NTuple {
    fn outputs(&self, positions: Positions<'_>, _: Padding) -> Vec<f32> {
        let slots = self.slots(positions);
        dispatch!(self.level, simd => kernel::outputs(simd, &self.table, &self.head, &slots))
    }

    fn job_size(&self) -> usize {
        4096
    }

    fn step(
        &mut self,
        positions: Positions<'_>,
        targets: &[Target],
        rates: Rates,
        workers: &Workers,
    ) -> f32 {
        let (level, rate) = (self.level, rates.adagrad as f32);
        // Every position passes through the head, so any step there would upset some.
        let (rate, head_rate) =
            if rates.is_settling { (SETTLING * rate, 0.0) } else { (rate, rate) };
        if !rates.is_averaged || targets.len() <= 2 * SHARD {
            let (slots, table, head) = (self.slots(positions), &mut self.table, &mut self.head);
            let loss = dispatch!(level, simd => kernel::train(simd, table, head, &slots, targets, [rate, head_rate]));
            return loss / targets.len() as f32;
        }
        let shards = iter::zip(positions.chunks(SHARD), targets.chunks(SHARD));
        let shards = workers.map(shards, |(positions, targets)| {
            let (layers, examples) = ((&self.table, &self.head), (&self.slots(positions), targets));
            dispatch!(level, simd => Shard::learn(simd, layers, examples, head_rate, workers))
        });
        shards::merge(level, (&mut self.table, &mut self.head), &shards, rate, workers);
        shards.iter().map(|shard| shard.loss).sum::<f32>() / targets.len() as f32
    }

    fn weights(&self) -> Vec<f32> {
        let mut weights = Vec::with_capacity(self.shape.weight_count());
        self.table.push_weights(&mut weights);
        weights.extend(self.head.weights());
        weights
    }

    /// A step is bounded while its gradient is a number, and that is added to a sum of squares.
    fn is_finite(&self) -> bool {
        let squares = self.table.squares.iter().chain(&self.head.squares);
        squares.fold(true, |all, square| all & square.is_finite())
    }

    fn set_weights(&mut self, weights: &[f32]) {
        let (table, head) = weights.split_at(WIDTH * self.table.rows.len());
        self.table.set_weights(table);
        self.head.set_weights(head);
    }

    fn optimiser_state(&self) -> Vec<f32> {
        [&self.table.squares[..], &self.head.squares].concat()
    }

    fn set_optimiser_state(&mut self, optimiser_state: &[f32], _: u64) {
        let (table, head) = optimiser_state.split_at(self.table.rows.len());
        self.table.squares.copy_from_slice(table);
        self.head.squares.copy_from_slice(head);
    }
}

#[cfg(all(test, feature = "burn"))]
mod tests;
