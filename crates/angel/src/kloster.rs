//! Kloster's Angel ("A solution to the Angel Problem", 2007).
//!
//! He chooses among the *descendants* of his path that are unchanged as far as the segment beside
//! him. A descendant is made by repeatedly moving a segment round the cell on its right, and
//! cancelling any two consecutive segments that run in opposite directions.

mod best_prefix;
mod blocked;
mod choice;
#[cfg(test)]
mod enumeration;
mod invariants;
mod path;
mod run;
mod spiral;
#[cfg(test)]
mod tests;

use self::spiral::Spiral;
pub use self::{invariants::BrokenInvariant, path::Path};
use crate::{Angel, Cell, Game, Rules, SetupError};

#[derive(Clone, Debug)]
pub struct Kloster {
    path: Path,
}

impl Kloster {
    pub fn new(rules: Rules) -> Result<Self, SetupError> {
        let needs = |fits, need| SetupError::unless(fits, "Kloster's Angel", need);
        needs(rules.power >= 2, "a power of 2 or more")?;
        needs(rules.board.is_none(), "an unbounded board")?;
        needs(!rules.is_fool, "the freedom to fly south")?;
        Ok(Self { path: Path::straight() })
    }

    /// Moves the path to the descendant with the least L - 2n, and then the greatest n.
    fn replan(&mut self, game: &Game) -> Result<(), BrokenInvariant> {
        let path = &mut self.path;
        let (old_future, old_potential) = (path.future.clone(), path.potential());
        // Without a new blocked cell, last turn's choice is still the best.
        if game.just_eaten.is_some_and(|cell| path.block(cell)) {
            let spiral = Spiral::of(path);
            let pushes = choice::best_pushes(&spiral, path.blocks_in_play());
            path.reroute(spiral.pushed(&pushes));
        }
        invariants::check(path, &old_future, old_potential, &game.eaten)
    }
}

impl Angel for Kloster {
    fn fly(&mut self, game: &Game) -> Result<Cell, BrokenInvariant> {
        self.replan(game)?;
        self.path.advance();
        Ok(self.path.advance())
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }
}
