//! A board's positions, split for a user's own training.

use chomp_judge::{Leaks, SplitBy};
use chomp_rules::{Chomp, Game, State};
use chomp_solver::Solvable;
use serde_json::{Value, json};

use crate::{AnyBoard, AnyPosition, Lab, LabError, games::LabGame, scoring::Footprint};

/// How to split a board.
#[derive(Debug)]
pub struct SplitRequest {
    /// What goes to the test together.
    pub by: SplitBy,
    /// For a split by box: that one position.
    pub inner: Option<AnyPosition>,
    /// About the share that goes to the test.
    pub share: f64,
    /// The seed of any random choice.
    pub seed: u64,
}

impl Lab {
    /// Calls `visit` with each position's JSON, and whether it is for the test.
    pub fn split(
        &self,
        board: &AnyBoard,
        request: &SplitRequest,
        visit: &mut dyn FnMut(Value, bool),
    ) -> Result<Leaks, LabError> {
        self.check_scoring(board, Footprint::TABLES)?;
        match board {
            &AnyBoard::Chomp(bar) => self.bar_game(board, Chomp::new(bar)?).split(request, visit),
            AnyBoard::Relative(relative) => {
                self.relative_game(board, relative)?.split(request, visit)
            }
        }
    }
}

impl<G: Game<Position = State> + Solvable> LabGame<'_, G> {
    fn split(
        &self,
        request: &SplitRequest,
        visit: &mut dyn FnMut(Value, bool),
    ) -> Result<Leaks, LabError> {
        let refuse = |cause| LabError::Unsplit { board: self.board.to_string(), cause };
        if !(request.share > 0.0 && request.share < 1.0) {
            return Err(refuse("the test's share must be between 0 and 1"));
        }
        let solved = self.solve()?;
        let (game, judge) = (&self.rules, solved.judge());
        let by = match (request.by, &request.inner) {
            (SplitBy::Box(_), Some(inner)) => SplitBy::Box(Some(
                self.read(inner).ok_or_else(|| refuse("the box does not fit it"))?,
            )),
            (_, Some(_)) => return Err(refuse("a box is only for a split by box")),
            (by, None) => by,
        };
        let is_test = judge.split(by, request.share, request.seed);
        let is_test = is_test
            .ok_or_else(|| refuse("none of its starts will do for a box; name a position"))?;
        if !(is_test.contains(&true) && is_test.contains(&false)) {
            return Err(refuse("one of the two parts would be empty"));
        }
        game.positions().for_each(|state| visit(json!(game.write(&state)), is_test[state.index()]));
        Ok(judge.leaks(&is_test))
    }
}
