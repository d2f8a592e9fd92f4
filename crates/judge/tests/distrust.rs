//! Players and oracles that break the rules.

use chomp_judge::{ExactPlayer, Judge, PaperMeasures, SolvedList, random_positions};
use chomp_rules::{Bite, Board, Chomp, Game, Outcome, Player, PlayerError, Rules, State};
use chomp_solver::Solver;

fn chomp(board: &str) -> Chomp {
    Chomp::new(board.parse().unwrap()).unwrap()
}

/// Plays legally, but for one answer in one state.
struct Slipping(State, Option<Bite>);

impl Player<Chomp> for Slipping {
    fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
        let bite = |state: &State| if *state == self.0 { self.1 } else { game.moves(state).next() };
        Ok(states.iter().map(bite).collect())
    }
}

#[test]
fn a_reply_that_is_no_move_is_refused_with_its_position() {
    let game = chomp("3x4");
    for state in game.positions().skip(1) {
        for bite in [None, Some(Bite::POISON), Some(Bite::new(4, 1)), Some(Bite::new(1, 9_999))] {
            let message = Slipping(state, bite).strategy(&game).unwrap_err().to_string();
            assert!(
                message.ends_with(&format!("no move from {}", game.write(&state))),
                "{message}"
            );
        }
    }
}

struct Answering(usize);

impl<R: Rules<Move = Bite>> Player<R> for Answering {
    fn choose(&self, _: &R, _: &[R::Position]) -> Result<Vec<Option<Bite>>, PlayerError> {
        Ok(vec![Some(Bite::new(1, 2)); self.0])
    }
}

#[test]
fn a_player_that_miscounts_its_moves_is_an_error_wherever_it_is_asked() {
    let (game, solver) = (chomp("3x4"), Solver::default());
    let board: Board = game.board();
    let sample = random_positions(board, 0).unwrap().take(20).collect();
    let [sample] = SolvedList::all(&board, [sample], &solver).unwrap();
    for player in [Answering(0), Answering(5_000)] {
        for message in [
            player.strategy(&game).unwrap_err().to_string(),
            sample.accuracy(&player).unwrap_err().to_string(),
            PaperMeasures::of(&player, board, 0, &solver).unwrap_err().to_string(),
        ] {
            assert!(message.contains(&format!("gave {} moves for", player.0)), "{message}");
        }
    }
}

#[test]
fn a_player_that_miscounts_its_opinions_is_an_error() {
    struct Opinionated;
    impl Player<Chomp> for Opinionated {
        fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
            Ok(states.iter().map(|state| game.moves(state).next()).collect())
        }

        fn expect(&self, _: &Chomp, _: &[State]) -> Result<Option<Vec<Outcome>>, PlayerError> {
            Ok(Some(vec![Outcome::Win]))
        }
    }
    assert_eq!(
        Opinionated.strategy(&chomp("3x4")).unwrap_err().to_string(),
        "the player gave 1 expected outcomes for 34 positions"
    );
}

#[test]
fn an_oracle_or_a_strategy_of_a_turned_board_is_refused() {
    let (solver, game, turned) = (Solver::default(), chomp("4x3"), chomp("3x4"));
    for (kind, solved, played) in [("oracle", &turned, &game), ("strategy", &game, &turned)] {
        let truth = solver.outcomes(solved).unwrap();
        let strategy = ExactPlayer::new(&solver).strategy(played).unwrap();
        let refused = Judge::new(&game, &truth).examine(&strategy).map(drop).unwrap_err();
        assert_eq!(refused.to_string(), format!("the {kind} is for 3x4, but the game is 4x3"));
    }
}
