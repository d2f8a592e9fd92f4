//! Writing, reading and refusing tablebases.

use std::{fs, num::NonZeroUsize};

use chomp_context::Context;
use chomp_rules::{Board, Chomp, Game, Oracle, Rules};
use chomp_solver::{Ground, Instructions, Solver, Tablebase, TablebaseError};
use tempfile::NamedTempFile;

fn saved(solver: &Solver, board: &str) -> Vec<u8> {
    let file = NamedTempFile::new().unwrap();
    solver.save_table(board.parse().unwrap(), file.path()).unwrap();
    fs::read(file).unwrap()
}

fn opened(bytes: &[u8]) -> Result<Tablebase, TablebaseError> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Tablebase::open(file.path())
}

#[test]
fn a_table_gives_what_the_solver_computes() {
    let solver = Solver::default();
    for text in ["1x1", "1x7", "7x1", "2x600", "11x10"] {
        let board: Board = text.parse().unwrap();
        let table = opened(&saved(&solver, text)).unwrap();
        assert_eq!(table.p_positions(), solver.census(board).unwrap().p_positions);
        assert_eq!(table.outcome(&"601".parse().unwrap()), None);

        let (game, with_table) = (Chomp::new(board).unwrap(), solver.clone().with_table(table));
        let (computed, looked_up) =
            (solver.outcomes(&game).unwrap(), with_table.outcomes(&game).unwrap());
        assert!(
            game.positions().all(|state| computed.outcome(state) == looked_up.outcome(state)),
            "{board}"
        );
        assert_eq!(with_table.openings(board).unwrap(), solver.openings(board).unwrap());

        let positions: Vec<_> =
            game.positions().step_by(101).map(|state| game.write(&state)).collect();
        for (read, solved) in with_table
            .solve_all(&positions)
            .unwrap()
            .into_iter()
            .zip(solver.solve_all(&positions).unwrap())
        {
            assert_eq!(
                (read.ground, read.winning_bites),
                (Ground::Tablebase, solved.winning_bites)
            );
        }
    }
}

#[test]
fn the_file_is_small_and_the_same_for_any_threads_and_instructions() {
    for (board, most_bits) in [("16x16", 12), ("4x330", 16)] {
        let bytes = saved(&Solver::new(Context::default().with_threads(NonZeroUsize::MIN)), board);
        assert!(bytes.len() as u64 * 8 <= most_bits * opened(&bytes).unwrap().p_positions());
        for (threads, instructions) in [(2, Instructions::Avx2), (5, Instructions::Baseline)] {
            let solver = Solver::new(Context::default().with_threads(threads.try_into().unwrap()))
                .with_instructions(instructions);
            assert!(saved(&solver, board) == bytes, "{board} on {threads} threads");
        }
    }
}

#[test]
fn a_cut_or_altered_table_is_refused() {
    let whole = saved(&Solver::default(), "6x7");
    for at in 0..whole.len() {
        assert!(opened(&whole[..at]).is_err(), "cut at {at}");
        let mut altered = whole.clone();
        altered[at] ^= 0x10;
        assert!(opened(&altered).is_err(), "altered at {at}");
    }
    assert!(matches!(opened(&[&whole[..], b"!"].concat()), Err(TablebaseError::Damaged)));
    assert!(matches!(opened(b"rows,cols"), Err(TablebaseError::Foreign)));
}

#[test]
fn a_forged_checksum_does_not_let_a_wrong_layout_in() {
    let whole = saved(&Solver::default(), "6x7");
    let last_page_start = whole.len() - 20;
    for (at, value) in [
        (12, 0),
        (12, 8),
        (16, 9_999_999),
        (16, 500),
        (last_page_start, u32::MAX),
        (last_page_start, 3),
    ] {
        let mut forged = whole[..whole.len() - 4].to_vec();
        forged[at..at + 4].copy_from_slice(&value.to_le_bytes());
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        assert!(matches!(opened(&forged), Err(TablebaseError::Damaged)), "{value} at {at}");
    }
}
