//! The truth by brute force, and ways to ask the prover.
#![allow(dead_code)]

use std::collections::HashMap;

use chomp_proofs::{Classification, Formula, Plan, Tables};
use chomp_rules::{Bite, Position};

#[derive(Default)]
pub struct BruteForce(HashMap<Position, bool>);

impl BruteForce {
    pub fn is_lost(&mut self, position: &Position) -> bool {
        if let Some(&known) = self.0.get(position) {
            return known;
        }
        let is_lost = position.bites().all(|bite| !self.is_lost(&after(position, bite)));
        self.0.insert(position.clone(), is_lost);
        is_lost
    }
}

pub fn after(position: &Position, bite: Bite) -> Position {
    position.after(bite).unwrap().unwrap()
}

pub fn tables_of(formula: &str) -> (Formula, Tables) {
    let formula = formula.parse().unwrap();
    let tables = Plan::for_formula(&formula).unwrap().tables().unwrap();
    (formula, tables)
}

pub fn classified(pattern: &str) -> (Classification, Tables) {
    let pattern = pattern.parse().unwrap();
    let tables = Plan::for_pattern(&pattern).tables().unwrap();
    (tables.classify(&pattern), tables)
}
