use chomp_rules::Outcome;
use chomp_solver::Grundy;
use serde::Serialize;

use crate::Element;

/// The truth about a game before its first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Answer {
    /// The outcome for the first player.
    pub outcome: Outcome,
    /// Every winning move, sorted.
    pub winning_moves: Vec<Element>,
    /// The Grundy value. `None` only on a flat box that is far cheaper to solve without it.
    pub grundy: Option<Grundy>,
}

impl Answer {
    pub(crate) fn new(mut winning_moves: Vec<Element>, grundy: Option<Grundy>) -> Self {
        winning_moves.sort_unstable();
        let outcome = Outcome::lost_if(winning_moves.is_empty());
        Self { outcome, winning_moves, grundy }
    }

    /// The answer for games side by side, from each one's moves and the values that they leave.
    pub(crate) fn of_parts(parts: Vec<Vec<(Element, Value)>>) -> Self {
        let value = |moves: &Vec<(Element, Value)>| least_missing(moves.iter().map(|step| step.1));
        let total = parts.iter().map(value).fold(0, |total, part_value| total ^ part_value);
        let winning = parts.into_iter().flat_map(|moves| {
            let wanted = value(&moves) ^ total;
            moves.into_iter().filter_map(move |(element, left)| (left == wanted).then_some(element))
        });
        Self::new(winning.collect(), Some(Grundy(total.into())))
    }
}

/// A Grundy value as tables hold it. It is at most the number of elements.
pub(crate) type Value = u16;

/// The Grundy value of a position whose moves leave these.
pub(crate) fn least_missing(values: impl Iterator<Item = Value> + Clone) -> Value {
    const WINDOW: Value = u64::BITS as Value;
    let bit = |value: Value| u64::from(value < WINDOW) << (value % WINDOW);
    let small = values.clone().fold(0, |seen, value| seen | bit(value));
    if small != u64::MAX {
        return small.trailing_ones() as Value;
    }
    let mut is_seen = vec![false; values.clone().count() + 1];
    for value in values.map(usize::from) {
        if let Some(is_seen) = is_seen.get_mut(value) {
            *is_seen = true;
        }
    }
    is_seen.into_iter().take_while(|&is_seen| is_seen).count() as Value
}
