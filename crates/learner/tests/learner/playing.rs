//! A trained network, as a checkpoint and as a player.

use chomp_learner::{Body, Checkpoint, CheckpointError, Method, NetworkPlayer};
use chomp_rules::{Board, Game, Player, Position, Rules};

use crate::support::{BruteForce, chomp, every_kind, player_of, small, train, workers};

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
