//! A formula as it stands in print, where each letter has a range: `(a, a-1) for a >= 1`.

use std::{fmt, iter, str::FromStr};

use chomp_rules::{MAX_SIDE, excerpt};

use crate::{
    Formula, FormulaError,
    affine::{Affine, MOST_PARAMETERS, VARIABLES},
    formula::FAR,
    notation::{self, EqualRows, MOST_CHARACTERS, unbracketed},
};

const BEFORE_A_RANGE: [&str; 5] = ["for", "where", "with", "when", "if"];
const IDLE_WORDS: [&str; 4] = ["all", "any", "each", "every"];

/// A family, and what the letters of its text became.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WrittenFormula {
    /// The family, in letters that begin at 0.
    pub formula: Formula,
    /// The text's letters, in the order of the formula's `k`, `m` and `p`.
    pub ranges: Vec<LetterRange>,
}

/// A letter that stands for every whole number from some value on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LetterRange {
    /// The letter.
    pub letter: char,
    /// Its least value.
    pub least: i64,
    /// Whether the text said so. If not, it is the least from 0 on that gives positions.
    pub is_given: bool,
}

impl fmt::Display for LetterRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = if self.is_given { "" } else { ", the least value that gives a position" };
        write!(f, "{} begins at {}{why}", self.letter, self.least)
    }
}

impl WrittenFormula {
    /// A sentence for each letter that does not begin at 0.
    pub fn shifts(&self) -> impl Iterator<Item = String> {
        let shifted = iter::zip(&self.ranges, VARIABLES).enumerate();
        shifted.filter(|(_, (range, _))| range.least != 0).map(|(index, (range, name))| {
            let value = Affine::variable(index) + range.least;
            format!("Your {range}, and is written as {value} with {name} from 0.")
        })
    }

    /// A formula with no range, in which nothing is left to choose.
    pub(crate) fn stored(text: &str) -> Result<Formula, FormulaError> {
        let formula = notation::runs(text)
            .and_then(|(runs, letters)| shifted(&runs, &letters, &vec![0; letters.len()]));
        formula.map_err(|cause| FormulaError::new(text, "formula", cause))
    }

    fn read(text: &str) -> Result<Self, String> {
        if text.len() > MOST_CHARACTERS {
            return Err(format!("the limit is {MOST_CHARACTERS} characters"));
        }
        let text = text.to_lowercase().replace('−', "-");
        let (rows, range) = rows_and_range(&text)?;
        let (runs, letters) = notation::runs(rows)?;
        let given = given_values(range, &letters)?;
        let least = least_values(&given, |least| shifted(&runs, &letters, least).map(drop))?;
        let range = |(index, &letter)| LetterRange {
            letter,
            least: least[index],
            is_given: Option::is_some(&given[index]),
        };
        Ok(Self {
            formula: shifted(&runs, &letters, &least)?,
            ranges: letters.iter().enumerate().map(range).collect(),
        })
    }
}

impl FromStr for WrittenFormula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text).map_err(|cause| FormulaError::new(text, "formula", cause))
    }
}

/// A range follows a word such as `for`, or the bracket that closes the rows.
fn rows_and_range(text: &str) -> Result<(&str, &str), String> {
    let comparison = text.find(['<', '>', '=', '≤', '≥']);
    let by_word = BEFORE_A_RANGE.iter().filter_map(|word| text.split_once(word));
    let by_bracket = || {
        let (rows, range) = text.split_at(text[..comparison?].rfind([')', ']', '}'])? + 1);
        (unbracketed(rows) != rows.trim()).then_some((rows, range))
    };
    let between = |c: char| c.is_whitespace() || ",;:".contains(c);
    match by_word.min_by_key(|(rows, _)| rows.len()).or_else(by_bracket) {
        Some((rows, range)) => {
            Ok((rows.trim_matches(between), unbracketed(range.trim_matches(between))))
        }
        None if comparison.is_some() => Err("put `for` between the rows and their range".into()),
        None => Ok((text, "")),
    }
}

