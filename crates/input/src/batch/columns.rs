//! Which columns of a table, or keys of a record, hold the position.

use chomp_rules::excerpt;

use crate::vocabulary::{INDEX, LABEL, ORDINALS, POSITION, is_missing};

pub(super) struct Columns {
    /// Each holds a row, or one holds all of them.
    pub places: Vec<usize>,
    /// Whether they are instead a bar's numbers of rows and of columns.
    pub is_bar: bool,
}

impl Columns {
    pub fn rows(places: Vec<usize>) -> Self {
        Self { places, is_bar: false }
    }

    /// The columns that are `asked` for, or else those that their names and some `cells` make plain.
    pub fn choose(
        names: &[String],
        cells: &[String],
        asked: &[String],
    ) -> Result<Option<Self>, String> {
        let find = |name: &str| names.iter().position(|it| it.eq_ignore_ascii_case(name.trim()));
        let place = |name: &String| {
            let place = find(name).or_else(|| name.trim().parse::<usize>().ok()?.checked_sub(1));
            place.ok_or_else(|| format!("no column is named {:?}", excerpt(name)))
        };
        let named = |is_wanted: fn(&str) -> bool| {
            Vec::from_iter((0..names.len()).filter(|&at| is_wanted(&names[at])))
        };
        let is_series = |places: &[usize]| {
            counts_up(&Vec::from_iter(places.iter().map(|&at| names[at].to_lowercase())))
        };
        let mut places = match (asked, find("position")) {
            ([], Some(position)) => return Ok(Some(Self::rows(vec![position]))),
            ([], None) => {
                named(|name| !name.is_empty() && !INDEX.found_in(name) && !LABEL.found_in(name))
            }
            _ => asked.iter().map(place).collect::<Result<_, _>>()?,
        };
        let wholes = named(|name| POSITION.found_in(name) && !INDEX.found_in(name));
        if asked.is_empty() && wholes.is_empty() && !is_series(&places) {
            // Whatever it is called, a column of words holds no lengths.
            let is_words =
                |cell: &String| cell.starts_with(char::is_alphabetic) && !is_missing(cell);
            let numeric = places.iter().copied().filter(|&at| !cells.get(at).is_some_and(is_words));
            places = Some(Vec::from_iter(numeric)).filter(|left| left.len() > 1).unwrap_or(places);
        }
        Ok(match find("rows").zip(find("cols").or(find("columns"))) {
            Some((rows, cols)) if places == [rows, cols] || places == [cols, rows] => {
                Some(Self { places: vec![rows, cols], is_bar: true })
            }
            _ if !asked.is_empty() => Some(Self::rows(places)),
            _ if is_series(&places) => {
                wholes.iter().all(|at| places.contains(at)).then_some(Self::rows(places))
            }
            _ => (wholes.len() == 1).then_some(Self::rows(wholes)),
        })
    }

    /// The position in some cells, as people write it.
    pub fn position(&self, cells: &[String]) -> String {
        let cells = Vec::from_iter(self.places.iter().map(|&at| cells.get(at).map_or("", |it| it)));
        match cells[..] {
            // Row lengths mean the same in any coordinates.
            [rows, cols] if self.is_bar => format!("{cols}^{rows}"),
            // Only the last rows may be empty. A gap above them is a missing value.
            _ => cells.join(",").trim_end_matches(',').to_owned(),
        }
    }
}

/// Whether names count up: `row 1, row 2`, or `0, 1, 2`, or `a, b`, or `first, second`.
fn counts_up(names: &[String]) -> bool {
    let Some(first) = names.first() else { return false };
    let stem = first.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbers = || names.iter().map(|name| name.strip_prefix(stem)?.parse().ok());
    let is_numbered = |from: usize| numbers().eq((from..from + names.len()).map(Some));
    // `m,n` may be a bar.
    let is_lettered = (first == "a" || names.len() > 2)
        && Vec::from_iter(('a'..='z').map(String::from)).windows(names.len()).any(|it| it == names);
    let is_counted = |words: &str| {
        let mut words = words.split(' ');
        names.iter().all(|name| words.next().is_some_and(|word| name.starts_with(word)))
    };
    (0..=1).any(is_numbered) || is_lettered || ORDINALS.into_iter().any(is_counted)
}
