//! The learner, judged by theorems and brute force alone: no solver may come near this crate.

use std::num::NonZeroUsize;

use chomp_learner::{
    Body, Checkpoint, CheckpointError, Device, Inputs, Learner, LearnerConfig, LearnerError,
    Method, NetworkPlayer, Syllabus, Until, Workers,
};
use chomp_rules::{
    Bite, Board, Chomp, Game, GameId, Oracle, Outcome, Outlines, Player, Position, Rules, State,
};

const METHODS: [Method; 6] = [
    Method::Afterstate,
    Method::MemoryOnly,
    Method::Alphazero,
    Method::Azal,
    Method::Td,
    Method::PolicyIteration,
];

/// Each method with an MLP, and each other body with some method.
fn every_kind(iterations: u32) -> impl Iterator<Item = LearnerConfig> {
    let others = [
        (Method::Alphazero, Body::Conv),
        (Method::PolicyIteration, Body::Resnet),
        (Method::Td, Body::Resnet),
        (Method::Td, Body::Windows),
        (Method::Afterstate, Body::Windows),
        (Method::Td, Body::Tuples),
        (Method::Td, Body::Table),
        (Method::Afterstate, Body::Table),
        (Method::Afterstate, Body::Sheets),
    ];
    METHODS.map(|method| (method, Body::Mlp)).into_iter().chain(others).map(
        move |(method, body)| {
            let mut config = small(method, iterations);
            config.network.body = body;
            config.network.width =
                if matches!(body, Body::Conv | Body::Resnet) { 16 } else { config.network.width };
            config
        },
    )
}

fn workers(threads: usize) -> Workers {
    Workers::new(NonZeroUsize::new(threads).unwrap(), Device::Cpu).unwrap()
}

fn chomp(board: &str) -> Chomp {
    Chomp::new(board.parse().unwrap()).unwrap()
}

struct BruteForce(Vec<Outcome>, GameId);

impl BruteForce {
    fn of(game: &Chomp) -> Self {
        let mut outcomes = Vec::new();
        for state in game.positions() {
            let wins = game.children(&state).any(|child| outcomes[child.index()] == Outcome::Loss);
            outcomes.push(if wins { Outcome::Win } else { Outcome::Loss });
        }
        Self(outcomes, GameId::of(game))
    }

    fn mistakes(&self, game: &Chomp, player: &NetworkPlayer<Board>) -> usize {
        let strategy = player.strategy(game).unwrap();
        let is_won = |state| self.outcome(state) == Outcome::Win;
        game.positions()
            .filter(|&state| is_won(state) && is_won(strategy.reply(game, state).unwrap()))
            .count()
    }

    fn syllabus(&self, method: Method) -> Syllabus<'_> {
        Syllabus { within: None, labels: method.is_supervised().then_some(self) }
    }
}

impl Oracle for BruteForce {
    fn outcome(&self, state: State) -> Outcome {
        self.0[state.index()]
    }

    fn game(&self) -> &GameId {
        &self.1
    }
}

fn small(method: Method, iterations: u32) -> LearnerConfig {
    let mut config = LearnerConfig::default();
    (config.method, config.iterations) = (method, iterations);
    (config.network.width, config.network.blocks) = (32, 2);
    (config.self_play.games, config.self_play.reviews) = (200, 500);
    (config.training.batch, config.training.steps) = (300, 20);
    (config.td.games, config.td.reviews, config.td.curriculum) = (500, 500, 0.3);
    config.search.simulations = 50;
    let policy = &mut config.policy_iteration;
    (policy.games, policy.reviews, policy.buffer) = (64, 600, 1000);
    if method == Method::PolicyIteration {
        (config.network.inputs, config.training.muon_rate) = (Inputs::Cells, 0.01);
    }
    config
}

fn train(board: &str, config: &LearnerConfig, threads: usize) -> Checkpoint {
    let (game, workers) = (chomp(board), workers(threads));
    let truth = BruteForce::of(&game);
    let mut learner = Learner::new(&game, config, truth.syllabus(config.method), &workers).unwrap();
    while learner.iterate().unwrap().is_some() {}
    learner.checkpoint(board.to_owned())
}

