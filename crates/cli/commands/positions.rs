use std::{
    io::{self, Write},
    mem,
};

use anyhow::{Result, ensure};
use chomp_posets::PosetGame;
use chomp_rules::{Coords, Game, Oracle, Rules, Written};
use chomp_solver::{Grundy, Labelled, Selection};
use serde_json::json;

use super::Session;
use crate::{
    input::WholeBoard,
    render::cells::CsvRows,
    render::silence::Awaited,
    render::solutions::{SolutionJson, grundy_words, how_won},
};

/// List the positions of a bar or a relative with their exact labels
#[derive(clap::Args)]
#[command(after_help = "Example: chomp positions 8x10 --sample 20 --seed 1 --csv")]
pub struct ListPositions {
    #[command(flatten)]
    board: WholeBoard,
    /// Only the lost ones
    #[arg(long)]
    lost: bool,
    /// Only so many different ones, drawn evenly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The seed of the sample
    #[arg(long, default_value_t = 0, value_name = "S")]
    seed: u64,
    /// Also compute the Grundy values
    #[arg(long)]
    grundy: bool,
    /// Print a table with a header
    #[arg(long)]
    csv: bool,
}

const COLUMNS: [&str; 6] =
    ["position", "outcome", "winning_bites", "known_bite", "grundy", "ground"];

impl ListPositions {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        ensure!(!(self.csv && out.wants_json), "choose one of --csv and --json");
        let (board, coords, solver) =
            (self.board.read_any(out.coords)?, out.coords, machine.solver());
        if let Some(relative) = board.relative() {
            let mut csv = CsvRows::new(Awaited(io::stdout()), &COLUMNS);
            let game = PosetGame::new(relative, &solver)?;
            let truth = game.outcomes(&solver)?;
            for state in game.listed(&truth, self.lost, self.sample, self.seed) {
                let (position, outcome) = (game.write(&state), truth.outcome(state));
                let winning = position.sorted(&game.winning_moves(state, &truth), coords);
                let labels: Vec<_> = winning.iter().map(|&take| game.element(take)).collect();
                let grundy = self.grundy.then(|| Grundy(truth.value(state)));
                let mut record = json!({
                    "position": position, "outcome": outcome, "winning_bites": labels,
                    "known_bite": labels.first(), "grundy": grundy, "ground": null,
                });
                if self.csv {
                    record["position"] = position.to_string().into();
                    csv.write(&record)?;
                } else if out.wants_json {
                    out.json(&record)?;
                } else {
                    let at = if winning.is_empty() { "" } else { ", at " };
                    let (how, value) =
                        (position.write_moves(&winning, coords), grundy_words(grundy));
                    writeln!(out, "{position}  # {outcome}{at}{how}{value}")?;
                }
            }
            return Ok(csv.flush()?);
        }
        let Self { lost: only_lost, grundy, sample, seed, .. } = self;
        let selection = Selection { only_lost, grundy, sample, seed };
        let lines = if self.csv {
            csv_lines
        } else if out.wants_json {
            json_lines
        } else {
            text_lines
        };
        // The header waits for the first row, so that a refused job writes nothing.
        let mut header = if self.csv { COLUMNS.join(",") + "\n" } else { String::new() };
        let write = |lines: io::Result<Vec<u8>>| {
            out.write_all(mem::take(&mut header).as_bytes())?;
            Ok(out.write_all(&lines?)?)
        };
        solver.list_in_batches(
            board.bar("positions")?,
            selection,
            |batch| lines(batch, coords),
            write,
        )
    }
}

type Batch<'a> = &'a mut dyn Iterator<Item = Labelled>;

fn csv_lines(batch: Batch<'_>, coords: Coords) -> io::Result<Vec<u8>> {
    let mut lines = Vec::new();
    let mut csv = CsvRows::new(&mut lines, &[]);
    for Labelled { position, solution, grundy } in batch {
        let labels = SolutionJson::new(&position, &solution, grundy, coords);
        csv.cell(&labels.position)?;
        csv.cell(&labels.outcome)?;
        csv.cell(&labels.winning_bites)?;
        csv.cell(&labels.known_bite)?;
        csv.cell(&labels.grundy)?;
        csv.cell(&labels.ground)?;
        csv.end_row()?;
    }
    csv.flush()?;
    drop(csv);
    Ok(lines)
}

fn json_lines(batch: Batch<'_>, coords: Coords) -> io::Result<Vec<u8>> {
    let mut lines = Vec::new();
    for Labelled { position, solution, grundy } in batch {
        serde_json::to_writer(
            &mut lines,
            &SolutionJson::new(&position, &solution, grundy, coords),
        )?;
        lines.push(b'\n');
    }
    Ok(lines)
}

fn text_lines(batch: Batch<'_>, coords: Coords) -> io::Result<Vec<u8>> {
    let mut lines = Vec::new();
    for Labelled { position, solution, grundy } in batch {
        let (how, value) = (how_won(&position, &solution, coords), grundy_words(grundy));
        writeln!(lines, "{position}  # {}{how}{value}", solution.outcome)?;
    }
    Ok(lines)
}
