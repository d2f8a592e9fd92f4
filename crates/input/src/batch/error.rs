//! Why a text is not a list of positions.

/// A part of a list that is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{unit} {number}: {cause}")]
pub struct BatchError<E> {
    unit: &'static str,
    number: usize,
    cause: Cause<E>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause<E> {
    #[error("{0}")]
    Position(E),
    #[error("{0}")]
    Layout(String),
}

impl<E> Cause<E> {
    pub fn at(self, unit: &'static str, number: usize) -> BatchError<E> {
        BatchError { unit, number, cause: self }
    }
}
