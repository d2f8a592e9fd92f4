//! The values of some seeds, as their mean and their range.

pub(in crate::report) struct Line {
    name: String,
    /// Its colour and its marker, as a place in the palette.
    pub(super) style: usize,
    seeds: usize,
    pub(super) points: Vec<Point>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Point {
    pub x: Span,
    pub y: Span,
    pub seeds: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    pub least: f64,
    pub mean: f64,
    pub most: f64,
}

impl Span {
    fn of(values: impl ExactSizeIterator<Item = f64> + Clone) -> Self {
        let least = values.clone().fold(f64::INFINITY, f64::min);
        let most = values.clone().fold(f64::NEG_INFINITY, f64::max);
        let count = values.len() as f64;
        // Rounding must not move the mean of equal values.
        Self { least, mean: (values.sum::<f64>() / count).clamp(least, most), most }
    }
}

impl Line {
    /// Each value is a key, `x` and `y`, of one of so many seeds. Those that share a key become one
    /// point, and the points are joined in the order of their keys.
    pub fn new(
        name: &str,
        style: usize,
        seeds: usize,
        values: impl IntoIterator<Item = (u64, f64, f64)>,
    ) -> Self {
        let finite = values.into_iter().filter(|(_, x, y)| x.is_finite() && y.is_finite());
        let mut values: Vec<_> = finite.collect();
        values.sort_by_key(|&(key, ..)| key);
        let point = |same: &[(u64, f64, f64)]| Point {
            x: Span::of(same.iter().map(|&(_, x, _)| x)),
            y: Span::of(same.iter().map(|&(.., y)| y)),
            seeds: same.len(),
        };
        let points = values.chunk_by(|a, b| a.0 == b.0).map(point).collect();
        Self { name: name.to_owned(), style, seeds, points }
    }

    /// Joins the points from left to right instead.
    pub fn rightwards(mut self) -> Self {
        self.points.sort_by(|a, b| a.x.mean.total_cmp(&b.x.mean));
        self
    }

    /// Whether a point is a mean over all the seeds.
    pub(super) fn is_whole(&self, point: &Point) -> bool {
        point.seeds >= self.seeds
    }

    pub(super) fn is_dotted(&self) -> bool {
        self.points.len() > 1 && !self.points.iter().all(|point| self.is_whole(point))
    }

    pub(super) fn legend(&self) -> String {
        let Self { name, seeds, points, .. } = self;
        match points.iter().map(|point| point.seeds).min().unwrap_or(0) {
            fewest if self.is_dotted() => {
                format!("{name} (mean of {seeds} seeds; where dotted, of as few as {fewest})")
            }
            fewest if fewest > 1 => format!("{name} (mean of {fewest} seeds)"),
            _ => name.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_become_a_mean_and_a_range() {
        let line =
            Line::new("a", 0, 3, [(2, 3.0, 9.0), (1, 1.0, 5.0), (2, 2.0, 1.0), (2, 7.0, 2.0)]);
        let span = |least, mean, most| Span { least, mean, most };
        let first = Point { x: span(1.0, 1.0, 1.0), y: span(5.0, 5.0, 5.0), seeds: 1 };
        let second = Point { x: span(2.0, 4.0, 7.0), y: span(1.0, 4.0, 9.0), seeds: 3 };
        assert_eq!(line.points, [first, second]);
        assert_eq!(line.legend(), "a (mean of 3 seeds; where dotted, of as few as 1)");
    }
}
