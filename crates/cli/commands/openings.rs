use std::io::Write;

use anyhow::Result;
use chomp_solver::{Opening, Partial};
use serde::Serialize;

use super::Session;
use crate::{
    input::{TablebaseFlag, WholeBoard},
    render::output::{Output, bite_words},
};

/// List the winning first bites of every rectangle that fits a board
#[derive(clap::Args)]
#[command(after_help = "Example: chomp openings 10x14")]
pub struct Openings {
    #[command(flatten)]
    board: WholeBoard,
    #[command(flatten)]
    table: TablebaseFlag,
}

#[derive(Serialize)]
struct OpeningsJson {
    boards: Vec<OpeningJson>,
}

#[derive(Serialize)]
struct OpeningJson {
    rows: u32,
    cols: u32,
    winning_bites: Vec<[u32; 2]>,
}

impl Openings {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let coords = out.coords;
        let solver = self.table.attach(machine.solver())?;
        let Partial(asked) = solver.openings_until_interrupted(self.board.read(coords)?)?;
        let count = asked.len();
        let openings: Vec<_> = asked.into_iter().flatten().collect();
        write(out, &openings)?;
        out.end_answers(openings.len(), count, "rectangles")
    }
}

fn write(out: &mut Output, openings: &[Opening]) -> Result<()> {
    let coords = out.coords;
    if out.wants_json {
        let boards = openings.iter().map(|Opening { board, winning_bites, .. }| OpeningJson {
            rows: board.rows(),
            cols: board.cols(),
            winning_bites: coords.sorted_numbers(winning_bites, *board),
        });
        return Ok(out.json(&OpeningsJson { boards: boards.collect() })?);
    }
    writeln!(out, "board       winning bites")?;
    for Opening { board, winning_bites, .. } in openings {
        let bites = if winning_bites.is_empty() {
            "none".to_owned()
        } else {
            bite_words(winning_bites, coords, *board)
        };
        writeln!(out, "{:11} {bites}", coords.write_board(*board))?;
    }
    Ok(())
}
