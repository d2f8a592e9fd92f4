//! The one place that decides what is too large to score in full.

use chomp_rules::{Board, Chomp, Game};

use crate::{AnyBoard, Lab, LabError, NamedPlayer};

/// A network's logit, the certificate, and what the allocator keeps beside them.
const BYTES_A_POSITION: usize = 32;
const BYTES_A_STRATEGY: usize = 8;
/// A box that stands in for a larger board is no reason to fill the memory.
const MOST_BYTES_FOR_A_BOX: f64 = 500e6;

fn bytes(positions: f64, players: usize) -> f64 {
    positions * (BYTES_A_POSITION + players * BYTES_A_STRATEGY) as f64
}

impl Lab {
    /// The memory that it takes to score so many players on every position, if that is within the limit.
    pub(crate) fn check_scoring(&self, board: &AnyBoard, players: usize) -> Result<f64, LabError> {
        let positions = match board {
            AnyBoard::Chomp(bar) => Chomp::new(*bar)?.state_count(),
            AnyBoard::Relative(relative) => self.relative(relative)?.state_count(),
        };
        let bytes = bytes(positions as f64, players);
        self.context().memory().check(format_args!("scoring {board}"), bytes)?;
        Ok(bytes)
    }

    /// A board itself, unless it is a bar too large to score in full. Then it is the
    /// [box inside](Lab::box_inside) it.
    pub fn board_to_score(&self, board: &AnyBoard) -> AnyBoard {
        match board {
            AnyBoard::Chomp(bar) if self.check_scoring(board, 1).is_err() => {
                self.box_inside(*bar).into()
            }
            _ => board.clone(),
        }
    }

    /// The largest box inside a bar, as square as may be, that can be scored in half a gigabyte.
    pub fn box_inside(&self, mut bar: Board) -> Board {
        let most = MOST_BYTES_FOR_A_BOX.min(self.context().memory().0 as f64);
        while bytes(bar.approximate_positions(), 1) > most
            && let (rows, cols) = (bar.rows(), bar.cols())
            && let Ok(smaller) =
                if rows >= cols { Board::new(rows - 1, cols) } else { Board::new(rows, cols - 1) }
        {
            bar = smaller;
        }
        bar
    }

    /// The board to score some players on, if there are networks among them: the largest bar that
    /// they all fit, or a box inside it if it has no numbering, or else the smallest of their relatives.
    pub fn common_board(&self, players: &[NamedPlayer]) -> Option<AnyBoard> {
        let networks = players.iter().filter_map(NamedPlayer::network);
        match networks.clone().filter_map(|network| network.game.bar).reduce(Board::overlap) {
            Some(bar) if Chomp::new(bar).is_err() => Some(self.box_inside(bar).into()),
            Some(bar) => Some(bar.into()),
            None => {
                Some(networks.min_by(|a, b| a.game.states.total_cmp(&b.game.states))?.board.clone())
            }
        }
    }
}
