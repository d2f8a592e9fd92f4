//! Linear expressions, for the lab's own crates.

#![allow(missing_docs)]

use std::{
    fmt,
    ops::{Add, Mul},
};

use serde::{Deserialize, Serialize};

/// A family's parameters, the place of a bite along a row or column, and a board's side.
pub(crate) const VARIABLES: [char; 5] = ['k', 'm', 'p', 'j', 'n'];
pub const K: usize = 0;
pub(crate) const J: usize = 3;
pub const N: usize = 4;
pub const MOST_PARAMETERS: usize = J;

/// A value for each of a family's letters.
pub type Values = [u32; MOST_PARAMETERS];

/// A whole number plus whole multiples of the [`VARIABLES`].
///
/// Only replies are stored, so it is stored as its constant and its slopes in `k` and `j`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "[i64; 3]", from = "[i32; 3]")]
pub struct Affine {
    pub constant: i64,
    pub slopes: [i64; VARIABLES.len()],
}

impl Affine {
    pub fn variable(index: usize) -> Self {
        let mut variable = Self::default();
        variable.slopes[index] = 1;
        variable
    }

    pub fn as_constant(self) -> Option<i64> {
        (self == self.constant.into()).then_some(self.constant)
    }

    pub fn at(self, k: i64, j: i64) -> i64 {
        self.constant + self.slopes[K] * k + self.slopes[J] * j
    }

    /// Its value where the first variables have these values, and the rest are 0.
    pub fn value(self, values: &[u32]) -> i64 {
        let terms = self.slopes.iter().zip(values).map(|(slope, &value)| slope * i64::from(value));
        self.constant + terms.sum::<i64>()
    }

    pub fn with_k_as(mut self, value: Self) -> Self {
        let slope = std::mem::take(&mut self.slopes[K]);
        self + value * slope
    }

    /// In brackets, unless it is one number or one letter.
    pub fn as_operand(self) -> String {
        let text = self.to_string();
        if self.as_constant().is_some() || text.len() == 1 { text } else { format!("({text})") }
    }
}

impl From<i64> for Affine {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<[i32; 3]> for Affine {
    fn from(terms: [i32; 3]) -> Self {
        let [constant, k, j] = terms.map(i64::from);
        Self::variable(K) * k + Self::variable(J) * j + constant
    }
}

impl From<Affine> for [i64; 3] {
    fn from(Affine { constant, slopes }: Affine) -> Self {
        [constant, slopes[K], slopes[J]]
    }
}

impl<T: Into<Self>> Add<T> for Affine {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        let slopes = std::array::from_fn(|index| self.slopes[index] + other.slopes[index]);
        Self { constant: self.constant + other.constant, slopes }
    }
}

impl Mul<i64> for Affine {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self { constant: self.constant * factor, slopes: self.slopes.map(|slope| slope * factor) }
    }
}

impl fmt::Display for Affine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(slope, name): (i64, char)| match slope {
            0 => String::new(),
            1 => format!("+{name}"),
            -1 => format!("-{name}"),
            _ => format!("{slope:+}{name}"),
        };
        let mut text: String = self.slopes.into_iter().zip(VARIABLES).map(term).collect();
        if self.constant != 0 || text.is_empty() {
            text += &format!("{:+}", self.constant);
        }
        f.pad(text.trim_start_matches('+'))
    }
}

/// Runs of equal rows, each a length and a count, as a formula has them.
pub(crate) fn written_runs(runs: impl Iterator<Item = (Affine, Affine)>) -> String {
    let run = |(length, count): (Affine, Affine)| match count.as_constant() {
        Some(count @ ..=2) => vec![length.to_string(); count as usize].join(", "),
        _ => format!("{}^{}", length.as_operand(), count.as_operand()),
    };
    runs.map(run).collect::<Vec<_>>().join(", ")
}
