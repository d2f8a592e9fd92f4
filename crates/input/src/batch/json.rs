//! Lists of positions in JSON and in JSON Lines.

use serde_json::Value;

use super::{
    columns::Columns,
    error::{BatchError, Cause},
    layout::BatchFormat,
};
use crate::{is_comment, table::is_skipped};

pub(super) fn read<P, E>(
    text: &str,
    format: BatchFormat,
    read: impl Fn(&Value) -> Result<P, Cause<E>>,
) -> Result<Vec<P>, BatchError<E>> {
    if format == BatchFormat::Json {
        let lines = text.lines().map(|line| if is_comment(line.trim_start()) { "" } else { line });
        let items: Vec<Value> = serde_json::from_str(&Vec::from_iter(lines).join("\n"))
            .map_err(|it| unreadable(&it, 1))?;
        let item = |(number, value)| read(value).map_err(|cause| cause.at("item", number));
        return (1..).zip(&items).map(item).collect();
    }
    let mut positions = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !is_skipped(line)) {
        let value: Value = serde_json::from_str(line).map_err(|it| unreadable(&it, number))?;
        // `openings` writes its rectangles on one line.
        for value in value["boards"].as_array().map_or(std::slice::from_ref(&value), |all| all) {
            positions.push(read(value).map_err(|cause| cause.at("line", number))?);
        }
    }
    Ok(positions)
}

fn unreadable<E>(error: &serde_json::Error, first_line: usize) -> BatchError<E> {
    let (message, column) = (error.to_string(), error.column());
    let cause = message.split(" at line ").next().unwrap_or_default();
    Cause::Layout(format!("it is not JSON, at column {column}: {cause}; see --format"))
        .at("line", first_line + error.line().saturating_sub(1))
}

/// The text of the position in a value, or else a doubt.
pub(super) fn position(value: &Value, asked: &[String]) -> Result<String, String> {
    let lists = || "it holds lists, and is not plainly one position; see --columns".to_owned();
    let (names, cells): (Vec<_>, Vec<_>) = match value {
        Value::Object(record) => {
            // Lists under several keys would be run together.
            let is_settled = ["position", "rows"].iter().any(|&key| record.contains_key(key));
            if asked.is_empty() && !is_settled && record.values().any(Value::is_array) {
                return Err(lists());
            }
            // Keys have no order of their own, and `row10` comes after `row9`.
            let mut record: Vec<_> = record.iter().collect();
            record.sort_by_key(|(key, _)| (key.len(), *key));
            record.into_iter().map(|(key, value)| (key.clone(), written(value))).unzip()
        }
        // A list of pairs would be read as a box.
        _ if value[0].is_array() && value[0].get(2).is_none() => return Err(lists()),
        Value::Array(items) if !asked.is_empty() => {
            (Vec::new(), items.iter().map(written).collect())
        }
        _ => return Ok(written(value)),
    };
    let doubt = "it is not plain which keys hold the position; name them with --columns";
    Ok(Columns::choose(&names, &cells, asked)?.ok_or(doubt)?.position(&cells))
}

/// A position as people write it. That of a box is a list of cells, and that of a poset may be empty.
fn written(value: &Value) -> String {
    let joined = |items: &[Value], gap| {
        Vec::from_iter(items.iter().map(written)).join(gap).trim_end_matches(gap).to_owned()
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "-".to_owned(),
        Value::Array(items) if items.iter().all(Value::is_array) => {
            let cells = items.iter().filter_map(Value::as_array);
            Vec::from_iter(cells.map(|cell| joined(cell, "x"))).join(",")
        }
        // A name may hold a comma, but no tab.
        Value::Array(items) => joined(items, if items[0].is_string() { ",\t" } else { "," }),
        other => other.to_string(),
    }
}
