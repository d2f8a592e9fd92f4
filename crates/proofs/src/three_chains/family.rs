//! Whether every member of a family is lost, by the formulas for three chains.
//!
//! Sort the members by whether each letter is 0, 1, or else even or odd. Within one sort, one case
//! of the formula applies, and a member's rows exceed the formula's by a convex function of the
//! letters, with two linear pieces at most.

use std::{cmp::Reverse, collections::BinaryHeap};

use chomp_rules::{Fault, MAX_SIDE, Position};
use rustc_hash::FxHashSet;

use super::Shape;
use crate::{
    Formula,
    affine::Values,
    formula::{FAR, raised},
};

/// From this value on, a letter stays in its sort as it grows by 2.
const LARGE: u32 = 2;
/// No size begins past [`MAX_SIDE`], so two pieces that ever cross along a letter do so before this.
const PAST_CROSSINGS: u32 = 1 << 30;

/// A family whose members, or their transposes, are all of [`ThreeChains`](super::ThreeChains).
#[derive(Clone, Copy, Debug)]
pub struct ThreeChainFamily<'a> {
    formula: &'a Formula,
    pub(crate) is_transposed: bool,
}

impl<'a> ThreeChainFamily<'a> {
    /// The family of a formula, if the theorem covers it.
    pub fn new(formula: &'a Formula) -> Option<Self> {
        let far = formula.sizes(Values::default().map(|_| FAR));
        let is_transposed =
            [false, true].into_iter().find(|&turn| Shape::of(&far, turn).is_some())?;
        Some(Self { formula, is_transposed })
    }

    /// Whether every member is lost.
    pub fn is_lost(self) -> bool {
        self.sorts().all(|least| self.sort_is_lost(least))
    }

    /// The member with the fewest cells that is won, or `None` if every one is lost.
    /// The error is that this member is too large to be a [`Position`].
    pub fn smallest_won(self) -> Result<Option<Position>, Fault> {
        let false_sorts = self.sorts().filter(|&least| !self.sort_is_lost(least));
        let won = false_sorts.map(|least| self.smallest_won_of_sort(least));
        let won = won.min_by_key(|&values| self.shape(values).cells());
        won.map(|values| self.formula.member(&values)).transpose()
    }

    fn shape(self, values: Values) -> Shape {
        let shape = Shape::of(&self.formula.sizes(values), self.is_transposed);
        shape.expect("what grows has passed the third row and column in the far member")
    }

    /// The least values of each sort.
    fn sorts(self) -> impl Iterator<Item = Values> {
        let values = |sort: u32| [sort % 4, sort / 4 % 4, sort / 16];
        (0..4_u32.pow(self.formula.parameters() as u32)).map(values)
    }

    fn growing(self, least: Values) -> impl Iterator<Item = usize> {
        (0..least.len()).filter(move |&letter| least[letter] >= LARGE)
    }

    /// A convex function that is 0 at the corners of a box, and at a point inside, is 0 throughout.
    fn sort_is_lost(self, least: Values) -> bool {
        let points = self.growing(least).fold(vec![least], |points, letter| {
            let along = |point| [0, 2, PAST_CROSSINGS].map(|by| raised(point, letter, by));
            points.into_iter().flat_map(along).collect()
        });
        points.into_iter().all(|values| self.shape(values).is_lost())
    }

    /// The least won member of a sort that has one. It gives up at the first that is too large for a position.
    fn smallest_won_of_sort(self, least: Values) -> Values {
        let (mut waiting, mut seen) =
            (BinaryHeap::from([Reverse((0, least))]), FxHashSet::default());
        loop {
            let Reverse((cells, values)) = waiting.pop().expect("some member is won");
            let shape = self.shape(values);
            if !shape.is_lost() || cells > 3 * i64::from(MAX_SIDE) {
                return values;
            }
            // Lost members that are equally far from the crossing of the pieces have the same future.
            if seen.insert(shape.a - 2 * shape.b) {
                let larger = self.growing(least).map(|letter| raised(values, letter, 2));
                waiting.extend(larger.map(|next| Reverse((self.shape(next).cells(), next))));
            }
        }
    }
}
