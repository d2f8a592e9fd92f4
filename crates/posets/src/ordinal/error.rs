//! What is refused, and the limits that keep every answer immediate.

/// Far enough below `u64::MAX` that the cells next to any number can be named.
pub(super) const LARGEST_NUMBER: u64 = 10_u64.pow(18);
pub(super) const MOST_CHARACTERS: usize = 10_000;
/// The deepest nesting of brackets, and of exponents. It bounds every recursion.
pub(super) const MOST_LEVELS: usize = 64;
/// In a normal form, with those of its exponents.
pub(super) const MOST_TERMS: usize = 256;
pub(super) const MOST_SIDES: usize = 100;

/// Why an ordinal, a board, a cell or a bite is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct OrdinalError(#[from] OrdinalFault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum OrdinalFault {
    #[error("a number in it is past the limit of 10^{}", LARGEST_NUMBER.ilog10())]
    NumberTooLarge,
    #[error("it is past the limit of {MOST_CHARACTERS} characters")]
    TooLong,
    #[error("it is nested past the limit of {MOST_LEVELS} levels")]
    TooDeep,
    #[error("a normal form in it is past the limit of {MOST_TERMS} terms")]
    TooManyTerms,
    #[error("it is past the limit of {MOST_SIDES} sides")]
    TooManySides,
    #[error("{0:?} is no part of an ordinal; use whole numbers, w, +, *, ^ and brackets")]
    Character(char),
    #[error("a number or w is missing")]
    MissingOrdinal,
    #[error("its brackets do not match")]
    Brackets,
    #[error("write it like {0}")]
    Form(&'static str),
    #[error(
        "two ordinals with no sign between them are ambiguous; write 2xw for a board, or w*2 for w+w"
    )]
    SideBySide,
    #[error("a number straight after the exponent w is ambiguous; write w^w*2 or w^(w*2)")]
    NumberAfterExponent,
    #[error("* is ambiguous here; write 2xw for a board, or (2*w) for one row of that product")]
    ProductForBoard,
    #[error("a side is 0, so it has no cells")]
    NoCells,
    #[error("cells count from 1")]
    CountsFromOne,
    #[error("a cell of this board has {0} coordinates")]
    Coordinates(usize),
    #[error("there is no cell at {0}")]
    NoSuchCell(String),
    #[error("only two rows or two columns can be played, such as 2x(w+4)")]
    NotTwoRows,
}
