//! The one place that decides what is too large to score in full.

use chomp_rules::{Board, Chomp, Game, Outline};

use crate::{AnyBoard, Lab, LabError, LoadedNetwork, NamedPlayer};

/// A box that stands in for a larger board is no reason to wait.
const MOST_POSITIONS_IN_A_BOX: f64 = 12.5e6;
/// A pass over more outlines than this, or over positions of any other kind, is slow long before it
/// fills the memory. So it is held to the limit of a job that keeps tables.
const MOST_QUICK_POSITIONS: f64 = 1e9;

/// What a job holds for each position of its board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    bytes: f64,
    /// Whether it is quick on any number of outlines.
    streams: bool,
}

impl Footprint {
    /// The truth alone, which is all that the judge holds for a perfect value network. If it turns
    /// out to need a table, the judge asks for that memory then.
    pub const TRUTH: Self = Self { bytes: 0.15, streams: true };
    /// The truth, the certificate, and a player's moves or logits.
    pub const PLAYER: Self = Self { bytes: 2.75, streams: false };
    /// What takes more for each position: a search, an engine, a row, a split or a discovery.
    pub const TABLES: Self = Self { bytes: 40.0, streams: false };

    pub fn of(players: &[NamedPlayer]) -> Self {
        if let [player] = players
            && let Some(network) = player.network().and_then(LoadedNetwork::on_bars)
            && network.is_greedy()
            && Outline::covers(*network.home())
        {
            return Self::TRUTH;
        }
        let keeps_more =
            |player: &NamedPlayer| player.simulations > 0 || player.external().is_some();
        let first = if players.iter().any(keeps_more) { Self::TABLES } else { Self::PLAYER };
        let others = Self::PLAYER.bytes * players.len().saturating_sub(1) as f64;
        Self { bytes: first.bytes + others, ..first }
    }
}

impl Lab {
    /// The memory that a job takes to go through every position, if that is within the limit.
    pub(crate) fn check_scoring(
        &self,
        board: &AnyBoard,
        footprint: Footprint,
    ) -> Result<f64, LabError> {
        let positions = match board {
            AnyBoard::Chomp(bar) if Outline::covers(*bar) => bar.approximate_positions(),
            AnyBoard::Chomp(bar) => Chomp::new(*bar)?.state_count() as f64,
            AnyBoard::Relative(relative) => self.relative(relative)?.state_count() as f64,
        };
        let is_quick =
            board.bar("").is_ok_and(Outline::covers) && positions <= MOST_QUICK_POSITIONS;
        let each = match is_quick || footprint.streams {
            true => footprint.bytes,
            false => footprint.bytes.max(Footprint::TABLES.bytes),
        };
        self.context().memory().check(format_args!("scoring {board}"), positions * each)?;
        Ok(positions * each)
    }

    /// A board itself, unless it is a bar too large to score in full. Then it is the
    /// [box inside](Lab::box_inside) it.
    pub fn board_to_score(&self, board: &AnyBoard) -> AnyBoard {
        match board {
            AnyBoard::Chomp(bar) if self.check_scoring(board, Footprint::PLAYER).is_err() => {
                self.box_inside(*bar).into()
            }
            _ => board.clone(),
        }
    }

    /// The largest box inside a bar, as square as may be, that can be scored in a moment.
    pub fn box_inside(&self, mut bar: Board) -> Board {
        let most =
            MOST_POSITIONS_IN_A_BOX.min(self.context().memory().0 as f64 / Footprint::TABLES.bytes);
        while bar.approximate_positions() > most
            && let (rows, cols) = (bar.rows(), bar.cols())
            && let Ok(smaller) =
                if rows >= cols { Board::new(rows - 1, cols) } else { Board::new(rows, cols - 1) }
        {
            bar = smaller;
        }
        bar
    }

    /// The board to score some players on, if there are networks among them: the largest bar that
    /// they all fit, or a box inside it if it is vast, or else the smallest of their relatives.
    pub fn common_board(&self, players: &[NamedPlayer]) -> Option<AnyBoard> {
        let networks = players.iter().filter_map(NamedPlayer::network);
        match networks.clone().filter_map(|network| network.game.bar).reduce(Board::overlap) {
            Some(bar) if Chomp::new(bar).is_err() => Some(self.board_to_score(&bar.into())),
            Some(bar) => Some(bar.into()),
            None => {
                Some(networks.min_by(|a, b| a.game.states.total_cmp(&b.game.states))?.board.clone())
            }
        }
    }
}
