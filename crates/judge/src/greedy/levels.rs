//! Logits in two bytes, in their true order. Where two are not told apart, that shows.

use std::iter;

/// A logit's place among the [`Levels`]: at one of their marks, or between two. The lowest bit says
/// whether the position is in truth lost, so that one read gives both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Level(u16);

impl Level {
    /// A greater order means a greater logit.
    #[inline]
    pub fn order(self) -> u16 {
        self.0 >> 1
    }

    /// Whether it is at a mark, so that an equal order means an equal logit.
    #[inline]
    pub fn is_exact(self) -> bool {
        self.order() % 2 == 1
    }

    #[inline]
    pub fn is_lost(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline]
    pub fn is_above(self, other: Self) -> bool {
        self.order() > other.order()
    }

    /// Itself, or else the lowest order if it is under the floor.
    #[inline]
    pub fn floored(self, floor: Self) -> Self {
        if floor.is_above(self) { Self(self.0 % 2) } else { self }
    }

    /// The greatest that is lost among some levels, of which one must be.
    #[inline]
    pub fn best_lost(levels: &[Self]) -> Self {
        // With the lost bit on top, as a signed number: that is the maximum which SSE2 has.
        let key = |level: &Self| (level.0.rotate_right(1) ^ 1 << 15) as i16;
        Self((levels.iter().map(key).fold(i16::MIN, i16::max) as u16 ^ 1 << 15).rotate_left(1))
    }

    /// The greatest order among some levels.
    #[inline]
    pub fn top_order(levels: &[Self]) -> u16 {
        levels.iter().map(|level| level.order() as i16).fold(0, i16::max) as u16
    }

    /// How many of some levels have a greater order than this one, and how many the same.
    #[inline]
    pub fn place_among(self, levels: &[Self]) -> (usize, usize) {
        let count = |(above, tied), level: &Self| {
            (
                above + u16::from(level.is_above(self)),
                tied + u16::from(level.order() == self.order()),
            )
        };
        let (above, tied) = levels.iter().fold((0, 0), count);
        (above.into(), tied.into())
    }
}

/// The quantiles of a sample of logits, and zero. A logit that is common is thus a mark.
pub(super) struct Levels(Box<[f32; MARKS]>);

const MARKS: usize = 1 << 14;

impl Levels {
    /// The largest sample. Zero and infinity are marks as well.
    pub const SAMPLE: u64 = MARKS as u64 - 2;

    pub fn new(mut marks: Vec<f32>) -> Self {
        marks.push(0.0);
        marks.sort_unstable_by(f32::total_cmp);
        marks.resize(MARKS, f32::INFINITY);
        Self(marks.try_into().expect("it has been resized"))
    }

    pub fn of(&self, logit: f32) -> Level {
        self.of_all(&[logit], iter::once(false))[0]
    }

    /// A binary search for each logit, all in step, so that none waits for its last comparison.
    pub fn of_all(&self, logits: &[f32], is_lost: impl Iterator<Item = bool>) -> Vec<Level> {
        let mut below = vec![0_u16; logits.len()];
        for stride in (0..MARKS.ilog2()).rev().map(|power| 1 << power) {
            for (below, &logit) in iter::zip(&mut below, logits) {
                *below +=
                    stride * u16::from(self.0[usize::from(*below + stride - 1) % MARKS] < logit);
            }
        }
        let level = |((below, &logit), is_lost): ((u16, _), bool)| {
            Level(
                below << 2
                    | u16::from(self.0[usize::from(below)] == logit) << 1
                    | u16::from(is_lost),
            )
        };
        iter::zip(below, logits).zip(is_lost).map(level).collect()
    }
}
