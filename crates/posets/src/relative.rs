use std::{fmt, fs::File, path::Path, str::FromStr};

use chomp_context::MemoryBudget;
use chomp_input::TextError;
use chomp_solver::{Solver, SolverError};

use crate::{
    Answer, Cuboid, Divisors, Element, Poset, PosetFile, RelativeError, Spelling,
    element::joined,
    notation::{bad, items, number},
    order::MOST_ELEMENTS,
};

/// Far more than any poset takes that is small enough to be a [`PosetGame`](crate::PosetGame).
const BYTES_TO_LOAD: u64 = 200_000_000;

/// A finite relative of Chomp. In each, a move takes an element and all above it.
///
/// It is written `3x4x5`, `divisor 720`, `nim 1,3,5`, or `poset` with its relations on the lines
/// that follow.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Relative {
    /// A box.
    Box(Cuboid),
    /// The divisors of a number.
    Divisors(Divisors),
    /// Heaps of counters.
    Nim(Heaps),
    /// Any poset.
    Poset(Poset),
}

/// The heaps of a game of Nim, written `1,3,5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heaps(pub(crate) Vec<u32>);

impl Heaps {
    /// Every counter, as its heap and its place in that.
    pub(crate) fn counters(&self) -> impl Iterator<Item = [u32; 2]> {
        (1..).zip(&self.0).flat_map(|(heap, &size)| (1..=size).map(move |counter| [heap, counter]))
    }

    fn solve(&self) -> Answer {
        let moves = |(heap, &size): (u32, &u32)| {
            (0..size).map(|left| (Element::Cell(vec![heap, left + 1]), left as u16)).collect()
        };
        Answer::of_parts((1..).zip(&self.0).map(moves).collect())
    }
}

impl FromStr for Heaps {
    type Err = RelativeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let sizes = || {
            let sizes = items(text).map(|size| number(size, 1, MOST_ELEMENTS as u32));
            let sizes: Vec<_> = sizes.collect::<Result<_, _>>()?;
            match sizes.iter().map(|&size| size as usize).sum() {
                1..=MOST_ELEMENTS => Ok(Self(sizes)),
                _ => Err(format!("there must be from 1 to {MOST_ELEMENTS} counters in all")),
            }
        };
        sizes().map_err(bad(text, "a list of heaps such as 1,3,5"))
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&joined(&self.0, ","))
    }
}

impl Relative {
    /// Reads a game as [`FromStr`] does, and also `poset FILE`. The file is looked for in `folder`
    /// and then in the working directory.
    pub fn load(text: &str, folder: &Path) -> Result<Self, RelativeError> {
        let name = match split(text) {
            (kind, name) if kind == "poset" && !name.contains('\n') && !name.is_empty() => name,
            _ => return text.parse(),
        };
        let path = Some(folder.join(name)).filter(|path| path.exists()).unwrap_or(name.into());
        let memory = MemoryBudget(BYTES_TO_LOAD);
        let file = File::open(&path).map_err(|cause| TextError::from(cause).into());
        let file =
            file.and_then(|file| PosetFile::read(file, &path, None, Spelling::Checked, memory));
        let unread = |cause| RelativeError::Poset { name: name.to_owned(), cause };
        let file = file.map_err(unread)?;
        log::info!("Read from {name}: {file}.");
        Ok(Self::Poset(file.poset))
    }

    /// The text that reads back as this game. Unlike [`fmt::Display`], it spells a poset out.
    pub fn definition(&self) -> String {
        match self {
            Self::Poset(poset) => format!("poset\n{poset}"),
            Self::Box(cuboid) if cuboid.sides.len() < 3 => format!("box {cuboid}"),
            other => other.to_string(),
        }
    }

    /// The outcome, the Grundy value and every winning first move.
    pub fn solve(&self, solver: &Solver) -> Result<Answer, SolverError> {
        let job = self.job();
        match self {
            Self::Box(cuboid) => cuboid.solve(solver, &job),
            Self::Divisors(divisors) => {
                let Answer { winning_moves, grundy, .. } = divisors.cuboid().solve(solver, &job)?;
                let divisor = |element| match element {
                    Element::Cell(cell) => divisors.at(&cell),
                    other => other,
                };
                Ok(Answer::new(winning_moves.into_iter().map(divisor).collect(), grundy))
            }
            Self::Nim(heaps) => Ok(heaps.solve()),
            Self::Poset(poset) => poset.solve(solver),
        }
    }

    /// How it is played, and who loses.
    pub fn rules(&self) -> &'static str {
        match self {
            Self::Box(_) => "A bite takes a cell and all beyond it. Whoever is left with X loses.",
            Self::Divisors(_) => {
                "A bite takes a divisor and its multiples. Whoever is left with X, which is 1, loses."
            }
            Self::Nim(_) => "A bite takes counters from one heap. Whoever cannot move loses.",
            Self::Poset(_) => {
                "A bite takes an element and all above it. There is no poison: whoever cannot move loses."
            }
        }
    }

    pub(crate) fn job(&self) -> String {
        format!("solving {self}")
    }

    /// The box that it is played on, if it has a poison.
    pub(crate) fn cuboid(&self) -> Option<&Cuboid> {
        match self {
            Self::Box(cuboid) => Some(cuboid),
            Self::Divisors(divisors) => Some(divisors.cuboid()),
            Self::Nim(_) | Self::Poset(_) => None,
        }
    }

    /// The element in a cell of that box.
    pub(crate) fn at(&self, cell: Vec<u32>) -> Element {
        match self {
            Self::Divisors(divisors) => divisors.at(&cell),
            _ => Element::Cell(cell),
        }
    }
}

/// The word for the kind of game, in lower case, and the rest.
fn split(text: &str) -> (String, &str) {
    let text = text.trim_start();
    let (kind, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    (kind.to_lowercase(), rest.trim_start_matches([' ', ':', '=']).trim_end_matches(' '))
}

impl FromStr for Relative {
    type Err = RelativeError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (kind, rest) = split(text);
        match kind.as_str() {
            "" | "box" => rest.parse().map(Self::Box),
            "divisor" | "divisors" => rest.parse().map(Self::Divisors),
            "nim" => rest.parse().map(Self::Nim),
            "poset" if rest.contains('\n') => rest
                .parse()
                .map(Self::Poset)
                .map_err(|cause| RelativeError::Poset { name: "in the text".to_owned(), cause }),
            _ => {
                let forms = "write it like 4x7, 3x4x5, `divisor 720`, `nim 1,3,5` or `poset FILE`";
                Err(bad(text, "a board")(forms.to_owned()))
            }
        }
    }
}

impl fmt::Display for Relative {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Box(cuboid) => cuboid.fmt(f),
            Self::Divisors(divisors) => write!(f, "divisor {divisors}"),
            Self::Nim(heaps) => write!(f, "nim {heaps}"),
            Self::Poset(poset) => write!(f, "a poset of {} elements", poset.names().len()),
        }
    }
}
