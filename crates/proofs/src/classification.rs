//! A table in words: exceptions, and families.

use std::iter;

use chomp_rules::Position;

use crate::{
    Class, Formula, Pattern, Tables,
    affine::{Affine, K},
    class::Split,
    notation::EqualRows,
    table::{PartTable, divisors},
};

/// Every lost position of a pattern, each of them once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classification {
    /// The pattern.
    pub pattern: Pattern,
    /// The least period of the difference between the chains, or `None` if finitely many are lost.
    pub period: Option<u32>,
    /// The lost positions that are in no family.
    pub exceptions: Vec<Position>,
    /// The rest. Each family begins as early as it can, and has as short a step.
    pub families: Vec<Formula>,
}

/// The lost positions `x + step * k, y + step * k` of a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progression {
    pub x: u32,
    pub y: u32,
    pub step: u32,
}

impl Progression {
    pub fn has(self, y: u32) -> bool {
        y >= self.y && (y - self.y).is_multiple_of(self.step)
    }
}

/// Disjoint progressions that hold all but finitely many of a table's losses from `least_y` on.
pub(crate) fn progressions(table: &PartTable, least_y: u32) -> Vec<Progression> {
    let (start, period) = (table.start.max(least_y), table.period());
    let mut found = Vec::<Progression>::new();
    let mut is_taken = vec![table.is_finite(); period as usize];
    for step in divisors(period as usize).map(|step| step as u32) {
        for first in 0..step {
            let (x, y) = (table.at(start + first), start + first);
            let ahead = (0..period).step_by(step as usize);
            if ahead
                .clone()
                .all(|by| !is_taken[(first + by) as usize] && table.at(y + by) == x + by)
            {
                ahead.for_each(|by| is_taken[(first + by) as usize] = true);
                let back = (0..=y - least_y).step_by(step as usize);
                let back =
                    back.take_while(|&by| by < x && table.at(y - by) == x - by).last().unwrap_or(0);
                found.push(Progression { x: x - back, y: y - back, step });
            }
        }
    }
    found.sort_by_key(|found| (found.x + found.y, found.y));
    found
}

impl Tables {
    /// The family that a position is in, if it is lost and no exception, and its value of `k`.
    pub fn family_of(&self, position: &Position) -> Option<(Formula, u32)> {
        let Split { part, x, y } = self.class.split(position);
        let (part, table) = (part.as_ref(), self.endless(part.as_ref()));
        let mut progressions = progressions(table, self.class.shortest(part).1).into_iter();
        let progression =
            progressions.find(|progression| progression.has(y) && table.at(y) == x)?;
        Some((formula(self.class, part, progression), (y - progression.y) / progression.step))
    }

    /// Lists the lost positions of a pattern.
    pub fn classify(&self, pattern: &Pattern) -> Classification {
        let smallest = pattern.smallest().expect("it was checked when it was read");
        let Split { part, y: least_y, .. } = self.class.split(&smallest);
        let (part, table) = (part.as_ref(), self.endless(part.as_ref()));
        let progressions = progressions(table, least_y);
        let is_exception = |&y: &u32| {
            table.at(y) > 0 && !progressions.iter().any(|progression| progression.has(y))
        };
        let position = |y| {
            self.class.join(part, table.at(y), y).expect("tables are shorter than the longest side")
        };
        Classification {
            pattern: pattern.clone(),
            period: (!table.is_finite()).then(|| table.period()),
            exceptions: (least_y..table.start).filter(is_exception).map(position).collect(),
            families: progressions
                .iter()
                .map(|&progression| formula(self.class, part, progression))
                .collect(),
        }
    }
}

fn formula(
    class: Class,
    part: Option<&Position>,
    Progression { x, y, step }: Progression,
) -> Formula {
    let grown = |length: u32| Affine::variable(K) * step.into() + i64::from(length);
    let widened = |part: Option<&Position>, by: u32| -> Vec<_> {
        let runs = part.into_iter().flat_map(Position::runs);
        runs.map(|(length, count)| EqualRows::fixed((length + by, count))).collect()
    };
    let free_y = grown(y - class.shortest(part).1);
    let runs: Vec<_> = match class {
        Class::Rows => [x, y]
            .map(|row| EqualRows::new(grown(row), 1))
            .into_iter()
            .chain(widened(part, 0))
            .collect(),
        Class::Arms => iter::once(EqualRows::new(grown(x), 1))
            .chain(widened(part, 1))
            .chain([EqualRows::new(1, free_y)])
            .collect(),
        Class::Columns => {
            let below = [EqualRows::new(2, free_y), EqualRows::fixed((1, x - y))];
            widened(part.map(Position::transposed).as_ref(), 2).into_iter().chain(below).collect()
        }
    };
    Formula::of(1, runs.into_iter().map(|run| (run.length, run.count)))
}
