//! Positions a second through the `windows` body, beside the MLP's, turn and turn about.

use std::{num::NonZeroUsize, time::Instant};

use anyhow::Result;
use chomp_learner::{Body, Device, Learner, LearnerConfig, Method, Syllabus, Workers};
use chomp_rules::Chomp;
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 5;

#[derive(Parser)]
struct Benchmark {
    #[arg(long, default_value = "2")]
    threads: NonZeroUsize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

/// Examples a second, with the drawing of their batches, in an iteration that does little else.
fn training(game: &Chomp, mut config: LearnerConfig, workers: &Workers) -> Result<f64> {
    (config.self_play.games, config.self_play.reviews, config.training.steps) = (2048, 0, 200);
    let seconds = |config: &LearnerConfig| -> Result<f64> {
        let mut learner = Learner::new(game, config, Syllabus::default(), workers)?;
        let began = Instant::now();
        learner.iterate()?;
        Ok(began.elapsed().as_secs_f64())
    };
    let (examples, in_all) =
        ((config.training.steps as usize - 1) * config.training.batch, seconds(&config)?);
    config.training.steps = 1;
    Ok(examples as f64 / (in_all - seconds(&config)?))
}

/// Random positions a second, with their drawing, in TD's reviews.
fn inference(game: &Chomp, mut config: LearnerConfig, workers: &Workers) -> Result<f64> {
    config.method = Method::Td;
    (config.td.curriculum, config.td.games, config.td.passes, config.td.probe) = (0.0, 1, 0, false);
    config.td.reviews = 1_000_000;
    let mut learner = Learner::new(game, &config, Syllabus::default(), workers)?;
    let began = Instant::now();
    let asked = learner.iterate()?.map_or(0, |metrics| metrics.asked);
    Ok(asked as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let workers = Workers::new(Benchmark::parse().threads, Device::Cpu)?;
    let game = Chomp::new("10x11".parse()?)?;
    println!("work,mlp_per_second,windows_per_second,ratio");
    for (work, rate) in [("training", training as fn(&_, _, &_) -> _), ("inference", inference)] {
        let mut rounds = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (body, rates) in [Body::Mlp, Body::Windows].into_iter().zip(&mut rounds) {
                let mut config = LearnerConfig::default();
                config.network.body = body;
                rates.push(rate(&game, config, &workers)?);
            }
        }
        let [mlp, windows] = rounds.map(|mut rates| {
            rates.sort_by(f64::total_cmp);
            rates[ROUNDS / 2]
        });
        println!("{work},{mlp:.0},{windows:.0},{:.1}", windows / mlp);
    }
    Ok(())
}
