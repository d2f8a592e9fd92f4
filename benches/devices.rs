//! Positions a second through each kind of network, on each device, turn and turn about.

use std::{num::NonZeroUsize, time::Instant};

use anyhow::Result;
use chomp_learner::{
    Body, Device, Learner, LearnerConfig, Method, NetworkPlayer, Syllabus, Workers,
};
use chomp_rules::{Chomp, Game, Player};
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 3;

#[derive(Parser)]
struct Benchmark {
    /// The first is the baseline
    #[arg(default_value = "cpu")]
    devices: Vec<Device>,
    #[arg(long, default_value = "2")]
    threads: NonZeroUsize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// Training's rate, and inference's.
fn rates(game: &Chomp, config: &LearnerConfig, workers: &Workers) -> Result<[f64; 2]> {
    let mut learner = Learner::new(game, config, Syllabus::default(), workers)?;
    let examples = config.training.steps as usize * config.training.batch;
    let began = Instant::now();
    learner.iterate()?;
    let training = examples as f64 / began.elapsed().as_secs_f64();

    let player =
        NetworkPlayer::new(&learner.checkpoint(game.board().to_string()), game.board(), workers)?;
    let positions: Vec<_> = game.positions().take(4 * examples).collect();
    let began = Instant::now();
    player.expect(game, &positions)?;
    Ok([training, positions.len() as f64 / began.elapsed().as_secs_f64()])
}

fn main() -> Result<()> {
    let Benchmark { devices, threads, .. } = Benchmark::parse();
    let game = Chomp::new("10x11".parse()?)?;
    for (method, body, width, blocks, steps) in [
        (Method::Afterstate, Body::Mlp, 128, 4, 60),
        (Method::Afterstate, Body::Mlp, 512, 4, 10),
        (Method::Alphazero, Body::Mlp, 128, 4, 60),
        (Method::Alphazero, Body::Conv, 32, 2, 4),
    ] {
        let mut config = LearnerConfig { method, ..LearnerConfig::default() };
        (config.network.body, config.network.width, config.network.blocks) = (body, width, blocks);
        (config.self_play.games, config.self_play.reviews, config.search.simulations) = (4, 0, 1);
        config.training.steps = steps;

        let mut rounds = vec![Vec::new(); devices.len()];
        for _ in 0..ROUNDS {
            for (&device, rounds) in devices.iter().zip(&mut rounds) {
                rounds.push(rates(&game, &config, &Workers::new(threads, device)?)?);
            }
        }
        for (index, work) in ["training", "inference"].into_iter().enumerate() {
            let median = |rounds: &Vec<[f64; 2]>| {
                let mut rates: Vec<_> = rounds.iter().map(|rates| rates[index]).collect();
                rates.sort_by(f64::total_cmp);
                rates[ROUNDS / 2]
            };
            print!("{method} {body:?} {blocks}x{width}, {work}:");
            for (device, rate) in devices.iter().zip(rounds.iter().map(median)) {
                print!("  {device} {rate:.0}/s ({:.2}x)", rate / median(&rounds[0]));
            }
            println!();
        }
    }
    Ok(())
}
