//! The check of the whole board, which ends a run with no solver's word.
//!
//! It passes if the policy moves from every position that looks won to one that looks lost, and no
//! position that looks lost has a child that does. By induction on size, only the true outcomes and
//! a perfect policy are like that.

use chomp_rules::{Encode, Game};
use rustc_hash::FxHashSet;

use super::predictor::{Prediction, Predictor};

/// A logit or a lead nearer to zero is a fault, since another processor might round it over.
const CLEAR: f32 = 0.02;
/// The positions that are held at a time.
const SLICE: u64 = 1 << 16;

/// The positions at fault, and the number that the network was asked about. It stops early once it
/// has `enough` faults.
pub(super) fn faults<G: Game + Encode>(
    predictor: &Predictor<'_, G>,
    enough: usize,
) -> (Vec<G::Position>, usize) {
    let (domain, count) = (predictor.domain, predictor.domain.game.state_count());
    let (mut lost, mut faults, mut asked) = (FxHashSet::default(), Vec::new(), 0);
    for first in (0..count).step_by(SLICE as usize) {
        let positions = domain.range(first..count.min(first + SLICE));
        let mut moves = Vec::new();
        for (&position, Prediction { value, child, lead }) in
            positions.iter().zip(predictor.predict(&positions))
        {
            match child {
                _ if value > CLEAR => _ = lost.insert(position),
                Some(child) if value < -CLEAR && lead > CLEAR => moves.push((position, child)),
                _ => faults.push(position),
            }
        }
        // A child's twin may lie in a later slice.
        moves.retain(|(_, child)| !lost.contains(child));
        let children: Vec<_> = moves.iter().map(|&(_, child)| child).collect();
        let values = predictor.predict(&children).into_iter().map(|child| child.value);
        faults.extend(moves.iter().zip(values).filter_map(|(at, v)| (v <= CLEAR).then_some(at.0)));
        asked += positions.len() + children.len();
        if faults.len() >= enough {
            return (faults, asked);
        }
    }
    let has_lost_child = |at: &&G::Position| domain.children(at).any(|child| lost.contains(&child));
    faults.extend(lost.iter().filter(has_lost_child));
    (faults, asked)
}
