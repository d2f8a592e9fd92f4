//! The limits of a setting.

use std::{fmt::Display, ops::RangeInclusive};

pub(crate) const SHARE: RangeInclusive<f64> = 0.0..=1.0;

/// A setting whose value makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` is {value}, but must be from {least} to {most}")]
pub struct InvalidSetting {
    key: &'static str,
    value: String,
    least: String,
    most: String,
}

pub(crate) fn within<T: PartialOrd + Display>(
    key: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), InvalidSetting> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, least, most] = [&value, range.start(), range.end()].map(T::to_string);
    Err(InvalidSetting { key, value, least, most })
}
