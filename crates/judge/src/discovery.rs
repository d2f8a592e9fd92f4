//! From a player's choices to rules that a person can read. See `docs/discovery.md`.
//!
//! The mining sees only the player and the rules. The solver comes in afterwards, as a referee.

mod family;
mod habits;
mod mining;
mod replies;
mod verification;

use chomp_rules::{Board, Game, Oracle, Outcome, Outlines, Player, Position, State};
use chomp_solver::Solver;
use serde::Serialize;

pub use self::replies::{ProofReply, Tactics};
use self::{family::Conjecture, habits::Habits, verification::Finding};
use crate::{Judge, JudgeError, Tally};

const EXAMPLES_ON_THE_BOARD: usize = 3;

/// What the solver made of a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FamilyStatus {
    /// Every member that was tested is lost. [`Rule::proved`] says whether all are.
    Confirmed,
    /// Some member is won.
    Refuted,
}

/// An infinite family of positions that a player steers into.
#[derive(Clone, Debug, Serialize)]
pub struct Rule {
    /// Its row lengths, such as `k+1, 1^k`, for all whole numbers from 0.
    pub formula: String,
    /// The number of parameters in the formula.
    pub parameters: usize,
    /// What the solver made of it.
    pub status: FamilyStatus,
    /// Whether every member is proved to be lost.
    pub proved: bool,
    /// Its smallest members, and the smallest that lies outside the board.
    pub examples: Vec<Position>,
    /// How many members fit the board.
    pub members_on_board: usize,
    /// Every member with no more rows or columns than this was tested.
    pub tested_to: u32,
    /// The smallest member that is won, if one was found.
    pub counterexample: Option<Position>,
    /// How to play from it, as far as that has a pattern.
    pub strategy: Tactics,
}

/// The rules that a player follows on a board.
#[derive(Clone, Debug)]
pub struct Discovery {
    /// The board.
    pub board: Board,
    /// The confirmed and then the refuted, those that say the most in the least first.
    pub rules: Vec<Rule>,
    /// The families that grow too fast for the solver to test outside the board.
    pub untested: usize,
    /// The board's lost positions that are in a confirmed family, either way round.
    pub explained: Tally,
}

impl Discovery {
    /// Mines a player's choices for families, and has `solver` test them.
    pub fn new(
        game: &Outlines,
        player: &dyn Player<Outlines>,
        solver: &Solver,
    ) -> Result<Self, JudgeError> {
        let truth = solver.outcomes(game)?;
        let strategy = Judge::new(game, &truth).within(solver.context()).strategy(player)?;
        let habits = Habits::new(game, &strategy, solver.context())?;
        let (mut kept, mut untested) = (Vec::<(Conjecture, Finding)>::new(), 0);
        let families = mining::families(&habits, solver.context());
        let mut task = solver.context().task("testing families", families.len() as u64);
        for family in families {
            task.step();
            let covers = |(wider, finding): &(Conjecture, Finding)| {
                wider.includes(&family) && finding.status() == FamilyStatus::Confirmed
            };
            if kept.iter().any(covers) {
                continue;
            }
            match verification::test(&family, &habits, solver)? {
                Some(finding) => kept.push((family, finding)),
                None => untested += 1,
            }
        }
        drop(task);
        let is_special_case = |(family, finding): &(Conjecture, Finding)| {
            kept.iter().any(|(wider, theirs)| {
                wider != family && theirs.status() <= finding.status() && wider.includes(family)
            })
        };
        let mut kept: Vec<_> = kept.iter().filter(|entry| !is_special_case(entry)).collect();
        kept.sort_by_cached_key(|(family, finding)| {
            let cost_a_member = 1_000 * family.complexity() / habits.members(family).len();
            (finding.status(), cost_a_member)
        });

        let mut is_explained = vec![false; game.state_count() as usize];
        let mut rules = Vec::new();
        for (family, finding) in kept {
            let (members, status) = (habits.members(family), finding.status());
            let answers = finding.proof().and_then(|proof| proof.replies());
            let strategy = answers.map(|answers| replies::tactics(family, answers, &habits));
            if status == FamilyStatus::Confirmed {
                let states = members.iter().flat_map(|member| habits.states(member));
                states.for_each(|state| is_explained[state.index()] = true);
            }
            let first = members.iter().take(EXAMPLES_ON_THE_BOARD);
            rules.push(Rule {
                formula: family.formula().to_string(),
                parameters: family.directions.len(),
                status,
                proved: finding.proof().is_some(),
                examples: first.chain([&finding.first_outside]).cloned().collect(),
                members_on_board: members.len(),
                tested_to: finding.tested_to,
                counterexample: finding.counterexample().cloned(),
                strategy: strategy.unwrap_or_default(),
            });
        }
        let lost = (0..game.state_count())
            .map(State)
            .filter(|&state| truth.outcome(state) == Outcome::Loss);
        let explained = lost.map(|state| is_explained[state.index()]).sum();
        Ok(Self { board: game.board(), rules, untested, explained })
    }
}
