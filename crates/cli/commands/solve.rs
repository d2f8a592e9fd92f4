use std::io::{self, Write};

use anyhow::Result;
use chomp_rules::{Drawing, Outcome, Position};
use chomp_solver::{Ground, Grundy, Solution};
use serde::Serialize;

use super::Context;
use crate::{
    input::{Positions, Table},
    render::output::{Output, bite_words},
};

/// Say who wins a position, with which bites, and on what ground
#[derive(clap::Args)]
#[command(after_help = "Example: chomp solve 7,7,3,3 --grundy")]
pub struct Solve {
    #[command(flatten)]
    positions: Positions,
    /// Also compute the Grundy value
    #[arg(long)]
    grundy: bool,
    #[command(flatten)]
    table: Table,
}

#[derive(Serialize)]
struct SolveJson<'a> {
    position: &'a Position,
    outcome: Outcome,
    winning_bites: Option<Vec<[u32; 2]>>,
    known_bite: Option<[u32; 2]>,
    grundy: Option<Grundy>,
    ground: Ground,
}

impl Solve {
    pub fn run(self, Context { out, machine }: &mut Context) -> Result<()> {
        let coords = out.coords;
        let solver = self.table.attach(machine.solver())?;
        let positions = self.positions.read(&solver, |text| coords.read_position(text))?;
        // First, since it is the likelier to be past a limit.
        let values = if self.grundy { solver.grundy_values(&positions)? } else { Vec::new() };
        for (index, (position, solution)) in
            positions.iter().zip(solver.solve_all(&positions)?).enumerate()
        {
            let (frame, grundy) = (position.bounds(), values.get(index).copied());
            if out.wants_json {
                out.json(&SolveJson {
                    position,
                    outcome: solution.outcome,
                    winning_bites: solution
                        .winning_bites
                        .map(|bites| coords.sorted_numbers(&bites, frame)),
                    known_bite: solution.known_bite.map(|bite| coords.numbers(bite, frame)),
                    grundy,
                    ground: solution.ground,
                })?;
                continue;
            }
            write_line(out, position, &solution, grundy)?;
            if !self.positions.is_batch() {
                let marks =
                    solution.winning_bites.as_deref().unwrap_or(solution.known_bite.as_slice());
                write!(out, "\n{}", Drawing::new(position, coords).marking(marks))?;
            }
        }
        Ok(())
    }
}

fn write_line(
    out: &mut Output,
    position: &Position,
    solution: &Solution,
    grundy: Option<Grundy>,
) -> io::Result<()> {
    let coords = out.coords;
    let words = |bites| bite_words(bites, coords, position.bounds());
    let how = match (solution.winning_bites.as_deref(), solution.known_bite.as_slice()) {
        (Some([]), _) => String::new(),
        (Some(bites), _) => format!(", at {}", words(bites)),
        (None, []) => ", but too large to find a bite within the limits".to_owned(),
        (None, known) => format!(", at {} and perhaps elsewhere", words(known)),
    };
    let value = grundy.map(|value| format!("; Grundy value {value}")).unwrap_or_default();
    let Solution { outcome, ground, .. } = solution;
    writeln!(
        out,
        "{}: {outcome} for the player to move{how} (by {ground}){value}",
        coords.write_position(position)
    )
}
