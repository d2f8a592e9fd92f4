use std::iter;

use crate::{
    Bite, Board, Dimensions, Encode, Game, Position, Positions, Rank, Ranking, Rules, State,
    bars::{self, rules_of_a_bar},
};

/// A position has a move for each cell, so a walk over a long thin board takes quadratic time.
const MOST_CELLS: u64 = 5_000;

/// Chomp on one board, whose positions are known by their numbers.
#[derive(Clone, Debug)]
pub struct Chomp {
    board: Board,
    ranking: Ranking,
    /// On a tall board, the ranking of its transpose. What a position leaves empty, turned flat, has
    /// the opposite rank there, so positions are read and written by their few columns.
    flat: Option<Ranking>,
}

/// A board with too many positions or cells to go through one by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{board} is too large to train or score on: {}", excess(*.board))]
pub struct BoardTooLarge {
    board: Board,
}

fn excess(board: Board) -> String {
    if board.cells() > MOST_CELLS {
        return format!("it has {} cells, and the limit is {MOST_CELLS}", board.cells());
    }
    let (positions, limit) = (board.approximate_positions(), f64::from(u32::MAX));
    format!("it has {positions:.1e} positions, and the limit is {limit:.1e}")
}

impl Chomp {
    /// The game whose positions are those that fit `board`.
    pub fn new(board: Board) -> Result<Self, BoardTooLarge> {
        let ranking = (board.cells() <= MOST_CELLS).then(|| Ranking::new(&board.into()));
        match ranking {
            Some(Ok(ranking)) if ranking.positions() <= u32::MAX.into() => {
                let flat =
                    (board.rows > board.cols).then(|| Ranking::new(&board.transposed().into()));
                Ok(Self { board, ranking, flat: flat.and_then(Result::ok) })
            }
            _ => Err(BoardTooLarge { board }),
        }
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The lengths of a position's rows. The empty board has the first rank, and is no state.
    pub(crate) fn rows(&self, state: State) -> impl Iterator<Item = u32> {
        self.ranking.lengths(0, Rank(state.0 + 1))
    }

    /// The heights of a position's columns, the last first, given the `flat` ranking.
    fn heights(&self, flat: &Ranking, state: State) -> impl Iterator<Item = u32> {
        let empty = flat.lengths(0, Rank(flat.positions() - state.0 - 1)).chain(iter::repeat(0));
        empty.take(self.board.cols as usize).map(|empty| self.board.rows - empty)
    }

    /// The inverse of [`Chomp::heights`], if any cell is left.
    fn of_heights(&self, flat: &Ranking, heights: impl Iterator<Item = u32>) -> Option<State> {
        let offset = |(row, height)| flat.offsets(row)[(self.board.rows - height) as usize];
        (flat.positions() - heights.enumerate().map(offset).sum::<u64>()).checked_sub(1).map(State)
    }

    /// [`Game::each_option`] on a tall board.
    fn each_tall_option(&self, flat: &Ranking, state: State, mut visit: impl FnMut(Bite, State)) {
        let heights = Vec::from_iter(self.heights(flat, state));
        let columns = Vec::from_iter((0..heights.len()).map(|column| flat.offsets(column)));
        for (col, column) in iter::zip(1.., (0..heights.len()).rev()) {
            // The bitten columns are this one and those before it in `heights`, from `lowest` on.
            let (mut child, mut lowest) = (state.0, column);
            for row in (1 + u32::from(col == 1)..heights[column] + 1).rev() {
                while lowest > 0 && heights[lowest - 1] >= row {
                    lowest -= 1;
                }
                let empty = (self.board.rows - row) as usize;
                for offsets in &columns[lowest..column + 1] {
                    child -= offsets[empty + 1] - offsets[empty];
                }
                visit(Bite::new(row, col), State(child));
            }
        }
    }
}

impl Rules for Chomp {
    type Position = State;

    rules_of_a_bar!();

    fn moves(&self, state: &State) -> impl Iterator<Item = Bite> {
        let corners = self.write(state).corners.into_iter().rev();
        bars::bites(corners.map(|corner| (corner.rows, corner.cols)))
    }

