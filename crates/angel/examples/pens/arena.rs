//! The game within one region, solved for every set of the stones that count there.
//!
//! Each position is taken to be held until it is refuted, so conditions only ever grow stricter.

use std::{cmp::Reverse, collections::BTreeMap, mem};

use chomp_angel::Cell;
use rustc_hash::FxHashMap;

use crate::{
    diagrams::{Condition, Diagrams, Variable},
    layout::steps,
    position::Eaten,
};

/// Diagrams are rid of their dead nodes when they reach this size, and each time they treble.
const FIRST_TIDYING: usize = 800_000;

/// What the Devil needs when the King is on one cell.
struct Spot {
    before_bite: Condition,
    after_bite: Condition,
    /// The King's steps that have become harder to meet than `after_bite` knows.
    stale_steps: Vec<Cell>,
}

pub struct Arena {
    diagrams: Diagrams,
    tidy_at: usize,
    /// The cells that may be eaten, by their variables.
    pub stones: Vec<Cell>,
    variables: FxHashMap<Cell, Variable>,
    spots: BTreeMap<Cell, Spot>,
    /// What another arena needs if it is to take over the King on a cell.
    exits: FxHashMap<Cell, Condition>,
}

impl Arena {
    pub fn new(region: impl IntoIterator<Item = Cell>, stones: Vec<Cell>) -> Self {
        let spot = |king| Spot {
            before_bite: Condition::ALWAYS,
            after_bite: Condition::ALWAYS,
            stale_steps: steps(king).collect(),
        };
        Self {
            diagrams: Diagrams::with_capacity(FIRST_TIDYING),
            tidy_at: FIRST_TIDYING,
            variables: stones.iter().copied().zip(0..).collect(),
            stones,
            spots: region.into_iter().map(|king| (king, spot(king))).collect(),
            exits: FxHashMap::default(),
        }
    }

    /// Whether the Devil holds the King, if it is his move.
    pub fn is_held(&self, king: Cell, eaten: &Eaten) -> bool {
        self.spots.get(&king).is_some_and(|spot| self.is_met(spot.before_bite, eaten))
    }

    /// Whether the King is held if it is his move.
    pub fn is_answered(&self, king: Cell, eaten: &Eaten) -> bool {
        self.spots.get(&king).is_some_and(|spot| self.is_met(spot.after_bite, eaten))
    }

    fn is_met(&self, condition: Condition, eaten: &Eaten) -> bool {
        self.diagrams.is_met(condition, |variable| eaten.has(self.stones[variable as usize]))
    }

    /// What another arena needs for each of these cells, in this one's stones. `place` says where
    /// a stone of the other lies here, or that it is forgotten.
    pub fn translate(
        &mut self,
        other: &mut Self,
        kings: &[Cell],
        place: impl Fn(Cell) -> Option<Cell>,
    ) -> Vec<Condition> {
        let needs: Vec<_> = kings.iter().map(|&king| other.need(king)).collect();
        let rename =
            |variable| self.variables.get(&place(other.stones[variable as usize])?).copied();
        needs.into_iter().map(self.diagrams.importer(&other.diagrams, rename)).collect()
    }

    /// Replaces the exits. Where a cell has several, any will do.
    pub fn set_exits(&mut self, exits: Vec<(Cell, Condition)>) {
        let old = mem::take(&mut self.exits);
        for &(cell, need) in &exits {
            let exit = self.exits.entry(cell).or_insert(Condition::NEVER);
            *exit = self.diagrams.or(*exit, need);
        }
        for (cell, _) in exits {
            if old.get(&cell) != self.exits.get(&cell) {
                self.mark_stale(cell);
            }
        }
    }

    /// Refutes all that it can, and says whether there was anything.
    pub fn settle(&mut self) -> bool {
        let mut kings: Vec<_> = self.spots.keys().copied().collect();
        let mut sweeps = 0;
        loop {
            // The King's runs go every way, so the sweeps do too.
            match sweeps % 4 {
                0 => kings.sort_by_key(|king| (king.y, king.x)),
                2 => kings.sort_by_key(|king| (Reverse(king.x), king.y)),
                _ => kings.reverse(),
            }
            if kings.iter().filter(|&&king| self.tighten(king)).count() == 0 {
                return sweeps > 0;
            }
            sweeps += 1;
        }
    }

    /// Brings one cell up to date, and says whether the Devil now needs more there.
    fn tighten(&mut self, king: Cell) -> bool {
        self.tidy();
        let mut spot = self.spots.remove(&king).expect("the King is in the region");
        let mut stale = mem::take(&mut spot.stale_steps);
        stale.sort_by_key(|step| (step.y, step.x));
        // Cells that have a row of steps in common find its condition in the cache.
        let mut all_steps = Condition::ALWAYS;
        for row in stale.chunk_by(|a, b| a.y == b.y) {
            let row = row.iter().fold(Condition::ALWAYS, |row, &step| {
                let met = self.step_is_met(step);
                self.diagrams.and(row, met)
            });
            all_steps = self.diagrams.and(all_steps, row);
        }
        let (after_bite, before) =
            (self.diagrams.and(spot.after_bite, all_steps), spot.before_bite);
        if after_bite != mem::replace(&mut spot.after_bite, after_bite) {
            spot.before_bite = self.diagrams.one_short_of(after_bite);
        }
        let is_stricter = spot.before_bite != before;
        self.spots.insert(king, spot);
        if is_stricter {
            self.mark_stale(king);
        }
        is_stricter
    }

    /// The goal that the King is held on a cell, here or after an exit.
    fn need(&mut self, king: Cell) -> Condition {
        let here = self.spots.get(&king).map_or(Condition::NEVER, |spot| spot.before_bite);
        self.diagrams.or(here, self.exits.get(&king).copied().unwrap_or(Condition::NEVER))
    }

    /// The goal that a cell is eaten, or the King is held on it.
    fn step_is_met(&mut self, step: Cell) -> Condition {
        let need = self.need(step);
        let Some(&variable) = self.variables.get(&step) else { return need };
        let eaten = self.diagrams.stone(variable);
        self.diagrams.or(eaten, need)
    }

    fn mark_stale(&mut self, step: Cell) {
        for king in steps(step) {
            if let Some(spot) = self.spots.get_mut(&king)
                && !spot.stale_steps.contains(&step)
            {
                spot.stale_steps.push(step);
            }
        }
    }

    fn tidy(&mut self) {
        if self.diagrams.node_count() < self.tidy_at {
            return;
        }
        let old = mem::replace(&mut self.diagrams, Diagrams::with_capacity(self.tidy_at));
        let needs =
            self.spots.values_mut().flat_map(|at| [&mut at.before_bite, &mut at.after_bite]);
        let mut copy = self.diagrams.importer(&old, Some);
        needs.chain(self.exits.values_mut()).for_each(move |need| *need = copy(*need));
        self.tidy_at = FIRST_TIDYING.max(3 * self.diagrams.node_count());
    }
}
