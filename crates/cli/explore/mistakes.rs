//! The positions that a checkpoint gets wrong.

use std::sync::Arc;

use anyhow::Result;
use chomp_context::Context;
use chomp_rules::Coords;
use chomp_runs::{AnyBoard, LoadedNetwork, NamedPlayer};
use serde::Serialize;
use serde_json::Value;

use super::{Explorer, ShownBoard, fingerprint, locked};

const LISTED: usize = 100;

/// The won positions in which a player gives the win away.
#[derive(Debug, Serialize)]
pub struct Mistakes {
    /// What was searched: only a box inside a bar that is very large, or too large for the player.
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
        let (player, lab) =
            (self.checkpoint(number, iteration)?, self.lab.with_context(context.clone()));
        let player = match player.external() {
            Some(external) => NamedPlayer::of_external(&player.name, external.within(context)),
            None => player,
        };
        let network = player.network().and_then(LoadedNetwork::on_bars);
        let board = match self.table(number, board)? {
            // A board that was typed into the page is no reason to fill the memory.
            ShownBoard::Bar(bar) if self.opened[number].table.bar() != Some(bar) => {
                let smaller = network.filter(|network| !network.covers(bar));
                lab.box_inside(smaller.map_or(bar, |network| bar.overlap(*network.home()))).into()
            }
            ShownBoard::Bar(bar) => lab.board_to_score(&bar.into()),
            ShownBoard::Relative(game) => AnyBoard::Relative(game.relative().clone()),
        };
        let (name, weights) = (board.to_string(), fingerprint(&player));
        let mut known = locked(&self.opened[number].mistakes);
        if let Some(known) =
            known.get(&iteration).filter(|found| found.board == name && found.weights == weights)
        {
            return Ok(known.clone());
        }
        let card = lab.scorecard(&player, &board, LISTED)?;
        let smallest =
            card.findings(Coords::Standard).into_iter().flat_map(|found| &found.mistakes);
        let mistakes = Arc::new(Mistakes {
            board: name,
            weights,
            count: card.profile.accuracy.wrong(),
            won_positions: card.profile.accuracy.total,
            smallest: smallest.clone().map(|mistake| mistake.position.clone()).collect(),
            written: smallest.map(|mistake| mistake.name.clone()).collect(),
        });
        known.insert(iteration, mistakes.clone());
        Ok(mistakes)
    }
}
