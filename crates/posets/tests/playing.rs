//! Relatives as games for the learner and the judge.

use std::collections::HashSet;

use chomp_posets::{PosetGame, Relative};
use chomp_rules::{Encode, Game, Oracle, Outcome, Rules, State};
use chomp_solver::Solver;
use proptest::{prelude::*, test_runner::RngSeed};

const GAMES: [&str; 7] = [
    "3x3x3",
    "2x1x3x2",
    "1x1x1",
    "divisor 360",
    "nim 3,1,4,3",
    "poset\na < \"a b\" < c\na < {x,y} > b",
    "poset\n",
];

fn game(text: &str) -> PosetGame {
    PosetGame::new(&text.parse::<Relative>().unwrap(), &Solver::default()).unwrap()
}

fn features(game: &PosetGame, state: State) -> Vec<u8> {
    let mut features = vec![0.0; game.dimensions().features];
    game.encode(&[state]).write_features(0, &mut features);
    features.into_iter().map(|feature| feature as u8).collect()
}

#[test]
fn positions_are_counted_as_macmahon_and_dedekind_did() {
    for (text, shapes) in [("3x3x3", 980), ("4x4x4", 232_848), ("2x2x2x2x2", 7_581)] {
        assert_eq!(game(text).state_count(), shapes - 1);
    }
}

#[test]
fn every_game_keeps_the_promises_of_the_trait() {
    for game in GAMES.map(game) {
        let truth = game.outcomes(&Solver::default()).unwrap();
        let mut seen = HashSet::new();
        for state in game.positions() {
            let position = game.write(&state);
            assert_eq!(game.read_position(&position.to_string()).unwrap().state(), state);
            assert!(seen.insert(features(&game, state)), "{position}");
            for (take, child) in game.options(&state) {
                assert_eq!(game.after(&state, take), Some(child));
                assert!(child < state && game.size(&child) < game.size(&state));
                assert_eq!(position.read_move(&game.element(take).to_string()).unwrap(), take);
            }
            let is_won = !game.winning_moves(state, &truth).is_empty();
            assert_eq!(truth.outcome(state) == Outcome::Win, is_won);

            let twins =
                |state| HashSet::<_>::from_iter(game.children(&state).map(|s| game.canonical(&s)));
            assert_eq!(twins(state), twins(game.canonical(&state)), "{position}");
        }
    }
}

#[test]
fn twins_are_counted_once() {
    let count = |game: PosetGame| {
        HashSet::<_>::from_iter(game.positions().map(|s| game.canonical(&s))).len()
    };
    // Burnside: of the 20 shapes, 10 survive a mirror and 5 a rotation. One is empty.
    assert_eq!(count(game("2x2x2")), (20 + 3 * 10 + 2 * 5) / 6 - 1);
    assert_eq!(count(game("nim 2,2,2")), 10);
}

#[test]
fn nim_is_lost_where_the_heaps_cancel() {
    let game = game("nim 1,3,5,7");
    let truth = game.outcomes(&Solver::default()).unwrap();
    for state in game.positions() {
        let heaps = game.write(&state).to_string();
        let sum = heaps.split(',').fold(0, |sum, size| sum ^ size.parse::<u32>().unwrap());
        assert_eq!(truth.outcome(state) == Outcome::Loss, sum == 0, "{heaps}");
    }
}

#[test]
fn the_inputs_are_laid_out_as_documented() {
    let (cube, nim) = (game("2x2x1"), game("nim 1,2"));
    let hook = cube.read_position("2x1x1, 1x2x1").unwrap().state();
    let (lines, differences) = ([0, 0, 1, 0, 1, 0], [0, 1, 0]);
    assert_eq!(features(&cube, hook), [&lines[..], &lines, &differences, &differences].concat());
    assert_eq!(features(&nim, nim.read_position("0,2").unwrap().state()), [1, 0, 0, 0, 1]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_position_that_is_read_is_one_of_the_games(
        name in prop::sample::select(&GAMES[1..]),
        text in "([0-3abcx, {}é(-]|999999999999){0,8}",
    ) {
        let game = game(name);
        if let Ok(position) = game.read_position(&text) {
            prop_assert!(position.state().0 < game.state_count());
        }
        if let Ok(take) = game.write(&game.whole()).read_move(&text) {
            prop_assert!(game.write(&game.whole()).after(take).is_some());
        }
    }
}