fn player_of(checkpoint: Checkpoint, workers: &Workers) -> NetworkPlayer<Board> {
    NetworkPlayer::new(&checkpoint, checkpoint.provenance().board.parse().unwrap(), workers)
        .unwrap()
}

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
fn search_mends_most_mistakes_of_an_untrained_network() {
    let (game, workers) = (chomp("3x4"), workers(2));
    for method in [Method::Afterstate, Method::Alphazero] {
        let mut config = small(method, 1);
        config.training.steps = 1;
        let alone = || player_of(train("3x4", &config, 2), &workers);
        let searching = alone().with_simulations(3_000).unwrap();
        let [before, after] =
            [alone(), searching].map(|player| BruteForce::of(&game).mistakes(&game, &player));
        assert!(before > 10 && after < before / 4, "{method}: {before}, then {after}");
    }
}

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
fn a_network_plays_positions_of_any_size_as_it_plays_their_numbers() {
    let (game, any, workers) = (chomp("4x5"), Board::LARGEST, workers(2));
    let states: Vec<_> = game.positions().collect();
    let positions: Vec<_> = states.iter().map(|state| game.write(state)).collect();
    let turned: Vec<_> = positions.iter().map(Position::transposed).collect();
    for (config, simulations) in every_kind(1).zip([0, 9].into_iter().cycle()) {
        let checkpoint = train("4x5", &config, 2);
        let numbered = NetworkPlayer::new(&checkpoint, game.clone(), &workers).unwrap();
        let numbered = numbered.with_simulations(simulations).unwrap();
        let player = player_of(checkpoint, &workers).with_simulations(simulations).unwrap();
        let bites = numbered.choose(&game, &states).unwrap();
        assert_eq!(player.choose(&any, &positions).unwrap(), bites);
        assert_eq!(player.strategy(&game).unwrap(), numbered.strategy(&game).unwrap());
        assert_eq!(
            player.policy(&positions[77]).unwrap(),
            numbered.policy(&positions[77]).unwrap()
        );
        assert_eq!(player.expect(&any, &turned).unwrap(), numbered.expect(&game, &states).unwrap());

        let choose = |bar: &str| player.choose(&any, &[bar.parse().unwrap()]);
        let body = config.network.body;
        assert_eq!(choose("6x6").is_ok(), matches!(body, Body::Windows | Body::Resnet));
        let (bar, cause) =
            if body == Body::Resnet { ("300x300", "65536 cells") } else { ("33x33", "33 columns") };
        assert!(choose(bar).unwrap_err().to_string().contains(cause));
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

#[test]
fn a_saved_network_makes_the_same_bite_however_it_is_asked() {
    let workers = workers(2);
    for (method, simulations) in [
        (Method::Afterstate, 0),
        (Method::Afterstate, 9),
        (Method::Alphazero, 0),
        (Method::Alphazero, 9),
        (Method::MemoryOnly, 0),
        (Method::Td, 0),
        (Method::PolicyIteration, 0),
    ] {
        let checkpoint = train("4x5", &small(method, 1), 2);
        let [reloaded, original] =
            [Checkpoint::read(&checkpoint.to_bytes()[..]).unwrap(), checkpoint].map(|checkpoint| {
                player_of(checkpoint, &workers).with_simulations(simulations).unwrap()
            });
        for game in [chomp("4x5"), chomp("4x3")] {
            let strategy = original.strategy(&game).unwrap();
            for state in game.positions() {
                assert_eq!(
                    reloaded.choose(&game, &[state]).unwrap(),
                    [strategy.chosen(&game, state)]
                );
                assert_eq!(
                    reloaded.expect(&game, &[state]).unwrap(),
                    strategy.expect(&game, &[state]).unwrap()
                );
            }
        }
        let refusal = original.choose(&Board::LARGEST, &["5x5".parse().unwrap()]).unwrap_err();
        assert!(refusal.to_string().contains("5 rows and 5 columns do not fit"));
        assert!(original.strategy(&chomp("4x6")).is_err());
    }
}

#[test]
fn a_cut_or_altered_checkpoint_is_refused() {
    let whole = train("2x2", &small(Method::Afterstate, 1), 1).to_bytes();
    for at in (0..200).chain((200..whole.len()).step_by(97)).chain([whole.len() - 1]) {
        assert!(Checkpoint::read(&whole[..at]).is_err(), "cut at {at}");
        let mut altered = whole.clone();
        altered[at] ^= 1;
        assert!(Checkpoint::read(&altered[..]).is_err(), "altered at {at}");
    }
    assert!(Checkpoint::read(&[&whole[..], b"!"].concat()[..]).is_err());
    assert!(
        NetworkPlayer::new(&Checkpoint::read(&whole[..]).unwrap(), chomp("2x3"), &workers(1))
            .is_err()
    );
    assert!(matches!(Checkpoint::read(&b"board = 3"[..]), Err(CheckpointError::Foreign)));
    assert!(matches!(
        Checkpoint::read(&b"CHOMPNET\x09\0\0\0"[..]),
        Err(CheckpointError::UnknownFormat(9))
    ));
}

fn until_perfect(method: Method, body: Body, seed: u64) -> LearnerConfig {
    let mut config = small(method, 500);
    (config.until, config.network.body, config.seed) = (Until::Perfect, body, seed);
    (config.training.averaged, config.training.batch) = (true, 4096);
    config
}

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

fn policy_until_perfect(seed: u64) -> LearnerConfig {
    let mut config = small(Method::PolicyIteration, 400);
    (config.until, config.seed, config.network.width) = (Until::Perfect, seed, 64);
    (config.training.batch, config.training.cooldown_share) = (128, 0.0);
    config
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

#[test]
fn of_our_crates_it_uses_only_the_rules_and_the_context() {
    let words = include_str!("../Cargo.toml").split(|c: char| !c.is_alphabetic() && c != '-');
    let ours: Vec<_> = words.filter(|word| word.starts_with("chomp")).collect();
    assert_eq!(ours, ["chomp-learner", "chomp-context", "chomp-rules"]);
}
