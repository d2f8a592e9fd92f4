//! The check of a strategy, for every member.
//!
//! Finitely many members decide it. Each row or column that a reply names is a constant, or lies at
//! a constant distance from the end of a chain or from the bite's variable `j`. In a long member,
//! any bite is far from one end of its chain, and so behaves as it does in a member that is shorter
//! by a common period.

use std::collections::HashSet;

use chomp_rules::{MAX_SIDE, Position};
use num_integer::Integer;

use super::{Checker, Flaw};
use crate::{
    Answer, Claim,
    affine::{J, K},
    answer::Range,
};

const MOST_BITES: i64 = 1_000_000_000;

impl Checker<'_> {
    /// Requires an answer to every bite from every member, and each to leave a listed position.
    pub(super) fn replies<E: From<Flaw>>(
        &self,
        claim: &Claim,
        answers: &[Answer],
        mut watch: impl FnMut() -> Result<(), E>,
    ) -> Result<(), E> {
        let Claim::Family(formula) = claim else {
            return Err(Flaw("only a family has replies".into()).into());
        };
        require!(formula.parameters() == 1, "only a family of one letter has replies");
        let member = |k| formula.member(&[k]).map_err(|fault| Flaw(fault.to_string()));
        let growth = self.place(&member(1)?).2 - self.place(&member(0)?).2;
        require!(growth > 0, "the chains of {formula} do not grow");
        for k in 0..=self.last_member_to_try(&member(0)?, growth.into(), answers)? {
            let (member, mut answered) = (member(k)?, HashSet::new());
            for (bite, reply) in answers.iter().flat_map(|answer| answer.cases(k)) {
                let left = member.after(bite).ok().flatten();
                let left = left.and_then(|left| left.after(reply).ok()?);
                let wins = left.map_or(Ok(false), |left| self.lists(&left))?;
                require!(wins, "at k = {k}, {reply} is no winning reply to {bite}");
                answered.insert(bite);
            }
            if let Some(bite) = member.bites().find(|bite| !answered.contains(bite)) {
                return Err(Flaw(format!("at k = {k}, the bite {bite} has no reply")).into());
            }
            watch()?;
        }
        Ok(())
    }

    /// Any later member is answered rightly if one that is a period shorter is.
    fn last_member_to_try(
        &self,
        first: &Position,
        growth: i64,
        answers: &[Answer],
    ) -> Result<u32, Flaw> {
        let sides = first.bounds();
        let (mut offset, mut latest) = (i64::from(sides.rows().max(sides.cols())), 0);
        let mut periods: Vec<_> =
            self.tables.values().map(|(table, _)| table.cycle.len() as i64).collect();
        for answer @ Answer { bite, reply, members, stretch } in answers {
            require!(is_regular(answer, growth), "the reply to {answer} has no form to check");
            latest = latest.max(members.last.map_or(members.first, |last| last.constant));
            periods.extend([members.step * growth, stretch.map_or(1, |j| j.step)]);
            if members.last.is_none() {
                let ends = stretch.iter().flat_map(|j| j.last.into_iter().chain([j.first.into()]));
                let places = bite.iter().chain(reply).copied().chain(ends);
                offset = places.map(|place| place.constant.abs()).fold(offset, i64::max);
            }
        }
        let period = periods.iter().try_fold(growth, |period, other| {
            Some(period.lcm(other)).filter(|&period| period <= MAX_SIDE.into())
        });
        let period = period.ok_or_else(|| Flaw("the replies have too long a period".into()))?;
        let unsettled = self.tables.values().map(|(table, band)| table.start.len() as u32 + band);
        let near = 2 * offset + i64::from(unsettled.max().unwrap_or(0));
        let last = (2 * (near + period) / growth).max(latest + period / growth) + 1;
        let bites = last.saturating_mul(first.cells() as i64 + last * growth);
        require!(bites <= MOST_BITES, "the replies would take too long to check");
        Ok(last as u32)
    }
}

/// Whether each row and column that it names is fixed, or keeps its distance from a chain's end or from `j`.
fn is_regular(Answer { bite, reply, members, stretch }: &Answer, growth: i64) -> bool {
    let is_small = |number: i64| (0..=MAX_SIDE.into()).contains(&number);
    let is_plain = |range: &Range| is_small(range.first) && range.step > 0 && is_small(range.step);
    let is_anchored = |k: i64, j: i64| j == 0 && (k == 0 || k == growth);
    let has_j = stretch.is_some();
    let stretch_is_plain = stretch.is_none_or(|j| {
        is_plain(&j)
            && j.last.is_some_and(|last| is_anchored(last.slopes[K], last.slopes[J]))
            && bite.iter().any(|place| place.slopes[J] == 1)
    });
    is_plain(members)
        && is_small(members.step * growth)
        && members.last.is_none_or(|last| last.as_constant().is_some_and(is_small))
        && stretch_is_plain
        && bite
            .iter()
            .chain(reply)
            .map(|place| (place.slopes[K], place.slopes[J]))
            .all(|(k, j)| is_anchored(k, j) || has_j && (k, j) == (0, 1))
}
