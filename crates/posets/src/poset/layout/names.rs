//! Whether a cell is one name, several, or none that anybody could mean.

use chomp_input::vocabulary::is_missing;
use chomp_rules::excerpt;
use regex::regex;
use rustc_hash::FxHashSet;

use crate::poset::{
    error::{PosetError, fault},
    line::{Line, NO_DATA, is_open, words},
};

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
        if is_doubtful {
            let doubt = "it may be an edge, or one name; write `a < b`, or `a <= a`";
            return Err(fault(doubt).at(line.number));
        }
        line.split_at_spaces();
    }
    Ok(())
}

/// Under a header, `NA` is a missing value. What a task depends on may be a list, or a dash.
pub(super) fn check_cells(lines: &[Line], lists_prerequisites: bool) -> Result<(), PosetError> {
    let list_or_nothing = regex!(r"^(-|[Nn]one)$|^([^(\[{].*)?[,;]");
    for (line, name) in lines.iter().flat_map(|line| line.names().map(|name| (line.number, name))) {
        if is_open(name) {
            return Err(fault("a bracket is not closed; quote a name that has a comma").at(line));
        } else if is_missing(name) || lists_prerequisites && list_or_nothing.is_match(name) {
            let doubt = "a cell may be a name, a missing value or a list; leave a missing value \
                empty, or write `a < b` lines";
            return Err(fault(doubt).at(line));
        }
    }
    Ok(())
}

/// Refuses what is left of another format: `[shape=box]`, `a: b`, `...`, or `{}` among no sets.
pub(super) fn check_meant(lines: &[Line]) -> Result<(), PosetError> {
    let is_set =
        |(place, name): (usize, &str)| name.starts_with('{') && (place == 0 || name != NO_DATA);
    let has_sets = lines.iter().any(|line| line.names().enumerate().any(is_set));
    for line in lines {
        let is_stray = |name: &&str| {
            regex!(r"^(\.\.\.|…)$|\[\s*\pL{3,}\s*=").is_match(name)
                || line.signs.is_empty() && (name.ends_with(':') || *name == NO_DATA && !has_sets)
        };
        if let Some(name) = line.names().find(is_stray) {
            let other = if name.contains('[') { ", or `--format dot` for Graphviz" } else { "" };
            let advice = format!("use `poset --format edges` if it is one{other}");
            let doubt = format!("{:?} is hardly a name; {advice}", excerpt(name));
            return Err(fault(doubt).at(line.number));
        }
    }
    Ok(())
}
