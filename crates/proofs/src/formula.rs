use std::{cmp::Reverse, collections::BinaryHeap, fmt, iter, str::FromStr};

use chomp_rules::{Fault, MAX_SIDE, Position};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::{
    FormulaError, WrittenFormula,
    affine::{Affine, MOST_PARAMETERS, Values, written_runs},
    notation::EqualRows,
};

/// With every letter at this value, whatever grows has passed the second row and column.
pub(crate) const FAR: u32 = 4;

/// A family of positions, such as `2k+5, 3, 3, 2, 1^(2k)`: one for each whole value of its letters.
///
/// Its letters are written as `k`, `m` and `p`. A member contains those with smaller values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Formula {
    runs: Vec<EqualRows>,
    parameters: usize,
}

impl Formula {
    /// The family of some runs, each a length and a count, that the caller knows to be well formed.
    pub fn of(parameters: usize, runs: impl IntoIterator<Item = (Affine, Affine)>) -> Self {
        let runs = runs.into_iter().map(|(length, count)| EqualRows { length, count });
        // Empty rows may end a list, but may not stand above others.
        let mut runs: Vec<_> = runs.filter(|run| run.count != 0.into()).collect();
        while runs.pop_if(|run| run.length == 0.into()).is_some() {}
        Self { runs, parameters }
    }

    pub(crate) fn runs(&self) -> &[EqualRows] {
        &self.runs
    }

    /// The number of its letters.
    pub fn parameters(&self) -> usize {
        self.parameters
    }

    /// The member for these values of the letters. Those left out are 0.
    pub fn member(&self, values: &[u32]) -> Result<Position, Fault> {
        // Anything past the longest side is refused alike.
        let size = |size: Affine| size.value(values).min(i64::from(MAX_SIDE) + 1) as u32;
        Position::from_runs(self.runs.iter().map(|run| (size(run.length), size(run.count))))
    }

    /// The member with every letter at 0, or at another value up to [`FAR`].
    pub(crate) fn member_at(&self, value: u32) -> Position {
        self.member(&[value; MOST_PARAMETERS]).expect("it was checked when it was read")
    }

    /// The members with one letter at 1.
    pub(crate) fn first_steps(&self) -> impl Iterator<Item = Position> {
        (0..self.parameters).map(|letter| {
            let values = raised(Values::default(), letter, 1);
            self.member(&values).expect("it was checked when it was read")
        })
    }

    /// The length and the count of each run, which may be past the limit on sides.
    pub(crate) fn sizes(&self, values: Values) -> Vec<(i64, i64)> {
        self.runs.iter().map(|run| (run.length.value(&values), run.count.value(&values))).collect()
    }

    /// The members within the limit on sides, each once, those with the fewest cells first.
    pub fn members(&self) -> impl Iterator<Item = Position> {
        let mut waiting = BinaryHeap::from([Reverse((0, Values::default()))]);
        // Values that give the same sizes lead on to the same members.
        let (mut reached, mut given) = (FxHashSet::default(), FxHashSet::default());
        let with_repeats = iter::from_fn(move || {
            let Reverse((_, values)) = waiting.pop()?;
            let member = self.member(&values).ok()?;
            for next in (0..self.parameters).map(|letter| raised(values, letter, 1)) {
                // A letter that adds nothing, as `m` in `k^m` at k = 0, waits until another has grown.
                let larger = self.member(&next).ok().filter(|larger| *larger != member);
                let larger = larger.filter(|_| reached.insert(self.sizes(next)));
                waiting.extend(larger.map(|larger| Reverse((larger.cells(), next))));
            }
            Some(member)
        });
        with_repeats.filter(move |member| given.insert(member.clone()))
    }
}

/// Some values, with one letter made larger.
pub(crate) fn raised(mut values: Values, letter: usize, by: u32) -> Values {
    values[letter] += by;
    values
}

impl FromStr for Formula {
    type Err = FormulaError;

    /// Reads it as a [`WrittenFormula`], and counts each letter from where its range begins.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().map(|written: WrittenFormula| written.formula)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&written_runs(self.runs.iter().map(|run| (run.length, run.count))))
    }
}

impl TryFrom<String> for Formula {
    type Error = FormulaError;

    /// Reads the stored form, in which every letter begins at 0.
    fn try_from(text: String) -> Result<Self, Self::Error> {
        WrittenFormula::stored(&text)
    }
}

impl From<Formula> for String {
    fn from(formula: Formula) -> Self {
        formula.to_string()
    }
}
