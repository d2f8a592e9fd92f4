//! Which positions a player wins against every defence.

use std::collections::HashMap;

use chomp_judge::{Certifier, ExactPlayer, Judge, StartStatus};
use chomp_rules::{
    Bite, Chomp, Coords, Game, Oracle, Outcome, Player, PlayerError, Position, Rules, State,
    Strategy,
};
use chomp_solver::Solver;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::support::{Scripted, replying, solved};

#[test]
fn the_exact_player_is_certified_everywhere() {
    for (board, rectangles) in [("1x1", 0), ("1x6", 5), ("6x1", 5), ("7x4", 27), ("8x10", 79)] {
        let (game, truth) = solved(board);
        let strategy = ExactPlayer::new(&Solver::default()).strategy(&game).unwrap();
        let scripted = Scripted::exact(&game).strategy(&game).unwrap();
        assert!(
            game.positions()
                .all(|state| strategy.reply(&game, state) == scripted.reply(&game, state))
        );
        let score = Judge::new(&game, &truth).examine(&strategy).unwrap().score();
        let found = score.findings(Coords::Standard).unwrap();
        assert_eq!((score.accuracy(), found.certified.wrong()), (1.0, 0));
        assert_eq!(
            [found.starts.len(), score.openings.correct as usize, score.certified_starts()],
            [rectangles; 3]
        );
        assert!(found.mistakes.is_empty() && found.defeat.is_none());
    }
}

#[test]
fn one_planted_mistake_costs_just_the_positions_that_can_be_led_to_it() {
    let (game, truth) = solved("4x6");
    let exact = Scripted::exact(&game);
    let is_won = |position: &Position| truth.outcome(game.read(position).unwrap()) == Outcome::Win;
    let won: Vec<_> = game.positions().map(|state| game.write(&state)).filter(is_won).collect();
    let mut planted_count = 0;
    for target in &won {
        let Some(blunder) =
            target.bites().find(|&bite| is_won(&target.after(bite).unwrap().unwrap()))
        else {
            continue;
        };
        planted_count += 1;
        let mut player = exact.clone();
        player.0.insert(target.clone(), blunder);
        let score =
            Judge::new(&game, &truth).examine(&player.strategy(&game).unwrap()).unwrap().score();

        let mut known = HashMap::new();
        let mut is_safe = |position: &Position| !exact.can_be_led(position, target, &mut known);
        let (accuracy, found) = (score.profile.accuracy, score.findings(Coords::Standard).unwrap());
        assert_eq!((accuracy.total, accuracy.correct), (won.len() as u64, won.len() as u64 - 1));
        assert_eq!(
            found.certified.correct as usize,
            won.iter().filter(|position| is_safe(position)).count()
        );
        for start in &found.starts {
            let position: Position = start.name.parse().unwrap();
            assert_eq!(start.certified, is_safe(&position), "{position} for {target}");
            assert_eq!(start.opening_correct, position != *target);
        }
        let [mistake] = &found.mistakes[..] else { panic!("one mistake was planted at {target}") };
        assert_eq!((&mistake.place, &mistake.played), (&target.to_string(), &blunder.to_string()));
        assert!(mistake.winning.contains(&exact.0[target].to_string()));

        let defeat = found.defeat.as_ref().unwrap();
        let mut position: Position = defeat.start.parse().unwrap();
        assert!(is_won(&position));
        let moves: Vec<Bite> = defeat.moves.iter().map(|bite| bite.parse().unwrap()).collect();
        assert_eq!(moves.last(), Some(&Bite::POISON));
        for pair in moves.chunks_exact(2) {
            assert_eq!(pair[0], player.0[&position]);
            position = player.reply(&position).unwrap().after(pair[1]).unwrap().unwrap();
        }
        assert_eq!(position.cells(), 1);
    }
    assert!(planted_count > 150);
}

#[test]
fn an_illegal_bite_is_reported() {
    let (game, _) = solved("2x2");
    let mut player = Scripted::exact(&game);
    player.0.insert("2,1".parse().unwrap(), Bite::new(2, 2));
    assert!(matches!(player.strategy(&game), Err(PlayerError::Illegal { .. })));
}

#[test]
fn the_certifier_certifies_just_what_a_walk_over_every_position_does() {
    struct StrategyPlayer<'a>(&'a Strategy);
    impl Player<Chomp> for StrategyPlayer<'_> {
        fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
            Ok(states.iter().map(|&state| self.0.chosen(game, state)).collect())
        }
    }

    let (game, solver) = (Chomp::new("6x7".parse().unwrap()).unwrap(), Solver::default());
    let truth = solver.outcomes(&game).unwrap();
    let (judge, exact) =
        (Judge::new(&game, &truth), ExactPlayer::new(&solver).strategy(&game).unwrap());
    let (mut rng, mut beaten) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
    for _ in 0..40 {
        let slip = |state| match rng.random_bool(0.005) {
            true => game.children(&state).last(),
            false => exact.reply(&game, state),
        };
        let replies: Vec<_> = game.positions().map(slip).collect();
        let strategy = replying(&game, |state| replies[state.index()]);
        let score = judge.examine(&strategy).unwrap().score();
        for budget in [rng.random_range(0..300), u64::MAX] {
            let (player, context) = (&StrategyPlayer(&strategy), solver.context());
            let certifier =
                Certifier { rules: &game, player, budget, is_free: &|_| false, context };
            let report = certifier.certify(game.starts(), Coords::Standard).unwrap();
            assert!(report.questions <= budget);
            for start in &report.starts {
                let Some(defeat) = &start.beaten_by else { continue };
                let mut position: Position = start.start.parse().unwrap();
                let (poison, moves) = defeat.moves.split_last().unwrap();
                for (turn, bite) in moves.iter().map(|bite| bite.parse().unwrap()).enumerate() {
                    let chosen = strategy.chosen(&game, game.read(&position).unwrap());
                    assert!(turn % 2 == 1 || chosen == Some(bite));
                    position = position.after(bite).unwrap().unwrap();
                }
                assert_eq!((poison.as_str(), position.cells(), moves.len() % 2), ("1,1", 1, 0));
            }
            for walked in &score.findings(Coords::Standard).unwrap().starts {
                let name = &walked.name;
                match report.starts.iter().find(|start| start.start == *name).unwrap().status {
                    StartStatus::OutOfBudget => assert_eq!(report.questions, budget),
                    status => {
                        assert_eq!(status == StartStatus::Certified, walked.certified, "{name}")
                    }
                }
            }
            beaten += report.count(StartStatus::Beaten);
        }
    }
    assert!(beaten > 50);
}
