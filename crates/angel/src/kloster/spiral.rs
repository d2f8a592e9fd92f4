//! The future of the path, as a few straight legs joined by left turns.
//!
//! To evade the cell inside a right turn never lengthens the path, and Kloster shows that a best
//! path stays clear of its past. So some best descendant turns only left once it has left the
//! perch, and it comes from the last such path by pushing whole legs to their right. A push of d
//! cells adds 2d to L. No corridor to a cluster is ever needed, since its hull is no longer.

use std::iter;

use super::{Path, path::FAR, run::Straight};
use crate::{Cell, cell::Step};

#[derive(Clone, Copy, Debug)]
struct Leg {
    start: Cell,
    right: Step,
}

impl Leg {
    /// The push that would put a cell on its left; 0 if the cell is on that side already.
    fn push_past(self, cell: Cell) -> i64 {
        let far_side = (self.right.east + self.right.north).max(0);
        (self.start.step_to(cell).dot(self.right) + far_side).max(0)
    }
}

/// What it takes to evade one blocked cell.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub leg: usize,
    pub push: i64,
    /// The push of the leg that leads to it, which is number `leg + 1`.
    pub earlier_push: i64,
}

/// The legs, numbered backwards: 0 runs north for good, 1 runs east to it, 2 south, and so on.
/// The last lies across the end of the perch. It has no length until the one after it is pushed.
pub struct Spiral(Vec<Leg>);

impl Spiral {
    pub fn of(path: &Path) -> Self {
        let perch = path.perch();
        let starts = path.future.iter().rev().map(|run| run.from).filter(|start| start.y < FAR);
        let starts: Vec<_> = starts.collect();
        let is_at_a_corner = path.future[0].heading() != perch.heading();
        let unborn = iter::repeat_n(perch.to, 1 + usize::from(is_at_a_corner));
        let legs = starts.into_iter().chain(unborn).zip(Step::clockwise().skip(1));
        Self(legs.map(|(start, right)| Leg { start, right }).collect())
    }

    pub fn legs(&self) -> usize {
        self.0.len()
    }

    /// `None` if the cell lies behind the path's past. Else the outermost leg that it is right of.
    pub fn demand(&self, cell: Cell) -> Option<Demand> {
        self.0.windows(2).enumerate().find_map(|(leg, pair)| {
            let push = pair[0].push_past(cell);
            (push > 0).then(|| Demand { leg, push, earlier_push: pair[1].push_past(cell) })
        })
    }

    /// The future once each leg is pushed so far. It rejoins the first path beyond the last row.
    pub fn pushed(&self, pushes: &[i64]) -> Vec<Straight> {
        let perch = self.0[self.legs() - 1].start;
        let mut corners = vec![perch];
        for (leg, &Leg { start, .. }) in self.0.iter().enumerate().rev() {
            // A corner moves with both of the legs that meet there.
            let meeting = iter::zip(&self.0, pushes).skip(leg).take(2);
            corners.push(meeting.fold(start, |corner, (leg, &push)| corner.after(push, leg.right)));
        }
        corners.extend([Cell::new(corners[self.legs()].x, FAR), Cell::new(0, FAR)]);
        Straight::through(&corners)
    }
}
