//! A player's smallest mistakes, in words and drawings.

use std::{collections::BTreeSet, iter};

use chomp_judge::{Mistake, Scorecard};
use chomp_posets::Relative;
use chomp_rules::{Bite, Coords, Drawing, Position};
use serde::Serialize;
use serde_json::Value;

use crate::AnyBoard;

pub(super) const SHOWN: usize = 5;
/// A phone has room for so many columns, in type that can be read.
const MOST_COLUMNS: u32 = 14;

/// It reads "In `position` it `played`, but `winning` wins".
#[derive(Serialize)]
pub(super) struct DrawnMistake {
    position: String,
    played: String,
    winning: String,
    drawing: String,
}

pub(super) fn drawn(board: &AnyBoard, card: &Scorecard) -> Vec<DrawnMistake> {
    let drawn = |mistake: &Mistake| {
        let Mistake { place, played, winning, picture, bite, winning_bites, .. } = mistake.clone();
        let (played, winning) = match board.relative() {
            Some(Relative::Nim(_)) => {
                let winning = Vec::from_iter(winning_bites.iter().map(cut)).join(" or ");
                (format!("cuts {}", cut(&bite)), format!("cutting {winning}"))
            }
            _ => (format!("bites {played}"), winning),
        };
        let drawing = match place.parse() {
            Ok(position) if board.relative().is_none() => {
                let marks = Vec::from_iter(winning_bites.iter().filter_map(as_bite));
                drawing(&position, &marks, as_bite(&bite))
            }
            _ => picture,
        };
        DrawnMistake { position: place, played, winning, drawing }
    };
    card.findings(Coords::Standard).iter().flat_map(|found| &found.mistakes).map(drawn).collect()
}

fn as_bite(label: &Value) -> Option<Bite> {
    let [row, col] = serde_json::from_value(label.clone()).ok()?;
    Some(Bite::new(row, col))
}

/// A position with its winning bites marked. Of a wide one, it has only the columns in which a row
/// ends or a bite falls, and `…` for those between.
pub(super) fn drawing(position: &Position, marks: &[Bite], played: Option<Bite>) -> String {
    let bounds = position.bounds();
    if bounds.cols() <= MOST_COLUMNS.max(bounds.rows()) {
        return Drawing::new(position, Coords::Standard).marking(marks).to_string();
    }
    let bitten = marks.iter().chain(&played).map(|bite| bite.col);
    let shown = BTreeSet::from_iter(iter::once(1).chain(position.rows()).chain(bitten));
    let line = |label: &str, cell: &dyn Fn(u32) -> String| {
        let column = |&col: &u32| {
            let gap = if col == 1 || shown.contains(&(col - 1)) { "" } else { " …" };
            format!("{gap} {:>width$}", cell(col), width = col.to_string().len())
        };
        format!("{label:>3}{}\n", String::from_iter(shown.iter().map(column)))
    };
    let symbol = |cell: Bite| match cell {
        Bite::POISON => "X",
        _ if marks.contains(&cell) => "*",
        _ if position.allows(cell) => "#",
        _ => ".",
    };
    let row = |row: u32| line(&row.to_string(), &|col| symbol(Bite::new(row, col)).to_owned());
    iter::once(line("", &|col| col.to_string())).chain((1..=bounds.rows()).map(row)).collect()
}

/// In Nim, the bite `7,2` would be read as taking two counters, and it leaves one.
fn cut(label: &Value) -> String {
    format!("heap {} down to {}", label[0], label[1].as_u64().unwrap_or(1) - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wide_position_keeps_the_columns_that_matter() {
        let drawn =
            drawing(&"120,45,9".parse().unwrap(), &[Bite::new(2, 44)], Some(Bite::new(1, 70)));
        let expected = [
            "    1 … 9 … 44 45 … 70 … 120",
            "  1 X … # …  #  # …  # …   #",
            "  2 # … # …  *  # …  . …   .",
            "  3 # … # …  .  . …  . …   .",
        ];
        assert_eq!(Vec::from_iter(drawn.lines()), expected);
    }
}
