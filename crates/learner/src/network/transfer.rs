//! Weights from one network for another, which may be for a larger bar.

use std::iter;

use chomp_rules::Board;

use super::{Body, Layout, Shape};

impl Shape {
    /// The weights with which this network says what one of shape `from` did. What only the larger
    /// bar has begins at zero. The error says why there are none.
    pub fn inherit(&self, from: &Self, mut weights: &[f32]) -> Result<Vec<f32>, String> {
        let on_this_game = Self { game: self.game, outputs: self.outputs, ..*from };
        let ignores_board = match self.config.body {
            Body::Windows => !self.has_policy(),
            body => body == Body::Resnet,
        };
        let has_same_keys = match self.config.body {
            Body::Windows => self.config.window == from.config.window,
            Body::Sheets => self.config.sheets == from.config.sheets,
            Body::Mlp => self.config.inputs == from.config.inputs,
            _ => true,
        };
        if on_this_game.layouts() != self.layouts() || !has_same_keys {
            return Err(format!("give this run their `[network]`, which is {}", from.describe()));
        }
        if from.has_policy() != self.has_policy() {
            return Err("only one of the two methods has a policy head".to_owned());
        }
        if from.layouts() == self.layouts() && (from.game == self.game || ignores_board) {
            return Ok(weights.to_vec());
        }
        let (Some(small), Some(large)) = (from.game.bar, self.game.bar) else {
            return Err("they are for another game".to_owned());
        };
        if !large.contains(small) {
            return Err(format!("they are for {small}, which does not fit on {large}"));
        }
        if self.config.body == Body::Table {
            return Err(format!("they are a table of {small}, which says nothing of {large}"));
        }
        let rows = |bar: Board| (bar.rows().min(bar.cols()), bar.rows() > bar.cols());
        if self.config.body == Body::Tuples && rows(small) != rows(large)
            || self.config.body == Body::Sheets && from.layouts() != self.layouts()
        {
            return Err(format!("they are for {small}, and {large} has another number of rows"));
        }
        let grown = iter::zip(from.layouts(), self.layouts()).flat_map(|(old, new)| {
            let numbers = weights.split_off(..old.len()).expect("the weights have been counted");
            let (mut rows, mut cols) = (Vec::new(), Vec::new());
            if old.dims.len() > 1 && old.dims[0] != new.dims[0] {
                rows = self.architecture.moved_rows(self.config, small, large);
            }
            if old.name.starts_with("output.") {
                cols =
                    iter::once(0).chain(moved_cells(small, large).map(|cell| 1 + cell)).collect();
            }
            spread(numbers, &old, &new, &rows, &cols)
        });
        Ok(grown.collect())
    }

    fn describe(&self) -> String {
        serde_json::to_string(&self.config).expect("a config is plain data")
    }
}

/// Where each cell of a bar is among those of a larger one, row by row.
pub(super) fn moved_cells(from: Board, to: Board) -> impl Iterator<Item = usize> {
    let row = move |row| (0..from.cols()).map(move |col| (row * to.cols() + col) as usize);
    (0..from.rows()).flat_map(row)
}

/// Copies a parameter into a larger one. Rows and columns that are not listed stay where they are.
fn spread(numbers: &[f32], old: &Layout, new: &Layout, rows: &[usize], cols: &[usize]) -> Vec<f32> {
    let [old_cols, new_cols] = [old, new].map(|layout| layout.dims[layout.dims.len() - 1]);
    let mut spread = vec![0.0; new.len()];
    for (index, &number) in numbers.iter().enumerate() {
        let (row, col) = (index / old_cols, index % old_cols);
        spread[rows.get(row).unwrap_or(&row) * new_cols + cols.get(col).unwrap_or(&col)] = number;
    }
    spread
}
