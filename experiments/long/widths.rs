//! Scores players on the same random positions of wider and wider boards, and prints a CSV.
//!
//! Unlike `chomp eval`, it solves each board once for all of them, and scores the far positions
//! apart: those whose winning bites all leave a third row longer than the home board has.

use std::path::{Path, PathBuf};

use anyhow::Result;
use chomp_context::Context;
use chomp_judge::{Tally, classic_bite};
use chomp_learner::Device;
use chomp_rules::{Bite, Board, Coords, Player, PlayerError, Position};
use chomp_runs::{Lab, NamedPlayer, PlayerOptions, RunSource, TrainRequest};
use chomp_solver::{Labelled, Selection, Solver};
use clap::Parser;

#[derive(Parser)]
struct Widths {
    /// The board that the players were trained on
    home: Board,
    /// Players, or configs to train for each seed
    players: Vec<PathBuf>,
    #[arg(long, value_delimiter = ',')]
    boards: Vec<Board>,
    #[arg(long, value_delimiter = ',')]
    seeds: Vec<u64>,
    #[arg(long, default_value_t = 1000)]
    samples: u32,
    /// Where the runs of configs go
    #[arg(long, default_value = "runs/experiments/long")]
    runs: PathBuf,
}

/// A won position that no textbook rule wins.
struct HardPosition {
    position: Position,
    winning: Vec<Bite>,
    is_far: bool,
    /// Whether a winning bite leads back onto the home board, where a table could know it.
    returns: bool,
}

impl Widths {
    fn hard_positions(&self, board: Board, solver: &Solver) -> Result<Vec<HardPosition>> {
        let (selection, mut hard) =
            (Selection { sample: Some(self.samples), ..Selection::default() }, Vec::new());
        solver.list(board, selection, |Labelled { position, solution, .. }| {
            let winning = solution.winning_bites.unwrap_or_default();
            let left: Vec<_> =
                winning.iter().filter_map(|&bite| position.after(bite).ok()?).collect();
            if !winning.is_empty() && classic_bite(&position).is_none() {
                let is_far = left.iter().all(|left| left.row_length(3) > self.home.cols());
                let returns = left.iter().any(|left| self.home.contains_either_way(left.bounds()));
                hard.push(HardPosition { position, winning, is_far, returns });
            }
            anyhow::Ok(())
        })?;
        Ok(hard)
    }

    /// Each player's name and seed, and the player.
    fn players(&self, lab: &Lab) -> Result<Vec<(String, u64, NamedPlayer)>> {
        let mut players = Vec::new();
        for player in &self.players {
            let name = player.file_stem().unwrap_or_default().display().to_string();
            if player.extension().is_none_or(|extension| extension != "toml") {
                players.push((name, 0, lab.player(player, &PlayerOptions::default())?));
                continue;
            }
            for &seed in &self.seeds {
                let folder = self.runs.join(format!("{name}-{seed}"));
                if !folder.exists() {
                    train(lab, player, seed, &folder)?;
                }
                players.push((name.clone(), seed, lab.player(&folder, &PlayerOptions::default())?));
            }
        }
        Ok(players)
    }
}

fn train(lab: &Lab, config: &Path, seed: u64, folder: &Path) -> Result<()> {
    lab.train(TrainRequest {
        source: RunSource::Config(config.to_owned()),
        settings: &[format!("seed={seed}")],
        out: Some(folder.to_owned()),
        coords: Coords::Standard,
        model: None,
        observe: &mut |_| {},
    })?;
    Ok(())
}

/// The accuracy on all the positions, in the first five bites, and on the far positions.
fn scores(
    player: &dyn Player<Board>,
    hard: &[HardPosition],
) -> Result<[Option<Tally>; 3], PlayerError> {
    let positions: Vec<_> = hard.iter().map(|hard| hard.position.clone()).collect();
    let (rankings, ranks) = match player.top_k(&Board::LARGEST, &positions, 5)? {
        Some(rankings) => (rankings, true),
        None => (
            player.choose(&Board::LARGEST, &positions)?.into_iter().map(Vec::from_iter).collect(),
            false,
        ),
    };
    let tally = |first: usize, only_far: bool| {
        let chosen = hard.iter().zip(&rankings).filter(|(hard, _)| hard.is_far || !only_far);
        chosen
            .map(|(hard, bites)| bites.iter().take(first).any(|bite| hard.winning.contains(bite)))
            .sum()
    };
    Ok([Some(tally(1, false)), ranks.then(|| tally(5, false)), Some(tally(1, true))])
}

fn main() -> Result<()> {
    let (widths, solver) =
        (Widths::parse(), Solver::new(Context::default().with_memory(16_000_000_000)));
    let lab = Lab::new(solver.clone(), Device::Cpu)?;
    let players = widths.players(&lab)?;
    println!(
        "home,board,player,seed,hard_positions,far_positions,hard_accuracy,hard_top_5,far_accuracy"
    );
    for &board in &widths.boards {
        let hard = widths.hard_positions(board, &solver)?;
        let (home, all, far) =
            (widths.home, hard.len(), hard.iter().filter(|hard| hard.is_far).count());
        let print = |name: &str, seed: u64, scores: [Option<Tally>; 3]| {
            let shares =
                scores.map(|tally| tally.and_then(Tally::rounded_down).unwrap_or_default());
            println!("{home},{board},{name},{seed},{all},{far},{}", shares.join(","));
        };
        print(
            "best possible table",
            0,
            [Some(hard.iter().map(|hard| hard.returns).sum()), None, None],
        );
        for (name, seed, player) in &players {
            match scores(player.on_bars()?, &hard) {
                Ok(scores) => print(name, *seed, scores),
                Err(cause) => eprintln!("{name} on {board}: {cause}"),
            }
        }
    }
    Ok(())
}
