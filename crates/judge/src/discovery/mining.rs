//! The search for families. It knows of none beforehand.

use std::collections::{BTreeMap, BTreeSet};

use chomp_context::Context;
use chomp_proofs::affine::MOST_PARAMETERS;

use super::{
    family::{Conjecture, Steps, difference, steps_of},
    habits::Habits,
};

/// A family shows itself in its smallest members, so only so many targets of each shape are paired.
const MOST_TARGETS: usize = 3_000;
/// The most that the steps of an edge may grow by, in all, from one member to the next.
const STEEPEST: u32 = 10;
/// Any two targets lie on a line, and many a third does by chance. So three members are enough
/// only for a line that is no steeper than this.
const STEEPEST_ON_THREE: u32 = 4;

/// The families that a player follows, the widest first.
pub(super) fn families(habits: &Habits<'_>, context: &Context) -> Vec<Conjecture> {
    let mut by_corners = BTreeMap::<usize, BTreeSet<(u64, Steps)>>::new();
    for target in habits.targets().flat_map(|target| [target.transposed(), target]) {
        by_corners
            .entry(target.corners().len())
            .or_default()
            .insert((target.cells(), steps_of(&target)));
    }
    let mut found = Vec::new();
    for targets in by_corners.into_values() {
        let targets: Vec<_> =
            targets.into_iter().map(|(_, steps)| steps).take(MOST_TARGETS).collect();
        let point = |steps: &Steps| Conjecture { base: steps.clone(), directions: Vec::new() };
        let mut families: BTreeSet<_> =
            targets.iter().map(|steps| point(steps).laid_flat()).collect();
        for _ in 0..MOST_PARAMETERS {
            let wider = context.map(families.iter(), |family| {
                Vec::from_iter(targets.iter().filter_map(|target| widened(family, target, habits)))
            });
            families = wider.into_iter().flatten().collect();
            found.extend(families.iter().cloned());
        }
    }
    found.sort_by_cached_key(|family| std::cmp::Reverse(habits.members(family).len()));
    found
}

/// The family with one more parameter, which leads to `target`, if the player follows it.
fn widened(narrow: &Conjecture, target: &Steps, habits: &Habits<'_>) -> Option<Conjecture> {
    let direction = difference(target, &narrow.base)
        .filter(|steps| (1..=STEEPEST).contains(&steps.iter().sum()))?;
    let mut family = narrow.clone();
    family.directions.push(direction);
    if !habits.follows(&family) {
        return None;
    }
    let lowered = |family: &Conjecture| {
        let bases =
            family.directions.iter().filter_map(|direction| difference(&family.base, direction));
        let mut lower =
            bases.map(|base| Conjecture { base, directions: family.directions.clone() });
        lower.find(|lower| habits.follows(lower))
    };
    while let Some(lower) = lowered(&family) {
        family = lower;
    }
    is_convincing(&family, habits).then(|| family.laid_flat())
}

fn is_convincing(family: &Conjecture, habits: &Habits<'_>) -> bool {
    let members = habits.members(family);
    let line = |direction: &Steps| Conjecture {
        base: family.base.clone(),
        directions: vec![direction.clone()],
    };
    let on_each_line: Vec<_> =
        family.directions.iter().map(|d| habits.members(&line(d)).len()).collect();
    let is_seen = |(direction, &count): (&Steps, &usize)| {
        count > 3 || (count == 3 && direction.iter().sum::<u32>() <= STEEPEST_ON_THREE)
    };
    // With several parameters, members must also lie between the lines, and each only once.
    let on_lines = 1 + on_each_line.iter().map(|count| count.saturating_sub(1)).sum::<usize>();
    family.directions.iter().zip(&on_each_line).all(is_seen)
        && members.len() >= on_lines + family.directions.len() - 1
        && members.windows(2).all(|pair| pair[0] != pair[1])
}
