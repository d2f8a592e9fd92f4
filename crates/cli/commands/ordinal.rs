mod game;

use std::io::{self, Write};

use anyhow::{Context as _, Result, ensure};
use chomp_posets::{OrdinalBoard, OrdinalCell, OrdinalGround, OrdinalOutcome, OrdinalSolution};
use chomp_rules::{Coords, Outcome, Side};
use serde::Serialize;

use super::Session;
use crate::render::output::Output;

const NUMBERING: &str =
    "Cells count 1, 2, 3, ..., w, w+1, ...: cell w is the first after all the finite ones.";

/// Say what is known about a board with infinite sides, or play on one
#[derive(clap::Args)]
#[command(after_help = format!(
    "Example:\n  chomp ordinal '2x(w+4)'\n  chomp ordinal '2x(w+4)' --play --second\n\n{NUMBERING}"
))]
pub struct SolveOrdinal {
    /// Any number of sides, with w for omega, such as 2x(w+4), 3xw^w or 2x2xw^3
    #[arg(required = true, allow_negative_numbers = true)]
    board: Vec<String>,
    /// Play two rows, or two columns, against a perfect opponent
    #[arg(long)]
    play: bool,
    /// Let your opponent bite first
    #[arg(long, requires = "play")]
    second: bool,
}

#[derive(Serialize)]
struct OrdinalJson<'a> {
    board: &'a OrdinalBoard,
    outcome: OrdinalOutcome,
    winning_moves: Option<Vec<&'a OrdinalCell>>,
    leaves: Option<Vec<&'a [OrdinalBoard]>>,
    complete: bool,
    ground: OrdinalGround,
    taller_loss: Option<&'a OrdinalBoard>,
}

impl SolveOrdinal {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        ensure!(
            out.coords == Coords::Standard,
            "--coords puzzle counts from the far corner, which an ordinal board need not have"
        );
        let board: OrdinalBoard = self.board.join(" ").parse().context("cannot read the board")?;
        if self.play {
            return game::play(out, &board, Side::to_move_after(self.second.into()));
        }
        let solution = board.solve_with(&machine.solver())?;
        if !out.wants_json {
            return Ok(write_text(out, &board, &solution)?);
        }
        // An empty list always means a loss.
        let moves =
            Some(&solution.winning_moves).filter(|moves| solution.is_complete || !moves.is_empty());
        Ok(out.json(&OrdinalJson {
            board: &board,
            outcome: solution.outcome,
            winning_moves: moves.map(|moves| moves.iter().map(|named| &named.bite).collect()),
            leaves: moves.map(|moves| moves.iter().map(|named| &named.leaves[..]).collect()),
            complete: solution.is_complete,
            ground: solution.ground,
            taller_loss: solution.taller_loss.as_ref(),
        })?)
    }
}

fn write_text(
    out: &mut Output,
    board: &OrdinalBoard,
    solution: &OrdinalSolution,
) -> io::Result<()> {
    let OrdinalSolution { outcome, winning_moves, is_complete, ground, taller_loss, .. } = solution;
    let OrdinalOutcome::Proved(proved) = outcome else {
        return writeln!(out, "{board}: {outcome} ({ground})");
    };
    writeln!(out, "{board}: {outcome} for the player to move (by {ground})")?;
    if *proved == Outcome::Loss {
        return Ok(());
    }
    if let Some(taller) = taller_loss {
        writeln!(out, "The taller {taller} is lost, so whatever one bite leaves of it is won.")?;
    }
    for named in winning_moves {
        let parts: Vec<_> = named.leaves.iter().map(OrdinalBoard::to_string).collect();
        let union = if parts.len() > 1 { "the union of " } else { "" };
        writeln!(out, "  {} wins, and leaves {union}{}", named.bite, parts.join(" and "))?;
    }
    let others = match (is_complete, winning_moves.is_empty()) {
        (true, _) => "No other bite wins.",
        (false, true) => "The proof names no winning bite.",
        (false, false) => "Other bites may win too.",
    };
    writeln!(out, "{others}")?;
    if winning_moves.iter().any(|named| !named.bite.is_finite()) {
        writeln!(out, "{NUMBERING}")?;
    }
    Ok(())
}
