use std::collections::BTreeMap;

use chomp_rules::Outcome;

use crate::Tally;

/// Where a player is right, and how well it knows the lost positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    /// The won positions in which it keeps the win.
    pub accuracy: Tally,
    /// The same, for each number of cells.
    pub by_cells: BTreeMap<u64, Tally>,
    /// The same, for each number of rows, in a game that has rows.
    pub by_rows: BTreeMap<u32, Tally>,
    /// Its opinion of which positions are lost, if it has one.
    pub lost: Option<Recognition>,
}

/// How well a player tells the lost positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recognition {
    /// Of the positions that it calls lost, those that are.
    pub precision: Tally,
    /// Of the lost positions, those that it calls lost.
    pub recall: Tally,
}

impl Profile {
    pub(crate) fn count(
        &mut self,
        (cells, rows): (u64, Option<u32>),
        outcome: Outcome,
        keeps_win: bool,
        expected: Option<Outcome>,
    ) {
        if outcome == Outcome::Win {
            self.accuracy.count(keeps_win);
            self.by_cells.entry(cells).or_default().count(keeps_win);
            rows.inspect(|&rows| self.by_rows.entry(rows).or_default().count(keeps_win));
        }
        let Some(expected) = expected else { return };
        let lost = self.lost.get_or_insert_default();
        if expected == Outcome::Loss {
            lost.precision.count(outcome == expected);
        }
        if outcome == Outcome::Loss {
            lost.recall.count(outcome == expected);
        }
    }
}
