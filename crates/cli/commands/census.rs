use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Session;
use crate::input::WholeBoard;

/// A file with one of these endings is expected to be text.
const TEXT_EXTENSIONS: [&str; 6] = ["csv", "tsv", "txt", "json", "jsonl", "ndjson"];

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
        let extension = self.save.as_deref().and_then(Path::extension).unwrap_or_default();
        ensure!(
            !TEXT_EXTENSIONS.iter().any(|text| extension.eq_ignore_ascii_case(text)),
            "a tablebase is binary, and no .{} file; for a list, use `chomp positions {} --lost --csv`",
            extension.display(),
            out.coords.write_board(board)
        );
        let census = match &self.save {
            Some(path) => machine.solver().save_table(board, path)?,
            None => machine.solver().census(board)?,
        };
        let board = out.coords.write_board(board);
        if out.wants_json {
            return Ok(out.json(&CensusJson { board, census })?);
        }
        let (all, lost) = (census.positions, census.p_positions);
        let percent = 100.0 * lost as f64 / all as f64;
        Ok(writeln!(out, "{board}: {all} positions, {lost} P-positions ({percent:.3}%)")?)
    }
}
