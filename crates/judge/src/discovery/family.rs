use std::iter;

use chomp_proofs::{Formula, affine::Affine};
use chomp_rules::Position;

/// A position's edge, as two numbers for each run of equal rows: how far the run sticks out past
/// the next, and how many rows it has. Read backwards, it is the edge of the transpose.
pub(super) type Steps = Vec<u32>;

pub(super) fn steps_of(position: &Position) -> Steps {
    let corners = position.corners();
    let run = |index: usize| {
        let next_cols = corners.get(index + 1).map_or(0, |next| next.cols());
        let rows_above = index.checked_sub(1).map_or(0, |above| corners[above].rows());
        [corners[index].cols() - next_cols, corners[index].rows() - rows_above]
    };
    (0..corners.len()).flat_map(run).collect()
}

/// Steps may be 0, and then the position has fewer corners.
fn position_of(steps: &[u32]) -> Option<Position> {
    let mut length: u32 = steps.iter().step_by(2).sum();
    let runs = steps.as_chunks().0.iter().map(|&[overhang, count]| {
        length -= overhang;
        (length + overhang, count)
    });
    Position::from_runs(runs).ok()
}

/// `larger - smaller`, unless some step would be negative.
pub(super) fn difference(larger: &[u32], smaller: &[u32]) -> Option<Steps> {
    let fits = larger.len() == smaller.len() && iter::zip(larger, smaller).all(|(a, b)| a >= b);
    fits.then(|| iter::zip(larger, smaller).map(|(a, b)| a - b).collect())
}

/// The positions whose steps are `base` plus any whole multiples of the `directions`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Conjecture {
    pub base: Steps,
    pub directions: Vec<Steps>,
}

/// Some equal rows of a family's members.
#[derive(Clone, Copy)]
pub(super) struct AffineRows {
    pub length: Affine,
    pub overhang: Affine,
    pub count: Affine,
    pub rows_above: Affine,
}

impl Conjecture {
    /// Calls `visit` with each member for as long as that returns `Some(true)`. `None` says that a
    /// member is too large, as are all that contain it. `Some(false)` ends it, and is returned.
    pub fn all(&self, visit: &mut impl FnMut(Position) -> Option<bool>) -> bool {
        fn walk(
            mut steps: Steps,
            directions: &[Steps],
            visit: &mut impl FnMut(Position) -> Option<bool>,
        ) -> Option<bool> {
            let Some((direction, rest)) = directions.split_last() else {
                return position_of(&steps).map_or(Some(false), visit);
            };
            let mut verdict = walk(steps.clone(), rest, visit)?;
            while verdict {
                iter::zip(&mut steps, direction).for_each(|(step, more)| *step += more);
                let Some(next) = walk(steps.clone(), rest, visit) else { break };
                verdict = next;
            }
            Some(verdict)
        }
        // Rows of no length can be added for ever, and a walk along them would never end.
        let grows = |direction: &Steps| {
            let next: Steps = iter::zip(&self.base, direction).map(|(a, b)| a + b).collect();
            position_of(&next) != position_of(&self.base)
        };
        self.directions.iter().all(grows)
            && walk(self.base.clone(), &self.directions, visit).unwrap_or(true)
    }

    /// The members that `fit`, the smallest first.
    pub fn members(&self, fit: impl Fn(&Position) -> bool) -> Vec<Position> {
        let mut members = Vec::new();
        self.all(&mut |member| fit(&member).then(|| members.push(member)).map(|()| true));
        members.sort_by_cached_key(|member| (member.cells(), steps_of(member)));
        members
    }

    fn transposed(&self) -> Self {
        let reversed = |steps: &Steps| steps.iter().rev().copied().collect();
        Self {
            base: reversed(&self.base),
            directions: self.directions.iter().map(reversed).collect(),
        }
    }

    /// This family or its transpose, whichever grows along its rows.
    pub fn laid_flat(&self) -> Self {
        let width = |steps: &Steps| steps.iter().step_by(2).sum::<u32>();
        let mut both = [self.clone(), self.transposed()];
        both.iter_mut().for_each(|family| family.directions.sort_by(|a, b| b.cmp(a)));
        let flatness = |family: &Self| {
            (family.directions.iter().map(width).sum::<u32>(), width(&family.base), family.clone())
        };
        both.into_iter().max_by_key(flatness).expect("there are two")
    }

    /// Whether `other`, or its transpose, is a special case with as many corners.
    pub fn includes(&self, other: &Self) -> bool {
        fn is_sum(steps: &[u32], directions: &[Steps]) -> bool {
            let Some((first, rest)) = directions.split_first() else {
                return steps.iter().all(|&step| step == 0);
            };
            is_sum(steps, rest)
                || difference(steps, first).is_some_and(|left| is_sum(&left, directions))
        }
        let includes = |other: &Self| {
            difference(&other.base, &self.base)
                .is_some_and(|offset| is_sum(&offset, &self.directions))
                && other.directions.iter().all(|direction| is_sum(direction, &self.directions))
        };
        self.base.len() == other.base.len() && (includes(other) || includes(&other.transposed()))
    }

    /// About the length of its formula.
    pub fn complexity(&self) -> usize {
        self.base.len() + self.directions.iter().flatten().sum::<u32>() as usize
    }

    pub fn formula(&self) -> Formula {
        Formula::of(self.directions.len(), self.runs().iter().map(|run| (run.length, run.count)))
    }

    pub fn runs(&self) -> Vec<AffineRows> {
        let step = |index: usize| {
            let terms = self.directions.iter().enumerate();
            terms.fold(Affine::from(i64::from(self.base[index])), |sum, (parameter, direction)| {
                sum + Affine::variable(parameter) * direction[index].into()
            })
        };
        let sum = |indices: std::ops::Range<usize>| {
            indices.step_by(2).fold(Affine::default(), |sum, index| sum + step(index))
        };
        let run = |first: usize| AffineRows {
            length: sum(first..self.base.len()),
            overhang: step(first),
            count: step(first + 1),
            rows_above: sum(1..first),
        };
        (0..self.base.len()).step_by(2).map(run).collect()
    }
}
