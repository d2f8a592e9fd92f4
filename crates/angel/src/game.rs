//! The referee.

use crate::{Board, Cell, MAX_COORDINATE, Rules, cell::Step, eaten::Eaten};

/// How a game has ended. On an unbounded board, the Angel wins by never letting it end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The Angel has no move.
    Caught,
    /// The Angel has landed on the edge of a bounded board.
    Escaped,
}

/// Why the referee refuses a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IllegalMove {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The other side is to move.
    #[error("it is the other side's move")]
    OutOfTurn,
    /// The cell is not on this bounded board.
    #[error(
        "it is off the {0} board, where x runs from {west} to {east} and y from {south} to {north}",
        west = .0.area.west, east = .0.area.east, south = .0.area.south, north = .0.area.north
    )]
    OffTheBoard(Board),
    /// A coordinate is past [`MAX_COORDINATE`].
    #[error("it is past the limit of {MAX_COORDINATE} either way")]
    PastTheLimit,
    /// The Angel is on that cell already.
    #[error("the Angel must move to another cell")]
    StaysPut,
    /// The cell is too far from the Angel.
    #[error("it is {distance} cells away, and the Angel's power is {power}")]
    OutOfReach {
        /// In king's moves.
        distance: i64,
        /// The Angel's power.
        power: i64,
    },
    /// A Fool's move does not raise y.
    #[error("a Fool must fly north")]
    NotNorth,
    /// The cell is eaten.
    #[error("it has been eaten")]
    Eaten,
}

/// A game in progress. It takes only legal moves, the Devil's first.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) rules: Rules,
    pub(crate) eaten: Eaten,
    /// The Devil's move, while it waits for its answer.
    pub(crate) just_eaten: Option<Cell>,
    /// The Angel's last flight.
    pub(crate) course: Step,
    angel: Cell,
    turn: u64,
    ending: Option<Ending>,
}

impl Game {
    /// Nothing is eaten, and the Angel is at [`Cell::START`].
    pub fn new(rules: Rules) -> Self {
        let (eaten, course) = Default::default();
        Self { rules, eaten, just_eaten: None, course, angel: Cell::START, turn: 0, ending: None }
    }

    /// Where the Angel is.
    pub fn angel(&self) -> Cell {
        self.angel
    }

    /// How many moves the Devil has made.
    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The Devil's move. Any cell will do: the Angel's own, or one that is eaten already.
    pub fn eat(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell, self.just_eaten.is_none())?;
        self.eaten.insert(cell);
        (self.just_eaten, self.turn) = (Some(cell), self.turn + 1);
        self.ending = (!self.can_fly()).then_some(Ending::Caught);
        Ok(())
    }

    /// The Angel's move: to another, uneaten cell within his power.
    pub fn fly(&mut self, cell: Cell) -> Result<(), IllegalMove> {
        self.check(cell, self.just_eaten.is_some())?;
        let Rules { power, board, is_fool } = self.rules;
        match self.angel.distance(cell) {
            0 => return Err(IllegalMove::StaysPut),
            distance if distance > power => {
                return Err(IllegalMove::OutOfReach { distance, power });
            }
            _ if is_fool && cell.y <= self.angel.y => return Err(IllegalMove::NotNorth),
            _ if self.eaten.contains(cell) => return Err(IllegalMove::Eaten),
            _ => self.course = self.angel.step_to(cell),
        }
        (self.angel, self.just_eaten) = (cell, None);
        self.ending = board.is_some_and(|board| board.is_edge(cell)).then_some(Ending::Escaped);
        Ok(())
    }

    fn check(&self, cell: Cell, is_in_turn: bool) -> Result<(), IllegalMove> {
        if self.ending.is_some() {
            Err(IllegalMove::GameOver)
        } else if !is_in_turn {
            Err(IllegalMove::OutOfTurn)
        } else if !self.rules.area().contains(cell) {
            Err(self.rules.board.map_or(IllegalMove::PastTheLimit, IllegalMove::OffTheBoard))
        } else {
            Ok(())
        }
    }
}
