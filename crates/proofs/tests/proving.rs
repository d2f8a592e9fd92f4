//! The prover, against brute force and published values.

mod support;

use std::collections::HashSet;

use chomp_proofs::{Formula, Pattern, Plan, WrittenFormula};
use chomp_rules::{Chomp, Game, Position, Rules};
use support::{BruteForce, after, classified, tables_of};

fn smallest_won(formula: &str) -> Option<String> {
    let (formula, tables) = tables_of(formula);
    tables.smallest_won(&formula).unwrap().map(|won| won.to_string())
}

#[test]
fn every_class_gives_the_winning_bites_of_brute_force() {
    let (game, mut truth) = (Chomp::new("6x6".parse().unwrap()).unwrap(), BruteForce::default());
    let plans = ["a,b,6^4", "a,6^5,1^b", "6^6,2^a,1^b"]
        .map(|text| Plan::for_pattern(&text.parse().unwrap()));
    let classes = plans.map(|plan| plan.tables().unwrap());
    for position in game.positions().map(|state| game.write(&state)) {
        let winning: Vec<_> =
            position.bites().filter(|&bite| truth.is_lost(&after(&position, bite))).collect();
        for tables in classes.iter().chain([&Plan::for_position(&position).tables().unwrap()]) {
            assert_eq!(
                tables.winning_bites(&position),
                winning,
                "{position} by {}",
                tables.class()
            );
        }
    }
}

#[test]
fn a_classification_lists_each_lost_position_once_and_no_other() {
    const MOST_CELLS: u64 = 44;
    let mut truth = BruteForce::default();
    for pattern in [
        "a,b",
        "a,1^b",
        "2^a,1^b",
        "a,b,2,2",
        "a,b,5,3",
        "a,3,3,1^b",
        "a,4,2,1,1,1^b",
        "4,3,2,2^a,1^b",
        "3,3,2^a,1^b",
    ] {
        let (found, tables) = classified(pattern);
        tables.certificate(found.clone().into()).check().unwrap();
        let is_small = |position: &Position| position.cells() <= MOST_CELLS;
        let members =
            found.families.iter().flat_map(|family| family.members().take_while(is_small));
        let listed: Vec<_> = members.chain(found.exceptions.iter().cloned()).collect();
        for (a, b) in (0..=MOST_CELLS).flat_map(|a| (0..=MOST_CELLS).map(move |b| (a, b))) {
            let text = pattern.replace('a', &a.to_string()).replace('b', &b.to_string());
            let Some(position) = text.parse().ok().filter(is_small) else { continue };
            let times = listed.iter().filter(|&lost| *lost == position).count();
            assert_eq!(times, usize::from(truth.is_lost(&position)), "{position} of {pattern}");
        }
    }
}

#[test]
fn the_periods_are_the_published_ones() {
    // Brouwer's tables of three rows, and Sun's thesis.
    let periods = [
        ("120", 2),
        ("400", 2),
        ("402", 4),
        ("3,2", 1),
        ("8,2", 1),
        ("4,4", 2),
        ("5,3", 4),
        ("6,5", 8),
        ("8,3", 16),
    ];
    for (rows, period) in periods {
        assert_eq!(classified(&format!("a,b,{rows}")).0.period, Some(period), "{rows}");
    }
    assert_eq!(["a,b,2,2", "a,b,5,5"].map(|pattern| classified(pattern).0.period), [None, None]);
    let families = classified("a,b,120").0.families;
    assert_eq!(
        families.iter().map(Formula::to_string).collect::<Vec<_>>(),
        ["2k+242, 2k+170, 120", "2k+241, 2k+171, 120"]
    );
}

#[test]
fn a_family_is_refuted_by_its_smallest_won_member_however_late() {
    assert_eq!(smallest_won("k+134, k+87, 48, 46").unwrap(), "2228,2181,48,46");
    assert_eq!(smallest_won("k+6, k+3, 3").unwrap(), "8,5,3");
    assert_eq!(smallest_won("2k+1, k").unwrap(), "3,1");
    assert_eq!(smallest_won("k+m+1, k").unwrap(), "2");
    for family in ["2k+3m+1, 2k+3m", "2^k, 1", "7,7,3,3", "N+1, 1^N", "1000000k+3, 2, 1^(1000000k)"]
    {
        assert_eq!(smallest_won(family), None, "{family}");
    }
    for family in ["k+2, k+2, k+2, 1^(2k+1)", "k+2, 2^k", "(k+1)^(k+1)", "3^k, 1", "k+1, k, 0, 0^m"]
    {
        let plan = family.parse().ok().and_then(|formula| Plan::for_formula(&formula));
        assert!(plan.is_none(), "{family}");
    }
}

