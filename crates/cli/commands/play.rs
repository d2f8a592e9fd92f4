mod bar;
mod relative;

use std::path::PathBuf;

use anyhow::Result;
use chomp_rules::{Board, Side};
use chomp_runs::AnyBoard;

use super::Context;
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
    /// Let your opponent bite first
    #[arg(long)]
    second: bool,
    #[command(flatten)]
    playing: Playing,
}

impl Play {
    pub fn run(self, Context { out, machine }: &mut Context) -> Result<()> {
        let solver = machine.solver();
        let lab = machine.lab(solver.clone(), self.playing.device)?;
        let opponent = &self.playing.entrants(&lab, &[self.player])?[0];
        let usual = Board::new(USUAL_BAR.0, USUAL_BAR.1)?;
        let board = match (&self.board, opponent.board()) {
            (Some(text), _) => any_board(text, out.coords)?,
            (None, Some(AnyBoard::Chomp(trained))) => usual.overlap(trained).into(),
            (None, trained) => trained.unwrap_or(usual.into()),
        };
        check_coords(&board, out.coords)?;
        let you = Side::to_move_after(self.second.into());
        match &board {
            AnyBoard::Relative(game) => relative::play(out, game, opponent, &solver, you),
            _ => bar::play(out, board.bar("play")?, opponent, &solver, you),
        }
    }
}
