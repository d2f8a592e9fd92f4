//! The solver of relatives, against brute force, theorems and published values.

use std::{collections::HashMap, num::NonZeroU64};

use chomp_context::Context;
use chomp_posets::{Answer, Divisors, Element, Poset, Relative};
use chomp_rules::{Board, Outcome, Position};
use chomp_solver::Solver;
use proptest::{prelude::*, test_runner::RngSeed};

fn solve(game: &str) -> Answer {
    game.parse::<Relative>().unwrap().solve(&Solver::default()).unwrap()
}

fn grundy(answer: &Answer) -> u32 {
    answer.grundy.unwrap().0
}

fn moves(answer: &Answer) -> Vec<String> {
    answer.winning_moves.iter().map(Element::to_string).collect()
}

/// The poset on some numbers.
fn poset(elements: &[u64], is_below: impl Fn(u64, u64) -> bool) -> String {
    let pairs = elements.iter().flat_map(|&a| elements.iter().map(move |&b| (a, b)));
    let lines =
        pairs.filter(|&(a, b)| a == b || is_below(a, b)).map(|(a, b)| format!("{a} <= {b}\n"));
    format!("poset\n{}", lines.collect::<String>())
}

fn subsets(sets: impl Iterator<Item = u64>) -> Answer {
    solve(&poset(&sets.collect::<Vec<_>>(), |a, b| a & b == a))
}

/// `above[i]` is what goes with element `i`.
fn brute_force(above: &[u64], left: u64, known: &mut HashMap<u64, u32>) -> u32 {
    if let Some(&value) = known.get(&left) {
        return value;
    }
    let there = (0..above.len()).filter(|&element| left >> element & 1 == 1);
    let values: Vec<_> =
        there.map(|element| brute_force(above, left & !above[element], known)).collect();
    let value = (0..).find(|value| !values.contains(value)).unwrap();
    known.insert(left, value);
    value
}

/// The value and the winning moves of the poset on `0..count` that some pairs make.
fn by_brute_force(count: usize, pairs: &[(usize, usize)]) -> (u32, Vec<String>) {
    let mut above: Vec<u64> = (0..count).map(|element| 1 << element).collect();
    for _ in 0..count {
        pairs.iter().for_each(|&(lower, upper)| above[lower] |= above[upper]);
    }
    let (all, known) = ((1 << count) - 1, &mut HashMap::new());
    let winning =
        (0..count).filter(|&element| brute_force(&above, all & !above[element], known) == 0);
    let mut winning: Vec<_> = winning.map(|element| element.to_string()).collect();
    winning.sort();
    (brute_force(&above, all, known), winning)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_posets_agree_with_brute_force(
        labels in (1..14_usize).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle()),
        ends in prop::collection::vec((0..14_usize, 0..14_usize), 0..25),
    ) {
        let count = labels.len();
        let ends = ends.into_iter().filter(|&(a, b)| a != b && a.max(b) < count);
        let pairs: Vec<_> = ends.map(|(a, b)| (labels[a.min(b)], labels[a.max(b)])).collect();
        let text = poset(&Vec::from_iter(0..count as u64), |a, b| pairs.contains(&(a as usize, b as usize)));
        let answer = solve(&text);
        prop_assert_eq!((grundy(&answer), moves(&answer)), by_brute_force(count, &pairs));

        // Too little memory for any table leaves it to the search.
        let searched = text.parse::<Relative>().unwrap().solve(&Solver::new(Context::default().with_memory(0)));
        prop_assert_eq!(searched.unwrap(), answer);
    }

    #[test]
    fn chains_add_as_nim_does(heaps in prop::collection::vec(1..200_u64, 1..6)) {
        let counters = (0..).zip(&heaps).flat_map(|(heap, &size)| (0..size).map(move |at| heap * 1000 + at));
        let chains = solve(&poset(&counters.collect::<Vec<_>>(), |a, b| a + 1 == b));
        let nim = solve(&format!("nim {heaps:?}"));
        let sum = heaps.iter().fold(0, |sum, size| sum ^ size);
        let winning = heaps.iter().filter(|&&size| size ^ sum < size).count();
        for answer in [chains, nim] {
            prop_assert_eq!((u64::from(grundy(&answer)), answer.winning_moves.len()), (sum, winning));
        }
    }

    #[test]
    fn a_number_has_a_side_for_each_of_its_primes(
        exponents in prop::array::uniform6(0..4_u32),
    ) {
        let powers = [3_u64, 7, 727, 1_009, 65_537, 4_294_967_291].into_iter().zip(exponents);
        let (mut number, mut sides) = (1_u64, Vec::new());
        for (prime, exponent) in powers.filter(|&(_, exponent)| exponent > 0) {
            if let Some(product) = prime.checked_pow(exponent).and_then(|power| power.checked_mul(number)) {
                number = product;
                sides.push(exponent + 1);
            }
        }
        prop_assume!(number > 1);
        let divisors = Divisors::new(NonZeroU64::new(number).unwrap());
        prop_assert_eq!(divisors.cuboid().sides(), sides);
    }
}

