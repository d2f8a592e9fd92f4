//! The built-in players, and matches between them.

use std::collections::HashMap;

use chomp_judge::{ExactPlayer, Judge, RandomPlayer, classic_bite};
use chomp_rules::{
    Bite, Board, Chomp, Game, Oracle, Outcome, Outlines, Player, Position, Rules, Strategy,
};
use chomp_solver::Solver;

use crate::support::solved;

#[test]
fn perfect_players_draw_and_a_random_one_throws_games_away() {
    let (game, truth) = solved("6x7");
    let judge = Judge::new(&game, &truth);
    let exact = ExactPlayer::new(&Solver::default()).strategy(&game).unwrap();
    let random = RandomPlayer::new(3).strategy(&game).unwrap();
    let starts = judge.varied_starts(40, 5);
    assert!(starts.len() > 41 + 30);
    assert_ne!(starts, judge.varied_starts(40, 6));

    let draw = judge.play_match([&exact, &exact], &starts).unwrap();
    assert_eq!(
        (draw.games, draw.wins, draw.thrown_away),
        (2 * starts.len(), [starts.len(); 2], [0, 0])
    );
    let rout = judge.play_match([&random, &exact], &starts).unwrap();
    assert!(rout.thrown_away[0] > starts.len() / 2);
    assert_eq!((rout.wins[1], rout.thrown_away[1]), (starts.len() + rout.thrown_away[0], 0));
}

#[test]
fn the_random_player_is_even_handed() {
    let position: Position = "3,2,1".parse().unwrap();
    let mut counts = HashMap::new();
    for seed in 0..5_000 {
        *counts
            .entry(
                RandomPlayer::new(seed)
                    .choose(&Board::LARGEST, std::slice::from_ref(&position))
                    .unwrap()[0]
                    .unwrap(),
            )
            .or_insert(0) += 1;
    }
    for bite in position.bites() {
        assert!((880..1120).contains(&counts[&bite]), "{counts:?}");
    }
}

#[test]
fn the_classic_bite_is_there_exactly_when_some_bite_leaves_a_textbook_position() {
    let is_textbook = |position: &Position| {
        [position.clone(), position.transposed()].iter().any(|turned| {
            match turned.rows().collect::<Vec<_>>()[..] {
                [first, second] if first == second + 1 => true,
                [first, ref rest @ ..] => rest == vec![1; first as usize - 1],
                [] => false,
            }
        })
    };
    let game = Chomp::new("7x8".parse().unwrap()).unwrap();
    for position in game.positions().map(|state| game.write(&state)) {
        let wins = |bite| is_textbook(&position.after(bite).unwrap().unwrap());
        match classic_bite(&position) {
            Some(bite) => assert!(wins(bite), "{position}"),
            None => assert!(!position.bites().any(wins), "{position}"),
        }
    }
}

#[test]
fn the_exact_strategy_and_the_moves_between_states_are_those_of_trying_every_bite() {
    let solver = Solver::default();
    for board in ["1x1", "1x6", "6x2", "5x6", "8x10"] {
        let game = Chomp::new(board.parse().unwrap()).unwrap();
        let (truth, exact) = (solver.outcomes(&game).unwrap(), ExactPlayer::new(&solver));
        let outlines = Outlines::new(game.board()).unwrap();
        let (strategy, scattered) =
            (exact.strategy(&game).unwrap(), exact.strategy(&outlines).unwrap());
        assert!(scattered == Strategy::ask(&exact, &outlines, solver.context()).unwrap());
        for state in game.positions() {
            let position = game.write(&state);
            let wins =
                |&bite: &Bite| truth.outcome(game.after(&state, bite).unwrap()) == Outcome::Loss;
            let plain = position.bites().filter(wins).min().or(position.bites().max());
            assert_eq!(strategy.chosen(&game, state), plain, "{position}");
        }
        for from in game.positions().take(461) {
            let mut moves = vec![None; 462];
            game.options(&from).for_each(|(bite, child)| moves[child.index()] = Some(bite));
            for (to, bite) in game.positions().zip(&moves) {
                assert_eq!(game.move_between(&from, &to), *bite);
            }
            for bite in (0..8).flat_map(|row| (0..8).map(move |col| Bite::new(row, col))) {
                let left = game.write(&from).after(bite).ok().flatten();
                assert_eq!(game.after(&from, bite).map(|state| game.write(&state)), left);
            }
        }
    }
}
