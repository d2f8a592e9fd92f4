//! Why a text is not a poset.

use chomp_context::OutOfMemory;
use chomp_input::TextError;
use chomp_rules::excerpt;

const MOST_OF_A_CYCLE_SHOWN: usize = 40;
pub(super) const UNDIRECTED: &str = "the graph is not directed, and so gives no order";

/// Why a text is not a poset.
#[derive(Debug, thiserror::Error)]
pub enum PosetError {
    /// The file cannot be read as text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// It would not fit the memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// A line has no meaning, or more than one.
    #[error("{}{fault}", if *.line == 0 { String::new() } else { format!("line {}: ", .line) })]
    Line {
        /// Where, from 1. It is 0 in a format that is not read by lines.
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

/// A fault whose line is not yet known.
pub(super) fn fault(fault: impl ToString) -> PosetError {
    PosetError::Line { line: 0, fault: fault.to_string() }
}

impl PosetError {
    pub(super) fn at(self, line: usize) -> Self {
        if let Self::Line { fault, .. } = self { Self::Line { line, fault } } else { self }
    }
}
