use std::collections::BTreeSet;

use crate::Cell;

/// The eaten cells on the right of the path, kept so that those out of play cost nothing.
///
/// As L never exceeds 2n, the path moves no more cells to the east or south than it evades.
#[derive(Clone, Debug, Default)]
pub struct Blocked {
    /// How many there have ever been.
    count: i64,
    /// The cells too far east or south to count yet, each after the count that it must wait for.
    distant: BTreeSet<(i64, Cell)>,
    /// The others, from south to north.
    near: Vec<Cell>,
}

impl Blocked {
    /// Whether the cell is new.
    pub fn insert(&mut self, cell: Cell) -> bool {
        let is_new = self.place(cell).is_err() && self.distant.insert((cell.x.max(-cell.y), cell));
        self.count += i64::from(is_new);
        while let Some(&(_, cell)) = self.distant.first().filter(|&&(wait, _)| wait <= self.count) {
            self.distant.pop_first();
            self.near.insert(self.place(cell).unwrap_or_else(|place| place), cell);
        }
        is_new
    }

    /// All that a descendant could evade, if the future now goes no farther south than this row.
    pub fn in_play(&self, row: i64) -> &[Cell] {
        let mut cells = &self.near[..];
        loop {
            match cells.partition_point(|cell| cell.y < row - cells.len() as i64) {
                0 => return cells,
                too_far => cells = &cells[too_far..],
            }
        }
    }

    /// Removes the evaded cells, none of which lies south of this row, and counts them.
    pub fn remove(&mut self, row: i64, is_evaded: impl Fn(Cell) -> bool) -> usize {
        let first = self.near.partition_point(|cell| cell.y < row);
        self.near.extract_if(first.., |cell| is_evaded(*cell)).count()
    }

    fn place(&self, cell: Cell) -> Result<usize, usize> {
        self.near.binary_search_by_key(&(cell.y, cell.x), |other| (other.y, other.x))
    }
}
