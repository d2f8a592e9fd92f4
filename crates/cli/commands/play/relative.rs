//! A game on a box, divisors, heaps or a poset.

use anyhow::{Context, Result};
use chomp_posets::{GrundyTable, PosetGame, Relative, Remains, Take};
use chomp_rules::{Game, Oracle, Outcome, Player, Rules, Side};
use chomp_runs::NamedPlayer;
use chomp_solver::{Solver, Verdict};

use crate::{
    duel::{self, Duel},
    render::output::{Output, either},
    render::scores::marked_name,
    render::verdicts::{self, Judged},
};

struct RelativeDuel<'a> {
    game: PosetGame,
    truth: GrundyTable,
    name: String,
    opponent: &'a dyn Player<PosetGame>,
}

pub fn play(
    out: &mut Output,
    game: PosetGame,
    position: Option<&str>,
    player: &NamedPlayer,
    solver: &Solver,
    you: Side,
) -> Result<()> {
    let start = position.map_or(Ok(game.write(&game.whole())), |text| game.read_position(text))?;
    let (name, opponent) = (marked_name(player), player.on_relative(&game)?);
    let table = RelativeDuel { truth: game.outcomes(solver)?, game, name, opponent };
    let played = duel::play(out, &table, start, you)?;

    let outcome = |position: &Remains| table.truth.outcome(position.state());
    let judged = played.turns.iter().map(|(position, take)| Judged {
        bite: table.game.element(*take).clone(),
        written: table.write(position, take),
        verdict: Verdict::new(
            outcome(position),
            position.after(*take).as_ref().map_or(Outcome::Win, outcome),
        ),
        winning: table.winning(position),
        drawing: None,
    });
    verdicts::announce(out, you)?;
    Ok(verdicts::write(out, judged.collect(), played.loser, "has no move")?)
}

impl RelativeDuel<'_> {
    fn winning(&self, position: &Remains) -> Option<String> {
        let winning = self.game.winning_moves(position.state(), &self.truth);
        (!winning.is_empty()).then(|| either(winning.iter().map(|&take| self.game.element(take))))
    }
}

impl Duel for RelativeDuel<'_> {
    type Position = Remains;
    type Move = Take;

    fn opponent(&self) -> String {
        self.name.clone()
    }

    fn introduction(&self) -> String {
        format!("{}. {}", self.game.relative(), self.game.relative().rules())
    }

    fn bite_form(&self) -> &'static str {
        match self.game.relative() {
            Relative::Box(_) => "by its cell, such as 2,1,3",
            Relative::Divisors(_) => "by its divisor",
            Relative::Nim(_) => "by its heap and its first counter, such as 2,1 for all of heap 2",
            _ => "by its element's name",
        }
    }

    fn drawing(&self, position: &Remains) -> String {
        position.drawing(&[])
    }

    fn after(&self, position: &Remains, &take: &Take) -> Option<Remains> {
        position.after(take)
    }

    fn is_stuck(&self, position: &Remains) -> bool {
        self.game.move_count(&position.state()) == 0
    }

    fn reply(&self, position: &Remains) -> Result<Take> {
        self.opponent.choose(&self.game, &[position.state()])?[0]
            .context("the opponent made no move")
    }

    fn hint(&self, position: &Remains) -> Result<Option<String>> {
        Ok(self.winning(position))
    }

    fn read(&self, position: &Remains, text: &str) -> Result<Take> {
        Ok(position.read_move(text)?)
    }

    fn write(&self, _: &Remains, &take: &Take) -> String {
        self.game.element(take).to_string()
    }
}
