//! Positions with long chains beside a small fixed part.

use chomp_proofs::{Plan, Tables};
use chomp_rules::Position;

use crate::{Ground, Solution, Solver, SolverError, three_rows::ThreeRows};

/// Costs are in shapes sieved, each of which takes about a nanosecond. Below this, any means will do.
const QUICK: u64 = 1_000_000_000;
/// A position that nothing else can solve is tried if the guess is no more than this.
const LONGEST: u64 = 200 * QUICK;
/// A position may join one of this many latest plans, which keeps grouping linear in time.
const PLANS_TRIED: usize = 16;

/// Plans, and the places in a batch of the positions that each will answer.
#[derive(Default)]
pub(crate) struct Plans(pub Vec<(Plan, Vec<usize>)>);

impl Plans {
    pub fn add(&mut self, member: usize, plan: Plan) {
        for (wider, members) in self.0.iter_mut().rev().take(PLANS_TRIED) {
            if wider.absorb(&plan) {
                return members.push(member);
            }
        }
        self.0.push((plan, vec![member]));
    }
}

impl Solver {
    /// Works out the tables of a plan, under the memory limit and the monitor.
    pub fn tables(&self, plan: &Plan) -> Result<Tables, SolverError> {
        let parts = plan.parts().map_err(SolverError::ClassTooLarge)?;
        let name = format!("finding the periods of {} for {parts} fixed parts", plan.class());
        let watch = self.watch(&name, parts, plan.bytes().min(self.budget().0))?;
        plan.watched_tables(SolverError::ClassTooLarge, |progress| {
            self.budget().check(&name, progress.bytes as f64)?;
            Ok(watch.advance(progress.parts)?)
        })
    }

    /// A plan for a position that is laid flat, if that beats the recurrence and the sieve.
    pub(crate) fn periodic_plan(&self, position: &Position) -> Option<Plan> {
        if position.bounds().approximate_positions() < QUICK as f64 {
            return None;
        }
        let plan = Plan::for_position(position);
        if plan.parts().is_err() || plan.bytes() > self.budget().0 || plan.cost() > LONGEST {
            return None;
        }
        let otherwise = match ThreeRows::applies_to(position) {
            true => ThreeRows::new(position).cost(),
            false => self.ranking(position).map_or(u64::MAX, |ranking| ranking.positions()),
        };
        (otherwise > plan.cost().max(QUICK)).then_some(plan)
    }

    pub(crate) fn by_periodicity(
        &self,
        plan: &Plan,
        positions: &[&Position],
    ) -> Result<Vec<Solution>, SolverError> {
        let tables = self.tables(plan)?;
        let solution = |position: &&Position| {
            Solution::complete(tables.winning_bites(position), Ground::Periodicity)
        };
        Ok(positions.iter().map(solution).collect())
    }
}