#[test]
fn grids_agree_with_the_sieve() {
    let solver = Solver::default();
    for board in Board::new(7, 9).unwrap().rectangles().skip(1) {
        let cells =
            (0..board.rows()).flat_map(|row| (0..board.cols()).map(move |col| row * 10 + col));
        let cells: Vec<_> = cells.skip(1).map(|cell| u64::from(cell + 11)).collect();
        let grid = solve(&poset(&cells, |a, b| a / 10 <= b / 10 && a % 10 <= b % 10));
        let bites = solver.winning_bites(&board.into()).unwrap();
        let value = solver.grundy_values(&[Position::from(board)]).unwrap()[0].0;

        let written =
            |form: fn(u32, u32) -> String| Vec::from_iter(bites.iter().map(|b| form(b.row, b.col)));
        assert_eq!((grundy(&grid), moves(&grid)), (value, written(|r, c| format!("{r}{c}"))));
        let flat = solve(&format!("{}x1x{}", board.rows(), board.cols()));
        assert_eq!((grundy(&flat), moves(&flat)), (value, written(|r, c| format!("{r},1,{c}"))));
    }
}

#[test]
fn divisors_agree_with_brute_force() {
    for number in (1..400).chain([720, 2310]) {
        let divisors: Vec<usize> = (2..=number).filter(|divisor| number % divisor == 0).collect();
        let all = (0..divisors.len()).flat_map(|a| (0..divisors.len()).map(move |b| (a, b)));
        let pairs: Vec<_> = all.filter(|&(a, b)| divisors[b].is_multiple_of(divisors[a])).collect();
        let (value, winning) = by_brute_force(divisors.len(), &pairs);
        let divisor =
            |place: &String| Element::Divisor(divisors[place.parse::<usize>().unwrap()] as u64);
        let mut winning: Vec<_> = winning.iter().map(divisor).collect();
        winning.sort();
        let answer = solve(&format!("divisor {number}"));
        assert_eq!((grundy(&answer), answer.winning_moves), (value, winning), "{number}");
    }
}

#[test]
fn every_small_number_is_split_into_its_primes() {
    for number in 2..30_000_u64 {
        let (mut left, mut sides) = (number, Vec::new());
        for prime in (2..).take_while(|prime| prime * prime <= number) {
            let mut side = 1;
            while left % prime == 0 {
                (left, side) = (left / prime, side + 1);
            }
            sides.extend((side > 1).then_some(side));
        }
        sides.extend((left > 1).then_some(2));
        assert_eq!(Divisors::new(number.try_into().unwrap()).cuboid().sides(), sides, "{number}");
    }
}

/// From calr3/transfinite-chomp-wxwxw.
#[test]
fn cubes_are_won_where_published() {
    assert_eq!(moves(&solve("2x2x2")), ["2,2,2"]);
    assert_eq!(moves(&solve("3x3x3")), ["2,2,2"]);
    assert_eq!(moves(&solve("4x4x4")), ["3,4,4", "4,3,4", "4,4,3"]);
}

/// This and the next are from Brouwer's Chomp page, and arXiv 1702.03018.
#[test]
fn the_whole_set_wins_among_the_subsets_of_up_to_six() {
    for size in 1..=6 {
        let whole = (1 << size) - 1;
        assert!(moves(&subsets(1..=whole)).contains(&whole.to_string()), "{size}");
    }
}

#[test]
fn graphs_have_their_published_values() {
    for vertices in 1..=7_u32 {
        let complete = subsets((1..1 << vertices).filter(|set: &u64| set.count_ones() <= 2));
        assert_eq!(complete.outcome == Outcome::Loss, vertices % 3 == 0, "{vertices}");
    }
    for chosen in (0..1 << 12).step_by(37) {
        let edges = (0..12)
            .filter(|edge| chosen >> edge & 1 == 1)
            .map(|edge| 1 << (edge % 3) | 8 << (edge / 3));
        let vertices = 7 + chosen % 2;
        let graph = subsets((0..vertices).map(|vertex| 1 << vertex).chain(edges));
        assert_eq!(grundy(&graph), vertices % 2 + 2 * (u32::count_ones(chosen) % 2));
    }
}

#[test]
fn a_long_path_is_solved_by_splitting_it() {
    let edges = (1..40).map(|edge| format!("v{edge} < e{edge} > v{}\n", edge + 1));
    let path: Poset = edges.collect::<String>().parse().unwrap();
    assert_eq!(grundy(&path.solve(&Solver::default()).unwrap()), 2);
}

#[test]
fn a_game_too_large_is_refused_with_an_estimate() {
    let small = Solver::new(Context::default().with_memory(100_000_000));
    for (game, estimate) in [
        ("5x5x5", "2.7e8 positions"),
        ("9x9x9x9", "positions or more"),
        ("10000000x10000000x10000000", "limit of 10000 elements"),
        ("divisor 18446744073709551615", "positions or more"),
        ("30x1x40", "of memory"),
        (&poset(&Vec::from_iter(1..128), |a, b| a & b == a), "positions or more"),
    ] {
        let refusal = game.parse::<Relative>().unwrap().solve(&small).unwrap_err();
        assert!(refusal.is_too_large() && refusal.to_string().contains(estimate), "{refusal}");
    }
}
