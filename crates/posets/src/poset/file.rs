//! Reading a poset as people write it. The forms are listed in `docs/inputs.md`.
//!
//! A text is split into `line`s or rows, `layout` guesses what they hold, and `lines`, `json` or
//! `dot` reads them by that into `relations`.

use std::{fmt, io::Read, path::Path, str::FromStr};

use chomp_context::MemoryBudget;
use chomp_input::{TextError, read_text};
use unicode_normalization::UnicodeNormalization;

use super::{
    Poset, dot,
    error::{PosetError, fault},
    json,
    layout::{Layout, PosetFormat},
    lines,
    relations::{Relations, Spelling},
    stored,
};

const MOST_MEGABYTES: u64 = 16;
/// The memory limit for a poset that is spelled out in a text.
const MEMORY: MemoryBudget = MemoryBudget(4_000_000_000);
/// What a name takes, each time that it is written, in all of the lists that it is put on.
const BYTES_A_NAME: usize = 400;
const BYTES_A_CHARACTER: usize = 6;

/// A poset, as it was read.
#[derive(Clone, Debug)]
pub struct PosetFile {
    /// The poset.
    pub poset: Poset,
    /// The lines that were taken for a title, a header or a rule, from 1.
    pub headings: Vec<usize>,
    /// The names of the lower and the upper column, if it has a header.
    ends: Option<[String; 2]>,
}

impl PosetFile {
    /// Reads a poset, however its text was saved. With no `format`, its `path` or text tells that.
    pub fn read(
        source: impl Read,
        path: &Path,
        format: Option<PosetFormat>,
        spelling: Spelling,
        memory: MemoryBudget,
    ) -> Result<Self, PosetError> {
        let source = memory.metered(source, |bytes| bytes.len() * BYTES_A_CHARACTER);
        let text = read_text(source, MOST_MEGABYTES).map_err(|error| match error {
            TextError::Io(cause) => cause
                .downcast()
                .map_or_else(|cause| TextError::Io(cause).into(), PosetError::Memory),
            other => other.into(),
        })?;
        let text = &text.nfc().collect::<String>();
        let names = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let bytes = names.count() * BYTES_A_NAME + text.len() * BYTES_A_CHARACTER;
        memory.check("it", bytes as f64)?;
        let layout = Layout::guess(text, format.or(PosetFormat::of(path)))?;
        let mut relations = Relations::new(spelling, memory, bytes);
        match layout.format {
            Some(PosetFormat::Dot) => dot::read(text, &mut relations)?,
            Some(PosetFormat::Json) => json::read(text, &mut relations)?,
            _ => lines::read(&layout, &mut relations)?,
        }
        let Relations { names, pairs, .. } = relations;
        let has_signs = layout.lines.iter().any(|line| !line.signs.is_empty());
        if pairs.is_empty() && !has_signs && format.is_none() {
            return Err(fault("no relation is found; write `a < b`, or `a <= a` for a lone name"));
        }
        let named = |cycle: Vec<usize>| cycle.iter().map(|&at| names[at].clone()).collect();
        let poset = Poset::new(&Vec::from_iter(names.iter().map(String::as_str)), &pairs)
            .map_err(|cycle| PosetError::Cycle(named(cycle)))?;
        Ok(Self { poset, headings: layout.passed_over, ends: layout.ends })
    }
}

impl fmt::Display for PosetFile {
    /// What was read, and what was not.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relations: usize = self.poset.uppers.iter().map(Vec::len).sum();
        write!(f, "{} elements and {relations} relations", self.poset.names().len())?;
        let lines: Vec<_> = self.headings.iter().map(usize::to_string).collect();
        if !lines.is_empty() {
            let plural = if lines.len() > 1 { "s" } else { "" };
            write!(f, ", passing over line{plural} {}", lines.join(", "))?;
        }
        self.ends.iter().try_for_each(|[lower, upper]| write!(f, "; {lower:?} is below {upper:?}"))
    }
}

impl FromStr for Poset {
    type Err = PosetError;

    /// What [`fmt::Display`] wrote is read by its own fixed grammar, and only other texts are guessed at.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = read_text(text.as_bytes(), MOST_MEGABYTES)?;
        let typed = || PosetFile::read(text.as_bytes(), "".as_ref(), None, Spelling::Exact, MEMORY);
        stored::read(&text).map_or_else(|| Ok(typed()?.poset), Ok)
    }
}
