use chomp_rules::{Board, Position, Rank, Ranking};

use crate::{
    Class, Formula, Pattern, Tables,
    formula::FAR,
    recurrence::{self, ChildTables},
};

const MOST_PARTS: u64 = 200_000;
/// No table is known to be longer than a few times this, and most are far shorter.
const USUAL_LENGTH: u64 = 5_000;
/// Lengths stay within 32 bits. The tables would fill any memory long before.
const FARTHEST: u32 = 1 << 30;

/// A class with too many fixed parts to go through.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "with {class} left out, at least {at_least} shapes lie inside the rest, and the limit is {MOST_PARTS}"
)]
pub struct ClassTooLarge {
    /// The class.
    pub class: Class,
    /// A lower bound on the number of its fixed parts.
    pub at_least: u64,
}

/// How far the tables have come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The parts that are done.
    pub parts: u64,
    /// The memory that their tables hold.
    pub bytes: u64,
}

/// The tables that a question needs: one for a fixed part, and one for each shape inside it.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) class: Class,
    pub(crate) part: Option<Position>,
    pub(crate) horizon: u32,
    /// The number of shapes, or a lower bound past the limit.
    parts: u64,
}

impl Plan {
    fn new(class: Class, part: Option<Position>, horizon: u32) -> Self {
        let parts = match &part {
            None => 1,
            Some(part) if part.cells() >= MOST_PARTS => part.cells() + 1,
            Some(part) => Ranking::new(part).map_or(1 << 62, |ranking| ranking.positions() + 1),
        };
        Self { class, part, horizon, parts }
    }

    /// The cheapest plan that decides a family, if no more than two chains grow in it.
    pub fn for_formula(formula: &Formula) -> Option<Self> {
        let (near, far) = (formula.member_at(0), formula.member_at(FAR));
        let plans = Class::ALL.into_iter().filter_map(|class| {
            let part = class.split(&near).part;
            (part == class.split(&far).part).then(|| Self::new(class, part, FARTHEST))
        });
        plans.min_by_key(Self::cost)
    }

    /// The plan that classifies a pattern.
    pub fn for_pattern(pattern: &Pattern) -> Self {
        let smallest = pattern.smallest().expect("it was checked when it was read");
        Self::new(pattern.class(), pattern.class().split(&smallest).part, FARTHEST)
    }

    /// The plans for the families that a position may be in: one for each two chains that may grow.
    pub fn around(position: &Position) -> [Self; 3] {
        Class::ALL.map(|class| Self::new(class, class.split(position).part, FARTHEST))
    }

    /// The cheapest plan that solves a position. It goes no further than the position's chains.
    pub fn for_position(position: &Position) -> Self {
        let plans = Class::ALL.map(|class| {
            let split = class.split(position);
            Self::new(class, split.part, split.y)
        });
        plans.into_iter().min_by_key(Self::cost).expect("there are three")
    }

    /// Takes on another plan's work, if that needs no more fixed parts.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let is_inside = |theirs| self.part.as_ref().is_some_and(|part| part.contains(theirs));
        let fits = self.class == other.class && other.part.as_ref().is_none_or(is_inside);
        self.horizon = self.horizon.max(if fits { other.horizon } else { 0 });
        fits
    }

    /// The chains that grow.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The number of tables.
    pub fn parts(&self) -> Result<u64, ClassTooLarge> {
        match self.parts {
            ..=MOST_PARTS => Ok(self.parts),
            at_least => Err(ClassTooLarge { class: self.class, at_least }),
        }
    }

    /// A guess at the memory. A period is not known until it is found.
    pub fn bytes(&self) -> u64 {
        let least_y = self.class.shortest(self.part.as_ref()).1;
        let length = (USUAL_LENGTH + 2 * u64::from(least_y)).min(u64::from(self.horizon) + 2);
        self.parts.saturating_mul(length * size_of::<u32>() as u64)
    }

    /// A guess at the time, in nanoseconds.
    pub fn cost(&self) -> u64 {
        self.bytes().saturating_mul(self.part.as_ref().map_or(0, Position::cells) / 2 + 2)
    }

    /// Works out the tables.
    pub fn tables(&self) -> Result<Tables, ClassTooLarge> {
        self.watched_tables(|refusal| refusal, |_| Ok(()))
    }

    /// Works out the tables, for as long as `watch` allows.
    pub fn watched_tables<E>(
        &self,
        refuse: impl FnOnce(ClassTooLarge) -> E,
        mut watch: impl FnMut(Progress) -> Result<(), E>,
    ) -> Result<Tables, E> {
        let count = self.parts().map_err(refuse)?;
        let lone_cell = || Board::new(1, 1).expect("it is a board").into();
        let ranking =
            Ranking::new(&self.part.clone().unwrap_or_else(lone_cell)).expect("it was counted");
        let (mut tables, mut bytes) = (Vec::new(), 0);
        // A bite lowers the rank, so a part's children are done before it.
        for parts in 0..count {
            let children = ChildTables::new(self.class, &ranking, Rank(parts), &tables);
            let size = |length: usize| (length * size_of::<u32>()) as u64;
            let tick = |length| watch(Progress { parts, bytes: bytes + size(length) });
            let table = recurrence::solve(self.class, &children, self.horizon, tick)?;
            bytes += size(table.lost.len());
            tables.push(table);
            watch(Progress { parts: parts + 1, bytes })?;
        }
        Ok(Tables { class: self.class, horizon: self.horizon, ranking, tables })
    }

    pub(crate) fn is_endless(horizon: u32) -> bool {
        horizon == FARTHEST
    }
}
