//! The boards that are known to be lost, and those that are known to be open.
//!
//! By the product theorem, a factor of 2xw, of two rows `k+1,k` or of equal arms changes no outcome.
//! In such a factor, the cells other than the poison form pairs: `1,c+1` with `2,c`, or each cell
//! of a hook with its mirror image. The winner answers a bite at one of a pair by biting the other,
//! which leaves every copy of the factor empty or of the same form. The only other bites are at a
//! copy's poison, and those make up the game on the other sides.

use std::sync::LazyLock;

use super::{Ordinal, OrdinalBoard};

/// From Huddleston and Shurman, "Transfinite Chomp" (More Games of No Chance, 2002).
static LOST: LazyLock<[OrdinalBoard; 4]> =
    LazyLock::new(|| ["2xw", "3xw^w", "2x2xw^3", "2x2xwxw"].map(read));
/// Both are David Gale's questions.
static OPEN: LazyLock<[OrdinalBoard; 2]> = LazyLock::new(|| ["3x3xw", "wxwxw"].map(read));

fn read(text: &str) -> OrdinalBoard {
    text.parse().expect("the published boards are well written")
}

impl OrdinalBoard {
    /// The axes that decide the outcome. By the product theorem, a side of 2 and a side of ω drop
    /// out together, as a side of 1 does alone.
    pub(super) fn core_axes(&self) -> Vec<usize> {
        let (mut axes, pair) = (self.long_axes(), [Ordinal::finite(2), Ordinal::omega()]);
        while let [Some(two), Some(omega)] =
            pair.each_ref().map(|side| axes.iter().position(|&axis| self.sides[axis] == *side))
        {
            axes.remove(two.max(omega));
            axes.remove(two.min(omega));
        }
        axes
    }

    pub(super) fn is_published_loss(&self) -> bool {
        self.is_among(&*LOST, Self::long_axes)
    }

    /// The lone poison is covered too: it is the core of 2xw.
    pub(super) fn is_known_loss(&self) -> bool {
        self.is_among(&*LOST, Self::core_axes)
    }

    pub(super) fn is_open(&self) -> bool {
        self.is_among(&*OPEN, Self::core_axes)
    }

    /// The one length of this side at which the board is lost, if it is known.
    pub(super) fn losing_height(&self, axis: usize) -> Option<Ordinal> {
        let published = LOST.iter().flat_map(|board| board.sides.iter().cloned());
        let mut heights = published.chain([Ordinal::finite(1)]);
        heights.find(|height| self.with_side(axis, height.clone()).is_known_loss())
    }

    /// Whether one of the boards has the same sides on the chosen axes, in any order.
    fn is_among(&self, boards: &[Self], axes: fn(&Self) -> Vec<usize>) -> bool {
        let sides = self.sorted_sides(&axes(self));
        boards.iter().any(|board| board.sorted_sides(&axes(board)) == sides)
    }

    pub(super) fn sorted_sides(&self, axes: &[usize]) -> Vec<&Ordinal> {
        let mut sides: Vec<_> = axes.iter().map(|&axis| &self.sides[axis]).collect();
        sides.sort_unstable();
        sides
    }
}
