mod bar;
mod relative;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use chomp_rules::{Board, Side};
use chomp_runs::AnyBoard;

use super::Session;
use crate::input::{PLAYER_HELP, Playing, any_board, check_coords};

const USUAL_BAR: (u32, u32) = (5, 7);

/// Play a game in the terminal
#[derive(clap::Args)]
#[command(after_help = "Example: chomp play exact --board 4x7 --second")]
pub struct Play {
    #[arg(default_value = "pretrained", help = PLAYER_HELP)]
    player: PathBuf,
    /// The board: 4x7, 3x3x3, "divisor 720", "nim 1,3,5" or "poset FILE"
    /// [default: as much of 5x7 as a network fits, or the relative that it was trained on]
    #[arg(long)]
    board: Option<String>,
    /// Start from this position, such as 7,7,3,3, and not from the whole board
    #[arg(long, value_name = "POSITION", alias = "from")]
    position: Option<String>,
    /// Let your opponent bite first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    playing: Playing,
}

impl Play {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let lab = machine.lab(self.playing.device)?;
        let opponent = &self.playing.players(&lab, &[self.player])?[0];
        let usual = Board::new(USUAL_BAR.0, USUAL_BAR.1)?;
        let board = match (&self.board, opponent.board()) {
            (Some(text), _) => any_board(text, out.coords)?,
            (None, Some(AnyBoard::Chomp(trained))) => usual.overlap(trained).into(),
            (None, trained) => trained.unwrap_or(usual.into()),
        };
        check_coords(&board, out.coords)?;
        let you = Side::to_move_after(self.second.into());
        let position = self.position.as_deref();
        if let AnyBoard::Relative(game) = &board {
            return relative::play(out, lab.relative(game)?, position, opponent, lab.solver(), you);
        }
        let bar = board.bar("play")?;
        let start = position.map_or(Ok(bar.into()), |text| out.coords.read_position(text))?;
        let frame = if self.board.is_some() { bar } else { start.bounds() };
        ensure!(
            frame.contains(start.bounds()),
            "{start} does not fit the board {}",
            board.written(out.coords)
        );
        bar::play(out, frame, start, opponent, lab.solver(), you)
    }
}
