use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use chomp_judge::{Certification, ExternalPlayer, StartReport, StartStatus};
use serde::Serialize;

use super::Session;
use crate::{
    input::{Illegality, PLAYER_HELP, Playing, ScoredBoard, announce},
    render::{output::Output, progress::note, scores::marked_name},
};

/// Certify a slow player's rectangles, asking only about positions that a defence can reach
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    chomp certify classic --board 4x5\n  \
    chomp certify 'exec:python3 agent.py' --budget 500 --answers agent.jsonl")]
pub struct Certify {
    #[arg(help = PLAYER_HELP)]
    player: PathBuf,
    #[command(flatten)]
    board: ScoredBoard,
    /// The most questions to ask. Saved answers cost none
    #[arg(long, default_value_t = 10_000, value_name = "N")]
    budget: u64,
    #[command(flatten)]
    illegality: Illegality,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Serialize)]
struct CertifyJson<'a> {
    player: &'a str,
    board: String,
    supervised: bool,
    simulations: u32,
    budget: u64,
    questions: u64,
    illegal_answers: u64,
    saved_answers: u64,
    certified: usize,
    beaten: usize,
    out_of_budget: usize,
    starts: &'a [StartReport],
}

impl Certify {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let lab = machine.lab(self.playing.device)?;
        let players = self.playing.judged(&lab, &[self.player], &self.illegality)?;
        let (player, board) = (&players[0], self.board.read(out.coords, &lab, &players)?);
        if player.external().is_some_and(|external| external.is_engine()) {
            announce(&player.name, self.budget);
        }
        let (budget, report) = (self.budget, lab.certify(player, &board, self.budget, out.coords)?);

        let (board, out_of_budget) =
            (board.written(out.coords), report.count(StartStatus::OutOfBudget));
        if out_of_budget > 0 && self.playing.saves_answers() {
            note("The answers are saved, so the same command goes on from here.");
        }
        let saved_answers = player.external().map_or(0, ExternalPlayer::saved_answers);
        if out.wants_json {
            return Ok(out.json(&CertifyJson {
                player: &player.name,
                board,
                supervised: player.is_supervised(),
                simulations: player.simulations,
                budget,
                questions: report.questions,
                illegal_answers: report.illegal_answers,
                saved_answers,
                certified: report.count(StartStatus::Certified),
                beaten: report.count(StartStatus::Beaten),
                out_of_budget,
                starts: &report.starts,
            })?);
        }
        let (name, asked) = (marked_name(player), report.questions);
        writeln!(out, "{name} on {board}, after {asked} of at most {budget} questions")?;
        if saved_answers > 0 {
            writeln!(out, "Saved answers that were used: {saved_answers}")?;
        }
        if report.illegal_answers > 0 {
            writeln!(out, "Illegal answers, each of which loses: {}", report.illegal_answers)?;
        }
        Ok(write_starts(out, &report)?)
    }
}

fn write_starts(out: &mut Output, report: &Certification) -> io::Result<()> {
    for (status, heading) in [
        (StartStatus::Certified, "Certified against every defence"),
        (StartStatus::OutOfBudget, "Out of budget"),
        (StartStatus::Beaten, "Beaten, moving first in these games"),
    ] {
        writeln!(out, "\n{heading}: {} of {}", report.count(status), report.starts.len())?;
        let starts = report.starts.iter().filter(|start| start.status == status);
        let rows: Vec<_> = match status {
            StartStatus::Beaten => starts
                .filter_map(|start| start.beaten_by.as_ref())
                .map(|game| vec![format!("  {}", game.start), game.moves.join(" ")])
                .collect(),
            _ => {
                let names: Vec<_> = starts.map(|start| start.start.as_str()).collect();
                names.chunks(10).map(|names| vec![format!("  {}", names.join("  "))]).collect()
            }
        };
        out.table(&rows)?;
    }
    Ok(())
}