    fn children(&self, &state: &State) -> impl Iterator<Item = State> {
        let mut children = Vec::with_capacity(self.action_count().min(1024));
        self.each_option(state, |_, child| children.push(child));
        children.into_iter()
    }

    fn after(&self, &state: &State, bite: Bite) -> Option<State> {
        if self.flat.is_some() {
            return self.read(&self.write(&state).after(bite).ok()??);
        }
        let (mut left, mut is_there) = (0, false);
        for (row, length) in iter::zip(1.., self.rows(state)) {
            is_there |= row == bite.row && (1..=length).contains(&bite.col);
            let kept = if row < bite.row { length } else { length.min(bite.col.saturating_sub(1)) };
            left += self.ranking.offsets(row as usize - 1)[kept as usize];
        }
        left.checked_sub(1).filter(|_| is_there).map(State)
    }

    fn size(&self, &state: &State) -> u64 {
        match &self.flat {
            Some(flat) => self.heights(flat, state).sum::<u32>().into(),
            None => self.rows(state).sum::<u32>().into(),
        }
    }

    fn starts(&self) -> Vec<State> {
        self.board.starts().iter().filter_map(|start| self.read(start)).collect()
    }

    fn canonical(&self, &state: &State) -> State {
        // On a long board most positions have no twin, which is quickly seen.
        let Board { rows, cols } = self.board;
        let is_too_wide = rows < cols && state.0 + 1 >= self.ranking.shapes(0, rows);
        if is_too_wide || cols < rows && self.rows(state).nth(cols as usize).is_some() {
            return state;
        }
        self.board.twin(state, self.read(&self.write(&state).transposed()).unwrap_or(state))
    }

    fn write(&self, &state: &State) -> Position {
        let position = match &self.flat {
            Some(flat) => {
                let heights = Vec::from_iter(self.heights(flat, state));
                Position::from_rows(heights.into_iter().rev()).map(|turned| turned.transposed())
            }
            None => Position::from_rows(self.rows(state)),
        };
        position.expect("the state is one of this game's")
    }

    fn read(&self, position: &Position) -> Option<State> {
        let Some(flat) = &self.flat else {
            return self.ranking.rank(position).map(|Rank(rank)| State(rank - 1));
        };
        let turned = self.board.contains(position.bounds()).then(|| position.transposed())?;
        self.of_heights(flat, (1..=self.board.cols).rev().map(|col| turned.row_length(col)))
    }

    fn nth_move(&self, &state: &State, index: u64) -> Bite {
        bars::nth_bite(self.write(&state).rows(), index)
    }
}

impl Game for Chomp {
    fn state_count(&self) -> u64 {
        self.ranking.positions()
    }

    fn rank(&self, state: State) -> State {
        state
    }

    fn unrank(&self, state: State) -> State {
        state
    }

    fn find_canonical_child(
        &self,
        state: State,
        mut test: impl FnMut(State) -> bool,
    ) -> Option<State> {
        // A position that is too tall to have a twin gains one only by a bite high in its first column.
        let (cols, mut found) = (self.board.cols, None);
        let is_too_tall = self.rows(state).nth(cols as usize).is_some();
        self.each_option(state, |Bite { row, col }, child| {
            if found.is_none() {
                let may_turn = !is_too_tall || col == 1 && row <= cols + 1;
                let twin = if may_turn { self.canonical(&child) } else { child };
                found = test(twin).then_some(twin);
            }
        });
        found
    }

    fn each_option(&self, state: State, mut visit: impl FnMut(Bite, State)) {
        if let Some(flat) = &self.flat {
            return self.each_tall_option(flat, state, visit);
        }
        self.ranking.each_child(0, Rank(state.0 + 1), |bite, Rank(child)| {
            child.checked_sub(1).into_iter().for_each(|child| visit(bite, State(child)));
        });
    }
}

impl Encode for Chomp {
    fn dimensions(&self) -> Dimensions {
        self.board.dimensions()
    }

    fn encode<'a>(&'a self, states: &'a [State]) -> Positions<'a> {
        Positions::Numbered(self, states)
    }

    fn fits(&self, &state: &State) -> bool {
        self.contains(state)
    }
}