#[test]
fn a_strategy_answers_every_bite_and_each_reply_wins() {
    let mut truth = BruteForce::default();
    let patterns = [
        "a,b",
        "a,b,2",
        "a,b,4,2",
        "a,b,5,3",
        "a,1^b",
        "a,3,3,1^b",
        "a,3,3,2,1^b",
        "a,4,4,4,1^b",
        "3,3,2^a,1^b",
    ];
    let families = patterns.iter().flat_map(|pattern| classified(pattern).0.families);
    for family in families.map(|family| family.to_string()).chain(["3k+7, 3k+5, 2".into()]) {
        let (formula, tables) = tables_of(&family);
        let strategy = tables.strategy(&formula).unwrap();
        // Far past the members on which the strategy was worked out.
        for (k, member) in
            (0..).zip(formula.members()).take_while(|(_, member)| member.cells() < 900)
        {
            let cases: Vec<_> = strategy.iter().flat_map(|answer| answer.cases(k)).collect();
            assert!(
                member.bites().all(|bite| cases.iter().any(|case| case.0 == bite)),
                "{family} at {k}"
            );
            for (bite, reply) in cases {
                let left = after(&after(&member, bite), reply);
                let is_lost = if left.cells() < 36 {
                    truth.is_lost(&left)
                } else {
                    tables.winning_bites(&left).is_empty()
                };
                assert!(is_lost, "{family} at {k}: {bite} and {reply}");
            }
        }
    }
    let (false_one, tables) = tables_of("k+6, k+3, 3");
    assert!(tables.strategy(&false_one).is_none());
}

#[test]
fn a_letter_begins_where_its_range_says_or_else_as_early_as_it_can() {
    for (text, formula, least) in [
        ("(a, a-1)", "k+1, k", vec![1]),
        ("(a, a-1, 0, 0)", "k+1, k", vec![1]),
        ("(a+11, a+7, 5) for a >= 0", "k+11, k+7, 5", vec![0]),
        ("(a+2, a, 2)", "k+4, k+2, 2", vec![2]),
        ("(a+2, a, 2), a ≥ 5", "k+7, k+5, 2", vec![5]),
        ("(a+2, a, 2) (a > 5)", "k+8, k+6, 2", vec![6]),
        ("N+2, N+1 for all −1 <= N.", "k+1, k", vec![-1]),
        ("2n, 1^(n-1000)", "2k+2000, 1^k", vec![1000]),
        ("a+b, b, 3", "k+m+3, m+3, 3", vec![0, 3]),
        ("a+b, b where a, b >= 2", "k+m+4, m+2", vec![2, 2]),
        ("a+b, b, 3 for a from 1 and every b", "k+m+4, m+3, 3", vec![1, 3]),
    ] {
        let written: WrittenFormula = text.parse().unwrap();
        assert_eq!(written.formula.to_string(), formula, "{text}");
        assert_eq!(Vec::from_iter(written.ranges.iter().map(|range| range.least)), least, "{text}");
    }
    assert!(Formula::try_from("a, a-1".to_owned()).is_err(), "a stored formula is never shifted");
}

#[test]
fn members_are_distinct_and_none_is_left_out() {
    for text in ["k+1, k^m", "m+1, m^k", "k+m+1, k+m", "(k+1)^m, 1^(p+1)", "7, 2"] {
        let formula: Formula = text.parse().unwrap();
        let is_small = |member: &Position| member.cells() <= 12;
        let members: Vec<_> = formula.members().take_while(is_small).collect();
        let all =
            (0..13 * 13 * 13).map(|n| formula.member(&[n % 13, n / 13 % 13, n / 169]).unwrap());
        let all: HashSet<_> = all.filter(is_small).collect();
        assert!(members.is_sorted_by_key(Position::cells), "{text}");
        assert_eq!((members.len(), HashSet::from_iter(members)), (all.len(), all), "{text}");
    }
}

#[test]
fn formulas_are_read_as_people_type_them() {
    for text in
        ["2k+5,3,3,2,1^(2k)", "(5 + 2*n, 3^2, 2, 1^{2 * n}, 0)", "[2K+6−1; 3; 3; 2; 1 ^ 2K]"]
    {
        assert_eq!(text.parse::<Formula>().unwrap().to_string(), "2k+5, 3, 3, 2, 1^(2k)", "{text}");
    }
    assert_eq!(
        "(k+1)^(k+1)".parse::<Formula>().unwrap().member(&[2]).unwrap().to_string(),
        "3,3,3"
    );
    assert_eq!("(X, Y, 5, 3)".parse::<Pattern>().unwrap().to_string(), "a,b,5,3");
    let faults = [
        ("", "missing"),
        ("k+1 k", "no term"),
        ("1 2", "no term"),
        ("k+1, 1^k+1", "brackets"),
        ("k, k for k >= 0", "at k=0"),
        ("k+1, k-1 for k > -1", "at k=0, a size is below 0"),
        ("(a, a-1) for b >= 1", "no row has the letter b"),
        ("(a, a-1) for 1 <= a <= 9", "no greatest"),
        ("(a, a-1) for a < 9", "no greatest"),
        ("(a, a-1) for a > 1, a > 2", "two ranges"),
        ("a+b+1, a+b, a, b >= 0", "put `for`"),
        ("a+b, a+b-1", "give a range"),
        ("9-k", "below 0"),
        ("k+5, 2k", "faster"),
        ("3^n, 5", "at n=1"),
        ("a,b,c,d", "3 letters"),
        ("99999999999k", "limit"),
        ("k+1,000", "thousands"),
        ("k+1, é", "no term"),
        ("k+3, 0, 1", "follows"),
    ];
    for (text, cause) in faults {
        let message = text.parse::<Formula>().unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    for text in
        ["a,a,3", "a,b,c", "a,3", "a+1,b", "a,b,2,3", "3,1,2^a,1^b", "a,3,0,1^b", "a,b,1^10000000"]
    {
        assert!(text.parse::<Pattern>().is_err(), "{text}");
    }
}
