//! Telling a title or a header from an edge, which looks much the same.

use chomp_input::{
    MOST_HEADINGS, Row,
    vocabulary::{ELEMENT, END, EVERYDAY, TITLE, Words, ends, is_side},
};
use rustc_hash::FxHashSet;

use crate::poset::{
    error::{PosetError, fault},
    line::{Line, words},
};

enum Role {
    Title,
    Header([usize; 2]),
    Elements,
    Doubtful,
}

/// The header of a table that has other columns beside its edges, or of any that `is_asked` for.
pub(super) fn of_table(text: &str, is_asked: bool) -> Option<(Row<'_>, [usize; 2])> {
    let is_name = |cell: &String| words(cell).len() < 3 && !cell.contains(['<', '>']);
    let is_wide = |row: &Row<'_>| row.cells.len() > 2 && row.cells.iter().all(is_name);
    let tops = Row::at_top(text).take(MOST_HEADINGS);
    tops.filter(|row| row.separator != b' ' && (is_asked || is_wide(row))).find_map(|row| {
        let filled = Vec::from_iter((0..row.cells.len()).filter(|&at| !row.cells[at].is_empty()));
        let is_plain = is_asked || row.cells == ["", "0", "1"];
        let ends = ends(&row.cells).or(filled.try_into().ok().filter(|_| is_plain))?;
        Some((row, ends))
    })
}

/// The number of lines above the first relation and, if one is a header, its [`ends`].
pub(super) fn find(lines: &[Line]) -> Result<(usize, Option<[usize; 2]>), PosetError> {
    let tops = lines.iter().enumerate().take(MOST_HEADINGS);
    let roles: Vec<_> = tops.map_while(|(index, line)| role(line, &lines[index + 1..])).collect();
    for (index, role) in roles.iter().enumerate() {
        match role {
            Role::Header(columns) => return Ok((index + 1, Some(*columns))),
            // Any word above a header is a title, and a letter or a number is not.
            Role::Elements if lines[index].names().all(|name| letters(name) <= 3) => break,
            _ => {}
        }
    }
    let count = roles.iter().take_while(|role| matches!(role, Role::Title)).count();
    if matches!(roles.get(count), Some(Role::Doubtful)) || may_be_counts(&lines[count..]) {
        let doubt = "it may be a title, or name elements; put # before a title, or use `poset --format edges`";
        return Err(fault(doubt).at(lines[count].number));
    }
    Ok((count, None))
}

/// `None` if the line has a sign, or shares a name with those below it.
fn role(line: &Line, below: &[Line]) -> Option<Role> {
    let cells = line.cells()?;
    let names = below.iter().flat_map(Line::names);
    let used: FxHashSet<_> = names.flat_map(|name| words(name).into_iter().chain([name])).collect();
    line.names().all(|name| !used.contains(name)).then_some(())?;
    let listed = line.listed()?;
    // `node1,node2` heads a list of other names, but is an edge among `node3` and `node4`.
    let stems: FxHashSet<_> = used.iter().map(|word| stem(word)).collect();
    let new: Vec<_> = listed.iter().copied().filter(|word| !stems.contains(stem(word))).collect();
    let has = |words: Words| new.iter().any(|word| words.found_in(word));
    let [longest, usual] = [&new, &Vec::from_iter(used.iter().copied())]
        .map(|all| all.iter().map(|word| letters(word)).max());

    let is_bare = matches!(listed[..], [word] if word.chars().all(char::is_alphabetic));
    let is_sentence = cells.len() == 1 && listed.len() > 2 && longest > Some(2)
        || listed.last().is_some_and(|word| word.ends_with(':'));
    let heading = match ends(&listed).filter(|_| listed.len() == 2 && new.len() == 2) {
        None => (is_sentence || has(TITLE) || has(EVERYDAY) && !is_bare).then_some(Role::Title),
        header => header.map(Role::Header),
    };
    if heading.is_some() {
        return heading.filter(|_| !below.is_empty()).or(Some(Role::Doubtful));
    }
    let is_spaced = |line: &Line| matches!(line.cells(), Some([cell]) if words(cell).len() > 1);
    let is_unlike = longest.zip(usual).is_some_and(|(longest, usual)| {
        longest > 2 * usual + 1
            || (longest == 0) != (usual == 0) && (longest > 0 || listed == ["0", "1"])
            || longest > 3 && is_spaced(line) && !below.iter().any(is_spaced)
            || has(EVERYDAY)
            || may_name_columns(&new, &used)
    });
    let role = if is_unlike { Role::Doubtful } else { Role::Elements };
    listed.iter().all(|word| !used.contains(word)).then_some(role)
}

/// Whether these are two words for columns, or count columns (`X1,X2`) above names that count nothing.
fn may_name_columns(names: &[&str], below: &FxHashSet<&str>) -> bool {
    let [first, second] = *names else { return false };
    let is_word = |name| ELEMENT.found_in(name) || END.found_in(name);
    let is_counted = |name: &str| letters(name) > 0 && stem(name) != name;
    let counts = [first, second].map(|name| name.strip_prefix(stem(first)));
    (is_side(first) || is_side(second) || is_word(first) && is_word(second))
        || names == ["V1", "V2"]
        || is_counted(first)
            && matches!(counts, [Some("0"), Some("1")] | [Some("1"), Some("2")])
            && !below.iter().any(|name| is_counted(name))
}

/// Whether the first line gives the numbers of elements and of edges, above edges that all rise.
fn may_be_counts(lines: &[Line]) -> bool {
    let pair = |line: &Line| {
        let numbers: Option<Vec<_>> = line.listed()?.iter().map(|word| word.parse().ok()).collect();
        <[usize; 2]>::try_from(numbers?).ok()
    };
    let pairs: Vec<_> = lines.iter().map(pair).collect::<Option<_>>().unwrap_or_default();
    let [[elements, count], edges @ ..] = &pairs[..] else { return false };
    let greatest = edges.iter().map(|[_, upper]| *upper).max().unwrap_or(0);
    *count == edges.len()
        && *count > 1
        && edges.iter().all(|[a, b]| a < b)
        && matches!(elements.checked_sub(greatest), Some(0 | 1))
}

fn stem(word: &str) -> &str {
    word.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn letters(word: &str) -> usize {
    word.chars().filter(|c| c.is_alphabetic()).count()
}
