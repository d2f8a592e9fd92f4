use std::{iter::Sum, ops::AddAssign};

/// So many right out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The cases that were right.
    pub correct: u64,
    /// All the cases.
    pub total: u64,
}

impl Tally {
    pub(crate) fn count(&mut self, is_correct: bool) {
        self.correct += u64::from(is_correct);
        self.total += 1;
    }

    /// The cases that were wrong.
    pub fn wrong(self) -> u64 {
        self.total - self.correct
    }

    /// The share that is right, unless there are no cases.
    pub fn share(self) -> Option<f64> {
        (self.total > 0).then(|| self.correct as f64 / self.total as f64)
    }

    /// The share that is right to four places, rounded down so that 1.0000 means all.
    pub fn rounded_down(self) -> Option<String> {
        let shown = (self.correct * 10_000).checked_div(self.total)?;
        Some(format!("{}.{:04}", shown / 10_000, shown % 10_000))
    }

    /// Wilson's 95% interval for the share, if the cases are a random sample.
    pub fn interval(self) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let Some(share) = self.share() else { return [0.0, 1.0] };
        let (count, prior) = (self.total as f64, Z * Z);
        let centre = (share * count + prior / 2.0) / (count + prior);
        let reach = Z * (share * (1.0 - share) * count + prior / 4.0).sqrt() / (count + prior);
        [(centre - reach).clamp(0.0, share), (centre + reach).clamp(share, 1.0)]
    }
}

impl Sum<bool> for Tally {
    fn sum<I: Iterator<Item = bool>>(cases: I) -> Self {
        let mut tally = Self::default();
        cases.for_each(|is_correct| tally.count(is_correct));
        tally
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        (self.correct, self.total) = (self.correct + other.correct, self.total + other.total);
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut sum = Self::default();
        parts.for_each(|part| sum += part);
        sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    #[test]
    fn intervals_are_the_published_ones() {
        for (correct, total, published) in
            [(81, 263, [0.2553, 0.3662]), (15, 148, [0.0624, 0.1605]), (0, 20, [0.0, 0.1611])]
        {
            let interval = Tally { correct, total }.interval();
            assert_eq!(interval.map(|end| (end * 1e4).round() / 1e4), published);
        }
    }
}
