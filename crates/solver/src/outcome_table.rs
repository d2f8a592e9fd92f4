use chomp_rules::{Game, GameId, Oracle, Outcome, Position, Rank, State};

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
        Outcome::lost_if(self.lost.contains(state.0))
    }

    fn game(&self) -> &GameId {
        &self.game
    }
}

impl Solver {
    /// Solves every position of a bar.
    pub fn outcomes(
        &self,
        game: &impl Game<Written = Position>,
    ) -> Result<OutcomeTable, SolverError> {
        let (board, bytes) = (game.write(&game.whole()), BitSet::bytes(game.state_count()));
        self.job(&board, 0, bytes)?;
        let (lost, ranking) = (BitSet::new(game.state_count()), self.ranking(&laid_flat(&board))?);
        let turned = |rank| Some(game.rank(game.read(&ranking.position(rank)?.transposed())?).0);
        // The empty board has the first rank, and is no state.
        let state = |rank: Rank| if is_tall(&board) { turned(rank) } else { rank.0.checked_sub(1) };
        self.sieve(&ranking, bytes, |stretch| {
            stretch.lost().filter_map(state).for_each(|state| lost.insert(state));
        })?;
        Ok(OutcomeTable { lost, game: GameId::of(game) })
    }
}
