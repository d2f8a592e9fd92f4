//! Solved boards, and players that follow a script.

use std::collections::HashMap;

use chomp_judge::{ExactPlayer, Profile, Sinks, SolvedList, random_positions};
use chomp_rules::{
    Bite, Board, Chomp, Game, Player, PlayerError, Position, Rules, State, Strategy,
};
use chomp_solver::{OutcomeTable, Solver};

pub fn solved(board: &str) -> (Chomp, OutcomeTable) {
    let game = Chomp::new(board.parse().unwrap()).unwrap();
    let truth = Solver::default().outcomes(&game).unwrap();
    (game, truth)
}

pub fn sampled(player: &dyn Player<Board>, board: Board, count: usize, seed: u64) -> Profile {
    let (solver, sample) = (Solver::default(), random_positions(board, seed).unwrap().take(count));
    let [sample] = SolvedList::all(&board, [sample.collect()], &solver).unwrap();
    sample.evaluate::<PlayerError>(player, Sinks::default()).unwrap()
}

/// A player given by a table of its bites.
#[derive(Clone)]
pub struct Scripted(pub HashMap<Position, Bite>);

impl Scripted {
    pub fn exact(game: &Chomp) -> Self {
        let positions: Vec<_> = game.positions().map(|state| game.write(&state)).collect();
        let bites = ExactPlayer::new(&Solver::default()).choose(&game.board(), &positions).unwrap();
        Self(
            positions
                .into_iter()
                .zip(bites.into_iter().map(|bite| bite.unwrap_or(Bite::POISON)))
                .collect(),
        )
    }

    pub fn reply(&self, position: &Position) -> Option<Position> {
        position.after(self.0[position]).unwrap()
    }

    /// Whether some defence can bring this player, moving first, to `target`.
    pub fn can_be_led(
        &self,
        from: &Position,
        target: &Position,
        known: &mut HashMap<Position, bool>,
    ) -> bool {
        if let Some(&answer) = known.get(from) {
            return answer;
        }
        let answer = from == target
            || self.reply(from).is_some_and(|left| {
                left.bites()
                    .any(|bite| self.can_be_led(&left.after(bite).unwrap().unwrap(), target, known))
            });
        known.insert(from.clone(), answer);
        answer
    }
}

impl<R: Rules<Written = Position, Move = Bite>> Player<R> for Scripted {
    fn choose(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Vec<Option<Bite>>, PlayerError> {
        let bite =
            |position| Some(self.0[&rules.write(position)]).filter(|&bite| bite != Bite::POISON);
        Ok(positions.iter().map(bite).collect())
    }
}

/// The strategy of the player who leaves what `reply` says.
pub fn replying(game: &Chomp, reply: impl Fn(State) -> Option<State> + Sync) -> Strategy {
    struct Replying<F>(F);
    impl<F: Fn(State) -> Option<State> + Sync> Player<Chomp> for Replying<F> {
        fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
            Ok(states.iter().map(|state| game.move_between(state, &self.0(*state)?)).collect())
        }
    }
    Replying(reply).strategy(game).unwrap()
}
