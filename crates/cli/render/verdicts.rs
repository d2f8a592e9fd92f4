//! The solver's verdict on each bite of a game.

use std::io::{self, Write};

use chomp_posets::Element;
use chomp_rules::Side;
use chomp_solver::Verdict;
use serde::Serialize;

use super::output::Output;

#[derive(Serialize)]
pub struct Judged {
    pub bite: Element,
    pub verdict: Verdict,
    #[serde(skip)]
    pub written: String,
    /// The bites that win, in words.
    #[serde(skip)]
    pub winning: Option<String>,
    #[serde(skip)]
    pub drawing: Option<String>,
}

#[derive(Serialize)]
struct VerdictsJson {
    loser: Option<Side>,
    moves: Vec<Judged>,
}

pub fn announce(out: &mut Output, you: Side) -> io::Result<()> {
    match out.wants_json {
        true => Ok(()),
        false => writeln!(out, "\nThe solver's verdicts. You were the {you} player."),
    }
}

/// `fate` is how the loser loses.
pub fn write(
    out: &mut Output,
    moves: Vec<Judged>,
    loser: Option<Side>,
    fate: &str,
) -> io::Result<()> {
    if out.wants_json {
        return out.json(&VerdictsJson { loser, moves });
    }
    for (index, Judged { verdict, written, winning, drawing, .. }) in moves.into_iter().enumerate()
    {
        let side = Side::to_move_after(index);
        write!(out, "{}. The {side} player bites {written}: {verdict}", index + 1)?;
        if let Some(winning) = winning.filter(|_| verdict == Verdict::Blunder) {
            write!(out, "; {winning} wins")?;
        }
        writeln!(out)?;
        drawing.iter().try_for_each(|drawing| writeln!(out, "{drawing}"))?;
    }
    match loser {
        Some(side) => writeln!(out, "The {side} player {fate} and loses."),
        None => writeln!(out, "The game is unfinished."),
    }
}
