//! Values as people type them, in a file or after `--set`.

use toml::Value;

/// The keys that take a fraction end in one of these.
const FRACTIONS: &str = "share rate weight margin starts exploration concentration curriculum max_seconds cpu_seconds decay momentum annealing";

/// Whether TOML would misread this value: a board of `0x5` as hexadecimal, or a count of `10.000` as ten.
pub(super) fn is_misread(key: &str, text: &str) -> bool {
    let key = key.trim().to_lowercase();
    let is_board = key.ends_with("board") || key.ends_with("train_within");
    let is_count = !FRACTIONS.split(' ').any(|end| key.ends_with(end));
    let is_misread =
        |item: &str| is_board && item.starts_with("0x") || is_count && item.ends_with(".000");
    !text.contains('{') && text.split(['[', ',', ']']).map(str::trim).any(is_misread)
}

/// TOML, but also `TRUE`, `.5`, a bare `8x10`, and a list of those.
pub(super) fn value(key: &str, text: &str) -> Value {
    let text = text.trim();
    let toml = || text.parse().or_else(|_| text.to_lowercase().parse()).ok();
    let decimal = || text.parse().ok().filter(|_| text.contains('.')).map(Value::Float);
    let list = || {
        let items = text.strip_prefix('[')?.strip_suffix(']')?.trim_end_matches([',', ' ']);
        let values = items.split(',').map(|item| value(key, item));
        (!items.contains(['[', '{'])).then(|| Value::Array(values.collect()))
    };
    let plain = toml().or_else(decimal).filter(|_| !is_misread(key, text));
    plain.or_else(list).unwrap_or_else(|| text.into())
}