/// The least value that a range gives each letter. In `a, b >= 1` both have the same.
fn given_values(range: &str, letters: &[char]) -> Result<Vec<Option<i64>>, String> {
    let words = range.split_whitespace().filter(|word| !IDLE_WORDS.contains(word));
    let range = words.collect::<Vec<_>>().join(" ").replace("and", ",");
    let (mut given, mut named) = (vec![None; letters.len()], Vec::new());
    for item in
        range.trim_end_matches('.').split([',', ';']).map(str::trim).filter(|item| !item.is_empty())
    {
        let no_range = || {
            format!(
                "{:?} is no range like a >= 1, which has a least value and no greatest",
                excerpt(item)
            )
        };
        let (letter, least) = bound(item).ok_or_else(no_range)?;
        let index = letters.iter().position(|&known| known == letter);
        named.push(index.ok_or_else(|| format!("no row has the letter {letter}"))?);
        let Some(least) = least else { continue };
        for index in named.drain(..) {
            if given[index].replace(least).is_some() {
                return Err(format!("{} has two ranges", letters[index]));
            }
        }
    }
    Ok(given)
}

/// A letter, and its least value if one comes with it.
fn bound(item: &str) -> Option<(char, Option<i64>)> {
    let item = item.replace('≥', ">=").replace('≤', "<=").replace("from", ">=");
    let split = |(sign, excess): (&str, i64)| {
        let (left, right) = item.split_once(sign)?;
        Some(if sign.starts_with('>') { (left, right, excess) } else { (right, left, excess) })
    };
    match [(">=", 0), ("<=", 0), (">", 1), ("<", 1)].into_iter().find_map(split) {
        Some((letter, number, excess)) => {
            let number: i32 = number.trim().parse().ok()?;
            Some((letter.trim().parse().ok()?, Some(i64::from(number) + excess)))
        }
        None => Some((item.parse().ok()?, None)),
    }
}

/// The given values, and for the other letters the least that `check` accepts.
fn least_values(
    given: &[Option<i64>],
    check: impl Fn(&[i64]) -> Result<(), String>,
) -> Result<Vec<i64>, String> {
    let all_from =
        |value: i64| given.iter().map(|given| given.unwrap_or(value)).collect::<Vec<_>>();
    let Err(fault) = check(&all_from(0)) else { return Ok(all_from(0)) };
    let mut doubling = (0..=MAX_SIDE.ilog2()).map(|power| all_from(1 << power));
    let enough = doubling.find(|values| check(values).is_ok()).ok_or(fault)?;
    let least_of = |letter: usize| {
        let (mut values, mut too_small, mut least) = (enough.clone(), -1, enough[letter]);
        while least - too_small > 1 {
            values[letter] = too_small.midpoint(least);
            *(if check(&values).is_ok() { &mut least } else { &mut too_small }) = values[letter];
        }
        least
    };
    let least: Vec<_> =
        (0..given.len()).map(|letter| given[letter].unwrap_or_else(|| least_of(letter))).collect();
    match check(&least) {
        Ok(()) => Ok(least),
        Err(_) => {
            Err("its letters have no one least choice, so give a range, like `for a >= 1`".into())
        }
    }
}

/// The family whose letters are these less their least values, if every member is a position.
fn shifted(runs: &[EqualRows], letters: &[char], least: &[i64]) -> Result<Formula, String> {
    let shift = |size: Affine| {
        size + iter::zip(size.slopes, least).map(|(slope, least)| slope * least).sum::<i64>()
    };
    let formula =
        Formula::of(letters.len(), runs.iter().map(|run| (shift(run.length), shift(run.count))));
    let at = |values: &[u32], fault: &dyn fmt::Display| {
        let value = |index: usize| {
            format!("{}={}", letters[index], least[index] + i64::from(values[index]))
        };
        match (0..letters.len()).map(value).collect::<Vec<_>>().join(", ") {
            values if values.is_empty() => fault.to_string(),
            values => format!("at {values}, {fault}"),
        }
    };

    // Sizes are linear, so a fault shows in a slope, or else with each letter at 0 or 1.
    let sizes = || formula.runs().iter().flat_map(|run| [run.length, run.count]);
    let shrinks = |size: Affine| size.slopes.iter().any(|&slope| slope < 0);
    if sizes().any(shrinks) {
        return Err("as its letters grow, a size falls below 0".into());
    }
    if formula.runs().windows(2).any(|pair| shrinks(pair[0].length + pair[1].length * -1)) {
        return Err("a row grows faster than the one above it".into());
    }
    if sizes().any(|size| size.constant < 0) {
        return Err(at(&[0; MOST_PARAMETERS], &"a size is below 0"));
    }
    let corners = (0..1 << letters.len()).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]);
    for values in corners.chain([[FAR; MOST_PARAMETERS]]) {
        formula.member(&values).map_err(|fault| at(&values, &fault))?;
    }
    match (0..letters.len()).find(|&index| sizes().all(|size| size.slopes[index] == 0)) {
        Some(index) => Err(format!("nothing grows with {}", letters[index])),
        None => Ok(formula),
    }
}
