//! A game on two ordinal rows, from a terminal or a pipe.

use std::io::Write;

use anyhow::{Context, Result};
use chomp_posets::{Ordinal, OrdinalBoard, OrdinalCell, TwoRows};
use chomp_rules::Side;
use chomp_solver::Verdict;
use serde::Serialize;

use super::NUMBERING;
use crate::{
    duel::{self, Duel},
    render::output::Output,
};

const LONGEST_ROW_DRAWN: u64 = 20;

#[derive(Serialize)]
struct GameJson<'a> {
    board: &'a OrdinalBoard,
    you: Side,
    loser: Option<Side>,
    moves: Vec<MoveJson>,
}

#[derive(Serialize)]
struct MoveJson {
    bite: OrdinalCell,
    verdict: Verdict,
    /// The lengths of the rows: `None` once the poison is eaten.
    leaves: Option<[Ordinal; 2]>,
}

pub fn play(out: &mut Output, board: &OrdinalBoard, you: Side) -> Result<()> {
    let rows = TwoRows::new(board).with_context(|| format!("cannot play {board}"))?;
    let played = duel::play(out, board, rows, you)?;
    let judged = |(rows, bite): (TwoRows, OrdinalCell)| MoveJson {
        verdict: match rows.winning_bite() {
            None => Verdict::Lost,
            Some(winning) if winning == bite => Verdict::Winning,
            Some(_) => Verdict::Blunder,
        },
        leaves: board.after(&rows, &bite).map(|left| left.lengths().clone()),
        bite,
    };
    let (loser, moves) = (played.loser, played.turns.into_iter().map(judged).collect());
    if out.wants_json {
        out.json(&GameJson { board, you, loser, moves })?;
    } else if loser.is_none() {
        writeln!(out, "The game is unfinished.")?;
    }
    Ok(())
}

impl Duel for OrdinalBoard {
    type Position = TwoRows;
    type Move = OrdinalCell;

    fn opponent(&self) -> String {
        "exact".to_owned()
    }

    fn introduction(&self) -> String {
        format!("{self}. Whoever eats X loses.\n{NUMBERING}")
    }

    fn bite_form(&self) -> &'static str {
        "by its coordinates, such as 2,5 or 1,w"
    }

    fn drawing(&self, rows: &TwoRows) -> String {
        drawing(rows)
    }

    fn after(&self, rows: &TwoRows, bite: &OrdinalCell) -> Option<TwoRows> {
        rows.after(bite).ok()?
    }

    fn reply(&self, rows: &TwoRows) -> Result<OrdinalCell> {
        Ok(rows.best_bite())
    }

    fn hint(&self, rows: &TwoRows) -> Result<Option<String>> {
        Ok(rows.winning_bite().map(|bite| bite.to_string()))
    }

    fn read(&self, rows: &TwoRows, text: &str) -> Result<OrdinalCell> {
        let bite = text.parse().and_then(|bite| rows.after(&bite).map(|_| bite));
        bite.context("That is no bite")
    }

    fn write(&self, rows: &TwoRows, bite: &OrdinalCell) -> String {
        match self.after(rows, bite) {
            Some(left) => format!("{bite}, which leaves lengths {left}"),
            None => format!("{bite}, the poison"),
        }
    }
}

/// Long rows are cut short, and columns are drawn lying down.
fn drawing(rows: &TwoRows) -> String {
    let name = if rows.is_upright() { "column" } else { "row" };
    let line = |(number, length): (u8, &Ordinal)| {
        let whole = length.as_finite().filter(|&cells| cells <= LONGEST_ROW_DRAWN);
        let cells: String = (0..whole.unwrap_or(LONGEST_ROW_DRAWN))
            .map(|before| if (number, before) == (1, 0) { "X " } else { "# " })
            .collect();
        format!("  {name} {number}  {cells}{}({length})\n", whole.map_or("... ", |_| ""))
    };
    (1..).zip(rows.lengths()).map(line).collect()
}
