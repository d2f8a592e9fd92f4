use std::io::{self, Write};

use anyhow::Result;
use chomp_rules::{Drawing, Position};
use chomp_solver::{Grundy, Solution};

use super::Context;
use crate::{
    input::{Positions, Table},
    render::output::Output,
    render::solutions::{SolutionJson, grundy_words, how_won},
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
            let grundy = values.get(index).copied();
            if out.wants_json {
                out.json(&SolutionJson::new(position, &solution, grundy, coords))?;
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
    let (how, value) = (how_won(position, solution, coords), grundy_words(grundy));
    let Solution { outcome, ground, .. } = solution;
    writeln!(
        out,
        "{}: {outcome} for the player to move{how} (by {ground}){value}",
        coords.write_position(position)
    )
}
