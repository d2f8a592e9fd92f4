//! The games of the lab. A new one is a variant of [`AnyBoard`], and an arm of each `match` on that.

mod any_board;
mod words;

use chomp_posets::{PosetGame, Relative, Remains};
use chomp_rules::{Bite, Coords, Player, Position, Rules};
use chomp_solver::Solvable;

pub use self::{
    any_board::{AnyBoard, BoardError},
    words::Words,
};
use crate::{Lab, LabError, NamedPlayer};

/// A position of Chomp or of a relative, as a person gave it.
#[derive(Clone, Debug)]
pub enum AnyPosition {
    /// A position of Chomp.
    Bar(Position),
    /// A position of a relative.
    Relative(Remains),
}

impl AnyPosition {
    /// The position, if it is one of Chomp.
    pub fn bar(&self) -> Option<&Position> {
        if let Self::Bar(bar) = self { Some(bar) } else { None }
    }

    fn remains(&self) -> Option<&Remains> {
        if let Self::Relative(remains) = self { Some(remains) } else { None }
    }
}

/// A board whose rules are known by their type. A command makes one, and is generic from there on.
pub(crate) struct LabGame<'a, R: Rules> {
    pub lab: &'a Lab,
    pub board: &'a AnyBoard,
    pub rules: R,
    player: for<'p> fn(&'p NamedPlayer, &R) -> Result<&'p dyn Player<R>, LabError>,
    written: fn(&AnyPosition) -> Option<&R::Written>,
}

impl<R: Rules> LabGame<'_, R> {
    /// A named player, unless it cannot play this game.
    pub fn player<'p>(&self, named: &'p NamedPlayer) -> Result<&'p dyn Player<R>, LabError> {
        (self.player)(named, &self.rules)
    }

    /// A position, if it is one of this game's.
    pub fn read(&self, position: &AnyPosition) -> Option<R::Position> {
        self.rules.read((self.written)(position)?)
    }
}

impl Lab {
    /// A bar, under any of Chomp's rules.
    pub(crate) fn bar_game<'a, R>(&'a self, board: &'a AnyBoard, rules: R) -> LabGame<'a, R>
    where
        R: Solvable<Written = Position, Move = Bite>,
    {
        LabGame {
            lab: self,
            board,
            rules,
            player: |named, _| named.on_bars(),
            written: AnyPosition::bar,
        }
    }

    pub(crate) fn relative_game<'a>(
        &'a self,
        board: &'a AnyBoard,
        relative: &Relative,
    ) -> Result<LabGame<'a, PosetGame>, LabError> {
        let (rules, player) = (self.relative(relative)?, NamedPlayer::on_relative);
        Ok(LabGame { lab: self, board, rules, player, written: AnyPosition::remains })
    }

    /// What reads the positions of a board's game. Those of a bar may be of any size.
    pub fn position_reader(
        &self,
        board: &AnyBoard,
        coords: Coords,
    ) -> Result<impl Fn(&str) -> Result<AnyPosition, BoardError> + use<>, LabError> {
        let game = board.relative().map(|relative| self.relative(relative)).transpose()?;
        Ok(move |text: &str| {
            Ok(match &game {
                Some(game) => AnyPosition::Relative(game.read_position(text)?),
                None => AnyPosition::Bar(coords.read_position(text)?),
            })
        })
    }
}

/// Evaluates generic code with the numbered [`LabGame`] of an [`AnyBoard`].
macro_rules! with_game {
    ($lab:expr, $board:expr, |$game:ident| $body:expr) => {
        match $board {
            board @ $crate::AnyBoard::Chomp(bar)
                if let Some(rules) = chomp_rules::Outlines::new(*bar) =>
            {
                let $game = $lab.bar_game(board, rules);
                $body
            }
            board @ $crate::AnyBoard::Chomp(bar) => {
                let $game = $lab.bar_game(board, chomp_rules::Chomp::new(*bar)?);
                $body
            }
            board @ $crate::AnyBoard::Relative(relative) => {
                let $game = $lab.relative_game(board, relative)?;
                $body
            }
        }
    };
}
pub(crate) use with_game;
