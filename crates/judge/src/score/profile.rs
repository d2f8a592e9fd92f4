use std::collections::BTreeMap;

use chomp_rules::{Board, Outcome, Rules, Written};

use crate::{Grade, Tally};

/// Where a player is right, and how well it knows the lost positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// The won positions in which it keeps the win.
    pub accuracy: Tally,
    /// Its accuracy for each number of cells.
    pub by_cells: BTreeMap<u64, Tally>,
    /// Its accuracy for each number of rows, in a game that has rows.
    pub by_rows: BTreeMap<u32, Tally>,
    /// Its opinion of which positions are lost, if it has one.
    pub lost: Option<Recognition>,
    /// Its accuracy where there is no classic bite, in Chomp.
    pub hard: Option<Tally>,
    /// Its hard accuracy with its first few bites, if it ranks them.
    pub hard_top: Option<HardTop>,
    /// Its accuracy beyond a box, if one was named.
    pub outside: Option<Outside>,
}

/// A player's results on the won positions that fit a box neither way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outside {
    /// The box.
    pub inner: Board,
    /// The positions outside it in which the player keeps the win.
    pub accuracy: Tally,
    /// Its accuracy on those that have no classic bite.
    pub hard: Tally,
}

/// The hard positions in which a winning bite is among a player's first few.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HardTop {
    /// Among its first five.
    pub five: Tally,
    /// Among its first twenty.
    pub twenty: Tally,
}

impl HardTop {
    pub(crate) const LONGEST: usize = 20;
}

/// How well a player tells the lost positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recognition {
    /// Of the positions that it calls lost, those that are.
    pub precision: Tally,
    /// Of the lost positions, those that it calls lost.
    pub recall: Tally,
}

impl Profile {
    /// The won positions that have a classic bite, of all.
    pub fn classic(&self) -> Option<Tally> {
        let total = self.accuracy.total;
        Some(Tally { correct: total - self.hard?.total, total })
    }

    /// An empty profile, with room for the measures that some grades have.
    pub(crate) fn new<R: Rules>(
        grades: &[Grade<R>],
        inner: Option<Board>,
        is_ranked: bool,
    ) -> Self {
        let (none, is_bar) = (Tally::default(), grades.iter().any(|grade| grade.is_hard.is_some()));
        Self {
            hard: is_bar.then_some(none),
            hard_top: (is_bar && is_ranked).then(HardTop::default),
            outside: inner.filter(|_| is_bar).map(|inner| Outside {
                inner,
                accuracy: none,
                hard: none,
            }),
            ..Self::default()
        }
    }

    pub(crate) fn count<R: Rules>(&mut self, grade: &Grade<R>, cells: u64) {
        let &Grade { outcome, keeps_win, expected, .. } = grade;
        if let Some(expected) = expected {
            let lost = self.lost.get_or_insert_default();
            (expected == Outcome::Loss).then(|| lost.precision.count(outcome == expected));
            (outcome == Outcome::Loss).then(|| lost.recall.count(outcome == expected));
        }
        if outcome == Outcome::Loss {
            return;
        }
        self.accuracy.count(keeps_win);
        self.by_cells.entry(cells).or_default().count(keeps_win);
        let Some(bounds) = grade.written.as_bar().map(|bar| bar.bounds()) else { return };
        self.by_rows.entry(bounds.rows()).or_default().count(keeps_win);
        let mut outside =
            self.outside.as_mut().filter(|outside| !outside.inner.contains_either_way(bounds));
        outside.iter_mut().for_each(|outside| outside.accuracy.count(keeps_win));
        if grade.is_hard == Some(true) {
            let hard = self.hard.iter_mut().chain(outside.map(|outside| &mut outside.hard));
            hard.for_each(|tally| tally.count(keeps_win));
            let is_among = |first| keeps_win || grade.best_ranked.is_some_and(|(at, _)| at < first);
            if let Some(top) = &mut self.hard_top {
                top.five.count(is_among(5));
                top.twenty.count(is_among(HardTop::LONGEST));
            }
        }
    }

    /// Adds the profile of some other positions.
    pub(crate) fn merge(&mut self, other: Self) {
        // Where a player gave no ranking, its bite is all of its first few.
        let top = |profile: &Self| {
            let hard = profile.hard.unwrap_or_default();
            profile.hard_top.unwrap_or(HardTop { five: hard, twenty: hard })
        };
        if self.hard_top.or(other.hard_top).is_some() {
            let (ours, theirs) = (self.hard_top.insert(top(self)), top(&other));
            ours.five += theirs.five;
            ours.twenty += theirs.twenty;
        }
        self.accuracy += other.accuracy;
        other
            .by_cells
            .into_iter()
            .for_each(|(cells, tally)| *self.by_cells.entry(cells).or_default() += tally);
        other
            .by_rows
            .into_iter()
            .for_each(|(rows, tally)| *self.by_rows.entry(rows).or_default() += tally);
        other.hard.into_iter().for_each(|hard| *self.hard.get_or_insert_default() += hard);
        if let Some(theirs) = other.lost {
            let ours = self.lost.get_or_insert_default();
            ours.precision += theirs.precision;
            ours.recall += theirs.recall;
        }
        if let Some((ours, theirs)) = self.outside.as_mut().zip(other.outside) {
            ours.accuracy += theirs.accuracy;
            ours.hard += theirs.hard;
        }
        self.outside = self.outside.or(other.outside);
    }
}
