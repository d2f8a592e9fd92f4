//! Chomp's three sets of rules, against each other and against plain positions.

use std::collections::HashMap;

use chomp_rules::{Bite, Board, Chomp, Encode, Game, Outline, Outlines, Position, Rules, State};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

fn bar(board: &str) -> Outlines {
    Outlines::new(board.parse().unwrap()).unwrap()
}

#[test]
fn all_have_the_same_moves_twins_and_inputs() {
    /// All that some rules say of a position, as people see it.
    fn account<R: Encode<Written = Position, Move = Bite>>(
        rules: &R,
        written: &Position,
    ) -> String {
        let position = rules.read(written).unwrap();
        assert!(rules.fits(&position) && rules.write(&position) == *written);
        let sorted = (0..rules.move_count(&position)).map(|index| rules.nth_move(&position, index));
        assert!(sorted.eq(written.bites()));
        for bite in (0..4).flat_map(|row| (0..9).map(move |col| Bite::new(row, col))) {
            let left = rules.after(&position, bite).map(|left| rules.write(&left));
            assert_eq!(left, written.after(bite).ok().flatten());
        }
        for (bite, child) in rules.options(&position) {
            assert_eq!(written.after(bite), Ok(Some(rules.write(&child))));
            assert_eq!(
                (rules.move_between(&position, &child), rules.move_of(rules.action(bite))),
                (Some(bite), bite)
            );
        }
        let mut features = vec![0.0; rules.dimensions().features];
        rules.encode(std::slice::from_ref(&position)).write_features(0, &mut features);
        let (moves, twin) = (Vec::from_iter(rules.moves(&position)), rules.canonical(&position));
        format!("{moves:?} {} {} {features:?}", rules.size(&position), rules.write(&twin))
    }

    for board in ["1x1", "1x32", "32x1", "2x32", "5x7", "7x5", "6x6"] {
        let (game, bar) = (Chomp::new(board.parse().unwrap()).unwrap(), bar(board));
        for written in game.positions().map(|state| game.write(&state)) {
            assert_eq!(account(&game, &written), account(&bar, &written));
            assert_eq!(account(&game, &written), account(&game.board(), &written));
        }
    }
}

#[test]
fn outlines_of_the_largest_board_are_bitten_and_turned_as_positions_are() {
    let (bar, rng) = (bar("32x32"), &mut Xoshiro256PlusPlus::seed_from_u64(1));
    for size in (1..=1024).rev().step_by(31) {
        let outline = bar.draw(size..=size, rng);
        let position = Position::from(outline);
        assert_eq!((position.cells(), outline.bounds()), (size, position.bounds()));
        assert_eq!(Outline::of(&position.transposed()), Some(outline.transposed()));
        let left = |bite| Outline::of(&position.after(bite).unwrap().unwrap()).unwrap();
        let mut wanted: Vec<_> = position.bites().map(left).collect();
        let mut children: Vec<_> = outline.children().collect();
        wanted.sort();
        children.sort();
        assert_eq!(children, wanted);
    }
    assert!(Outlines::new("1x33".parse().unwrap()).is_none());
    assert!(Outline::try_from(Outline::NO_CELLS).is_err() && Outline::try_from(1).is_err());
}

#[test]
fn every_position_of_the_sizes_is_drawn_equally_often() {
    let game = Chomp::new("4x5".parse().unwrap()).unwrap();
    let bar = bar("9x9").within("4x5".parse().unwrap());
    let wanted = game.positions().filter(|&state| (6..=9).contains(&game.size(&state))).count();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let mut counts = HashMap::new();
    for _ in 0..1_000 * wanted {
        *counts.entry(bar.draw(6..=9, rng)).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), wanted);
    assert!(counts.values().all(|count| (850..1_150).contains(count)), "{counts:?}");
    assert!((0..1_000).all(|_| game.size(&game.draw(6..=9, rng)) <= 9));
}

