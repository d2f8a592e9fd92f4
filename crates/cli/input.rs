//! Arguments that several commands share.

mod players;

use std::{
    error::Error,
    fs::File,
    io::{self, BufRead, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use chomp_input::{BatchFormat, BatchOptions, TextError, read_batch, read_text};
use chomp_rules::{Board, Coords};
use chomp_runs::{AnyBoard, Lab, NamedPlayer, RunConfig};
use chomp_solver::{Solver, Tablebase};

pub use self::players::{
    Illegality, OutsideBox, PLAYER_HELP, Playing, Questioning, announce, named_players, seconds,
};
use crate::render::{
    progress::note,
    silence::{Awaited, HeartbeatPause},
};

const MOST_BATCH_MEGABYTES: u64 = 256;
/// What a position, its copies and its answer take, beside the work of solving it.
const BYTES_A_POSITION: usize = 200;
const BYTES_A_CHARACTER: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("positions").args(["position", "batch"]).required(true))]
pub struct GivenPositions {
    /// Row lengths such as 7,7,3,3 or 7^2,3^2, or a board such as 4x7
    #[arg(allow_negative_numbers = true)]
    position: Vec<String>,
    /// Read positions from a file of text, CSV or JSON, or with `-` from standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    #[command(flatten)]
    layout: BatchLayout,
}

#[derive(clap::Args)]
pub struct BatchLayout {
    /// The format of the file of positions [default: told from how it begins]
    #[arg(long, value_enum, requires = "batch")]
    format: Option<ListFormat>,
    /// Its columns that make up a position: names, or numbers from 1
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', requires = "batch")]
    columns: Vec<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ListFormat {
    /// A position a line, under an optional header
    #[value(alias = "text", alias = "tsv")]
    Csv,
    /// One array of positions
    Json,
    /// A JSON value a line
    Jsonl,
}

impl GivenPositions {
    pub fn is_batch(&self) -> bool {
        self.batch.is_some()
    }

    pub fn read<P, E: Error + Send + Sync + 'static>(
        &self,
        solver: &Solver,
        position: impl Fn(&str) -> Result<P, E>,
    ) -> Result<Vec<P>> {
        match &self.batch {
            Some(path) => self.layout.read(path, solver, position),
            None => {
                let BatchLayout { format, columns } = &self.layout;
                ensure!(
                    format.is_none() && columns.is_empty(),
                    "--format and --columns are for --batch"
                );
                Ok(vec![position(&self.position.join(" "))?])
            }
        }
    }
}

impl BatchLayout {
    pub fn read<P, E: Error + Send + Sync + 'static>(
        &self,
        path: &Path,
        solver: &Solver,
        position: impl Fn(&str) -> Result<P, E>,
    ) -> Result<Vec<P>> {
        let read = || -> Result<_> {
            let source: Box<dyn Read> = match path.as_os_str() == "-" {
                true => Box::new(io::stdin().lock()),
                false => Box::new(File::open(path).map_err(TextError::from)?),
            };
            let source = solver.budget().metered(Awaited(source), cost_of_positions);
            let text = read_text(source, MOST_BATCH_MEGABYTES)?;
            let format = self.format.map(|format| match format {
                ListFormat::Csv => BatchFormat::Table,
                ListFormat::Json => BatchFormat::Json,
                ListFormat::Jsonl => BatchFormat::JsonLines,
            });
            let batch = read_batch(
                &text,
                &BatchOptions { format, columns: self.columns.clone() },
                &position,
            )?;
            batch.headings.iter().for_each(|line| {
                note(format_args!("Line {line} is taken for a title or a header."))
            });
            if let Some((line, names)) = &batch.header {
                note(format_args!(
                    "Line {line} is taken for a header. The position is in: {}.",
                    names.join(", ")
                ));
            }
            Ok(batch.positions)
        };
        read().with_context(|| format!("cannot read the batch {path:?}"))
    }
}

/// A position has a line of its own, or else a list or a record of JSON.
fn cost_of_positions(text: &[u8]) -> usize {
    let count = |mark: &u8| text.iter().filter(|&byte| byte == mark).count();
    let positions = b"\n\r[{".iter().map(count).max().unwrap_or(0);
    positions * BYTES_A_POSITION + text.len() * BYTES_A_CHARACTER
}

#[derive(clap::Args)]
pub struct WholeBoard {
    /// Rows x columns, such as 8x10
    #[arg(required = true)]
    board: Vec<String>,
}

impl WholeBoard {
    pub fn read(&self, coords: Coords) -> Result<Board> {
        Ok(coords.read_board(&self.board.join(" "))?)
    }

    /// A bar, or a relative.
    pub fn read_any(&self, coords: Coords) -> Result<AnyBoard> {
        let board = any_board(&self.board.join(" "), coords)?;
        check_coords(&board, coords).map(|()| board)
    }
}

#[derive(clap::Args)]
pub struct ScoredBoard {
    /// The board to score on: 6x7, 3x3x3, "divisor 720", "nim 1,3,5" or "poset FILE"
    /// [default: the largest that the networks fit, the table's, or 8x10]
    #[arg(long)]
    board: Option<String>,
}

impl ScoredBoard {
    pub fn is_named(&self) -> bool {
        self.board.is_some()
    }

    pub fn read(&self, coords: Coords, lab: &Lab, players: &[NamedPlayer]) -> Result<AnyBoard> {
        let table = lab.solver().table();
        let board = match &self.board {
            Some(text) => any_board(text, coords)?,
            None => lab
                .common_board(players)
                .or(table.map(|table| table.board().into()))
                .unwrap_or(RunConfig::default().board),
        };
        check_coords(&board, coords)?;
        if let Some(table) = table {
            let bar = board.bar("a tablebase")?;
            let [held, asked] = [table.board(), bar].map(|board| coords.write_board(board));
            ensure!(table.covers(bar), "the tablebase holds {held}, and {asked} does not fit it");
        }
        Ok(board)
    }
}

/// Up to `most` bytes of a line of standard input, or `None` at its end. The rest of a longer
/// line is left unread, unless it is to be dropped.
pub fn read_line(most: usize, drops_the_rest: bool) -> io::Result<Option<Vec<u8>>> {
    let _pause = HeartbeatPause::new();
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let is_full = input.by_ref().take(most as u64).read_until(b'\n', &mut line)? == most;
    if drops_the_rest && is_full && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then_some(line))
}

pub fn check_coords(board: &AnyBoard, coords: Coords) -> Result<()> {
    if coords != Coords::Standard {
        board.bar("--coords puzzle")?;
    }
    Ok(())
}

pub fn any_board(text: &str, coords: Coords) -> Result<AnyBoard> {
    Ok(AnyBoard::load(text, coords, Path::new(""))?)
}

#[derive(clap::Args)]
pub struct TablebaseFlag {
    /// Look outcomes up in a tablebase that `census --save` wrote
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

impl TablebaseFlag {
    pub fn attach(&self, solver: Solver) -> Result<Solver> {
        let Some(path) = &self.table else { return Ok(solver) };
        Ok(solver
            .with_table(Tablebase::open(path).with_context(|| format!("cannot open {path:?}"))?))
    }
}
