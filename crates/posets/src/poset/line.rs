//! Splitting a typed line into names and signs.

use std::mem;

use chomp_input::begins_comment;
use chomp_rules::excerpt;
use regex::regex;

use super::error::{PosetError, fault};

/// networkx ends an edge with a dictionary of its data. Each is read as this one.
pub(super) const NO_DATA: &str = "{}";
/// Four signs, each followed by its other spellings. The longer ones come first.
const SIGNS: [&[&str]; 4] = [
    &["<=", "≤"],
    &[">=", "≥"],
    &[">", "<--", "<- ", "←", "≻"],
    &["<", "-->", "->", "=>", "→", "≺"],
];
const UNKNOWN_SIGN: &str =
    "it has an unknown sign; write `a < b`, with spaces, or put a name in quotes";
const DOUBTFUL_HASH: &str = "a # may begin a comment or not; quote the name, or add a space after";
const SEPARATORS: [char; 3] = [',', ';', '\t'];
const QUOTES: [char; 3] = ['"', '“', '”'];
const INVISIBLES: [char; 2] = ['\u{feff}', '\u{200b}'];

/// Groups of names, and the sign between each group and the next.
#[derive(Debug)]
pub(super) struct Line {
    pub number: usize,
    pub groups: Vec<Vec<String>>,
    pub signs: Vec<&'static str>,
    pub has_quotes: bool,
}

impl Line {
    pub fn of_cells(number: usize, cells: Vec<String>) -> Self {
        Self { number, groups: vec![cells], signs: Vec::new(), has_quotes: false }
    }

    /// Quotes and brackets keep the separators inside them as part of a name.
    pub fn split(number: usize, text: &str) -> Result<Self, PosetError> {
        let mut line = Self::of_cells(number, Vec::new());
        let (mut name, mut is_quoted, mut depth) = (String::new(), false, 0_usize);
        let is_end = |name: &str, rest: &str| begins_comment(name, rest) || rest.starts_with("// ");
        let is_skipped = is_end("", text.trim_start_matches(['"', ' ', '\t', ',', ';']));
        let data = regex!(r"^([^<>≤≥←→≺≻]+?[\s,;])\{'[^']*':.*\}\s*$");
        let text = data.replace(without_bullet(text), "${1}{}");
        let mut rest = if is_skipped { "" } else { &text };
        while let Some(c) = rest.chars().next() {
            if let Some((sign, after)) = leading_sign(rest).filter(|_| !is_quoted) {
                let next = after.strip_prefix(['-', '=']);
                if depth > 0 {
                    return Err(fault("a sign stands inside brackets; put # before a title"));
                } else if name.ends_with(['-', '=', '!', '~'])
                    || next.is_some_and(|next| !next.starts_with(|c: char| c.is_ascii_digit()))
                {
                    return Err(fault(UNKNOWN_SIGN));
                } else if !line.signs.is_empty() && name.trim().contains("  ") {
                    return Err(fault("a wide gap may part two relations; write one a line"));
                }
                line.add(&mem::take(&mut name))?;
                line.signs.push(sign);
                line.groups.push(Vec::new());
                rest = after;
                continue;
            }
            rest = &rest[c.len_utf8()..];
            match c {
                _ if QUOTES.contains(&c) => (is_quoted, line.has_quotes) = (!is_quoted, true),
                _ if INVISIBLES.contains(&c) => {}
                _ if is_quoted => name.push(c),
                _ if is_relation(c) => return Err(fault(UNKNOWN_SIGN)),
                _ if c.is_whitespace() && is_end(&name, rest) => break,
                _ if depth == 0 && SEPARATORS.contains(&c) => line.add(&mem::take(&mut name))?,
                _ => {
                    depth = nested(depth, c);
                    name.push(c);
                }
            }
        }
        line.add(&name)?;
        match line.groups.iter().any(Vec::is_empty) && !line.signs.is_empty() {
            _ if is_quoted || depth > 0 => Err(fault("a quote or a bracket is not closed")),
            true => Err(fault("a sign needs a name on each side")),
            false if regex!(r"^#(\pL*\d|\pL\b)").is_match(rest) => Err(fault(DOUBTFUL_HASH)),
            false => Ok(line),
        }
    }

    fn add(&mut self, name: &str) -> Result<(), PosetError> {
        let name = (!name.trim().is_empty()).then(|| tidy_name(name)).transpose()?;
        self.groups[self.signs.len()].extend(name);
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().flatten().map(String::as_str)
    }

    /// Its cells, if it has no sign.
    pub fn cells(&self) -> Option<&[String]> {
        self.signs.is_empty().then(|| &self.groups[0][..])
    }

    /// Its cells or else its words, if it has no sign.
    pub fn listed(&self) -> Option<Vec<&str>> {
        Some(if let [cell] = self.cells()? { words(cell) } else { self.names().collect() })
    }

    pub fn split_at_spaces(&mut self) {
        if let Some(names) = self.listed() {
            self.groups[0] = names.into_iter().map(str::to_owned).collect();
        }
    }
}

/// A name with single spaces, if a line and a list of positions could both hold it.
pub(super) fn tidy_name(name: &str) -> Result<String, PosetError> {
    let name = Vec::from_iter(name.replace(INVISIBLES, "").split_whitespace()).join(" ");
    if regex!(r#"^[',; ]*(#|```|$)|^-$|^'[=+@-]|[\p{Cc}"“”]"#).is_match(&name) {
        let rule = "has no quote or control character, and is no comment or blank, such as #a or -";
        return Err(fault(format!("{:?} cannot be a name, which {rule}", excerpt(&name))));
    }
    Ok(name)
}

/// The sign that a text begins with, and what follows it.
pub(super) fn leading_sign(text: &str) -> Option<(&'static str, &str)> {
    let after = |ways: &[&str]| ways.iter().find_map(|way| text.strip_prefix(way));
    let may_be_sign = !text.starts_with(char::is_alphanumeric);
    may_be_sign.then(|| SIGNS.iter().find_map(|ways| Some((ways[0], after(ways)?))))?
}

/// Unicode's arrows, and its signs of order and membership.
fn is_relation(c: char) -> bool {
    matches!(c, '←'..='⇿' | '∈'..='∍' | '∣' | '∼'..='⊋' | '⊏'..='⊒' | '⊰'..='⊵' | '⋐' | '⋑' | '⋖'..='⋭' | '⟵'..='⟿' | '⩹'..='⫘')
}

/// A list's `-`, `*` or `1.`, unless that is what a sign follows.
fn without_bullet(text: &str) -> &str {
    let rest = regex!(r"^\s*([-*•]|[0-9]+[.)]) ").find(text).map(|bullet| &text[bullet.end()..]);
    rest.filter(|rest| leading_sign(rest.trim_start()).is_none()).unwrap_or(text)
}

fn nested(depth: usize, c: char) -> usize {
    (depth + usize::from("([{".contains(c))).saturating_sub(")]}".contains(c).into())
}

pub(super) fn is_open(name: &str) -> bool {
    name.starts_with(['(', '[', '{']) && name.chars().fold(0, nested) > 0
}

/// The words of a cell. Spaces inside brackets do not end one.
pub(super) fn words(cell: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_gap = |c| {
        depth = nested(depth, c);
        c == ' ' && depth == 0
    };
    cell.split(is_gap).collect()
}
