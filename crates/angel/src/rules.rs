use crate::{Board, Cell, MAX_COORDINATE, area::Area};

/// The greatest power that an Angel may have.
pub const MAX_POWER: u32 = 1_000_000;

/// Rules that make no game, or that a strategy cannot play by.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The power is 0, or past [`MAX_POWER`].
    #[error("the power must be from 1 to {MAX_POWER}")]
    Power,
    /// The strategy is made for another game.
    #[error("{player} needs {need}")]
    Unfit {
        /// Who cannot play.
        player: &'static str,
        /// What the rules would have to offer.
        need: String,
    },
}

impl SetupError {
    pub(crate) fn unless(fits: bool, player: &'static str, need: &str) -> Result<(), Self> {
        if fits { Ok(()) } else { Err(Self::Unfit { player, need: need.to_owned() }) }
    }
}

/// Which game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) power: i64,
    pub(crate) board: Option<Board>,
    pub(crate) is_fool: bool,
}

impl Rules {
    /// An Angel who flies up to `power` king's moves in any direction, on an unbounded board.
    pub fn new(power: u32) -> Result<Self, SetupError> {
        let rules = Self { power: power.into(), board: None, is_fool: false };
        (1..=MAX_POWER).contains(&power).then_some(rules).ok_or(SetupError::Power)
    }

    /// These rules on a bounded board, where the Angel escapes by landing on the edge.
    pub fn on(self, board: Board) -> Self {
        Self { board: Some(board), ..self }
    }

    /// These rules for a Fool, whose every move must take him north.
    pub fn for_a_fool(self) -> Self {
        Self { is_fool: true, ..self }
    }

    /// Every cell that is in play.
    pub(crate) fn area(self) -> Area {
        self.board.map_or(Area::around(Cell::START, MAX_COORDINATE), |board| board.area)
    }

    /// Where one move from a cell could lead.
    pub(crate) fn reach(self, from: Cell) -> Area {
        let square = Area::around(from, self.power);
        let south = if self.is_fool { from.y + 1 } else { square.south };
        Area { south, ..square }.overlap(self.area())
    }
}
