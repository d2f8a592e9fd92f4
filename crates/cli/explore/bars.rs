//! Scenes of Chomp.

use std::{collections::BTreeMap, slice};

use anyhow::{Result, ensure};
use chomp_context::Context;
use chomp_judge::ExactPlayer;
use chomp_rules::{Bite, Board, Coords, Outcome, Player, Position, misfit};
use chomp_runs::{AnyBoard, NamedPlayer};
use chomp_solver::Family;
use serde::Serialize;

use super::{
    Explorer, ShownBoard,
    quick::{QuickTruth, hurried, if_quick},
    scene::{Refutation, Scene, SceneBite, SceneCell},
};

/// A scene holds what comes of every bite, in about 120 bytes each.
const MOST_CELLS: u64 = 100_000;

/// A position as a network and the solver see it, for `/api/view`.
#[derive(Debug, Serialize)]
pub struct View {
    position: Position,
    outcome: Outcome,
    winning_bites: Option<Vec<Bite>>,
    bite: Bite,
    /// Each bite and its probability.
    policy: Vec<(Bite, f32)>,
}

/// A bar that is not too large for the page.
pub(super) fn drawable(bar: Board) -> Result<Board> {
    ensure!(bar.cells() <= MOST_CELLS, "drawing {bar} is past the limit of {MOST_CELLS} cells");
    Ok(bar)
}

impl Explorer {
    /// A checkpoint's view of a position, which must fit its board.
    pub fn view(&self, number: usize, iteration: u32, position: Position) -> Result<View> {
        let (player, opened) = (self.checkpoint(number, iteration)?, &self.opened[number]);
        if let ShownBoard::Bar(board) = opened.table {
            ensure!(opened.network || board.contains(position.bounds()), misfit(board, &position));
        }
        let (bite, policy) = (choice(player.on_bars()?, &position)?, player.bar_policy(&position)?);
        let (bite, solution) = (bite.unwrap_or(Bite::POISON), self.lab.solver().solve(&position)?);
        Ok(View {
            position,
            outcome: solution.outcome,
            winning_bites: solution.winning_bites,
            bite,
            policy: policy.unwrap_or_else(|| vec![(bite, 1.0)]),
        })
    }

    /// The proved family that a position is in, if there is one.
    pub fn family(&self, position: &Position, context: &Context) -> Result<Option<Family>> {
        Ok(if_quick(self.lab.solver(), context, |solver| solver.family_of(position))?.flatten())
    }

    /// The board grows to hold the position. The player need play only that, and not all the board.
    pub(super) fn bar_scene(
        &self,
        player: &NamedPlayer,
        home: Board,
        text: Option<&str>,
        context: &Context,
    ) -> Result<Scene> {
        let position = text.map_or(Ok(home.into()), str::parse::<Position>)?;
        let bar = drawable(position.union(&home.into()).bounds())?;
        let bite = match player.is_exact() {
            true => choice(&ExactPlayer::new(&hurried(self.lab.solver(), context)), &position)
                .ok()
                .flatten(),
            false => choice(player.on_bars()?, &position)?,
        };
        let policy = BTreeMap::from_iter(player.bar_policy(&position)?.into_iter().flatten());
        let known = QuickTruth::of(&position, self.lab.solver(), context)?;

        let written = |position: &Position| Coords::Standard.write_position(position);
        let step = |bite: Bite| {
            let left = position.after(bite).ok()??;
            let answer = |reply: Bite| {
                Some(Refutation {
                    bite: reply.to_string(),
                    leaves: written(&left.after(reply).ok()??),
                })
            };
            Some(SceneBite {
                leaves: written(&left),
                share: policy.get(&bite).copied(),
                wins: known.wins(bite),
                answer: known.reply(bite).and_then(answer),
            })
        };
        let cell = |at: Bite| SceneCell {
            name: at.to_string(),
            poison: at == Bite::POISON,
            above: Vec::new(),
            bite: step(at),
        };
        let row = |row| (1..=bar.cols()).map(|col| cell(Bite::new(row, col))).collect();
        let words = AnyBoard::Chomp(bar).words();
        Ok(Scene {
            board: bar.to_string(),
            board_key: bar.to_string(),
            grown_from: (bar != home).then(|| home.to_string()),
            is_bar: true,
            is_grid: true,
            rules: words.rules,
            notation: words.notation,
            weights: None,
            position: written(&position),
            outcome: known.outcome(),
            is_over: position.cells() == 1,
            bite: bite.map(|bite| bite.to_string()),
            has_misshapen_scores: player
                .external()
                .is_some_and(|player| player.has_misshapen_scores(&position)),
            rows: (1..=bar.rows()).map(row).collect(),
            layers: Vec::new(),
        })
    }
}

fn choice(player: &dyn Player<Board>, position: &Position) -> Result<Option<Bite>> {
    Ok(player.choose(&Board::LARGEST, slice::from_ref(position))?[0])
}
