//! Time for a chore that a run could do without, as a share of the time that it has trained.

use std::time::Duration;

use crate::run::Clock;

/// A run has two such chores, which together are to take under a tenth of its time.
const SHARE: f64 = 0.04;

/// Each pair is of wall seconds and CPU seconds.
#[derive(Default)]
pub(super) struct Allowance {
    spent: (f64, f64),
    /// What the chore is likely to take next time.
    expected: (f64, f64),
}

impl Allowance {
    /// For a chore that takes at least so many CPU seconds.
    pub fn expecting(cpu_seconds: f64) -> Self {
        Self { expected: (0.0, cpu_seconds), ..Self::default() }
    }

    /// Does the chore if there should be time for it. It is told the time that it has, and gives
    /// `None` if that was too little.
    pub fn attempt<T, E>(
        &mut self,
        trained: (f64, f64),
        chore: impl FnOnce(Duration) -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        let Some(left) = self.left(trained) else { return Ok(None) };
        let clock = Clock::start((0.0, 0.0));
        let result = chore(left)?;
        self.charge(clock.read(), result.is_some());
        Ok(result)
    }

    fn left(&self, trained: (f64, f64)) -> Option<Duration> {
        let (wall, cpu) = (SHARE * trained.0 - self.spent.0, SHARE * trained.1 - self.spent.1);
        (wall >= self.expected.0 && cpu >= self.expected.1).then(|| Duration::from_secs_f64(wall))
    }

    fn charge(&mut self, (wall, cpu): (f64, f64), was_done: bool) {
        let factor = if was_done { 1.0 } else { 2.0 };
        self.spent = (self.spent.0 + wall, self.spent.1 + cpu);
        self.expected = (factor * wall, factor * cpu);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chore_of_any_cost_keeps_to_its_share_and_is_done_in_the_end() {
        for cost in [0.001, 0.3, 7.0, 50.0] {
            let (mut allowance, mut spent, mut times_done) = (Allowance::default(), 0.0, 0);
            for trained in (1..=10_000).map(f64::from) {
                if let Some(left) = allowance.left((trained, trained)) {
                    let taken = left.as_secs_f64().min(cost);
                    allowance.charge((taken, taken), taken == cost);
                    (spent, times_done) = (spent + taken, times_done + u32::from(taken == cost));
                }
                assert!(spent < 0.05 * trained, "{cost}: {spent} of {trained}");
            }
            assert!(times_done >= 3, "{cost}");
        }
    }
}
