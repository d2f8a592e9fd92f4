use std::path::Path;

use chomp_rules::Board;
use serde::Serialize;

use crate::{Solver, SolverError, solver::laid_flat, tablebase::Writer, three_rows::ThreeRows};

/// How many positions fit a board, and how many of them are lost. The empty board is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Census {
    /// All positions.
    pub positions: u64,
    /// The positions that the player to move loses.
    pub p_positions: u64,
}

impl Solver {
    /// Counts the positions and P-positions of a board.
    pub fn census(&self, board: Board) -> Result<Census, SolverError> {
        let outline = laid_flat(&board.into());
        let mut p_positions = 0;
        if ThreeRows::applies_to(&outline) {
            let (rows, cols) =
                (u128::from(outline.bounds().rows()), u128::from(outline.bounds().cols()));
            let shapes = (1..=rows).fold(1, |shapes, row| shapes * (cols + row) / row);
            self.recur(&outline, 0, |_| p_positions += 1)?;
            let positions = u64::try_from(shapes - 1).expect("a box that large fits no memory");
            return Ok(Census { positions, p_positions });
        }
        let ranking = self.ranking(&outline)?;
        self.sieve(&ranking, 0, |stretch| p_positions += stretch.lost().len() as u64)?;
        Ok(Census { positions: ranking.positions(), p_positions })
    }

    /// Takes a census, and streams the P-positions to a [`Tablebase`](crate::Tablebase).
    ///
    /// The file appears whole or not at all. It may replace a tablebase, but no other file.
    pub fn save_table(&self, board: Board, path: &Path) -> Result<Census, SolverError> {
        let ranking = self.ranking(&laid_flat(&board.into()))?;
        let (sieve, job) = self.plan(&ranking, Writer::memory(&ranking))?;
        let watch = self.begin(&job)?;
        let mut writer = Writer::create(path, &ranking)
            .map_err(|cause| SolverError::Destination { path: path.to_owned(), cause })?;
        sieve.run(None, |stretch| {
            stretch.lost().try_for_each(|rank| writer.push(rank)).map_err(SolverError::Write)?;
            Ok::<_, SolverError>(watch.advance(stretch.end().0)?)
        })?;
        let p_positions = writer.finish().map_err(SolverError::Write)?;
        Ok(Census { positions: ranking.positions(), p_positions })
    }
}