#[test]
fn the_list_of_a_bar_has_each_position_once_however_it_is_cut() {
    for board in ["1x1", "1x32", "32x2", "5x7"] {
        let game = Chomp::new(board.parse().unwrap()).unwrap();
        let bar = Outlines::new("32x32".parse().unwrap()).unwrap().within(game.board());
        let cut = |first: u64| bar.range(first..bar.state_count().min(first + 7));
        let listed: Vec<_> = (0..bar.state_count()).step_by(7).flat_map(cut).collect();
        let all: Vec<_> =
            game.positions().map(|state| Outline::of(&game.write(&state)).unwrap()).collect();
        assert_eq!(listed, all);
        assert!(all.into_iter().map(|outline| bar.rank(outline)).eq(game.positions()));
    }
    let bar = Outlines::new("32x32".parse().unwrap()).unwrap();
    let last: Vec<_> =
        bar.range(bar.state_count() - 2..bar.state_count()).map(Outline::cells).collect();
    assert_eq!(last, [1023, 1024]);
}

#[test]
fn a_numbered_twin_is_the_transpose_wherever_that_fits() {
    for board in ["3x9", "9x3", "5x5"] {
        let game = Chomp::new(board.parse().unwrap()).unwrap();
        for state in game.positions() {
            let twin = game.read(&game.write(&state).transposed()).unwrap_or(state);
            assert_eq!(game.canonical(&state), game.canonical(&twin));
        }
    }
}

#[test]
fn outlines_are_numbered_and_bitten_as_rows_are() {
    for board in ["1x1", "1x7", "7x1", "5x6", "2x32", "32x2"] {
        let board: Board = board.parse().unwrap();
        let (game, numbered) = (Outlines::new(board).unwrap(), Chomp::new(board).unwrap());
        for (outline, state) in game.positions().zip(numbered.positions()) {
            let position = numbered.write(&state);
            assert_eq!((game.rank(outline), &game.write(&outline)), (state, &position));
            assert_eq!(game.size(&outline), position.cells());
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            game.each_option(outline, |bite, child| ours.push((bite, child)));
            numbered.each_option(state, |bite, child| theirs.push((bite, child)));
            assert!(ours == theirs && ours.into_iter().eq(numbered.options(&state)));
            assert!(game.moves(&outline).eq(numbered.moves(&state)));
            for row in 0..board.rows() + 2 {
                for bite in (0..board.cols() + 2).map(|col| Bite::new(row, col)) {
                    let left = game.after(&outline, bite).map(Position::from);
                    assert_eq!(left, position.after(bite).ok().flatten(), "{bite} in {position}");
                }
            }
        }
    }
}

#[test]
fn numbers_go_past_32_bits() {
    let game = Outlines::new("32x32".parse().unwrap()).unwrap();
    // The central binomial coefficient, less the empty board.
    assert_eq!(game.state_count(), 1_832_624_140_942_590_533);
    for state in (0..game.state_count()).rev().step_by(1 << 55).map(State) {
        let (outline, mut children) = (game.unrank(state), Vec::new());
        game.each_option(outline, |bite, child| children.push((bite, game.unrank(child))));
        assert!(game.rank(outline) == state && children.into_iter().eq(game.options(&outline)));
        assert!(game.options(&outline).all(|(bite, child)| outline.after(bite) == Some(child)));
    }
}

#[test]
fn an_outlines_parents_are_those_that_have_it_as_a_child() {
    for game in [bar("4x5"), bar("1x32"), bar("32x1"), bar("9x9").within("5x3".parse().unwrap())] {
        let (mut downwards, mut upwards) = (Vec::new(), Vec::new());
        for position in game.positions() {
            let state = game.rank(position);
            game.each_option(position, |bite, child| downwards.push((state, bite, child)));
            game.each_parent(position, |bite, parent| upwards.push((parent, bite, state))).unwrap();
        }
        downwards.sort();
        upwards.sort();
        assert_eq!(downwards, upwards);
    }
}
