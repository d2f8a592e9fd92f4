//! A game on a bar of Chomp.

use std::slice;

use anyhow::{Result, ensure};
use chomp_rules::{Bite, Board, Coords, Drawing, Player, Position, Side};
use chomp_runs::NamedPlayer;
use chomp_solver::Solver;

use crate::{
    commands::replay::write_verdicts,
    duel::{self, Duel},
    render::output::{Output, bite_words},
    render::scores::marked_name,
    render::verdicts,
};

struct BarDuel<'a> {
    board: Board,
    coords: Coords,
    name: String,
    opponent: &'a dyn Player<Board>,
    solver: &'a Solver,
}

pub fn play(
    out: &mut Output,
    board: Board,
    start: Position,
    player: &NamedPlayer,
    solver: &Solver,
    you: Side,
) -> Result<()> {
    let (name, opponent) = (marked_name(player), player.on_bars()?);
    let bar = BarDuel { board, coords: out.coords, name, opponent, solver };
    // A game that the opponent cannot play, or the solver cannot judge, is refused now.
    bar.reply(&start)?;
    match start.as_board() {
        Some(bar) => _ = solver.openings(bar)?,
        None => _ = solver.winning_bites(&start)?,
    }

    let played = duel::play(out, &bar, start.clone(), you)?;
    let bites: Vec<_> = played.turns.into_iter().map(|(_, bite)| bite).collect();
    verdicts::announce(out, you)?;
    Ok(write_verdicts(out, board, &solver.replay_from(start, &bites)?, false)?)
}

impl Duel for BarDuel<'_> {
    type Position = Position;
    type Move = Bite;

    fn opponent(&self) -> String {
        self.name.clone()
    }

    fn introduction(&self) -> String {
        let bar = self.coords.write_board(self.board);
        format!("{bar}. A bite eats all below and to the right of it. Whoever eats X loses.")
    }

    fn bite_form(&self) -> &'static str {
        "by its two numbers, such as 2,3"
    }

    fn drawing(&self, position: &Position) -> String {
        Drawing::new(position, self.coords).within(self.board).to_string()
    }

    fn after(&self, position: &Position, &bite: &Bite) -> Option<Position> {
        position.after(bite).ok()?
    }

    fn reply(&self, position: &Position) -> Result<Bite> {
        Ok(self.opponent.choose(&self.board, slice::from_ref(position))?[0].unwrap_or(Bite::POISON))
    }

    fn hint(&self, position: &Position) -> Result<Option<String>> {
        let winning = self.solver.winning_bites(position)?;
        Ok((!winning.is_empty()).then(|| bite_words(&winning, self.coords, self.board)))
    }

    fn read(&self, position: &Position, text: &str) -> Result<Bite> {
        let bite = self.coords.read_bite(text, self.board)?;
        ensure!(position.allows(bite), "That cell has been eaten");
        Ok(bite)
    }

    fn write(&self, _: &Position, &bite: &Bite) -> String {
        self.coords.write_bite(bite, self.board)
    }
}
