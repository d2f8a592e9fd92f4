//! Positions of any game, as a network is shown them.

use std::{borrow::Cow, fmt};

use crate::{Board, Chomp, Outline, Position, Rules, State, features};

/// Rules whose positions can be shown to a network.
pub trait Encode: Rules {
    /// The sizes that a network for this game depends on.
    fn dimensions(&self) -> Dimensions;

    /// Some positions with their type erased, so that each network is compiled once.
    fn encode<'a>(&'a self, positions: &'a [Self::Position]) -> Positions<'a>;

    /// Whether a position lies on the board, so that a network's inputs cover it.
    fn fits(&self, position: &Self::Position) -> bool;
}

/// The sizes of a game that a network may depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimensions {
    /// The number of its positions, rounded if it is large.
    pub states: f64,
    /// The number of its hand-made inputs.
    pub features: usize,
    /// The rows and columns of a position as a picture.
    pub grid: [usize; 2],
    /// The number of its actions.
    pub moves: usize,
    /// The board, if the game is Chomp.
    pub bar: Option<Board>,
}

/// Sets a network's inputs for a relative's position. They arrive as zeros.
#[expect(clippy::type_complexity, reason = "the fields are its names")]
pub struct FeatureWriter {
    /// Sets the hand-made inputs.
    pub features: Box<dyn Fn(State, &mut [f32]) + Send + Sync>,
    /// Sets to 1 the input of each element that is left.
    pub cells: Box<dyn Fn(State, &mut [f32]) + Send + Sync>,
}

impl fmt::Debug for FeatureWriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FeatureWriter")
    }
}

/// A batch of positions. Each network reads of them what its inputs need.
#[derive(Clone, Copy, Debug)]
pub enum Positions<'a> {
    /// Bars of any size, for a network of this board.
    Bars(Board, &'a [Position]),
    /// Small bars, for a network of this board.
    Outlines(Board, &'a [Outline]),
    /// Bars, by their numbers.
    Numbered(&'a Chomp, &'a [State]),
    /// Positions of a relative, by their numbers.
    Relative(&'a FeatureWriter, &'a [State]),
}

const CHECKED: &str = "a network is shown only what is within its reach";

#[expect(clippy::len_without_is_empty, reason = "a batch is counted, and never tested")]
impl<'a> Positions<'a> {
    /// The number of positions.
    pub fn len(self) -> usize {
        match self {
            Self::Bars(_, bars) => bars.len(),
            Self::Outlines(_, outlines) => outlines.len(),
            Self::Numbered(_, states) | Self::Relative(_, states) => states.len(),
        }
    }

    /// The board whose cells number the actions, in a game of bars.
    pub fn board(self) -> Option<Board> {
        match self {
            Self::Bars(home, _) | Self::Outlines(home, _) => Some(home),
            Self::Numbered(game, _) => Some(game.board()),
            Self::Relative(..) => None,
        }
    }

    /// The batch in parts of up to `size` positions.
    pub fn chunks(self, size: usize) -> impl Iterator<Item = Self> + Send {
        (0..self.len()).step_by(size).map(move |first| {
            let range = first..self.len().min(first + size);
            match self {
                Self::Bars(home, bars) => Self::Bars(home, &bars[range]),
                Self::Outlines(home, outlines) => Self::Outlines(home, &outlines[range]),
                Self::Numbered(game, states) => Self::Numbered(game, &states[range]),
                Self::Relative(writer, states) => Self::Relative(writer, &states[range]),
            }
        })
    }

    /// One of the positions, in a game of bars.
    pub fn bar(self, index: usize) -> Cow<'a, Position> {
        match self {
            Self::Bars(_, bars) => Cow::Borrowed(&bars[index]),
            Self::Outlines(_, outlines) => Cow::Owned(outlines[index].into()),
            Self::Numbered(game, states) => Cow::Owned(game.write(&states[index])),
            Self::Relative(..) => unreachable!("{CHECKED}"),
        }
    }

    /// Appends the row lengths of one of the positions, in a game of bars.
    pub fn push_rows(self, index: usize, lengths: &mut Vec<u32>) {
        match self {
            Self::Outlines(_, outlines) => lengths.extend(outlines[index].rows()),
            Self::Numbered(game, states) => lengths.extend(game.rows(states[index])),
            _ => lengths.extend(self.bar(index).rows()),
        }
    }

    /// Sets the hand-made inputs of one of the positions. They arrive as zeros.
    pub fn write_features(self, index: usize, inputs: &mut [f32]) {
        match self {
            Self::Relative(writer, states) => (writer.features)(states[index], inputs),
            Self::Numbered(game, states) => {
                features::write_features(game.board(), game.rows(states[index]), inputs);
            }
            Self::Bars(home, _) | Self::Outlines(home, _) => {
                features::write_features(home, self.bar(index).rows(), inputs);
            }
        }
    }

    /// Sets the picture of one of the positions: a bar's cells, or a relative's features.
    pub fn write_grid(self, index: usize, cells: &mut [f32]) {
        match self {
            Self::Relative(..) => self.write_features(index, cells),
            _ => self.write_cells(index, cells),
        }
    }

    /// Sets to 1 each cell or element that one of the positions has, in the order of the actions.
    pub fn write_cells(self, index: usize, cells: &mut [f32]) {
        match self {
            Self::Relative(writer, states) => (writer.cells)(states[index], cells),
            Self::Numbered(game, states) => {
                features::write_grid(game.board(), game.rows(states[index]), cells);
            }
            Self::Bars(home, bars) => features::write_grid(home, bars[index].rows(), cells),
            Self::Outlines(home, outlines) => {
                features::write_grid(home, outlines[index].rows(), cells)
            }
        }
    }

    /// The positions, in a game of bars of up to 32x32.
    pub fn outlines(self) -> Cow<'a, [Outline]> {
        let outline = |index| Outline::of(&self.bar(index)).expect(CHECKED);
        match self {
            Self::Outlines(_, outlines) => outlines.into(),
            Self::Numbered(game, states) => {
                states.iter().map(|&state| Outline::from_rows(game.rows(state))).collect()
            }
            _ => (0..self.len()).map(outline).collect(),
        }
    }
}
