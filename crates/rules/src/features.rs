//! How a network sees a position. Checkpoints depend on this layout.

use crate::{Board, MAX_SIDE, Position};

/// The number of inputs for a board.
pub fn feature_count(board: Board) -> usize {
    let (rows, cols) = (board.rows as usize, board.cols as usize);
    (2 * rows - 1) * (cols + 1) + (2 * cols - 1) * (rows + 1) + (rows + cols - 1)
}

/// Writes one-hot groups: row lengths, differences of adjacent rows, column heights, differences
/// of adjacent columns, and the first row less the first column.
pub fn write_features(board: Board, row_lengths: impl Iterator<Item = u32>, features: &mut [f32]) {
    let (rows, cols) = (board.rows as usize, board.cols as usize);
    let mut sides = vec![0; rows + cols];
    let (lengths, heights) = sides.split_at_mut(rows);
    for (row, length) in row_lengths.map(|length| length as usize).enumerate() {
        lengths[row] = length;
        heights[length - 1] = row + 1;
    }
    for col in (1..cols).rev() {
        heights[col - 1] = heights[col - 1].max(heights[col]);
    }
    let mut group = 0;
    let mut one_hot = |value: usize, values: usize| {
        features[group + value] = 1.0;
        group += values;
    };
    for (side, values) in [(&*lengths, cols + 1), (&*heights, rows + 1)] {
        side.iter().for_each(|&value| one_hot(value, values));
        side.windows(2).for_each(|pair| one_hot(pair[0] - pair[1], values));
    }
    one_hot(lengths[0] + rows - 1 - heights[0], rows + cols - 1);
}

/// Sets the cells that a position has, row by row.
pub fn write_grid(board: Board, row_lengths: impl Iterator<Item = u32>, cells: &mut [f32]) {
    for (row, length) in cells.chunks_mut(board.cols as usize).zip(row_lengths) {
        row[..length as usize].fill(1.0);
    }
}

/// Why a network whose inputs cover a board cannot be asked about a position.
pub fn misfit(board: Board, position: &Position) -> String {
    let sides = |Board { rows, cols }| format!("{rows} rows and {cols} columns");
    let covered = match (board.rows, board.cols) {
        (rows, MAX_SIDE) => format!("{rows} rows of any length"),
        (MAX_SIDE, cols) => format!("{cols} columns of any length"),
        _ => sides(board),
    };
    let asked = sides(position.bounds());
    format!("the network's inputs cover {covered}; {asked} do not fit")
}

/// Where each of a board's features is among those of a larger board.
pub fn moved_features(from: Board, to: Board) -> Vec<usize> {
    let [(rows, cols), (more_rows, more_cols)] =
        [from, to].map(|board| (board.rows as usize, board.cols as usize));
    // How many groups of a kind each board has, and how many values each of those.
    let kinds = [
        ([rows, more_rows], [cols + 1, more_cols + 1]),
        ([rows - 1, more_rows - 1], [cols + 1, more_cols + 1]),
        ([cols, more_cols], [rows + 1, more_rows + 1]),
        ([cols - 1, more_cols - 1], [rows + 1, more_rows + 1]),
    ];
    let (mut places, mut first) = (Vec::new(), 0);
    for ([groups, more_groups], [values, more_values]) in kinds {
        for group in 0..groups {
            places.extend((first + group * more_values..).take(values));
        }
        first += more_groups * more_values;
    }
    places.extend((first + more_rows - rows..).take(rows + cols - 1));
    places
}
