//! The judge against players whose faults are known.

mod support;

use std::collections::HashMap;

use chomp_judge::{
    Certifier, ExactPlayer, Judge, PaperMeasures, Profile, RandomPlayer, Sinks, SolvedList,
    StartStatus, Tally, classic_bite, random_positions,
};
use chomp_rules::{
    Bite, Board, Chomp, Coords, Game, Oracle, Outcome, Outlines, Player, PlayerError, Position,
    Rules, State, Strategy,
};
use chomp_solver::{OutcomeTable, Solver};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

fn solved(board: &str) -> (Chomp, OutcomeTable) {
    let game = Chomp::new(board.parse().unwrap()).unwrap();
    let truth = Solver::default().outcomes(&game).unwrap();
    (game, truth)
}

fn sampled(player: &dyn Player<Board>, board: Board, count: usize, seed: u64) -> Profile {
    let (solver, sample) = (Solver::default(), random_positions(board, seed).unwrap().take(count));
    let [sample] = SolvedList::all(&board, [sample.collect()], &solver).unwrap();
    sample.evaluate::<PlayerError>(player, Sinks::default()).unwrap()
}

/// A player given by a table of its bites.
#[derive(Clone)]
struct Scripted(HashMap<Position, Bite>);

impl Scripted {
    fn exact(game: &Chomp) -> Self {
        let positions: Vec<_> = game.positions().map(|state| game.write(&state)).collect();
        let bites = ExactPlayer::new(&Solver::default()).choose(&game.board(), &positions).unwrap();
        Self(
            positions
                .into_iter()
                .zip(bites.into_iter().map(|bite| bite.unwrap_or(Bite::POISON)))
                .collect(),
        )
    }

    fn reply(&self, position: &Position) -> Option<Position> {
        position.after(self.0[position]).unwrap()
    }

