//! Whether a cell is one name, several, or none that anybody could mean.

use chomp_input::vocabulary::is_missing;
use chomp_rules::excerpt;
use regex::regex;
use rustc_hash::FxHashSet;

use crate::poset::{
    error::{PosetError, fault},
    line::{Line, NO_DATA, is_open, leading_sign, words},
};

const SEVERAL: &str = "may be one name or several; quote it, or write one relation a line";
const STRAY: &str = "is hardly a name; use `poset --format edges` if it is one";
const ODD_CELL: &str = "a cell may be a name, a missing value or a list; empty it, or write a < b";

/// Makes a cell that is alone on its line into its words, unless other lines show it to be a name.
pub(super) fn split_at_spaces(lines: &mut [Line]) -> Result<(), PosetError> {
    // The names that share a line with another, and so are plainly names.
    let shared = lines.iter().filter(|line| line.names().nth(1).is_some()).flat_map(Line::names);
    let plain: FxHashSet<_> = shared.map(str::to_owned).collect();
    let has_spaced_names = plain.iter().any(|name| words(name).len() > 1);
    let is_joined = |name: &str| name.trim_start_matches('-').contains(['-', ':', '|', '=']);
    let is_lone = |line: &&Line| line.listed().is_some_and(|names| names.len() == 1);
    let has_joined_names =
        lines.iter().filter(|it| !is_lone(it)).flat_map(Line::names).any(is_joined);
    check_spaces(lines, &plain)?;
    for line in lines {
        let Some([cell]) = line.cells().filter(|cells| !plain.contains(&cells[0])) else {
            continue;
        };
        let is_doubtful = match &words(cell)[..] {
            // Such as `(a, b)`, or `a-b` among names that have no dash.
            [name] => {
                name.contains([',', ';', ' ']) && !name.starts_with('{')
                    || is_joined(name) && !has_joined_names
            }
            names => has_spaced_names && names.iter().any(|&name| !plain.contains(name)),
        };
        // A spreadsheet may have quoted a whole line.
        if is_doubtful || cell.char_indices().any(|(at, _)| leading_sign(&cell[at..]).is_some()) {
            let doubt = "it may be an edge, or one name; write `a < b`, or `a <= a`";
            return Err(fault(doubt).at(line.number));
        }
        line.split_at_spaces();
    }
    Ok(())
}

/// A space may also part two relations, as in `1<2 3<4`, two elements, or one and its comment.
fn check_spaces(lines: &[Line], plain: &FxHashSet<String>) -> Result<(), PosetError> {
    let chains = lines.iter().filter(|line| !line.signs.is_empty());
    let ends = chains.flat_map(|line| line.groups[0].iter().chain(&line.groups[line.signs.len()]));
    let longest = ends.map(|name| words(name).len()).max().unwrap_or(0);
    let are_plain = |words: &[&str]| words.len() > 1 && words.iter().all(|&it| plain.contains(it));
    refuse(lines, SEVERAL, |line, name| {
        let is_two = || words(name).len() > longest || are_plain(&words(name));
        let has_comment = name.split_once(" #").is_some_and(|(start, _)| plain.contains(start));
        !line.has_quotes && (has_comment || !line.signs.is_empty() && is_two())
    })
}

/// Under a header, `NA` is a missing value. What a task depends on may be a list, or `none`.
pub(super) fn check_cells(lines: &[Line], lists_prerequisites: bool) -> Result<(), PosetError> {
    let list = regex!(r"^[Nn]one$|^([^(\[{].*)?[,;]");
    for Line { number, groups, .. } in lines {
        let is_odd = |name: &String| is_missing(name) || lists_prerequisites && list.is_match(name);
        let doubt = match &groups[0][..] {
            names if names.iter().any(|name| is_open(name)) => "a bracket is not closed; quote it",
            [name] if name.eq_ignore_ascii_case("total") => "it may be a total, and no element",
            names if names.iter().any(is_odd) => ODD_CELL,
            _ => continue,
        };
        return Err(fault(doubt).at(*number));
    }
    Ok(())
}

/// Refuses what is left of another format: `[shape=box]`, `a: b`, `...`, or `{}` among no sets.
pub(super) fn check_meant(lines: &[Line]) -> Result<(), PosetError> {
    let is_set = |(at, name): (usize, &str)| name.starts_with('{') && (at == 0 || name != NO_DATA);
    let has_sets = lines.iter().any(|line| line.names().enumerate().any(is_set));
    let graphviz = format!("{STRAY}, or `--format dot` for Graphviz");
    refuse(lines, &graphviz, |_, name| regex!(r"\[\s*\pL{3,}\s*=").is_match(name))?;
    refuse(lines, STRAY, |line, name| {
        matches!(name, "..." | "…")
            || line.signs.is_empty() && (name.ends_with(':') || name == NO_DATA && !has_sets)
    })
}

fn refuse(lines: &[Line], doubt: &str, is: impl Fn(&Line, &str) -> bool) -> Result<(), PosetError> {
    let found = lines.iter().find_map(|line| Some((line, line.names().find(|it| is(line, it))?)));
    let Some((line, name)) = found else { return Ok(()) };
    Err(fault(format!("{:?} {doubt}", excerpt(name))).at(line.number))
}
