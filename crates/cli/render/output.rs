//! Standard output, as text or JSON, in either system of coordinates.

use std::io::{self, BufWriter, StdoutLock, Write};

use chomp_rules::{Bite, Board, Coords, Position, Written};
use chomp_solver::SolverError;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::{progress::note, silence::Awaited};

#[derive(clap::Args)]
pub struct Format {
    /// Print JSON, one line for each result
    #[arg(long, global = true)]
    json: bool,
    /// How to write boards and bites. `--coords puzzle` has boards as columns x rows, bites as (column,row), the poison at the far corner
    #[arg(
        long,
        global = true,
        default_value = "standard",
        value_parser = PossibleValuesParser::new(["standard", "puzzle"])
            .map(|name| if name == "puzzle" { Coords::Puzzle } else { Coords::Standard }),
    )]
    coords: Coords,
}

pub struct Output {
    pub wants_json: bool,
    pub coords: Coords,
    stdout: BufWriter<Awaited<StdoutLock<'static>>>,
}

impl Output {
    pub fn new(format: Format) -> Self {
        Self {
            wants_json: format.json,
            coords: format.coords,
            stdout: BufWriter::new(Awaited(io::stdout().lock())),
        }
    }

    /// Refuses `--coords puzzle`, for a command that has no bar of Chomp.
    pub fn refuse_puzzle_coords(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.coords == Coords::Standard, "--coords puzzle is for bars of Chomp");
        Ok(())
    }

    /// Refuses `--coords`, for a command that makes a web page.
    pub fn refuse_coords_on_a_page(&self) -> anyhow::Result<()> {
        anyhow::ensure!(
            self.coords == Coords::Standard,
            "a page counts rows and columns from the poison, so leave out --coords puzzle"
        );
        Ok(())
    }

    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.stdout, value)?;
        writeln!(self.stdout)
    }

    /// Fails, after the answers, if an interruption left some out.
    pub fn end_answers(&mut self, given: usize, asked: usize, things: &str) -> anyhow::Result<()> {
        if given == asked {
            return Ok(());
        }
        self.flush()?;
        if given > 0 {
            note(format_args!("Only {given} of the {asked} {things} are answered."));
        }
        Err(SolverError::Interrupted.into())
    }

    /// Writes rows of cells in aligned columns.
    pub fn table(&mut self, rows: &[Vec<String>]) -> io::Result<()> {
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        rows.iter().try_for_each(|row| {
            let cells: Vec<_> =
                row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).collect();
            writeln!(self.stdout, "{}", cells.join("   ").trim_end())
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// Bites for people, sorted as they are written: `3,4 or 5,2`.
pub fn bite_words(bites: &[Bite], coords: Coords, frame: Board) -> String {
    Position::from(frame).write_moves(bites, coords)
}

pub fn either(choices: impl IntoIterator<Item = impl ToString>) -> String {
    choices.into_iter().map(|choice| choice.to_string()).collect::<Vec<_>>().join(" or ")
}
