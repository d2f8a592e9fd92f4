use chomp_rules::{Chomp, Game, GameId, Oracle, Outcome, Position, State};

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
        if self.lost.contains(state.0.into()) { Outcome::Loss } else { Outcome::Win }
    }

    fn game(&self) -> Option<&GameId> {
        Some(&self.game)
    }
}

impl Solver {
    /// Solves every position of a game.
    pub fn outcomes(&self, game: &Chomp) -> Result<OutcomeTable, SolverError> {
        let board = Position::from(game.board());
        let bytes = BitSet::bytes(game.state_count().into());
        self.job(&board, 0, bytes)?;
        let lost = BitSet::new(game.state_count().into());
        if let Some(table) = self.table_for(&board) {
            let is_lost =
                |&state: &State| table.outcome(&game.position(state)) == Some(Outcome::Loss);
            game.states().filter(is_lost).for_each(|state| lost.insert(state.0.into()));
            return Ok(OutcomeTable { lost, game: GameId::of(game) });
        }
        let ranking = self.ranking(&laid_flat(&board))?;
        self.sieve(&ranking, bytes, |stretch| {
            for position in stretch.lost().filter_map(|rank| ranking.position(rank)) {
                let position = if is_tall(&board) { position.transposed() } else { position };
                lost.insert(game.state(&position).expect("the sieve stays on the board").0.into());
            }
        })?;
        Ok(OutcomeTable { lost, game: GameId::of(game) })
    }
}
