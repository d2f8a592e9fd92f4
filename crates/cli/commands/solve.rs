use std::{
    io::{self, Write},
    iter,
};

use anyhow::Result;
use chomp_rules::{Drawing, Position};
use chomp_solver::{Grundy, Partial, Solution, Solver};
use serde::Serialize;

use super::Session;
use crate::{
    input::{GivenPositions, TablebaseFlag},
    interrupt::{self, Hold},
    render::explanations::{self, ExplanationJson},
    render::output::Output,
    render::solutions::{SolutionJson, grundy_words, how_won},
};

/// Say who wins a position, with which bites, and on what ground
#[derive(clap::Args)]
#[command(after_help = "Example: chomp solve 7,7,3,3 --grundy --explain")]
pub struct Solve {
    #[command(flatten)]
    positions: GivenPositions,
    /// Also compute the Grundy value
    #[arg(long)]
    grundy: bool,
    /// Also give the winning answer to every reply, and name a proved family if there is one
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    table: TablebaseFlag,
}

#[derive(Serialize)]
struct SolvedJson<'a> {
    #[serde(flatten)]
    solution: SolutionJson<'a>,
    #[serde(flatten)]
    explanation: Option<ExplanationJson<'a>>,
}

impl Solve {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let coords = out.coords;
        let solver = self.table.attach(machine.solver())?;
        let positions = self.positions.read(&solver, |text| coords.read_position(text))?;
        if self.explain {
            positions.iter().try_for_each(Solver::check_explainable)?;
        }
        let (asked, mut given) = (positions.len(), 0);
        let answers = answers(&solver, positions, self.grundy)?;
        let _hold = self.explain.then(Hold::new);
        for (position, solution, grundy) in answers {
            let explanation = match self.explain.then(|| solver.explain(&position, &solution)) {
                Some(_) if interrupt::is_requested() => break,
                explanation => explanation.transpose()?,
            };
            given += 1;
            if out.wants_json {
                out.json(&SolvedJson {
                    solution: SolutionJson::new(&position, &solution, grundy, coords),
                    explanation: explanation
                        .as_ref()
                        .map(|explanation| ExplanationJson::new(explanation, &position, coords)),
                })?;
                continue;
            }
            write_line(out, &position, &solution, grundy)?;
            if !self.positions.is_batch() {
                let marks =
                    solution.winning_bites.as_deref().unwrap_or(solution.known_bite.as_slice());
                write!(out, "\n{}", Drawing::new(&position, coords).marking(marks))?;
            }
            explanation.iter().try_for_each(|explanation| {
                explanations::write(out, explanation, &position, &solution)
            })?;
        }
        out.end_answers(given, asked, "positions")
    }
}

/// All the answers or, after an interruption, those that were reached.
fn answers(
    solver: &Solver,
    mut positions: Vec<Position>,
    wants_grundy: bool,
) -> Result<impl Iterator<Item = (Position, Solution, Option<Grundy>)>> {
    let _hold = Hold::new();
    let mut values = Vec::new();
    // First, since it is the likelier to be past a limit.
    if wants_grundy {
        let Partial(found) = solver.grundy_until_interrupted(&positions)?;
        let valued =
            iter::zip(positions, found).filter_map(|(position, value)| Some((position, value?)));
        (positions, values) = valued.unzip();
        interrupt::postpone();
    }
    let Partial(solutions) = solver.solve_until_interrupted(&positions)?;
    interrupt::postpone();
    let answers = iter::zip(positions, solutions).enumerate();
    Ok(answers.filter_map(move |(index, (position, solution))| {
        Some((position, solution?, values.get(index).copied()))
    }))
}

fn write_line(
    out: &mut Output,
    position: &Position,
    solution: &Solution,
    grundy: Option<Grundy>,
) -> io::Result<()> {
    let coords = out.coords;
    let (how, value) = (how_won(position, solution, coords), grundy_words(grundy));
    let Solution { outcome, ground, .. } = solution;
    writeln!(
        out,
        "{}: {outcome} for the player to move{how} (by {ground}){value}",
        coords.write_position(position)
    )
}
