use std::{io::Write, ops::Not, path::PathBuf};

use anyhow::{Result, ensure};
use chomp_rules::{Board, Checked, Player, Rules, Written};
use chomp_runs::{AnyBoard, NamedPlayer};
use serde::Serialize;

use super::Session;
use crate::{
    input::{GivenPositions, PLAYER_HELP, Playing, any_board, check_coords},
    render::{output::Output, scores::marks},
};

/// Show the bite that a player takes
#[derive(clap::Args)]
#[command(
    override_usage = "chomp move [OPTIONS] <PLAYER> <POSITION|--batch <FILE>>",
    after_help = "Example: chomp move runs/quick 7,7,3,3"
)]
pub struct ChooseMove {
    #[arg(help = PLAYER_HELP)]
    player: PathBuf,
    #[command(flatten)]
    positions: GivenPositions,
    /// The relative that the position is of, such as 3x3x3 or "nim 1,3,5" [default: a network's]
    #[arg(long)]
    board: Option<String>,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Serialize)]
struct ChoiceJson<'a, P, M> {
    position: &'a P,
    bite: Option<M>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulations: Option<u32>,
    #[serde(skip_serializing_if = "Not::not")]
    supervised: bool,
}

impl ChooseMove {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let coords = out.coords;
        let lab = machine.lab(self.playing.device)?;
        let player = self.playing.players(&lab, &[self.player])?.remove(0);
        let board = self.board.map(|text| any_board(&text, coords)).transpose()?;
        let board =
            board.or(player.board().filter(|trained| matches!(trained, AnyBoard::Relative(_))));
        board.iter().try_for_each(|board| check_coords(board, coords))?;
        let draws = !self.positions.is_batch();
        if let Some(AnyBoard::Relative(relative)) = &board {
            let game = lab.relative(relative)?;
            let read = |text: &str| game.read_position(text).map(|position| position.state());
            let positions = self.positions.read(lab.solver(), read)?;
            return write_moves(
                out,
                &player,
                (&game, player.on_relative(&game)?),
                &positions,
                draws,
            );
        }
        let positions = self.positions.read(lab.solver(), |text| coords.read_position(text))?;
        if let Some(bar) = board.map(|board| board.bar("move")).transpose()? {
            let fit = positions.iter().all(|position| bar.contains(position.bounds()));
            ensure!(fit, "a position does not fit {}", coords.write_board(bar));
        }
        write_moves(out, &player, (&Board::LARGEST, player.on_bars()?), &positions, draws)
    }
}

fn write_moves<R: Rules>(
    out: &mut Output,
    player: &NamedPlayer,
    (rules, chooser): (&R, &dyn Player<R>),
    positions: &[R::Position],
    draws: bool,
) -> Result<()> {
    let moves = Checked(rules, chooser).choose(positions)?;
    let (coords, simulations) = (out.coords, Some(player.simulations).filter(|&count| count > 0));
    let (supervised, marks) = (player.is_supervised(), marks(player));
    for (position, step) in positions.iter().zip(moves) {
        let position = &rules.write(position);
        let step = step.or(position.last_move());
        if out.wants_json {
            let bite = step.map(|step| position.label(step, coords));
            out.json(&ChoiceJson { position, bite, simulations, supervised })?;
            continue;
        }
        let deed = step.map(|step| format!("bites {}", position.write_move(step, coords)));
        let deed = deed.as_deref().unwrap_or("has no move, and has lost");
        writeln!(out, "{}: {deed}{marks}", position.written(coords))?;
        if draws {
            write!(out, "\n{}", position.picture(step.as_slice(), coords))?;
        }
    }
    Ok(())
}
