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
    let positions = board.approximate_positions();
    let bytes = positions * size_of::<u32>() as f64;
    format!(
        "its {positions:.1e} positions need over {bytes:.1e} bytes of memory, and the limit is {} positions",
        u32::MAX
    )
}

impl Chomp {
    /// The game whose positions are those that fit `board`.
    pub fn new(board: Board) -> Result<Self, BoardTooLarge> {
        let ranking = (board.cells() <= MOST_CELLS).then(|| Ranking::new(&board.into()));
        match ranking {
            Some(Ok(ranking)) if ranking.positions() <= u32::MAX.into() => {
                Ok(Self { board, ranking })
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
}

impl Rules for Chomp {
    type Position = State;

    rules_of_a_bar!();

    fn moves(&self, &state: &State) -> impl Iterator<Item = Bite> {
        bars::bites_of_rows(self.rows(state))
    }

    fn children(&self, &state: &State) -> impl Iterator<Item = State> {
        let mut children = Vec::with_capacity(self.action_count().min(1024));
        self.ranking.each_child(0, Rank(state.0 + 1), |_, Rank(child)| {
            children.extend(child.checked_sub(1).map(State));
        });
        children.into_iter()
    }

    fn after(&self, &state: &State, bite: Bite) -> Option<State> {
        let (mut left, mut is_there) = (0, false);
        for (row, length) in iter::zip(1.., self.rows(state)) {
            is_there |= row == bite.row && (1..=length).contains(&bite.col);
            let kept = if row < bite.row { length } else { length.min(bite.col.saturating_sub(1)) };
            left += self.ranking.offsets(row as usize - 1)[kept as usize];
        }
        left.checked_sub(1).filter(|_| is_there).map(State)
    }

    fn size(&self, &state: &State) -> u64 {
        self.rows(state).sum::<u32>().into()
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
        Position::from_rows(self.rows(state)).expect("the state is one of this game's")
    }

    fn read(&self, position: &Position) -> Option<State> {
        self.ranking.rank(position).map(|Rank(rank)| State(rank - 1))
    }

    fn nth_move(&self, &state: &State, index: u64) -> Bite {
        bars::nth_bite(self.rows(state), index)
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

    fn each_option(&self, state: State, mut visit: impl FnMut(Bite, State)) {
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
