use crate::{Bite, Board, Fault, NotationError, Position, notation};

/// A way of writing boards and bites.
///
/// A bite is written within a *frame*: the board on which its game began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Coords {
    /// Boards as rows x columns, bites as `row,col`, the poison at `1,1`.
    #[default]
    Standard,
    /// Boards as columns x rows, bites as `(column,row)`, the poison at the far corner.
    Puzzle,
}

impl Coords {
    /// The [`Coords::numbers`] of some bites, sorted as they are written.
    pub fn sorted_numbers(self, bites: &[Bite], frame: Board) -> Vec<[u32; 2]> {
        let mut numbers: Vec<_> = bites.iter().map(|&bite| self.numbers(bite, frame)).collect();
        numbers.sort_unstable();
        numbers
    }

    /// Reads a board.
    pub fn read_board(self, text: &str) -> Result<Board, NotationError> {
        text.parse().map(|board| self.turn(board))
    }

    /// Reads a position. Row lengths start with the poison's row in either system.
    pub fn read_position(self, text: &str) -> Result<Position, NotationError> {
        let position: Position = text.parse()?;
        let turned = self == Self::Puzzle && notation::is_board(text);
        Ok(if turned { position.transposed() } else { position })
    }

    /// Reads a bite, which must lie within the frame.
    pub fn read_bite(self, text: &str, frame: Board) -> Result<Bite, NotationError> {
        let written: Bite = text.parse()?;
        if !Position::from(self.turn(frame)).allows(written) {
            return Err(NotationError::new(text, "legal bite", Fault::OffTheBoard));
        }
        Ok(match self {
            Self::Standard => written,
            Self::Puzzle => opposite(written.transposed(), frame),
        })
    }

    /// Writes a board.
    pub fn write_board(self, board: Board) -> String {
        self.turn(board).to_string()
    }

    /// Writes a position: as a board if it is one, else as row lengths.
    pub fn write_position(self, position: &Position) -> String {
        position.as_board().map_or_else(|| position.to_string(), |board| self.write_board(board))
    }

    /// The two numbers of a bite within the frame, in the order in which they are written.
    pub fn numbers(self, bite: Bite, frame: Board) -> [u32; 2] {
        let written = match self {
            Self::Standard => bite,
            Self::Puzzle => opposite(bite, frame).transposed(),
        };
        [written.row, written.col]
    }

    /// Writes a bite within the frame.
    pub fn write_bite(self, bite: Bite, frame: Board) -> String {
        let [first, second] = self.numbers(bite, frame);
        match self {
            Self::Standard => format!("{first},{second}"),
            Self::Puzzle => format!("({first},{second})"),
        }
    }

    fn turn(self, board: Board) -> Board {
        match self {
            Self::Standard => board,
            Self::Puzzle => board.transposed(),
        }
    }
}

/// A cell, counted from the opposite corner.
fn opposite(cell: Bite, frame: Board) -> Bite {
    Bite::new(frame.rows + 1 - cell.row, frame.cols + 1 - cell.col)
}
