use std::{io::Write, path::PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::Session;
use crate::{input::WholeBoard, render::progress::note};

/// A file with one of these endings is expected to be text.
const TEXT_EXTENSIONS: [&str; 7] = ["csv", "tsv", "txt", "json", "jsonl", "ndjson", "dat"];

/// Count the positions of a board, and those that are lost
#[derive(clap::Args)]
#[command(after_help = "Example: chomp census 16x16 --save 16x16.table")]
pub struct TakeCensus {
    #[command(flatten)]
    board: WholeBoard,
    /// Also write the P-positions to a binary tablebase, for `--table`. `positions` lists them as text
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

#[derive(Serialize)]
struct CensusJson {
    board: String,
    #[serde(flatten)]
    census: chomp_solver::Census,
}

impl TakeCensus {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let board = self.board.read(out.coords)?;
        let census = match &self.save {
            Some(path) => machine.solver().save_table(board, path)?,
            None => machine.solver().census(board)?,
        };
        let board = out.coords.write_board(board);
        if let Some(path) = &self.save
            && let Some(extension) = path.extension()
            && TEXT_EXTENSIONS.iter().any(|text| extension.eq_ignore_ascii_case(text))
        {
            note(format_args!(
                "{path:?} is a binary tablebase for --table, and not text. For a list, use `chomp positions {board} --lost --csv`."
            ));
        }
        if out.wants_json {
            return Ok(out.json(&CensusJson { board, census })?);
        }
        let (all, lost) = (census.positions, census.p_positions);
        let percent = 100.0 * lost as f64 / all as f64;
        Ok(writeln!(out, "{board}: {all} positions, {lost} P-positions ({percent:.3}%)")?)
    }
}
