//! A dictionary of last targets. It generalises nothing, so it is the control for any network.

use chomp_rules::{Board, Ranking};

use super::{
    Layout, Network, Padding, Positions, Rates, Shape, Target, architecture::Architecture,
};
use crate::{Workers, device::Backend, random::Stream};

/// The logit of a position whose last target was "lost". One that has had none counts as won.
pub(crate) const SURE: f32 = 10.0;

#[derive(Debug)]
pub(super) struct Table;

impl Architecture for Table {
    fn layouts(&self, shape: &Shape) -> Vec<Layout> {
        vec![Layout::new("body.table.logits", &[shape.game.states as usize])]
    }

    fn build(&self, shape: &Shape, _: &Backend, _: &mut Stream) -> Box<dyn Network> {
        let ranking = |bar: Board| Ranking::new(&bar.into()).expect("the shape has been checked");
        let logits = vec![-SURE; shape.weight_count()];
        Box::new(Dictionary { logits, ranking: shape.game.bar.map(ranking) })
    }

    fn footprint(&self, _: &Shape, _: usize) -> [usize; 2] {
        [4, 0]
    }

    fn objection(&self, shape: &Shape) -> Option<&'static str> {
        if shape.outputs > 1 {
            return Some("a table has no policy head: take the method \"td\" or \"afterstate\"");
        }
        let cause = "a table has an entry for every position, and this board has too many";
        (shape.game.states > u32::MAX.into()).then_some(cause)
    }
}

/// One for each of the game's states.
#[derive(Debug)]
struct Dictionary {
    logits: Vec<f32>,
    /// Finds the state of a bar that is shown with no number.
    ranking: Option<Ranking>,
}

impl Dictionary {
    fn entry(&self, positions: Positions<'_>, index: usize) -> usize {
        if let Positions::Numbered(_, states) | Positions::Relative(_, states) = positions {
            return states[index].index();
        }
        let ranking = self.ranking.as_ref().expect("only a bar is shown with no number");
        let rank = ranking.rank(&positions.bar(index)).expect("the bar fits the board");
        // The empty board has the first rank, and is no state.
        rank.0 as usize - 1
    }
}

impl Network for Dictionary {
    fn outputs(&self, positions: Positions<'_>, _: Padding) -> Vec<f32> {
        (0..positions.len()).map(|index| self.logits[self.entry(positions, index)]).collect()
    }

    fn job_size(&self) -> usize {
        4096
    }

    fn step(&mut self, positions: Positions<'_>, targets: &[Target], _: Rates, _: &Workers) -> f32 {
        let mut loss = 0.0;
        for (index, target) in targets.iter().enumerate() {
            let (entry, sign) =
                (self.entry(positions, index), if target.is_lost { 1.0 } else { -1.0 });
            loss += (-sign * self.logits[entry]).exp().ln_1p();
            self.logits[entry] = sign * SURE;
        }
        loss / targets.len() as f32
    }

    fn weights(&self) -> Vec<f32> {
        self.logits.clone()
    }

    fn set_weights(&mut self, weights: &[f32]) {
        self.logits.copy_from_slice(weights);
    }

    fn optimiser_state(&self) -> Vec<f32> {
        Vec::new()
    }

    fn set_optimiser_state(&mut self, _: &[f32], _: u64) {}
}
