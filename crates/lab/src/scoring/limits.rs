//! Which boards can be scored in full.

use chomp_judge::scoring_bytes;
use chomp_rules::{Board, Game};

use crate::{AnyBoard, Entrant, Lab, LabError, games::GameBoard};

/// A box that stands in for a larger board is no reason to fill the memory.
const MOST_BYTES_FOR_A_BOX: f64 = 500e6;

impl Lab {
    /// The largest board that all the networks among the players fit, if there are any. Of
    /// relatives, it is the smallest that one of them was trained on.
    pub fn common_board(entrants: &[Entrant<'_>]) -> Option<AnyBoard> {
        let networks = entrants.iter().filter_map(|entrant| entrant.network().ok());
        let bars = networks.clone().filter_map(|network| network.board.bar("").ok());
        let smallest =
            || Some(networks.min_by(|a, b| a.positions.total_cmp(&b.positions))?.board.clone());
        bars.reduce(Board::overlap).map(AnyBoard::Chomp).or_else(smallest)
    }

    /// A board itself, unless it is a bar too large to score in full. Then it is the largest box
    /// inside it, as square as may be, that can be scored in half a gigabyte.
    pub fn board_to_score(&self, board: &AnyBoard) -> AnyBoard {
        match board {
            AnyBoard::Chomp(bar) if self.game_to_score(bar, 1).is_err() => {
                self.box_inside(*bar).into()
            }
            _ => board.clone(),
        }
    }

    pub(crate) fn box_inside(&self, mut bar: Board) -> Board {
        let most = MOST_BYTES_FOR_A_BOX.min(self.budget.0 as f64);
        while scoring_bytes(bar.approximate_positions(), 1) > most
            && let (rows, cols) = (bar.rows(), bar.cols())
            && let Ok(smaller) =
                if rows >= cols { Board::new(rows - 1, cols) } else { Board::new(rows, cols - 1) }
        {
            bar = smaller;
        }
        bar
    }

    pub(crate) fn game_to_score<B: GameBoard>(
        &self,
        board: &B,
        players: usize,
    ) -> Result<B::Game, LabError> {
        let game = board.game()?;
        let needed = scoring_bytes(game.state_count().into(), players);
        self.budget.check(format_args!("scoring {}", board.name()), needed)?;
        Ok(game)
    }
}
