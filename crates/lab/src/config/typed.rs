//! Values as people type them, in a file or after `--set`.

use toml::Value;

/// Whether TOML would take a board in this value, such as `0x5`, for a number.
pub(super) fn has_hexadecimal_board(key: &str, text: &str) -> bool {
    let key = key.trim().to_lowercase();
    let is_board = key.ends_with("board") || key.ends_with("train_within");
    is_board && text.split(['[', ',']).any(|item| item.trim_start().starts_with("0x"))
}

/// TOML, but also `TRUE`, `.5`, a bare `8x10`, and a list of those.
pub(super) fn value(key: &str, text: &str) -> Value {
    let text = text.trim();
    let toml = || {
        text.parse()
            .or_else(|_| text.to_lowercase().parse())
            .ok()
            .filter(|_| !has_hexadecimal_board(key, text))
    };
    let decimal = || text.parse().ok().filter(|_| text.contains('.')).map(Value::Float);
    let list = || {
        let items = text
            .strip_prefix('[')?
            .strip_suffix(']')
            .filter(|items| !items.contains(['[', '{']))?;
        Some(Value::Array(
            items.trim_end_matches([',', ' ']).split(',').map(|item| value(key, item)).collect(),
        ))
    };
    toml().or_else(decimal).or_else(list).unwrap_or_else(|| text.into())
}
