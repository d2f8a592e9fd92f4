//! The positions that a method with no tables learns: twins once, and none outside the syllabus.

use std::ops::{Range, RangeInclusive};

use chomp_rules::{Encode, Game, Positions};
use rand::{Rng, RngExt};

use crate::Syllabus;

/// A game whose every child, start and draw is the twin that the network is shown.
pub(super) struct Domain<'a, R: Game> {
    pub game: &'a R,
    symmetric: bool,
    syllabus: Syllabus<'a>,
    /// The starts, each with its size.
    pub usual: Vec<(u32, R::Position)>,
    /// The size of the largest position.
    pub largest: u32,
}

impl<'a, R: Game + Encode> Domain<'a, R> {
    pub fn new(game: &'a R, symmetric: bool, syllabus: Syllabus<'a>) -> Self {
        let largest = game.size(&game.whole()) as u32;
        let domain = Self { game, symmetric, syllabus, usual: Vec::new(), largest };
        let mut starts = game.starts();
        starts.extend(Some(game.whole()).filter(|whole| !starts.contains(whole)));
        let allowed = starts.into_iter().filter(|start| syllabus.allows(game, start));
        let usual = allowed.map(|start| (domain.size(start), domain.canonical(start))).collect();
        Self { usual, ..domain }
    }

    pub fn encode<'b>(&'b self, positions: &'b [R::Position]) -> Positions<'b> {
        self.game.encode(positions)
    }

    pub fn size(&self, position: R::Position) -> u32 {
        self.game.size(&position) as u32
    }

    /// A size as a share of the largest.
    pub fn share(&self, size: u32) -> f32 {
        if size >= self.largest { 1.0 } else { size as f32 / self.largest as f32 }
    }

    #[inline]
    pub fn canonical(&self, position: R::Position) -> R::Position {
        if self.symmetric { self.game.canonical(&position) } else { position }
    }

    /// The other twin of an outline, if twins are learned as one and it fits the board.
    pub fn transposed(&self, position: R::Position) -> Option<R::Position> {
        self.game
            .of_outline(self.game.as_outline(&position).filter(|_| self.symmetric)?.transposed())
    }

    /// Those of an outline and its other twin that have numbers.
    pub fn twins(&self, position: R::Position) -> impl Iterator<Item = R::Position> {
        let twins = [Some(position), self.transposed(position).filter(|&it| it != position)];
        twins.into_iter().flatten().filter(|&twin| self.game.contains(twin))
    }

    /// The first of a position's [children](Self::children) of which `test` holds.
    #[inline]
    pub fn find_child(
        &self,
        position: R::Position,
        mut test: impl FnMut(R::Position) -> bool,
    ) -> Option<R::Position> {
        match self.symmetric {
            true => self.game.find_canonical_child(position, test),
            false => self.game.children(&position).find(|&child| test(child)),
        }
    }

    #[inline]
    pub fn children(&self, position: &R::Position) -> impl Iterator<Item = R::Position> {
        self.game.children(position).map(|child| self.canonical(child))
    }

    /// Whether a position, which may come from a file, is one that it could have drawn.
    pub fn has(&self, position: R::Position) -> bool {
        self.game.contains(position) || self.game.fits(&position)
    }

    pub fn random_child(&self, position: R::Position, rng: &mut impl Rng) -> Option<R::Position> {
        let count = self.game.move_count(&position) as usize;
        let child = self.game.children(&position).nth(rng.random_range(0..count.max(1)))?;
        Some(self.canonical(child))
    }

    /// A random position of about these sizes, played on at random until it is in the syllabus.
    pub fn draw(&self, sizes: RangeInclusive<u32>, rng: &mut impl Rng) -> R::Position {
        let mut position = self.game.draw((*sizes.start()).into()..=(*sizes.end()).into(), rng);
        while !self.syllabus.allows(self.game, &position)
            && let Some(child) = self.random_child(position, rng)
        {
            position = child;
        }
        self.canonical(position)
    }

    /// The positions with these numbers, less each whose twin has a number of its own.
    pub fn range(&self, numbers: Range<u64>) -> Vec<R::Position> {
        let allows = |position: &R::Position| self.syllabus.allows(self.game, position);
        let (mut positions, mut kept) = (Vec::from_iter(self.game.range(numbers)), 0);
        // No branch depends on which twin it is, since that is hard to predict.
        for index in 0..positions.len() {
            let (position, twin) = (positions[index], self.canonical(positions[index]));
            let comes_again = (twin != position) & self.game.contains(twin) & allows(&twin);
            positions[kept] = twin;
            kept += usize::from(allows(&position) & !comes_again);
        }
        positions.truncate(kept);
        positions
    }
}
