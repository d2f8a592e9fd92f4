use std::{
    collections::BTreeMap,
    hash::{Hash, Hasher},
};

use chomp_rules::{Board, Outcome};
use rustc_hash::FxHashMap;

use crate::Tally;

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

    /// The profile of so many positions of each kind, which were tried against the box `inner`.
    pub(crate) fn of(kinds: &FxHashMap<Kind, u64>, inner: Option<Board>, is_ranked: bool) -> Self {
        let (none, is_bar) = (Tally::default(), kinds.keys().any(|kind| kind.rows.is_some()));
        let outside = |inner| Outside { inner, accuracy: none, hard: none };
        let mut profile = Self {
            hard: is_bar.then_some(none),
            hard_top: (is_bar && is_ranked).then(HardTop::default),
            outside: inner.filter(|_| is_bar).map(outside),
            ..Self::default()
        };
        kinds.iter().for_each(|(&kind, &count)| profile.add(kind, count));
        profile
    }

    fn add(&mut self, kind: Kind, total: u64) {
        let Kind { cells, rows, outcome, expected, found, is_hard, is_outside } = kind;
        let tally = |is_correct| Tally { correct: if is_correct { total } else { 0 }, total };
        if let Some(expected) = expected {
            let (lost, opinion) = (self.lost.get_or_insert_default(), tally(outcome == expected));
            (expected == Outcome::Loss).then(|| lost.precision += opinion);
            (outcome == Outcome::Loss).then(|| lost.recall += opinion);
        }
        if outcome == Outcome::Loss {
            return;
        }
        let moves = tally(found == Found::First);
        self.accuracy += moves;
        *self.by_cells.entry(cells).or_default() += moves;
        rows.into_iter().for_each(|rows| *self.by_rows.entry(rows).or_default() += moves);
        let mut outside = self.outside.as_mut().filter(|_| is_outside);
        outside.iter_mut().for_each(|outside| outside.accuracy += moves);
        if is_hard {
            let hard = self.hard.iter_mut().chain(outside.map(|outside| &mut outside.hard));
            hard.for_each(|hard| *hard += moves);
            if let Some(top) = &mut self.hard_top {
                top.five += tally(found <= Found::InFive);
                top.twenty += tally(found <= Found::InTwenty);
            }
        }
    }
}

/// How early in a player's ranking a winning move comes, as far as a profile tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Found {
    First,
    InFive,
    InTwenty,
    Later,
}

impl Found {
    /// The moves of a ranking that matter.
    pub const DEPTH: usize = 20;

    /// For a winning move that has so many moves before it.
    #[inline]
    pub fn after(moves: usize) -> Self {
        match moves {
            0 => Self::First,
            1..5 => Self::InFive,
            5..Self::DEPTH => Self::InTwenty,
            _ => Self::Later,
        }
    }
}

/// All that a profile needs to know of a graded position. There are few kinds, so they are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub cells: u64,
    pub rows: Option<u32>,
    pub outcome: Outcome,
    pub expected: Option<Outcome>,
    pub found: Found,
    pub is_hard: bool,
    pub is_outside: bool,
}

impl Hash for Kind {
    /// One word, of the fields that vary most, since this runs for every position.
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let small =
            self.rows.unwrap_or(0) << 3 | (self.found as u32) << 1 | u32::from(self.is_hard);
        state.write_u64(self.cells << 16 ^ u64::from(small));
    }
}
