//! The solver against a plain search that shares no code with it.

use std::collections::BTreeMap;

use chomp_rules::{Bite, Board, Chomp, Oracle, Outcome, Position, Rules};
use chomp_solver::{Grundy, Solver};

type Rows = Vec<u32>;

/// Each position's Grundy value and winning bites.
#[derive(Default)]
struct BruteForce(BTreeMap<Rows, (u32, Vec<Bite>)>);

impl BruteForce {
    fn of(board: Board) -> Self {
        let mut search = Self::default();
        search.grundy(vec![board.cols(); board.rows() as usize]);
        search
    }

    fn grundy(&mut self, rows: Rows) -> u32 {
        if let Some(&(value, _)) = self.0.get(&rows) {
            return value;
        }
        let (mut values, mut winning) = (Vec::new(), Vec::new());
        for (row, &length) in rows.iter().enumerate() {
            for kept in u32::from(row == 0)..length {
                let mut child = rows.clone();
                child[row..].iter_mut().for_each(|length| *length = kept.min(*length));
                child.retain(|&length| length > 0);
                values.push(self.grundy(child));
                if values.last() == Some(&0) {
                    winning.push(Bite::new(row as u32 + 1, kept + 1));
                }
            }
        }
        let value = (0..).find(|value| !values.contains(value)).unwrap();
        self.0.insert(rows, (value, winning));
        value
    }

    fn positions(&self) -> Vec<Position> {
        self.0.keys().map(|rows| Position::from_rows(rows.clone()).unwrap()).collect()
    }
}

fn boards() -> impl Iterator<Item = Board> {
    ["7x9", "9x7", "1x1", "1x9", "9x1", "2x30", "3x20", "20x3"]
        .into_iter()
        .map(|text| text.parse().unwrap())
}

#[test]
fn every_position_alone_and_in_a_batch() {
    let solver = Solver::default();
    for board in boards() {
        let truth = BruteForce::of(board);
        let game = Chomp::new(board).unwrap();
        let table = solver.outcomes(&game).unwrap();
        let positions = truth.positions();
        let batch = solver.solve_all(&positions).unwrap();
        for ((position, (grundy, bites)), solution) in
            positions.iter().zip(truth.0.values()).zip(batch)
        {
            let outcome = if *grundy == 0 { Outcome::Loss } else { Outcome::Win };
            assert_eq!(table.outcome(game.read(position).unwrap()), outcome, "{position}");
            for solution in [solution, solver.solve(position).unwrap()] {
                assert_eq!(
                    (solution.outcome, solution.winning_bites.as_ref()),
                    (outcome, Some(bites)),
                    "{position}"
                );
            }
        }
    }
}

#[test]
fn census_and_openings_of_every_rectangle() {
    let solver = Solver::default();
    for largest in boards() {
        let truth = BruteForce::of(largest);
        for board in largest.rectangles() {
            let fits = |rows: &Rows| rows.len() as u32 <= board.rows() && rows[0] <= board.cols();
            let values: Vec<_> =
                truth.0.iter().filter(|(rows, _)| fits(rows)).map(|(_, known)| known.0).collect();
            let census = solver.census(board).unwrap();
            assert_eq!(census.positions as usize, values.len(), "{board}");
            assert_eq!(
                census.p_positions as usize,
                values.iter().filter(|&&value| value == 0).count(),
                "{board}"
            );

            let openings = solver.openings(board).unwrap();
            assert!(openings.iter().map(|opening| opening.board).eq(board.rectangles()));
            for opening in openings {
                let rows = vec![opening.board.cols(); opening.board.rows() as usize];
                assert_eq!(opening.winning_bites, truth.0[&rows].1, "{} in {board}", opening.board);
            }
        }
    }
}

#[test]
fn grundy_values_of_every_position() {
    let solver = Solver::default();
    for board in boards().chain(["2x90".parse().unwrap()]) {
        let truth = BruteForce::of(board);
        let (positions, values): (_, Vec<_>) =
            (truth.positions(), truth.0.values().map(|known| Grundy(known.0)).collect());
        assert_eq!(solver.grundy_values(&positions).unwrap(), values, "{board}");
        for (position, value) in positions.into_iter().zip(values).step_by(97) {
            assert_eq!(solver.grundy_values(&[position]).unwrap(), [value]);
        }
    }
}
