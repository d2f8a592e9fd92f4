//! A learner ends at its own check, or at its deadline.

use chomp_learner::{Body, Learner, LearnerConfig, Method, Syllabus};
use chomp_rules::Outlines;

use crate::support::{
    BruteForce, chomp, player_of, policy_until_perfect, small, until_perfect, workers,
};

#[test]
fn a_learner_that_finds_itself_perfect_is() {
    let workers = workers(2);
    let kinds = [
        (Method::Td, Body::Windows),
        (Method::Td, Body::Tuples),
        (Method::Td, Body::Table),
        (Method::Afterstate, Body::Table),
        (Method::MemoryOnly, Body::Mlp),
    ];
    for (seed, board) in (0..).zip(["1x1", "1x5", "6x7", "8x5", "3x33", "34x2", "7x7"]) {
        let game = chomp(board);
        for (method, body) in kinds {
            let mut config = until_perfect(method, body, seed);
            config.network.symmetric = seed % 3 > 0;
            if config.memory(&game, 1).is_err() {
                assert!(body == Body::Windows && Outlines::new(game.board()).is_none());
                continue;
            }
            let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
            while learner.iterate().unwrap().is_some() {}
            assert!(learner.is_perfect() && learner.iteration() < 500, "{board}, {config:?}");
            let player = player_of(learner.checkpoint(board.to_owned()), &workers);
            assert_eq!(BruteForce::of(&game).mistakes(&game, &player), 0, "{board}, {config:?}");
        }
    }
}

#[test]
fn a_learner_that_lacks_room_or_training_never_finds_itself_perfect() {
    let (game, workers) = (chomp("6x7"), workers(2));
    for hamper in [
        (|config| config.td.buffer = 60) as fn(&mut LearnerConfig),
        |config| config.network.slots = 1,
        |config| config.td.passes = 0,
    ] {
        let mut config = until_perfect(Method::Td, Body::Windows, 1);
        hamper(&mut config);
        let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
        let history: Vec<_> = std::iter::from_fn(|| learner.iterate().unwrap()).collect();
        assert!(!learner.is_perfect() && history.len() == 500);
        assert!(history[490..].iter().any(|metrics| metrics.dropped + metrics.unfitted > 0));
    }
}

#[test]
fn a_policy_that_passes_its_own_check_is_perfect() {
    let workers = workers(2);
    for (seed, board) in (0..).zip(["1x1", "1x5", "6x7", "7x4", "2x33", "5x5"]) {
        let (game, mut config) = (chomp(board), policy_until_perfect(seed));
        config.network.symmetric = seed % 3 > 0;
        let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
        while learner.iterate().unwrap().is_some() {}
        assert!(learner.is_perfect(), "{board}");
        let player = player_of(learner.checkpoint(board.to_owned()), &workers);
        assert_eq!(BruteForce::of(&game).mistakes(&game, &player), 0, "{board}");
    }
}

#[test]
fn a_policy_that_is_too_small_for_its_board_never_passes() {
    let (game, workers, mut config) = (chomp("5x6"), workers(2), policy_until_perfect(1));
    (config.network.width, config.network.blocks, config.training.steps) = (2, 0, 2);
    // With so few reviews, it checks the whole board often.
    (config.policy_iteration.games, config.policy_iteration.reviews) = (1, 0);
    let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
    while learner.iterate().unwrap().is_some() {}
    assert!(!learner.is_perfect() && learner.phases().iter().any(|phase| phase.name == "check"));
}

#[test]
fn past_its_deadline_a_learner_takes_no_more_steps() {
    let (game, workers) = (chomp("4x5"), workers(2));
    for method in [Method::Afterstate, Method::Alphazero, Method::Td, Method::PolicyIteration] {
        let config = small(method, 9);
        let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
        learner.iterate().unwrap();
        let weights = |learner: &Learner<'_>| {
            let bytes = learner.checkpoint("4x5".to_owned()).to_bytes();
            bytes[300..bytes.len() - 4].to_vec()
        };
        let before = weights(&learner);
        learner.set_deadline(Box::new(|| true));
        let late = learner.iterate().unwrap().unwrap();
        assert!(before == weights(&learner), "{method}");
        match method {
            Method::Afterstate => assert_eq!(late.asked, 0),
            Method::PolicyIteration => assert_eq!(late.searched, Some(0)),
            _ => {}
        }
    }
}
