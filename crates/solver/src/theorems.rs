//! What is known without search. Every position here is laid flat: it is no taller than wide.

use std::cmp::Ordering;

use chomp_proofs::ThreeChains;
use chomp_rules::{Bite, Position};

use crate::{Ground, Grundy, Solution};

fn is_hook(position: &Position) -> bool {
    position.row_length(2) <= 1
}

/// The outcome and every winning bite, of a hook, two rows, a square or three chains.
pub(crate) fn solve(position: &Position) -> Option<Solution> {
    let (rows, cols) = (position.bounds().rows(), position.bounds().cols());
    if is_hook(position) {
        let evening = (cols > rows).then_some(Bite::new(1, rows + 1));
        Some(Solution::complete(evening, Ground::HookTheorem))
    } else if rows == 2 {
        let second = position.row_length(2);
        let stepping = match cols.cmp(&(second + 1)) {
            Ordering::Less => Some(Bite::new(2, second)),
            Ordering::Equal => None,
            Ordering::Greater => Some(Bite::new(1, second + 2)),
        };
        Some(Solution::complete(stepping, Ground::TwoRowTheorem))
    } else if rows == cols && position.as_board().is_some() {
        // Any other bite leaves a rectangle, or lets the opponent take 2,2.
        Some(Solution::complete([Bite::new(2, 2)], Ground::SquareTheorem))
    } else {
        three_chains(position)
            .or_else(|| three_chains(&position.transposed()).map(Solution::transposed))
    }
}

/// If the second row or the first column is short, only two chains are long, which other means cover.
fn three_chains(position: &Position) -> Option<Solution> {
    let are_long = position.row_length(2).min(position.bounds().rows()) > 3;
    let bites = are_long.then(|| ThreeChains::winning_bites(position))??;
    Some(Solution::complete(bites, Ground::ThreeChainTheorem))
}

/// A win without the list of its bites, for a position that [`solve`] leaves open.
pub(crate) fn partial_win(position: &Position) -> Option<Solution> {
    let is_a_step = |shape: &Position| shape.row_length(1) == shape.row_length(2) + 1;
    let (bite, ground) = if position.as_board().is_some() {
        (None, Ground::StrategyStealing)
    } else if position.bounds().rows() == position.bounds().cols() {
        (Some(Bite::new(2, 2)), Ground::HookTheorem)
    } else if is_a_step(position) {
        (Some(Bite::new(3, 1)), Ground::TwoRowTheorem)
    } else if is_a_step(&position.transposed()) {
        (Some(Bite::new(1, 3)), Ground::TwoRowTheorem)
    } else {
        return None;
    };
    Some(Solution::partial_win(bite, ground))
}

/// The Grundy value of a hook, which is two Nim heaps, or of two rows, which have a closed form
/// (see Xinyu Sun, "The Sprague-Grundy function for Chomp").
pub(crate) fn grundy(position: &Position) -> Option<Grundy> {
    let (rows, first, second) =
        (position.bounds().rows(), position.row_length(1), position.row_length(2));
    let value = if is_hook(position) {
        (rows - 1) ^ (first - 1)
    } else if rows > 2 {
        return None;
    } else if (first - second).is_multiple_of(2) {
        first + second.div_ceil(2) - 1
    } else {
        (first - second.div_ceil(2) - 1).min(3 * (first - second - 1) / 2)
    };
    Some(Grundy(value))
}

#[cfg(test)]
mod tests {
    use chomp_rules::{Chomp, Game, Oracle, Rules};

    use super::*;
    use crate::{Solver, solver::is_tall};

    #[test]
    fn every_theorem_agrees_with_the_sieve() {
        let mut grounds = Vec::new();
        for board in ["8x9", "2x120", "3x30"] {
            let game = Chomp::new(board.parse().unwrap()).unwrap();
            let sieved = Solver::default().outcomes(&game).unwrap();
            for state in game.positions().filter(|state| !is_tall(&game.write(state))) {
                let position = game.write(&state);
                let Some(solution) = solve(&position).or_else(|| partial_win(&position)) else {
                    continue;
                };
                let mut winning = game.winning_moves(state, &sieved);
                winning.sort_unstable();
                assert_eq!(solution.outcome, sieved.outcome(state), "{position}");
                assert!(
                    solution.known_bite.is_none_or(|bite| winning.contains(&bite)),
                    "{position}"
                );
                assert!(
                    solution.winning_bites.as_ref().is_none_or(|bites| *bites == winning),
                    "{position}"
                );
                grounds.push(format!("{:?} {}", solution.ground, solution.winning_bites.is_some()));
            }
        }
        grounds.sort();
        grounds.dedup();
        assert_eq!(grounds.len(), 7, "{grounds:?}");
    }
}
