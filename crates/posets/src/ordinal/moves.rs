//! The winning bites that the theorems name, and when there can be no others.

use super::{Ordinal, OrdinalBoard, OrdinalCell};

impl OrdinalBoard {
    /// The bites that shorten one side to its losing height.
    pub(super) fn cuts(&self) -> Vec<OrdinalCell> {
        let cut = |axis: usize| {
            let height = self.losing_height(axis).filter(|height| *height < self.sides[axis])?;
            Some(self.cell([(axis, height.one_plus())]))
        };
        self.long_axes().into_iter().filter_map(cut).collect()
    }

    /// The bites that turn two sides into equal arms or a lost pair of finite rows, while the
    /// other sides form a lost board. The product theorem makes the whole of that lost.
    pub(super) fn pairings(&self) -> Vec<OrdinalCell> {
        let pairing = |first: usize, second: usize| {
            let at = match [&self.sides[first], &self.sides[second]] {
                [a, b] if a == b => [2, 2],
                [a, b] if a.is(2) || b.is(2) => [a.as_finite()?, b.as_finite()?],
                _ => return None,
            };
            let others =
                self.with_side(first, Ordinal::finite(1)).with_side(second, Ordinal::finite(1));
            let along = [first, second].into_iter().zip(at.map(Ordinal::finite));
            others.is_known_loss().then(|| self.cell(along))
        };
        let axes = self.long_axes();
        let pairs = axes.iter().flat_map(|&first| {
            axes.iter().filter(move |&&second| first < second).map(move |&second| (first, second))
        });
        pairs.filter_map(|(first, second)| pairing(first, second)).collect()
    }

    /// Whether every bite but the cuts and the pairings is proved to lose.
    pub(super) fn has_no_other_wins(&self) -> bool {
        let axes = self.long_axes();
        match self.sorted_sides(&axes)[..] {
            [] | [_] => true,
            [short, _] if short.is(2) => true,
            // Only 2,2 and a cut can win a square, since 2,2 answers any other bite. Below w*2,
            // every cut but those to 2xw loses.
            [short, long] if short == long => {
                *long < Ordinal::term(Ordinal::finite(1), 2)
                    || self.losing_height(axes[0]).is_some()
            }
            // On nxw, a bite in row 1 leaves a finite bar, and 3,1 answers one below row 2. A bite
            // in row 2 leaves an endless row above finitely many cells. If that were lost, two of
            // the endless row's cuts would share a winning bite below, and so leave two lost
            // positions that are one move apart.
            [_, long] => *long == Ordinal::omega(),
            _ => false,
        }
    }
}
