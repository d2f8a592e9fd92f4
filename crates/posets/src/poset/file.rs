//! Reading a poset as people write it. The forms are listed in `docs/relatives.md`.

use std::{fs::File, io::Read, path::Path, str::FromStr};

use chomp_rules::{TextError, excerpt, read_text};
use chomp_solver::{Solver, SolverError};

use super::{Poset, headings, line::Line, relations::Relations};

const MOST_MEGABYTES: u64 = 16;
const MOST_RELATIONS: usize = 5_000_000;
/// What a name takes, each time that it is written, in all of the lists that it is put on.
const BYTES_A_NAME: usize = 400;
const BYTES_A_CHARACTER: usize = 6;
const BYTES_A_RELATION: usize = 64;
const MOST_OF_A_CYCLE_SHOWN: usize = 40;

/// Why a text is not a poset.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PosetError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// It would not fit the memory.
    #[error(transparent)]
    Memory(#[from] SolverError),
    /// A line has no meaning, or more than one.
    #[error("line {line}: {fault}")]
    Line {
        /// Where, from 1.
        line: usize,
        /// What is wrong.
        fault: String,
    },
    /// Each of these elements is below the next, and the last below the first.
    #[error("it has a cycle: {}", cycle_words(.0))]
    Cycle(Vec<String>),
}

fn cycle_words(names: &[String]) -> String {
    let mut shown: Vec<_> = names.iter().take(MOST_OF_A_CYCLE_SHOWN).map(|n| excerpt(n)).collect();
    shown.extend((names.len() > shown.len()).then(|| "...".to_owned()));
    shown.extend(shown.first().cloned());
    shown.join(" < ")
}

fn at(line: usize, fault: impl ToString) -> PosetError {
    PosetError::Line { line, fault: fault.to_string() }
}

/// What to make of names that differ only in letter case, spaces or quotes, or as `7` and `7.0` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// They may be meant as one, so they are refused.
    Checked,
    /// They are different elements.
    Exact,
}

/// A poset, as it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PosetFile {
    /// The poset.
    pub poset: Poset,
    /// The lines that were taken for a title or a header, from 1.
    pub headings: Vec<usize>,
}

impl PosetFile {
    /// Reads the poset in a file.
    pub fn load(path: &Path, spelling: Spelling, solver: &Solver) -> Result<Self, PosetError> {
        Self::read(File::open(path).map_err(TextError::from)?, spelling, solver)
    }

    /// Reads a poset, however its text was saved, within the solver's memory limit.
    pub fn read(
        source: impl Read,
        spelling: Spelling,
        solver: &Solver,
    ) -> Result<Self, PosetError> {
        let text = read_text(source, MOST_MEGABYTES)?;
        let names = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let bytes = names.count() * BYTES_A_NAME + text.len() * BYTES_A_CHARACTER;
        solver.budget().check("it", bytes as f64)?;
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(text.lines()) {
            let line = Line::new(number, text).map_err(|fault| at(number, fault))?;
            lines.extend(
                Some(line).filter(|line| line.groups.iter().any(|names| !names.is_empty())),
            );
        }
        let headings = headings::find(&lines).map_err(|line| {
            at(line, "it may be a title, or name elements; put # before a title, or move it down")
        })?;
        let (above, lines) = lines.split_at(headings.count);
        let mut relations = 0;
        for line in lines {
            relations +=
                line.groups.windows(2).map(|pair| pair[0].len() * pair[1].len()).sum::<usize>();
            if relations > MOST_RELATIONS {
                return Err(at(
                    line.number,
                    format!("it is past the limit of {MOST_RELATIONS} relations"),
                ));
            }
        }
        solver.budget().check("it", (bytes + relations * BYTES_A_RELATION) as f64)?;
        let mut relations = Relations::new(lines, spelling, headings.is_reversed);
        for line in lines {
            relations.add(line).map_err(|fault| at(line.number, fault))?;
        }
        let Relations { names, pairs, .. } = relations;
        let named = |cycle: Vec<usize>| cycle.iter().map(|&own| names[own].to_owned()).collect();
        Ok(Self {
            poset: Poset::new(&names, &pairs).map_err(|cycle| PosetError::Cycle(named(cycle)))?,
            headings: above.iter().map(|line| line.number).collect(),
        })
    }
}

impl FromStr for Poset {
    type Err = PosetError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(PosetFile::read(text.as_bytes(), Spelling::Exact, &Solver::default())?.poset)
    }
}
