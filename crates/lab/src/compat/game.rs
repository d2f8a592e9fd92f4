use chomp_posets::PosetGame;
use chomp_rules::{Board, Chomp, Game, Outline, State};
use chomp_solver::Solver;

use super::position::{AnyMove, AnyPosition};
use crate::{AnyBoard, LabError};

/// The game of an [`AnyBoard`].
#[deprecated = "write code that is generic over `Game`"]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AnyGame {
    /// Chomp.
    Chomp(Chomp),
    /// One of its relatives.
    Relative(PosetGame),
}

impl AnyGame {
    /// Numbers a board's positions, unless they are too many.
    pub fn new(board: &AnyBoard, solver: &Solver) -> Result<Self, LabError> {
        Ok(match board {
            AnyBoard::Relative(relative) => Self::Relative(PosetGame::new(relative, solver)?),
            other => Self::Chomp(Chomp::new(other.bar("`AnyGame`")?)?),
        })
    }

    /// Its board.
    pub fn board(&self) -> AnyBoard {
        match self {
            Self::Chomp(game) => AnyBoard::Chomp(game.board()),
            Self::Relative(game) => AnyBoard::Relative(game.relative().clone()),
        }
    }
}

macro_rules! delegate {
    ($(fn $name:ident(&self $(, $argument:ident: $type:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&self $(, $argument: $type)*) $(-> $result)? {
            match self {
                Self::Chomp(game) => game.$name($($argument),*),
                Self::Relative(game) => game.$name($($argument),*),
            }
        }
    )*};
}

impl Game for AnyGame {
    type Position = AnyPosition;
    type Move = AnyMove;

    delegate! {
        fn state_count(&self) -> u32;
        fn starts(&self) -> Vec<State>;
        fn size(&self, state: State) -> u32;
        fn canonical(&self, state: State) -> State;
        fn mirrored_child(&self, state: State, of_twin: State) -> Option<State>;
        fn move_count(&self) -> usize;
        fn bar(&self) -> Option<Board>;
        fn outline(&self, state: State) -> Option<Outline>;
        fn feature_count(&self) -> usize;
        fn write_features(&self, state: State, features: &mut [f32]);
        fn grid(&self) -> [usize; 2];
        fn write_grid(&self, state: State, cells: &mut [f32]);
    }

    fn position(&self, state: State) -> AnyPosition {
        match self {
            Self::Chomp(game) => AnyPosition::Chomp(game.position(state)),
            Self::Relative(game) => AnyPosition::Relative(game.position(state)),
        }
    }

    fn state(&self, position: &AnyPosition) -> Option<State> {
        match (self, position) {
            (Self::Chomp(game), AnyPosition::Chomp(position)) => game.state(position),
            (Self::Relative(game), AnyPosition::Relative(position)) => game.state(position),
            _ => None,
        }
    }

    fn each_move(&self, state: State, mut visit: impl FnMut(AnyMove, State)) {
        match self {
            Self::Chomp(game) => game.each_move(state, |bite, to| visit(AnyMove::Chomp(bite), to)),
            Self::Relative(game) => {
                game.each_move(state, |take, to| visit(AnyMove::Relative(take), to));
            }
        }
    }

    fn move_index(&self, step: AnyMove) -> usize {
        match (self, step) {
            (Self::Chomp(game), AnyMove::Chomp(bite)) => game.move_index(bite),
            (Self::Relative(game), AnyMove::Relative(take)) => game.move_index(take),
            _ => panic!("{step} is a move of another game"),
        }
    }
}
