//! What the methods learn, and from what.

use chomp_learner::{Body, Learner, LearnerError, Method, Syllabus};
use chomp_rules::{Bite, Board, Game, Player, Position, Rules};

use crate::support::{BruteForce, METHODS, chomp, every_kind, player_of, small, train, workers};

#[test]
fn it_finds_the_two_classic_strategies() {
    let workers = workers(2);
    let player = player_of(train("5x6", &small(Method::Afterstate, 20), 2), &workers);
    let opening = |board: String| {
        player.choose(&Board::LARGEST, &[board.parse().unwrap()]).unwrap()[0].unwrap()
    };
    for side in 2..=5 {
        assert_eq!(opening(format!("{side}x{side}")), Bite::new(2, 2));
        assert_eq!(opening(format!("2x{side}")), Bite::new(2, side));
        assert_eq!(opening(format!("{side}x2")), Bite::new(side, 2));
    }
}

#[test]
fn every_method_and_body_masters_4x5_with_no_search() {
    let (game, workers) = (chomp("4x5"), workers(2));
    for config in every_kind(25).filter(|config| config.network.body != Body::Sheets) {
        let player = player_of(train("4x5", &config, 2), &workers);
        assert_eq!(BruteForce::of(&game).mistakes(&game, &player), 0, "{config:?}");
    }
}

#[test]
fn only_the_supervised_method_takes_labels_and_they_change_what_it_learns() {
    let (game, workers) = (chomp("3x3"), workers(1));
    let truth = BruteForce::of(&game);
    for method in METHODS {
        let wrong =
            truth.syllabus(if method.is_supervised() { Method::Afterstate } else { Method::Azal });
        let learner = Learner::new(&game, &small(method, 1), wrong, &workers);
        assert_eq!(learner.err(), Some(LearnerError::Labels));
    }
    // One simulation a move is no search, so the labels are all that there is to learn from.
    let mistakes = |method| {
        let mut config = small(method, 20);
        config.search.simulations = 1;
        let player = player_of(train("4x4", &config, 2), &workers);
        BruteForce::of(&chomp("4x4")).mistakes(&chomp("4x4"), &player)
    };
    assert!(mistakes(Method::Azal) == 0 && mistakes(Method::Alphazero) > 20);
}

#[test]
fn self_play_keeps_inside_its_box_and_a_visit_counts_for_the_twin() {
    let (game, workers) = (chomp("5x6"), workers(2));
    let fits = |position: &Position| position.bounds().rows() <= 4 && position.bounds().cols() <= 2;
    let syllabus = Syllabus { within: Board::new(4, 2).ok(), labels: None };
    let mut learner =
        Learner::new(&game, &small(Method::MemoryOnly, 5), syllabus, &workers).unwrap();
    while learner.iterate().unwrap().is_some() {}
    for state in game.positions() {
        let position = game.write(&state);
        assert_eq!(learner.has_visited(state), fits(&position) || fits(&position.transposed()));
    }
}