    /// Whether some defence can bring this player, moving first, to `target`.
    fn can_be_led(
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
fn the_profile_counts_what_a_walk_by_hand_counts() {
    let (game, truth) = solved("5x6");
    let is_lost = |state| truth.outcome(state) == Outcome::Loss;
    /// Thinks that all hooks are lost, and nothing else.
    struct HookLover;
    impl Player<Chomp> for HookLover {
        fn choose(&self, game: &Chomp, states: &[State]) -> Result<Vec<Option<Bite>>, PlayerError> {
            RandomPlayer::new(1).choose(game, states)
        }

        fn expect(
            &self,
            game: &Chomp,
            states: &[State],
        ) -> Result<Option<Vec<Outcome>>, PlayerError> {
            let is_hook = |state| game.write(state).row_length(2) <= 1;
            let opinion = |state| if is_hook(state) { Outcome::Loss } else { Outcome::Win };
            Ok(Some(states.iter().map(opinion).collect()))
        }
    }
    let judge = Judge::new(&game, &truth);
    let strategy = RandomPlayer::new(1).strategy(&game).unwrap();
    assert_eq!(judge.examine(&strategy).unwrap().score().profile.lost, None);
    let profile = judge.examine(&HookLover.strategy(&game).unwrap()).unwrap().score().profile;

    let counts = |tally: Tally| (tally.correct, tally.total);
    let lost = profile.lost.unwrap();
    assert_eq!(counts(lost.precision), (5, 30));
    assert_eq!(
        counts(lost.recall),
        (5, game.positions().filter(|&state| is_lost(state)).count() as u64)
    );
    let by_hand = |is_in: &dyn Fn(Position) -> bool| {
        let won = game.positions().filter(|&state| !is_lost(state) && is_in(game.write(&state)));
        won.map(|state| is_lost(strategy.reply(&game, state).unwrap())).sum::<Tally>()
    };
    assert_eq!(profile.accuracy, by_hand(&|_| true));
    assert_eq!(profile.by_rows[&3], by_hand(&|position| position.rows().count() == 3));
    assert_eq!(profile.by_cells[&9], by_hand(&|position| position.rows().sum::<u32>() == 9));
}

#[test]
fn sampled_intervals_hold_the_true_accuracy_about_as_often_as_they_claim() {
    let ((game, truth), player) = (solved("5x6"), RandomPlayer::new(1));
    let score =
        Judge::new(&game, &truth).examine(&player.strategy(&game).unwrap()).unwrap().score();
    let holds = |seed| {
        let [low, high] = sampled(&player, game.board(), 400, seed).accuracy.interval();
        (low..=high).contains(&score.accuracy())
    };
    assert!((180..200).contains(&(0..200).map(holds).sum::<Tally>().correct));
}

#[test]
fn the_papers_game_marks_only_moves_from_won_positions() {
    let (solver, (game, _)) = (Solver::default(), solved("2x3"));
    let mut player = Scripted::exact(&game);
    // 3,3 to 3,2 to 3,1 to 2,1 to 2 to 1: three moves by the winner.
    let paper = PaperMeasures::of(&player, game.board(), 0, &solver).unwrap();
    assert_eq!((paper.is_perfect_game(), paper.game.total), (true, 3));
    assert!(paper.states.total >= 5 && paper.states.correct == paper.states.total);

    // Now 3,1 goes to 3, which the other side wins at once.
    player.0.insert("3,1".parse().unwrap(), Bite::new(2, 1));
    let paper = PaperMeasures::of(&player, game.board(), 0, &solver).unwrap();
    assert_eq!((paper.is_perfect_game(), paper.game.correct, paper.game.total), (false, 2, 3));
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
        let strategy = support::replying(&game, |state| replies[state.index()]);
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

#[test]
fn the_first_five_and_twenty_are_counted_alike_from_rankings_and_from_a_sample() {
    /// Likes to leave little, and of equals the first in the game's order.
    struct Glutton;
    impl<R: Rules> Player<R> for Glutton {
        fn choose(
            &self,
            rules: &R,
            positions: &[R::Position],
        ) -> Result<Vec<Option<R::Move>>, PlayerError> {
            Ok(self
                .top_k(rules, positions, 1)?
                .unwrap()
                .into_iter()
                .map(|mut list| list.pop())
                .collect())
        }

        fn top_k(
            &self,
            rules: &R,
            positions: &[R::Position],
            k: usize,
        ) -> Result<Option<Vec<Vec<R::Move>>>, PlayerError> {
            let list = |position| {
                let mut moves: Vec<_> = rules.options(position).collect();
                moves.sort_by_key(|(_, child)| rules.size(child));
                moves.into_iter().map(|(bite, _)| bite).take(k).collect()
            };
            Ok(Some(positions.iter().map(list).collect()))
        }
    }

    let ((game, truth), player) = (solved("6x7"), Glutton);
    let hard = game.positions().filter(|&state| {
        truth.outcome(state) == Outcome::Win && classic_bite(&game.write(&state)).is_none()
    });
    let hard: Vec<_> = hard.collect();
    let counted = [5, 20].map(|most| {
        let is_found = |&state: &_| {
            let list = &player.top_k(&game, &[state], most).unwrap().unwrap()[0];
            game.winning_moves(state, &truth).iter().any(|bite| list.contains(bite))
        };
        hard.iter().map(is_found).sum::<chomp_judge::Tally>()
    });
    assert!(counted[0].correct < counted[1].correct && counted[1].correct < counted[1].total);

    let top = Judge::new(&game, &truth).examine(&player).unwrap().score().profile.hard_top;
    assert_eq!(top.map(|top| [top.five, top.twenty]), Some(counted));
    let top = sampled(&player, game.board(), 20_000, 1).hard_top.unwrap();
    for (sampled, all) in [top.five, top.twenty].into_iter().zip(counted) {
        assert!((sampled.share().unwrap() - all.share().unwrap()).abs() < 0.02);
    }
}
