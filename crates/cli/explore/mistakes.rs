//! The positions that a checkpoint gets wrong.

use std::sync::{Arc, PoisonError};

use anyhow::Result;
use chomp_context::Context;
use chomp_rules::Coords;
use chomp_runs::AnyBoard;
use serde::Serialize;
use serde_json::Value;

use super::{Explorer, ShownBoard, fingerprint};

const LISTED: usize = 100;

/// The won positions in which a player gives the win away.
#[derive(Debug, Serialize)]
pub struct Mistakes {
    /// What was searched: of a very large bar, only a box inside it.
    board: String,
    weights: Option<String>,
    count: u64,
    won_positions: u64,
    smallest: Vec<Value>,
    /// The smallest, as a scene writes them.
    written: Vec<String>,
}

impl Explorer {
    /// A checkpoint's mistakes on a board, which by default is its own.
    pub fn mistakes(
        &self,
        number: usize,
        iteration: u32,
        board: Option<&str>,
        context: &Context,
    ) -> Result<Arc<Mistakes>> {
        let ((file, player), lab) =
            (self.checkpoint(number, iteration)?, self.lab.with_context(context.clone()));
        let board = match self.table(number, board)? {
            // A board that was typed into the page is no reason to fill the memory.
            ShownBoard::Bar(bar) if self.opened[number].table.bar() != Some(bar) => {
                lab.box_inside(bar).into()
            }
            ShownBoard::Bar(bar) => lab.board_to_score(&bar.into()),
            ShownBoard::Relative(game) => AnyBoard::Relative(game.relative().clone()),
        };
        let (name, weights) = (board.to_string(), fingerprint(&player));
        let mut known = file.mistakes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) =
            known.as_ref().filter(|found| found.board == name && found.weights == weights)
        {
            return Ok(known.clone());
        }
        let card = lab.scorecard(&player, &board, LISTED)?;
        let smallest =
            card.findings(Coords::Standard).into_iter().flat_map(|found| &found.mistakes);
        let mistakes = Mistakes {
            board: name,
            weights,
            count: card.profile.accuracy.wrong(),
            won_positions: card.profile.accuracy.total,
            smallest: smallest.clone().map(|mistake| mistake.position.clone()).collect(),
            written: smallest.map(|mistake| mistake.name.clone()).collect(),
        };
        Ok(known.insert(mistakes.into()).clone())
    }
}
