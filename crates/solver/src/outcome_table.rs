use chomp_rules::{Chomp, Game, GameId, Oracle, Outcome, Position, Rules, State};

use crate::{
    Solver, SolverError,
    bit_set::BitSet,
    solver::{is_tall, laid_flat},
};

/// The outcome of every position of a board, at a bit each.
#[derive(Debug)]
pub struct OutcomeTable {
    lost: BitSet,
    game: GameId,
}

impl Oracle for OutcomeTable {
    fn outcome(&self, state: State) -> Outcome {
        if self.lost.contains(state.0) { Outcome::Loss } else { Outcome::Win }
    }

    fn game(&self) -> &GameId {
        &self.game
    }
}

impl Solver {
    /// Solves every position of a game.
    pub fn outcomes(&self, game: &Chomp) -> Result<OutcomeTable, SolverError> {
        let board = Position::from(game.board());
        let bytes = BitSet::bytes(game.state_count());
        self.job(&board, 0, bytes)?;
        let lost = BitSet::new(game.state_count());
        if let Some(table) = self.table_for(&board) {
            let is_lost =
                |&state: &State| table.outcome(&game.write(&state)) == Some(Outcome::Loss);
            game.positions().filter(is_lost).for_each(|state| lost.insert(state.0));
            return Ok(OutcomeTable { lost, game: GameId::of(game) });
        }
        let ranking = self.ranking(&laid_flat(&board))?;
        self.sieve(&ranking, bytes, |stretch| {
            for position in stretch.lost().filter_map(|rank| ranking.position(rank)) {
                let position = if is_tall(&board) { position.transposed() } else { position };
                lost.insert(game.read(&position).expect("the sieve stays on the board").0);
            }
        })?;
        Ok(OutcomeTable { lost, game: GameId::of(game) })
    }
}
