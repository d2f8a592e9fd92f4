//! The two strategies that are in every textbook.

use chomp_rules::{Bite, Position};

/// A bite that leaves equal arms, or `k+1,k` either way round, if there is one. It always wins.
pub fn classic_bite(position: &Position) -> Option<Bite> {
    let (height, width) = (position.bounds().rows(), position.bounds().cols());
    let second_column = position.corners().iter().rfind(|corner| corner.cols() > 1);
    let (second_row, second_column) =
        (position.row_length(2), second_column.map_or(0, |corner| corner.rows()));
    along_rows(width, second_row, height)
        .or_else(|| along_rows(height, second_column, width).map(Bite::transposed))
}

/// Given the lengths of the first two rows, and the number of rows.
fn along_rows(first: u32, second: u32, rows: u32) -> Option<Bite> {
    match (rows, second) {
        (_, ..=1) if first > rows => Some(Bite::new(1, rows + 1)),
        (_, ..=1) => None,
        _ if first == rows => Some(Bite::new(2, 2)),
        (2, _) if first == second => Some(Bite::new(2, second)),
        (2, _) if first > second + 1 => Some(Bite::new(1, second + 2)),
        (3.., _) if first == second + 1 => Some(Bite::new(3, 1)),
        _ => None,
    }
}
