//! The same config gives the same weights.

use chomp_learner::{Body, Learner, LearnerError, Method, Syllabus};

use crate::support::{
    BruteForce, chomp, every_kind, policy_until_perfect, train, until_perfect, workers,
};

#[test]
fn the_weights_depend_on_the_seed_and_not_on_the_threads() {
    for config in every_kind(2).filter(|config| config.network.body != Body::Conv) {
        let weights = |seed, threads| {
            let mut config = config.clone();
            config.seed = seed;
            train("6x7", &config, threads).to_bytes().split_last_chunk::<4>().unwrap().0[300..]
                .to_vec()
        };
        assert_eq!(weights(1, 1), weights(1, 3), "{config:?}");
        // A table holds what is true, and has no random weights to begin with.
        let is_table = config.network.body == Body::Table;
        assert!(is_table || weights(1, 1) != weights(2, 1), "{config:?}");
    }
}

#[test]
fn a_learner_restored_before_every_iteration_learns_the_same() {
    let (game, workers) = (chomp("5x6"), workers(2));
    let truth = BruteForce::of(&game);
    for mut config in every_kind(3) {
        let method = config.method;
        (config.network.width, config.training.steps) = (8, 3);
        let new = || Learner::new(&game, &config, truth.syllabus(method), &workers).unwrap();
        let mut learner = new();
        while learner.iterate().unwrap().is_some() {
            learner = new().restored(&learner.snapshot()).unwrap();
        }
        assert_eq!(
            learner.checkpoint(game.board().to_string()).to_bytes(),
            train("5x6", &config, 1).to_bytes()
        );

        let other_game = chomp("2x2");
        let other = Learner::new(&other_game, &config, truth.syllabus(method), &workers).unwrap();
        assert_eq!(other.restored(&learner.snapshot()).err(), Some(LearnerError::Snapshot));
    }
}

#[test]
fn a_run_until_perfect_is_the_same_on_any_threads_and_however_it_is_resumed() {
    let (game, config) = (chomp("8x9"), until_perfect(Method::Td, Body::Windows, 1));
    let workers = workers(5);
    let new = || Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
    let mut learner = new();
    while learner.iterate().unwrap().is_some() {
        learner = new().restored(&learner.snapshot()).unwrap();
    }
    assert!(learner.is_perfect());
    assert!(learner.checkpoint("8x9".to_owned()).to_bytes() == train("8x9", &config, 1).to_bytes());
}

#[test]
fn a_policy_ends_with_the_same_weights_on_any_threads_and_however_it_is_resumed() {
    let (game, workers, mut config) = (chomp("5x6"), workers(3), policy_until_perfect(1));
    config.training.batch = 600;
    let new = || Learner::new(&game, &config, Syllabus::default(), &workers).unwrap();
    let mut learner = new();
    while learner.iterate().unwrap().is_some() {
        learner = new().restored(&learner.snapshot()).unwrap();
    }
    assert!(learner.is_perfect());
    assert!(learner.checkpoint("5x6".to_owned()).to_bytes() == train("5x6", &config, 1).to_bytes());
}
