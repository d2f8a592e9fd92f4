//! A game between a person and a player, from a terminal or a pipe.

use std::io::{self, Write};

use anyhow::Result;
use chomp_rules::Side;

use crate::{input, render::output::Output};

const LONGEST_LINE: usize = 10_000;

/// A game's rules and words, and the opponent.
pub trait Duel {
    type Position: Clone;
    type Move;

    /// The opponent's name.
    fn opponent(&self) -> String;
    /// The game, and who loses it.
    fn introduction(&self) -> String;
    /// How a bite is typed.
    fn bite_form(&self) -> &'static str;
    fn drawing(&self, position: &Self::Position) -> String;
    /// `None` if the bite eats the poison.
    fn after(&self, position: &Self::Position, bite: &Self::Move) -> Option<Self::Position>;
    /// Whether the player to move has lost, for want of a move.
    fn is_stuck(&self, _: &Self::Position) -> bool {
        false
    }
    fn reply(&self, position: &Self::Position) -> Result<Self::Move>;
    /// The bites that win, in words, if there are any.
    fn hint(&self, position: &Self::Position) -> Result<Option<String>>;
    /// Reads a bite that can be made.
    fn read(&self, position: &Self::Position, text: &str) -> Result<Self::Move>;
    fn write(&self, position: &Self::Position, bite: &Self::Move) -> String;
}

pub struct Played<D: Duel> {
    /// Each bite, and the position that it was made in.
    pub turns: Vec<(D::Position, D::Move)>,
    /// `None` once the poison is eaten.
    left: Option<D::Position>,
    pub loser: Option<Side>,
}

/// Plays until the game or the input ends. With `--json`, the screen is standard error.
pub fn play<D: Duel>(
    out: &mut Output,
    duel: &D,
    start: D::Position,
    you: Side,
) -> Result<Played<D>> {
    let mut game = Played { turns: Vec::new(), left: Some(start), loser: None };
    match out.wants_json {
        true => game.play(duel, you, &mut io::stderr())?,
        false => game.play(duel, you, out)?,
    }
    Ok(game)
}

impl<D: Duel> Played<D> {
    fn play(&mut self, duel: &D, you: Side, screen: &mut impl Write) -> Result<()> {
        let name = duel.opponent();
        writeln!(screen, "You against {name}, on {}\n{}", duel.introduction(), help(duel))?;
        while let Some(position) = self.left.clone().filter(|left| !duel.is_stuck(left)) {
            if Side::to_move_after(self.turns.len()) != you {
                let bite = duel.reply(&position)?;
                writeln!(screen, "{name} bites {}", self.bite(duel, position, bite))?;
                continue;
            }
            write!(screen, "\n{}Your bite: ", duel.drawing(&position))?;
            screen.flush()?;
            let answer = read_line()?.map(|line| self.obey(duel, position, &line)).transpose()?;
            let Some(answer) = answer.flatten() else { return Ok(writeln!(screen)?) };
            writeln!(screen, "{answer}")?;
        }
        let ate_poison = self.left.is_none();
        self.loser = Some(Side::to_move_after(self.turns.len() - usize::from(ate_poison)));
        let ending = match (self.loser == Some(you), ate_poison) {
            (false, _) => "You win!",
            (true, true) => "You ate the poison, and lose.",
            (true, false) => "You have no move, and lose.",
        };
        Ok(writeln!(screen, "{ending}")?)
    }

    /// Returns the bite in words.
    fn bite(&mut self, duel: &D, position: D::Position, bite: D::Move) -> String {
        let words = duel.write(&position, &bite);
        self.left = duel.after(&position, &bite);
        self.turns.push((position, bite));
        words
    }

    /// Returns what to say, or `None` to stop. A bite comes first: an element may be named `h`.
    fn obey(&mut self, duel: &D, position: D::Position, line: &str) -> Result<Option<String>> {
        Ok(Some(match (duel.read(&position, line), line.to_lowercase().as_str()) {
            (Ok(bite), _) => format!("You bite {}", self.bite(duel, position, bite)),
            (_, "quit" | "q" | "exit") => return Ok(None),
            (_, "" | "help" | "?") => help(duel),
            (_, "hint" | "h") => match duel.hint(&position)? {
                Some(winning) => format!("{winning} wins."),
                None => "No bite wins against perfect play.".to_owned(),
            },
            (_, "undo" | "u") => match self.turns.len().checked_sub(2) {
                Some(kept) => {
                    self.left = self.turns.drain(kept..).next().map(|(before, _)| before);
                    "Your last bite is taken back.".to_owned()
                }
                None => "There is nothing to take back.".to_owned(),
            },
            (Err(error), _) => format!("{error:#}. {}", help(duel)),
        }))
    }
}

fn help(duel: &impl Duel) -> String {
    format!("Type a bite {}; or hint, undo or quit.", duel.bite_form())
}

/// `None` at the end of the input. The rest of an endless line is dropped.
fn read_line() -> io::Result<Option<String>> {
    let text = |line: Vec<u8>| {
        String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned()
    };
    Ok(input::read_line(LONGEST_LINE, true)?.map(text))
}
