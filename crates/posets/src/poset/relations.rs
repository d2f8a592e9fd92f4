//! The elements and relations that a file names, gathered within the limits.

use chomp_context::MemoryBudget;
use chomp_rules::excerpt;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{
    error::{PosetError, fault},
    line::tidy_name,
};

const MOST_RELATIONS: usize = 5_000_000;
const BYTES_A_RELATION: usize = 64;

/// What to make of names that differ only in case, width, spaces or quotes, or as `7` and `7.0` do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// They may be meant as one, so they are refused.
    Checked,
    /// They are different elements.
    Exact,
}

pub(super) struct Relations {
    spelling: Spelling,
    budget: MemoryBudget,
    /// What the text and its names take.
    bytes: usize,
    numbers: FxHashMap<String, usize>,
    pub names: Vec<String>,
    /// A lower element, and an upper one.
    pub pairs: Vec<[usize; 2]>,
}

impl Relations {
    pub fn new(spelling: Spelling, budget: MemoryBudget, bytes: usize) -> Self {
        let (numbers, names, pairs) = Default::default();
        Self { spelling, budget, bytes, numbers, names, pairs }
    }

    pub fn element(&mut self, name: &str) -> Result<usize, PosetError> {
        let name = tidy_name(name)?;
        let key = if self.spelling == Spelling::Exact { name.clone() } else { likeness(&name) };
        let number = *self.numbers.entry(key).or_insert(self.names.len());
        if number == self.names.len() {
            self.names.push(name);
        } else if name != self.names[number] {
            let [name, earlier] = [&name, &self.names[number]].map(|name| excerpt(name));
            let doubt = "may be one element or two; spell them alike, or tell them apart";
            return Err(fault(format!("{name:?} and {earlier:?} {doubt}")));
        }
        Ok(number)
    }

    pub fn elements(&mut self, names: &[String]) -> Result<Vec<usize>, PosetError> {
        names.iter().map(|name| self.element(name)).collect()
    }

    /// Puts the first of some names at or below each of the others.
    pub fn add(&mut self, names: &[String]) -> Result<(), PosetError> {
        let elements = self.elements(names)?;
        let (lower, uppers) = elements.split_at(names.len().min(1));
        self.relate(lower, uppers, true)
    }

    pub fn relate(
        &mut self,
        lowers: &[usize],
        uppers: &[usize],
        allows_equal: bool,
    ) -> Result<(), PosetError> {
        let count = self.pairs.len().saturating_add(lowers.len().saturating_mul(uppers.len()));
        if count > MOST_RELATIONS {
            return Err(fault(format!("it is past the limit of {MOST_RELATIONS} relations")));
        }
        self.budget.check("it", (self.bytes + count * BYTES_A_RELATION) as f64)?;
        let pairs = lowers.iter().flat_map(|&lower| uppers.iter().map(move |&up| [lower, up]));
        self.pairs.extend(pairs.filter(|[lower, upper]| lower != upper || !allows_equal));
        Ok(())
    }
}

/// A key that is equal for names that a typist or a spreadsheet may have made of one.
fn likeness(name: &str) -> String {
    let name = name.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or(name);
    let is_reformatted = name.ends_with(".0") || name.ends_with(".00") || name.contains("E+");
    let number = name.parse::<f64>().ok().filter(|_| is_reformatted);
    let plain =
        || String::from_iter(name.trim_end_matches('.').nfkc()).replace(' ', "").to_lowercase();
    number.map_or_else(plain, |number| number.to_string())
}
