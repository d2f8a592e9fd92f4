//! The table of one fixed part, from the tables of the parts that a bite leaves.
//!
//! Beside each length of the second chain, the lost first chain is the shortest that no bite
//! wins. What decides the next one is a bounded state, and a repeated state proves the period
//! (Byrnes, "Poset game periodicity"; Zeilberger, "Chomp, recurrences and chaos").

use chomp_rules::{Bite, Rank, Ranking};
use num_integer::Integer;
use rustc_hash::FxHashMap;

use crate::{Class, table::PartTable};

/// The tables that the bites from one part lead to.
#[derive(Default)]
pub(crate) struct ChildTables<'a> {
    /// The table that is left by a bite at each cell of the part.
    pub inner: Vec<(Bite, &'a PartTable)>,
    /// The table that is left when the first chain is bitten to each length from 0 that cuts the part.
    pub by_first: Vec<&'a PartTable>,
    /// The table that is left when the second chain is bitten to each such length.
    pub by_second: Vec<&'a PartTable>,
}

impl<'a> ChildTables<'a> {
    pub fn new(class: Class, ranking: &Ranking, part: Rank, tables: &'a [PartTable]) -> Self {
        let mut inner = Vec::new();
        ranking.each_child(0, part, |bite, child| inner.push((bite, &tables[child.0 as usize])));
        inner.sort_unstable_by_key(|&(bite, _)| bite);
        let edge = |is_on: fn(&Bite) -> bool| {
            inner.iter().filter(move |(bite, _)| is_on(bite)).map(|&(_, table)| table)
        };
        let (top, left) = (edge(|bite| bite.row == 1), edge(|bite| bite.col == 1));
        // A core begins in the second column, so one more length of the first row cuts it.
        let (by_first, by_second) = match class {
            Class::Arms => (tables.iter().take(1).chain(top).collect(), left.collect()),
            _ => (top.clone().collect(), top.collect()),
        };
        Self { inner, by_first, by_second }
    }
}

/// Marks a first chain that a bite in the second wins, now and ever after.
const USED: u32 = u32::MAX;

/// Works out a table, as far as `horizon` at most. `tick` is told its length now and then.
///
/// A table that is cut short ends past the horizon, so its parents are cut short too.
pub(crate) fn solve<E>(
    class: Class,
    children: &ChildTables<'_>,
    horizon: u32,
    mut tick: impl FnMut(usize) -> Result<(), E>,
) -> Result<PartTable, E> {
    const TICK: u32 = 1 << 14;
    let are_arms = class == Class::Arms;
    let least_y = children.by_second.len() as u32;
    let mut lost = vec![0; least_y as usize];
    // For each first chain: `USED`, or one more than the last `y` at which a bite in the part won.
    let mut marks = Vec::new();
    for (y, table) in (0..).zip(&children.by_second) {
        let x = table.at(y);
        if !are_arms && x == y && y > 0 {
            return Ok(PartTable::repeating(vec![0], 0));
        }
        mark(&mut marks, x, USED);
    }
    // The second chains beside which a bite that cuts the core wins, however long the first is.
    let cuts = (0..).zip(&children.by_first).skip(1).filter(|_| are_arms);
    let blocked: Vec<_> = cuts.filter_map(|(x, table)| table.second_for(x)).collect();

    let tables = children.inner.iter().map(|&(_, table)| table);
    let starts = tables.clone().map(|table| table.start);
    let settled = starts.chain(blocked.iter().map(|y| y + 1)).fold(least_y, u32::max);
    let period = tables
        .clone()
        .fold(1, |period: u64, table| period.lcm(&table.period().into()).min(u32::MAX.into()));
    let live = tables.filter(|table| !table.is_finite() || table.start > least_y);
    let mut inner: Vec<_> = live.map(|table| table.from(least_y)).collect();

    let (mut unused, mut last_used) = (children.by_first.len().max(1), marks.len());
    let mut seen = FxHashMap::default();
    for y in least_y..=horizon {
        unused = if are_arms { unused } else { unused.max(y as usize) };
        while marks.get(unused) == Some(&USED) {
            unused += 1;
        }
        if y >= settled && u64::from(y - settled) % period == 0 {
            let used = (unused..marks.len().min(last_used + 1)).filter(|&x| marks[x] == USED);
            let state: Vec<_> =
                [unused].into_iter().chain(used).map(|x| x as i32 - y as i32).collect();
            if let Some(start) = seen.insert(state, y) {
                return Ok(PartTable::repeating(lost, start as usize));
            }
        }
        inner.iter_mut().for_each(|child| mark(&mut marks, child.next(), y + 1));
        if blocked.contains(&y) {
            lost.push(0);
            continue;
        }
        let x = unused + marks.iter().skip(unused).take_while(|&&mark| mark > y).count();
        lost.push(x as u32);
        // Two equal rows are one bite from every longer pair.
        if !are_arms && x == y as usize {
            return Ok(PartTable::ending(lost));
        }
        mark(&mut marks, x as u32, USED);
        last_used = last_used.max(x);
        if y % TICK == TICK - 1 {
            tick(lost.len())?;
        }
    }
    Ok(PartTable::ending(lost))
}

fn mark(marks: &mut Vec<u32>, x: u32, mark: u32) {
    let x = x as usize;
    if x >= marks.len() {
        marks.resize(x + 1, 0);
    }
    marks[x] = marks[x].max(mark);
}
