use std::{
    io::{self, Write},
    iter,
    path::PathBuf,
};

use anyhow::Result;
use chomp_judge::ScoreJson;
use chomp_runs::{EvalRequest, Pairing, Scores};
use serde::Serialize;

use super::Session;
use crate::{
    input::{Illegality, OutsideBox, PLAYER_HELP, Playing, Questioning, ScoredBoard, announce},
    render::output::Output,
    render::scores::{Scored, marked_name, write_side_by_side},
};

/// Set players' scores side by side, and play a match between each pair
#[derive(clap::Args)]
#[command(after_help = "Example: chomp compare runs/quick runs/quick@100 classic random@100")]
pub struct Compare {
    #[arg(required = true, num_args = 2.., value_name = "PLAYER", help = PLAYER_HELP)]
    players: Vec<PathBuf>,
    #[command(flatten)]
    board: ScoredBoard,
    /// Random positions to start from, half of them lost, beside every rectangle
    #[arg(long, default_value_t = 200, value_name = "N")]
    starts: usize,
    #[command(flatten)]
    questioning: Questioning,
    #[command(flatten)]
    illegality: Illegality,
    #[command(flatten)]
    outside: OutsideBox,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Serialize)]
struct CompareJson<'a> {
    board: String,
    players: Vec<ScoreJson>,
    matches: Vec<MatchJson<'a>>,
}

#[derive(Serialize)]
struct MatchJson<'a> {
    players: [&'a str; 2],
    games: usize,
    wins: [usize; 2],
    thrown_away: [usize; 2],
}

impl Compare {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let lab = machine.lab(self.playing.device)?;
        let mut players = self.playing.judged(&lab, &self.players, &self.illegality)?;
        let board = self.board.read(out.coords, &lab, &players)?;
        self.outside.apply(&mut players, &board, out.coords)?;
        let Scores { cards, pairings } = lab.evaluate(EvalRequest {
            samples: self.questioning.samples,
            budget: self.questioning.budget,
            seed: self.playing.seed,
            match_starts: self.starts,
            announce: &announce,
            ..EvalRequest::new(&players, &board)
        })?;
        let scored: Vec<_> = iter::zip(&players, &cards)
            .map(|(player, card)| Scored { player, board: &board, card })
            .collect();

        let board = board.written(out.coords);
        if out.wants_json {
            let scores = scored.iter().map(|scored| scored.to_json(out.coords)).collect();
            let matches = pairings.iter().map(|Pairing { players: pair, result }| MatchJson {
                players: pair.map(|player| players[player].name.as_str()),
                games: result.games,
                wins: result.wins,
                thrown_away: result.thrown_away,
            });
            return Ok(out.json(&CompareJson {
                board,
                players: scores,
                matches: matches.collect(),
            })?);
        }
        writeln!(out, "Against the exact solver on {}\n", scored[0].scope(out.coords))?;
        write_side_by_side(out, &scored, "player", marked_name)?;
        if pairings.is_empty() {
            return Ok(());
        }
        writeln!(out, "\nMatches, each start from both sides (perfect players draw)\n")?;
        Ok(write_matches(out, &scored, &pairings)?)
    }
}

fn write_matches(out: &mut Output, scored: &[Scored<'_>], pairings: &[Pairing]) -> io::Result<()> {
    let header =
        ["player", "opponent", "wins", "won games thrown away"].map(str::to_owned).to_vec();
    let both = |[player, other]: [usize; 2]| format!("{player} : {other}");
    let row = |Pairing { players: [player, other], result, .. }: &Pairing| {
        vec![
            marked_name(scored[*player].player),
            marked_name(scored[*other].player),
            both(result.wins),
            both(result.thrown_away),
        ]
    };
    out.table(&iter::once(header).chain(pairings.iter().map(row)).collect::<Vec<_>>())
}
