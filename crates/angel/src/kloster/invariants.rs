//! What Kloster's proof promises of each new path. The checks know nothing of how it was chosen.

use super::{
    Path,
    run::{Straight, corners, winding},
};
use crate::{Cell, eaten::Eaten};

/// A promise of Kloster's proof that a turn did not keep. It would be a bug in this crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BrokenInvariant {
    /// The new path does not go on from the perch.
    #[error("Kloster's path has left the Angel's perch")]
    LeftThePerch,
    /// This cell was on the left of the path, and is now on its right.
    #[error("Kloster's path no longer evades {0}")]
    GaveUp(Cell),
    /// L - 2n is greater than on the turn before.
    #[error("L - 2n of Kloster's path has risen")]
    PotentialRose,
    /// This cell, on the right of a future segment, is eaten.
    #[error("Kloster's path leads to the eaten cell {0}")]
    Blocked(Cell),
    /// From this corner on, a future segment has an evaded cell on its right.
    #[error("Kloster's path leads to an evaded cell after {0}")]
    Trapped(Cell),
}

pub fn check(
    path: &Path,
    old_future: &[Straight],
    old_potential: i64,
    eaten: &Eaten,
) -> Result<(), BrokenInvariant> {
    if path.future[0].from != path.perch().to {
        return Err(BrokenInvariant::LeftThePerch);
    }
    if let Some(cell) = given_up(old_future, &path.future) {
        return Err(BrokenInvariant::GaveUp(cell));
    }
    if path.potential() > old_potential {
        return Err(BrokenInvariant::PotentialRose);
    }
    // The Angel flies over the segment just after the perch, so that one need not be free.
    let (_, rest_of_first) = path.future[0].split();
    rest_of_first.iter().chain(&path.future[1..]).try_for_each(|&run| check_free(path, run, eaten))
}

/// The lines through both futures' corners cut the plane into blocks, so one cell of each is tried.
fn given_up(old: &[Straight], new: &[Straight]) -> Option<Cell> {
    let corners = || corners(old).chain(corners(new));
    let mut cells = corners().flat_map(|a| corners().map(move |b| Cell::new(a.x, b.y)));
    cells.find(|&cell| winding(new, cell) < winding(old, cell))
}

fn check_free(path: &Path, run: Straight, eaten: &Eaten) -> Result<(), BrokenInvariant> {
    let cells = run.right_cells();
    let is_divided = path.runs_from(cells.south).any(|other| other.divides(cells));
    if is_divided || path.evades(run.first_right_cell()) {
        return Err(BrokenInvariant::Trapped(run.from));
    }
    eaten.within(cells).first().map_or(Ok(()), |&cell| Err(BrokenInvariant::Blocked(cell)))
}

#[cfg(test)]
mod tests {
    use super::{super::path::FAR, BrokenInvariant::*, *};

    /// The verdict on a detour from the first path, with these cells eaten.
    fn verdict(detour: &str, eaten_cells: &str) -> Result<(), BrokenInvariant> {
        let cells = |text: &str| -> Vec<Cell> {
            text.split_whitespace().map(|cell| cell.parse().unwrap()).collect()
        };
        let (mut path, mut eaten) = (Path::straight(), Eaten::default());
        for cell in cells(eaten_cells) {
            eaten.insert(cell);
            path.block(cell);
        }
        let old_future = path.future.clone();
        path.reroute(Straight::through(&[cells(detour), vec![Cell::new(0, FAR)]].concat()));
        check(&path, &old_future, 0, &eaten)
    }

    #[test]
    fn each_can_be_broken() {
        let bump = "0,1 0,3 1,3 1,4 0,4";
        assert_eq!(verdict(bump, "0,3"), Ok(()));
        assert_eq!(verdict("0,2", ""), Err(LeftThePerch));
        assert_eq!(verdict("0,1 0,3 -1,3 -1,4 0,4", ""), Err(GaveUp(Cell::new(-1, 3))));
        assert_eq!(verdict(bump, "5,3"), Err(PotentialRose));
        assert_eq!(verdict(bump, "0,3 0,900"), Err(Blocked(Cell::new(0, 900))));
    }

    #[test]
    fn the_path_may_double_back_for_one_segment_only() {
        assert_eq!(verdict("0,1 0,0 1,0 1,1 0,1", "0,0 0,0"), Err(PotentialRose));
        assert_eq!(verdict("0,1 0,0 1,0 1,2 0,2", "0,0 0,1"), Ok(()));
        assert_eq!(verdict("0,1 0,-1 1,-1 1,2 0,2", "0,-1 0,0 0,1"), Err(Trapped(Cell::START)));
    }

    #[test]
    fn a_run_may_not_lead_into_the_left_set() {
        // The hook's tip reaches the first path's past, and shuts the Angel in.
        let hook = "0,1 1,1 1,-1 0,-1 0,-2 2,-2 2,2 0,2";
        let eaten = "0,1 1,1 1,0 1,-1 1,-2 0,-2";
        assert_eq!(verdict(hook, eaten), Err(Trapped(Cell::new(0, -1))));
    }
}
