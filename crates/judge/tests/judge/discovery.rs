//! Discovery, from players whose habits are known.

use chomp_judge::{Discovery, ExactPlayer, FamilyStatus, RandomPlayer, Rule};
use chomp_rules::{Chomp, Outcome, Outlines, Player, Position, Rules, Strategy};
use chomp_solver::Solver;

fn game() -> Chomp {
    Chomp::new("7x9".parse().unwrap()).unwrap()
}

fn discover(strategy: &Strategy) -> Discovery {
    Discovery::new(&Outlines::new(game().board()).unwrap(), strategy, &Solver::default()).unwrap()
}

fn exact() -> Strategy {
    ExactPlayer::new(&Solver::default()).strategy(&game()).unwrap()
}

fn rule<'a>(discovery: &'a Discovery, formula: &str) -> &'a Rule {
    let formulas: Vec<_> = discovery.rules.iter().map(|rule| &rule.formula).collect();
    let found = discovery.rules.iter().find(|rule| rule.formula == formula);
    found.unwrap_or_else(|| panic!("{formula} is not among {formulas:?}"))
}

#[test]
fn the_classic_strategies_come_out_in_words() {
    let discovery = discover(&exact());
    let words = |formula| rule(&discovery, formula).strategy.words.as_deref().unwrap();
    assert_eq!(
        words("k+1, k"),
        "On 2xn, bite 2,n, and then keep the poison's row one longer than the next."
    );
    assert_eq!(
        words("k+1, 1^k"),
        "On nxn, bite 2,2, and then mirror: answer a bite at r,c with one at c,r."
    );
    let replies = rule(&discovery, "k+1, k").strategy.replies.iter();
    assert_eq!(
        replies.map(|reply| format!("{}: {}", reply.bite, reply.reply)).collect::<Vec<_>>(),
        ["1,j for j from 2 to k+1: 2,j-1", "2,j for j from 1 to k: 1,j+1"]
    );
    // The three-row family with a third row of 2, and none of its transposes or special cases.
    let three_rows = rule(&discovery, "k+4, k+2, 2");
    assert!(
        three_rows.status == FamilyStatus::Confirmed
            && three_rows.proved
            && three_rows.strategy.complete
    );
    let count = |text: &str| {
        let position: Position = text.parse().unwrap();
        let has = |rule: &&Rule| {
            rule.examples.contains(&position) || rule.examples.contains(&position.transposed())
        };
        discovery.rules.iter().filter(has).count()
    };
    assert_eq!([count("10,9"), count("10,8,2")], [1, 1]);
}

#[test]
fn examples_are_lost_counterexamples_are_won_and_one_lies_outside() {
    let (discovery, solver) = (discover(&exact()), Solver::default());
    let outcome = |position| solver.solve(position).unwrap().outcome;
    for rule in &discovery.rules {
        assert!(
            rule.examples.len() >= 3
                && rule.examples.iter().any(|example| game().read(example).is_none())
        );
        match rule.status {
            FamilyStatus::Confirmed => {
                assert!(rule.examples.iter().all(|example| outcome(example) == Outcome::Loss))
            }
            _ => assert_eq!(outcome(rule.counterexample.as_ref().unwrap()), Outcome::Win),
        }
    }
    assert!(discovery.rules.iter().any(|rule| rule.status == FamilyStatus::Refuted));
    assert!(discovery.rules.iter().all(|rule| !rule.proved || rule.counterexample.is_none()));
    // Two rows, two columns and hooks alone are 9 + 7 + 7 - 4 of them.
    assert!((20..discovery.explained.total).contains(&discovery.explained.correct));
}

#[test]
fn a_random_player_has_next_to_no_habits() {
    let rules = |seed| discover(&RandomPlayer::new(seed).strategy(&game()).unwrap()).rules.len();
    assert!((0..10).map(rules).sum::<usize>() <= 2);
}

/// A player who bites to any position of which `likes` holds, and otherwise plays perfectly.
fn planted(likes: impl Fn(&[u32]) -> bool + Sync) -> Strategy {
    let (game, exact) = (game(), exact());
    let is_liked = |&child: &_| likes(&game.write(&child).rows().collect::<Vec<_>>());
    crate::support::replying(&game, |state| {
        game.children(&state).find(is_liked).or(exact.reply(&game, state))
    })
}

#[test]
fn a_planted_false_family_is_found_and_refuted() {
    let discovery = discover(&planted(|rows| matches!(rows, &[a, b, 3] if a == b + 3)));
    let rule = rule(&discovery, "k+6, k+3, 3");
    // 6,3,3 and 7,4,3 are lost, as it happens.
    assert_eq!((rule.status, &rule.counterexample), (FamilyStatus::Refuted, &"8,5,3".parse().ok()));
}

#[test]
fn a_family_may_have_two_parameters() {
    let likes = |rows: &[u32]| matches!(rows, &[a, b, c, d] if a == b + 1 && b > c && c == d);
    let discovery = discover(&planted(likes));
    let plane = rule(&discovery, "k+m+6, k+m+5, m+4, m+4");
    assert_eq!(plane.parameters, 2);
    assert!(plane.examples.iter().all(|example| likes(&example.rows().collect::<Vec<_>>())));
}
