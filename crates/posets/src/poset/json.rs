//! A poset in JSON, or as Python and Sage print one.

use chomp_input::vocabulary::{ends, is_side};
use chomp_rules::excerpt;
use regex::{Captures, regex};
use serde_json::{Deserializer, Value};

use super::{
    error::{PosetError, UNDIRECTED, fault},
    relations::Relations,
};

/// Sets and lists are names too, so it must be one value, or one a line, or else have a key.
pub(super) fn is_json(text: &str) -> bool {
    let json = from_python(text);
    let is_value = |text: &str| serde_json::from_str::<Value>(text).is_ok();
    let is_list = || json.lines().all(|line| line.trim().is_empty() || is_value(line));
    regex!(r#"^\s*(\[\s*[\[({"']|\{\s*["'])"#).is_match(&regex!(r"^(\s|#.*)*").replace(text, ""))
        && (text.contains("\":") || is_value(&json) || is_list())
}

/// Python's lists, tuples and strings as JSON, less any comments.
fn from_python(text: &str) -> String {
    let string_or_bracket = regex!(r#""(?:[^"\\]|\\.)*"|'((?:[^'\\]|\\.)*)'|[()]|#.*"#);
    let translate = |found: &Captures<'_>| match found.get(1) {
        Some(string) => format!("\"{}\"", string.as_str()),
        None if found[0].starts_with('#') => String::new(),
        None if found[0].len() == 1 => found[0].replace('(', "[").replace(')', "]"),
        None => found[0].to_owned(),
    };
    string_or_bracket.replace_all(text, translate).into_owned()
}

pub(super) fn read(text: &str, relations: &mut Relations) -> Result<(), PosetError> {
    let text = from_python(text);
    let values: Result<Vec<Value>, _> = Deserializer::from_str(&text).into_iter().collect();
    let values = values.map_err(|error| {
        fault(format!("it is not JSON ({error}); see `poset --format`")).at(error.line())
    })?;
    match &values[..] {
        [graph] if graph["directed"] == false => Err(fault(UNDIRECTED)),
        [graph] if let Some(links) = under(graph, "links edges arcs relations covers") => {
            for node in under(graph, "nodes vertices elements").into_iter().flatten() {
                relations.add(&names([node.get("id").unwrap_or(node)]))?;
            }
            let declared = relations.names.len();
            add_edges(links, relations)?;
            match relations.names.get(declared).filter(|_| declared > 0).map(|it| excerpt(it)) {
                Some(name) => Err(fault(format!("{name:?} is linked, but not among the nodes"))),
                None => Ok(()),
            }
        }
        [Value::Object(lists)] if lists.values().all(Value::is_array) => {
            if lists.len() == 2 && lists.keys().all(|key| is_side(key)) {
                return Err(fault("it may be columns, or successors; write a list of pairs"));
            } else if regex!(r#""\s*:\s*\["#).find_iter(&text).count() > lists.len() {
                // Only the last list under a key is kept.
                return Err(fault("an element has two lists of successors; join them"));
            }
            lists.iter().try_for_each(|(lower, uppers)| {
                let uppers = names(uppers.as_array().into_iter().flatten());
                relations.add(&[vec![lower.clone()], uppers].concat())
            })
        }
        [Value::Array(pairs)] if pairs.iter().all(|pair| pair.is_array() || pair.is_object()) => {
            add_edges(pairs, relations)
        }
        lines => add_edges(lines, relations),
    }
}

fn add_edges(edges: &[Value], relations: &mut Relations) -> Result<(), PosetError> {
    edges.iter().try_for_each(|edge| match edge {
        Value::Array(pair) if matches!(pair.len(), 1 | 2) => relations.add(&names(pair)),
        Value::Object(record)
            if let keys = Vec::from_iter(record.keys())
                && let Some(ends) = ends(&keys).filter(|_| keys.iter().any(|key| is_side(key))) =>
        {
            relations.add(&names(ends.map(|at| &record[keys[at]])))
        }
        _ => {
            let edge = excerpt(&edge.to_string());
            Err(fault(format!("{edge} is not a pair of a lower and an upper element")))
        }
    })
}

fn names<'a>(values: impl IntoIterator<Item = &'a Value>) -> Vec<String> {
    let name = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    values.into_iter().filter(|value| !value.is_null()).map(name).collect()
}

/// The list under the first of some keys.
fn under<'a>(graph: &'a Value, keys: &str) -> Option<&'a Vec<Value>> {
    keys.split(' ').find_map(|key| graph.get(key)?.as_array())
}
