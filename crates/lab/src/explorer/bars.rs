//! Scenes of Chomp.

use std::{collections::BTreeMap, slice};

use chomp_judge::ExactPlayer;
use chomp_rules::{Bite, Board, Coords, Outcome, Player, PlayerError, Position, misfit};
use chomp_solver::{Family, Solver, SolverError};
use serde::Serialize;

use super::{
    Explorer, Table,
    scene::{Answer, Cell, Scene, Step},
};
use crate::{Entrant, LabError, players::Kind};

const LONGEST_SIDE: u32 = 100;
/// A job that fits this takes seconds, which a page can wait.
const MOST_BYTES: u64 = 500_000_000;
const RULES: &str =
    "A bite eats a cell, and all below it and to its right. Whoever is left with the poison loses.";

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

struct Choice {
    /// `None` if only the poison is left.
    bite: Option<Bite>,
    /// A network's probabilities.
    policy: Option<Vec<(Bite, f32)>>,
}

/// A bar that is not too large for the page, or that fits one which it draws anyway.
pub(super) fn drawable(bar: Board, drawn: Option<Board>) -> Result<Board, LabError> {
    if bar.rows().max(bar.cols()) <= LONGEST_SIDE || drawn.is_some_and(|own| own.contains(bar)) {
        return Ok(bar);
    }
    let limit = format!("{LONGEST_SIDE} rows and columns");
    Err(SolverError::PastLimit { job: format!("drawing {bar}"), limit }.into())
}

/// `None` for a job that is too large.
fn if_quick<T>(result: Result<T, SolverError>) -> Result<Option<T>, SolverError> {
    match result {
        Err(error) if error.is_too_large() => Ok(None),
        other => other.map(Some),
    }
}

impl Explorer {
    /// A checkpoint's view of a position, which must fit its board.
    pub fn view(
        &self,
        player: usize,
        iteration: u32,
        position: Position,
    ) -> Result<View, LabError> {
        let (entrant, exhibit) = (self.stage(player, iteration)?.1, &self.exhibits[player]);
        if let Table::Bar(board) = exhibit.table
            && !exhibit.network
            && !board.contains(position.bounds())
        {
            return Err(PlayerError::Unable(misfit(board, &position).into()).into());
        }
        let Choice { bite, policy } = self.choice(&entrant, &position, &self.lab.solver)?;
        let (bite, solution) = (bite.unwrap_or(Bite::POISON), self.lab.solver.solve(&position)?);
        Ok(View {
            position,
            outcome: solution.outcome,
            winning_bites: solution.winning_bites,
            bite,
            policy: policy.unwrap_or_else(|| vec![(bite, 1.0)]),
        })
    }

    /// The proved family that a position is in, if there is one.
    pub fn family(&self, position: &Position) -> Result<Option<Family>, LabError> {
        Ok(if_quick(self.quick_solver().family_of(position))?.flatten())
    }

    /// The board grows to hold the position.
    pub(super) fn bar_scene(
        &self,
        entrant: &Entrant<'_>,
        bar: Board,
        text: Option<&str>,
    ) -> Result<Scene, LabError> {
        let position = text
            .map_or(Ok(bar.into()), str::parse::<Position>)
            .map_err(|cause| LabError::Position(cause.into()))?;
        let bar = drawable(position.union(&bar.into()).bounds(), Some(bar))?;
        let solver = self.quick_solver();
        let Choice { bite, policy } = self.choice(entrant, &position, &solver)?;
        let policy = BTreeMap::from_iter(policy.into_iter().flatten());

        let refutations = if_quick(solver.refutations(&position))?;
        let replies: BTreeMap<_, _> =
            refutations.iter().flatten().map(|own| (own.bite, own.reply)).collect();
        let (outcome, solution) = match refutations {
            Some(_) if replies.values().all(Option::is_some) => (Some(Outcome::Loss), None),
            Some(_) => (Some(Outcome::Win), None),
            None => if_quick(solver.solve(&position))?
                .map_or((None, None), |own| (Some(own.outcome), Some(own))),
        };
        let wins = |bite: Bite| match (replies.get(&bite), &solution) {
            (Some(reply), _) => Some(reply.is_none()),
            (None, Some(solution)) if solution.known_bite == Some(bite) => Some(true),
            (None, solution) => {
                solution.as_ref()?.winning_bites.as_ref().map(|all| all.contains(&bite))
            }
        };
        let written = |position: &Position| Coords::Standard.write_position(position);
        let step = |bite: Bite| {
            let left = position.after(bite).ok()??;
            let answer = |reply: Bite| {
                Some(Answer { bite: reply.to_string(), leaves: written(&left.after(reply).ok()??) })
            };
            Some(Step {
                leaves: written(&left),
                share: policy.get(&bite).copied(),
                wins: wins(bite),
                answer: replies.get(&bite).copied().flatten().and_then(answer),
            })
        };
        let cell = |at: Bite| Cell {
            name: at.to_string(),
            poison: at == Bite::POISON,
            above: Vec::new(),
            bite: step(at),
        };
        let row = |row| (1..=bar.cols()).map(|col| cell(Bite::new(row, col))).collect();
        Ok(Scene {
            board: bar.to_string(),
            is_bar: true,
            rules: RULES,
            weights: None,
            position: written(&position),
            outcome,
            bite: bite.map(|bite| bite.to_string()),
            rows: (1..=bar.rows()).map(row).collect(),
        })
    }

    fn quick_solver(&self) -> Solver {
        self.lab.solver.clone().with_memory(self.lab.budget.0.min(MOST_BYTES))
    }

    fn choice(
        &self,
        entrant: &Entrant<'_>,
        position: &Position,
        solver: &Solver,
    ) -> Result<Choice, LabError> {
        let asked = slice::from_ref(position);
        let network = entrant.network().ok().map(|own| own.on_bars(entrant.simulations, &self.lab));
        let (bites, policy) = match (network.transpose()?.flatten(), entrant.kind()) {
            (Some(network), _) => (network.choose(asked)?, Some(network.policy(position)?)),
            (None, Kind::Exact) => (ExactPlayer::new(solver).choose(asked)?, None),
            (None, _) => (entrant.on_chomp()?.choose(asked)?, None),
        };
        Ok(Choice { bite: bites[0], policy })
    }
}
