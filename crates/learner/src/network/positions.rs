//! Positions of any game, as a body is shown them.

use std::borrow::Cow;

use chomp_rules::{Bar, Board, Game, Numbered, Outline, Rules, State};

/// The sizes of a game that a body may depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Dimensions {
    pub features: usize,
    pub grid: [usize; 2],
    pub moves: usize,
    pub bar: Option<Board>,
}

/// Rules whose positions can be shown to a network.
pub(crate) trait Visible: Rules {
    fn dimensions(&self) -> Dimensions;

    fn show<'a>(&'a self, positions: &'a [Self::Position]) -> Positions<'a>;
}

impl<G: Game> Visible for Numbered<'_, G> {
    fn dimensions(&self) -> Dimensions {
        let game = self.0;
        let (features, moves) = (game.feature_count(), game.move_count());
        Dimensions { features, grid: game.grid(), moves, bar: game.bar() }
    }

    fn show<'a>(&'a self, states: &'a [State]) -> Positions<'a> {
        Positions::States(self.0, states)
    }
}

impl Visible for Bar {
    fn dimensions(&self) -> Dimensions {
        let grid = [self.board().rows() as usize, self.board().cols() as usize];
        let (features, moves) = (self.feature_count(), grid[0] * grid[1]);
        Dimensions { features, grid, moves, bar: Some(self.board()) }
    }

    fn show<'a>(&'a self, outlines: &'a [Outline]) -> Positions<'a> {
        Positions::Outlines(self, outlines)
    }
}

/// The part of a [`Game`] that describes a state, with its types erased, so that each body is
/// compiled once.
pub(crate) trait Describe: Sync {
    fn features(&self, state: State, features: &mut [f32]);
    fn cells(&self, state: State, cells: &mut [f32]);
    fn edge(&self, state: State) -> Option<Outline>;
}

impl<G: Game> Describe for G {
    fn features(&self, state: State, features: &mut [f32]) {
        self.write_features(state, features);
    }

    fn cells(&self, state: State, cells: &mut [f32]) {
        self.write_grid(state, cells);
    }

    fn edge(&self, state: State) -> Option<Outline> {
        self.outline(state)
    }
}

/// Some positions. Each body reads of them what its encoding needs.
#[derive(Clone, Copy)]
pub(crate) enum Positions<'a> {
    States(&'a dyn Describe, &'a [State]),
    Outlines(&'a Bar, &'a [Outline]),
}

impl<'a> Positions<'a> {
    pub fn len(self) -> usize {
        match self {
            Self::States(_, states) => states.len(),
            Self::Outlines(_, outlines) => outlines.len(),
        }
    }

    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> + Send {
        (0..self.len()).step_by(size).map(move |first| {
            let range = first..self.len().min(first + size);
            match self {
                Self::States(game, states) => Self::States(game, &states[range]),
                Self::Outlines(bar, outlines) => Self::Outlines(bar, &outlines[range]),
            }
        })
    }

    /// Sets the game's own features of one of them. They arrive as zeros.
    pub fn write_features(self, index: usize, features: &mut [f32]) {
        match self {
            Self::States(game, states) => game.features(states[index], features),
            Self::Outlines(bar, outlines) => bar.write_features(outlines[index], features),
        }
    }

    /// Sets the cells that one of them has, row by row. They arrive as zeros.
    pub fn write_cells(self, index: usize, cells: &mut [f32]) {
        match self {
            Self::States(game, states) => game.cells(states[index], cells),
            Self::Outlines(bar, outlines) => bar.write_grid(outlines[index], cells),
        }
    }

    pub fn outlines(self) -> Cow<'a, [Outline]> {
        match self {
            Self::States(game, states) => {
                let outline = |&state| game.edge(state).expect("the shape has been checked");
                states.iter().map(outline).collect()
            }
            Self::Outlines(_, outlines) => outlines.into(),
        }
    }
}
