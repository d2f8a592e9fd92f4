//! The counts behind each score, on a whole board and on a sample.

use chomp_judge::{Judge, PaperMeasures, RandomPlayer, Tally, classic_bite};
use chomp_rules::{
    Bite, Chomp, Game, Oracle, Outcome, Player, PlayerError, Position, Rules, State,
};
use chomp_solver::Solver;

use crate::support::{Scripted, sampled, solved};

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
