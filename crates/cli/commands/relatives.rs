//! `box`, `divisor` and `poset`, which differ only in how they name a game.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
};

use anyhow::{Context as _, Result};
use chomp_posets::{Answer, PosetFile, PosetFormat, Relative, Spelling};

use chomp_input::TextError;

use super::Session;
use crate::render::{output::either, progress::note, silence::Awaited};

/// Solve Chomp on a box of any dimension
#[derive(clap::Args)]
#[command(after_help = "Example: chomp box 3x3x3")]
pub struct SolveBox {
    /// Its sides, such as 3x4x5
    #[arg(required = true, allow_negative_numbers = true)]
    sides: Vec<String>,
}

/// Solve the divisor game: a move takes a divisor and its multiples, and 1 is the poison
#[derive(clap::Args)]
#[command(after_help = "Example: chomp divisor 720")]
pub struct SolveDivisor {
    /// Any 64-bit number from 1
    #[arg(allow_negative_numbers = true)]
    number: String,
}

/// Solve the game on any finite poset. There is no poison: whoever cannot move loses
#[derive(clap::Args)]
#[command(after_help = "Example: printf 'a < b < c\\nd\\n' | chomp poset -")]
pub struct SolvePoset {
    /// Lines such as `a < b < c`, `a,b`, `a b` or a lone name, or CSV, JSON or DOT; `-` is standard input
    file: PathBuf,
    /// Take names that differ only in letter case for different elements
    #[arg(long)]
    match_case: bool,
    /// The file's format [default: told from its name and its text]
    #[arg(long, value_enum)]
    format: Option<PosetFormatFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PosetFormatFlag {
    /// Chains, edges and lone names, with no title
    #[value(alias = "edgelist")]
    Edges,
    /// An element a line, and then those above it
    #[value(alias = "adjlist")]
    Adjacency,
    /// A header, and an edge in each row
    Csv,
    /// Pairs, lists of successors, or nodes and links
    #[value(alias = "jsonl")]
    Json,
    /// A digraph of Graphviz
    Dot,
}

impl SolveBox {
    pub fn run(self, session: &mut Session) -> Result<()> {
        solve(session, &Relative::Box(self.sides.join(" ").parse()?))
    }
}

impl SolveDivisor {
    pub fn run(self, session: &mut Session) -> Result<()> {
        solve(session, &Relative::Divisors(self.number.parse()?))
    }
}

impl SolvePoset {
    pub fn run(self, session: &mut Session) -> Result<()> {
        let spelling = if self.match_case { Spelling::Exact } else { Spelling::Checked };
        let memory = session.machine.solver().budget();
        let format = self.format.map(|format| match format {
            PosetFormatFlag::Edges => PosetFormat::Edges,
            PosetFormatFlag::Adjacency => PosetFormat::Adjacency,
            PosetFormatFlag::Csv => PosetFormat::Csv,
            PosetFormatFlag::Json => PosetFormat::Json,
            PosetFormatFlag::Dot => PosetFormat::Dot,
        });
        let read = || {
            let source: Box<dyn Read> = match self.file.as_os_str() == "-" {
                true => Box::new(Awaited(io::stdin().lock())),
                false => Box::new(File::open(&self.file).map_err(TextError::from)?),
            };
            PosetFile::read(source, &self.file, format, spelling, memory)
        };
        let file = read().with_context(|| format!("cannot read the poset {:?}", self.file))?;
        note(format_args!("Read {file}."));
        solve(session, &Relative::Poset(file.poset))
    }
}

fn solve(Session { out, machine }: &mut Session, relative: &Relative) -> Result<()> {
    out.refuse_puzzle_coords()?;
    let answer = relative.solve(&machine.solver())?;
    if out.wants_json {
        return Ok(out.json(&answer)?);
    }
    let Answer { outcome, winning_moves, grundy, .. } = &answer;
    let how = if winning_moves.is_empty() { "" } else { ", at " };
    let value = grundy.map(|value| format!("; Grundy value {value}")).unwrap_or_default();
    writeln!(
        out,
        "{relative}: {outcome} for the player to move{how}{}{value}",
        either(winning_moves)
    )?;
    Ok(write!(out, "{}\n\n{}", relative.rules(), relative.drawing(winning_moves))?)
}
