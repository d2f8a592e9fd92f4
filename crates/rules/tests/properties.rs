//! Positions, ranks and features against plain lists of row lengths.

use std::collections::HashSet;

use chomp_rules::{Bite, Board, Chomp, Encode, Game, Position, Rank, Ranking, Rules};
use proptest::{prelude::*, test_runner::RngSeed};

fn row_lists() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(1..=7_u32, 1..=7).prop_map(|mut rows| {
        rows.sort_unstable_by(|a, b| b.cmp(a));
        rows
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_bite_eats_all_below_and_to_the_right(rows in row_lists(), row in 0..9_u32, col in 0..9_u32) {
        let position = Position::from_rows(rows.clone()).unwrap();
        let is_there = row > 0 && col > 0 && rows.get(row as usize - 1).is_some_and(|&length| col <= length);
        let left = (1..).zip(rows).map(|(index, length)| if index < row { length } else { length.min(col.max(1) - 1) });
        let expected = is_there.then(|| Position::from_rows(left).ok());
        prop_assert_eq!(position.after(Bite::new(row, col)).ok(), expected);
    }

    #[test]
    fn text_and_transposition_undo_themselves(rows in row_lists()) {
        let position = Position::from_rows(rows.clone()).unwrap();
        let heights = (1..=rows[0]).map(|col| rows.iter().filter(|&&length| length >= col).count() as u32);
        prop_assert_eq!(position.transposed(), Position::from_rows(heights).unwrap());
        prop_assert_eq!(position.to_string().parse(), Ok(position));
    }

    #[test]
    fn ranks_count_the_shapes_inside_and_follow_bites(rows in row_lists()) {
        let outline = Position::from_rows(rows).unwrap();
        let ranking = Ranking::new(&outline).unwrap();
        let mut reached = HashSet::from([outline]);
        for rank in (1..=ranking.positions()).rev().map(Rank) {
            let position = ranking.position(rank).unwrap();
            prop_assert!(reached.contains(&position));
            prop_assert_eq!(ranking.rank(&position), Some(rank));
            let mut children = Vec::new();
            ranking.each_child(0, rank, |bite, child| children.push((bite, child)));
            prop_assert_eq!(children.len() as u64, position.cells());
            for (bite, child) in children {
                prop_assert!(child < rank);
                prop_assert_eq!(ranking.position(child), position.after(bite).unwrap());
                reached.extend(ranking.position(child));
            }
        }
        prop_assert_eq!(reached.len() as u64, ranking.positions());
    }


}

/// Stored tables and states rest on these numbers.
#[test]
fn a_tall_board_is_numbered_by_its_rows_as_any_other() {
    for board in ["2x1", "40x1", "34x3", "7x6"].map(|board| board.parse::<Board>().unwrap()) {
        let (game, ranking) = (Chomp::new(board).unwrap(), Ranking::new(&board.into()).unwrap());
        for state in game.positions() {
            let position = ranking.position(Rank(state.0 + 1)).unwrap();
            assert_eq!((game.read(&position), &game.write(&state)), (Some(state), &position));
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            game.each_option(state, |bite, child| ours.push((bite, Rank(child.0 + 1))));
            ranking.each_child(0, Rank(state.0 + 1), |bite, child| theirs.push((bite, child)));
            theirs.retain(|&(_, child)| child != Rank(0));
            assert_eq!(ours, theirs);
            let mut twins = game.children(&state).map(|child| game.canonical(&child));
            assert_eq!(game.find_canonical_child(state, |twin| Some(twin) != twins.next()), None);
        }
        assert_eq!(game.read(&board.transposed().into()), None);
    }
}

#[test]
fn every_position_has_features_of_its_own() {
    for board in Board::new(4, 5).unwrap().rectangles() {
        let game = Chomp::new(board).unwrap();
        let mut seen = HashSet::new();
        for state in game.positions() {
            let mut features = vec![0.0; game.dimensions().features];
            game.encode(&[state]).write_features(0, &mut features);
            let one_hot_groups = 2 * (board.rows() + board.cols()) - 1;
            assert_eq!(features.iter().sum::<f32>(), one_hot_groups as f32);
            let mut cells = vec![0.0; board.cells() as usize];
            game.encode(&[state]).write_grid(0, &mut cells);
            assert_eq!(cells.iter().sum::<f32>(), game.size(&state) as f32);
            assert!(seen.insert(format!("{features:?}")));
        }
        assert_eq!(seen.len() as f64, board.approximate_positions());
    }
}

/// The learner uses this crate, and must not reach a solver through it.
#[test]
fn of_our_crates_it_uses_only_the_context() {
    let manifest = include_str!("../Cargo.toml");
    assert!(manifest.matches("chomp-").count() == 2 && manifest.contains("chomp-context"));
}
