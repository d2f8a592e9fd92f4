//! Reading a row of a table by its layout.

use super::{error::Cause, layout::Layout};
use crate::table::{Row, before_comments, is_padding};

/// So many places in a line are tried as the end of its position.
const MOST_CUTS: usize = 64;

type Reader<'a, P, E> = &'a dyn Fn(&str) -> Result<P, Cause<E>>;

pub(super) fn position<P, E>(
    row: &mut Row<'_>,
    layout: &Layout<'_>,
    read: Reader<'_, P, E>,
) -> Result<P, Cause<E>> {
    row.check().map_err(|torn| Cause::Layout(torn.to_owned()))?;
    let Some(columns) = &layout.columns else { return whole(row.text, read) };
    // A # in a note must not hide the columns after it.
    let (places, uncut) = (&columns.places, columns.position(&row.cells));
    row.drop_comment(|at| places.contains(&at) || places.iter().all(|&place| place < at));
    let is_number = |at: usize| row.cells.get(at).is_some_and(|cell| cell.parse::<u32>().is_ok());
    match (layout.width, row.cells.len()) {
        (Some(width), count) if count > width => Err(Cause::Layout(format!(
            "it has {count} cells under a header of {width}; quote a position, or name every column"
        ))),
        _ if layout.may_spill && is_number(places[0]) && is_number(places[0] + 1) => {
            Err(two_readings(places[0]))
        }
        _ => read(&uncut).or_else(|_| read(&columns.position(&row.cells))),
    }
}

/// A line that is all one position, or one that `solve` or `move` wrote.
pub(super) fn whole<P, E>(line: &str, read: Reader<'_, P, E>) -> Result<P, Cause<E>> {
    let line = line.split_once("  # ").map_or(line, |(position, _)| position);
    let answers = [": win for the player", ": loss for the player", ": bites ", ": has no move"];
    let answered = answers.iter().flat_map(|it| line.match_indices(it)).map(|(at, _)| &line[..at]);
    let mut cuts = Vec::from_iter(answered.chain(before_comments(line)).take(MOST_CUTS));
    // A name may hold those words or a `#`, so the longest reading comes first.
    cuts.sort_unstable();
    cuts.iter().rfold(bare(line, read), |found, cut| found.or_else(|_| bare(cut, read)))
}

fn bare<P, E>(line: &str, read: Reader<'_, P, E>) -> Result<P, Cause<E>> {
    // Such as `12,"7,7,3"`: a list in one cell, and a number in another.
    let cells = || filled(line, &['"', ';', '\t']);
    let is_list = |cell: &str| cell.contains(',') && !cell.contains(char::is_alphabetic);
    if let Some(place) = cells().position(is_list)
        && cells().any(|cell| cell.parse::<u32>().is_ok())
    {
        return Err(two_readings(place));
    }
    let tidy = || {
        // Tabs may only align, but a gap between commas is a missing value.
        let cells = line.trim_matches(is_padding).split([',', ';']);
        let cells = cells.map(|cell| Vec::from_iter(filled(cell, &['\t'])).join(","));
        read(&Vec::from_iter(cells).join(","))
    };
    // As it stands first, since an element's name may end in a prime.
    read(line.trim_end()).or_else(|_| tidy()).or_else(|_| read(line.trim_matches(is_padding)))
}

fn filled<'a>(text: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
    text.split(marks).map(|cell| cell.trim_matches(is_padding)).filter(|cell| !cell.is_empty())
}

fn two_readings<E>(place: usize) -> Cause<E> {
    Cause::Layout(format!(
        "it may be one position, or a position and a label; quote the whole position, \
         or pass `--columns {}`",
        place + 1
    ))
}
