use std::io;

use anyhow::{Result, bail};
use chomp_posets::Element;
use chomp_rules::{Board, Drawing};
use chomp_solver::{JudgedBite, ReplayError};

use super::Session;
use crate::{
    render::output::{Output, bite_words},
    render::verdicts::{self, Judged},
};

/// Judge each bite of a game
#[derive(clap::Args)]
#[command(after_help = "Example: chomp replay 7x4 4,2 3,4 6,4 7,3 7,4 --coords puzzle")]
pub struct ReplayGame {
    /// Where the game starts: a bar such as 4x7, or row lengths such as 7,7,3,3
    #[arg(value_name = "POSITION")]
    start: String,
    /// The bites of both players, in order
    #[arg(value_name = "BITE")]
    bites: Vec<String>,
}

impl ReplayGame {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let coords = out.coords;
        let start = coords.read_position(&self.start)?;
        let board = start.bounds();
        let bites = self
            .bites
            .iter()
            .map(|text| coords.read_bite(text, board))
            .collect::<Result<Vec<_>, _>>()?;
        let replay = match machine.solver().replay_from(start, &bites) {
            Err(ReplayError::Illegal { index }) => {
                let bite = coords.write_bite(bites[index], board);
                bail!("move {} is illegal: the cell {bite} has been eaten", index + 1)
            }
            other => other?,
        };
        Ok(write_verdicts(out, board, &replay, true)?)
    }
}

pub(super) fn write_verdicts(
    out: &mut Output,
    board: Board,
    replay: &chomp_solver::Replay,
    with_drawings: bool,
) -> io::Result<()> {
    let coords = out.coords;
    let judged = |JudgedBite { position, bite, verdict, winning_bites, .. }: &JudgedBite| Judged {
        bite: Element::Cell(coords.numbers(*bite, board).into()),
        verdict: *verdict,
        written: coords.write_bite(*bite, board),
        winning: (!winning_bites.is_empty()).then(|| bite_words(winning_bites, coords, board)),
        drawing: with_drawings
            .then(|| Drawing::new(position, coords).within(board).marking(&[*bite]).to_string()),
    };
    verdicts::write(out, replay.moves.iter().map(judged).collect(), replay.loser, "eats the poison")
}
