mod conway;
mod trapper;
mod walls;

use std::iter;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use self::{conway::Conway, trapper::Trapper, walls::Walls};
use crate::{Cell, Game, Rules, SetupError, area::Area};

/// The random Devil eats within so many flights of the Angel.
const RANDOM_FLIGHTS: i64 = 3;
const RANDOM_TRIES: usize = 100;

/// A strategy for the Devil. It plays one game, and is asked once on every turn.
pub trait Devil {
    /// Which cell to eat.
    fn eat(&mut self, game: &Game) -> Cell;

    /// The figures of his plan, in words, if he has any.
    fn remark(&self) -> Option<String> {
        None
    }
}

/// The Devils that come with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DevilName {
    /// Eats where the Angel would land if he kept his course, or next to that.
    Greedy,
    /// Eats any cell within three flights of the Angel.
    Random,
    /// Builds pockets ahead of the Angel.
    Trapper,
    /// Catches every King, on any board of 33x33 or more.
    Walls,
    /// Catches every Fool, by Conway's strategy. Past power 2 his wall is off any board here.
    Conway,
}

impl DevilName {
    /// Each of them, after the word that names him.
    pub const ALL: &[(&str, Self)] = &[
        ("greedy", Self::Greedy),
        ("random", Self::Random),
        ("trapper", Self::Trapper),
        ("walls", Self::Walls),
        ("conway", Self::Conway),
    ];

    /// This Devil, ready for one game. The seed settles all that he leaves to chance.
    pub fn player(self, rules: Rules, seed: u64) -> Result<Box<dyn Devil>, SetupError> {
        let plan: Box<dyn Tactic> = match self {
            Self::Greedy => Box::new(NoPlan),
            Self::Random => Box::new(Scatter),
            Self::Trapper => Box::new(Trapper::default()),
            Self::Walls => Box::new(Walls::new(rules)?),
            Self::Conway => Box::new(Conway::new(rules)?),
        };
        // An Angel with the same seed must not draw the same numbers.
        Ok(Box::new(Tactician { plan, rng: Dice::seed_from_u64(!seed) }))
    }
}

type Dice = Xoshiro256PlusPlus;

/// What sets one Devil apart from another.
trait Tactic {
    /// `None` if the plan can spare this move.
    fn next_cell(&mut self, game: &Game, rng: &mut Dice) -> Option<Cell>;

    fn remark(&self) -> Option<String> {
        None
    }
}

/// Follows a plan, and is greedy with the moves that it spares.
struct Tactician {
    plan: Box<dyn Tactic>,
    rng: Dice,
}

impl Devil for Tactician {
    fn eat(&mut self, game: &Game) -> Cell {
        self.plan.next_cell(game, &mut self.rng).unwrap_or_else(|| {
            let ahead = Area::around(game.angel().after(1, game.course), 1);
            game.move_towards(ahead.random_cell(&mut self.rng)).unwrap_or(game.angel())
        })
    }

    fn remark(&self) -> Option<String> {
        self.plan.remark()
    }
}

struct NoPlan;

impl Tactic for NoPlan {
    fn next_cell(&mut self, _: &Game, _: &mut Dice) -> Option<Cell> {
        None
    }
}

struct Scatter;

impl Tactic for Scatter {
    fn next_cell(&mut self, game: &Game, rng: &mut Dice) -> Option<Cell> {
        let near = Area::around(game.angel(), RANDOM_FLIGHTS * game.rules.power);
        let tries = iter::repeat_with(|| near.overlap(game.rules.area()).random_cell(rng));
        tries.take(RANDOM_TRIES).find(|&cell| !game.eaten.contains(cell))
    }
}
