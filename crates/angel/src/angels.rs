mod fool;
mod lookahead;

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::{BrokenInvariant, Cell, Game, Path, Rules, SetupError, kloster::Kloster};

/// A strategy for the Angel. It plays one game, and is asked once on every turn.
pub trait Angel {
    /// Where to fly, now that the Devil has moved and the game is not over.
    fn fly(&mut self, game: &Game) -> Result<Cell, BrokenInvariant>;

    /// The path that Kloster's Angel follows. Other Angels have none.
    fn path(&self) -> Option<&Path> {
        None
    }
}

/// The Angels that come with the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AngelName {
    /// Kloster's Angel, who is never caught. He needs a power of 2 or more, and an unbounded board.
    Kloster,
    /// Takes the cell with the most uneaten cells in reach; among equals, the farthest from the start.
    Greedy,
    /// Draws evenly from his moves.
    Random,
    /// A King who searches eight moves ahead for the way out.
    Lookahead,
    /// A Fool who runs straight north.
    Fool,
    /// A Fool who runs north-east and north-west by turns.
    ZigzagFool,
    /// A Fool who draws evenly from his moves.
    WanderingFool,
    /// A Fool who keeps as few eaten cells ahead of him as he can.
    DodgingFool,
}

impl AngelName {
    /// Each of them, after the word that names him.
    pub const ALL: &[(&str, Self)] = &[
        ("kloster", Self::Kloster),
        ("greedy", Self::Greedy),
        ("random", Self::Random),
        ("lookahead", Self::Lookahead),
        ("fool", Self::Fool),
        ("fool-zigzag", Self::ZigzagFool),
        ("fool-wander", Self::WanderingFool),
        ("fool-dodge", Self::DodgingFool),
    ];

    /// Whether he plays only by [`Rules::for_a_fool`].
    pub fn is_fool(self) -> bool {
        matches!(self, Self::Fool | Self::ZigzagFool | Self::WanderingFool | Self::DodgingFool)
    }

    /// This Angel, ready for one game. The seed settles all that he leaves to chance.
    pub fn player(self, rules: Rules, seed: u64) -> Result<Box<dyn Angel>, SetupError> {
        SetupError::unless(rules.is_fool || !self.is_fool(), "a Fool", "the rules for a Fool")?;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(match self {
            Self::Kloster => Box::new(Kloster::new(rules)?),
            Self::Greedy => picking(move |game| game.roomiest_move(&mut rng)),
            Self::Random | Self::WanderingFool => picking(move |game| game.random_move(&mut rng)),
            Self::Lookahead => {
                SetupError::unless(rules.power == 1, "the King who looks ahead", "a power of 1")?;
                picking(move |game| lookahead::pick(game, &mut rng))
            }
            Self::Fool => picking(fool::run_straight),
            Self::ZigzagFool => picking(fool::zigzag),
            Self::DodgingFool => picking(move |game| fool::dodge(game, &mut rng)),
        })
    }
}

/// An Angel with no path. His function gives `None` only if he has no move.
struct Picking<F>(F);

fn picking(pick: impl FnMut(&Game) -> Option<Cell> + 'static) -> Box<dyn Angel> {
    Box::new(Picking(pick))
}

impl<F: FnMut(&Game) -> Option<Cell>> Angel for Picking<F> {
    fn fly(&mut self, game: &Game) -> Result<Cell, BrokenInvariant> {
        Ok((self.0)(game).unwrap_or(game.angel()))
    }
}
