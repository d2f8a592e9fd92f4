//! Where the time of `train --board BOARD` goes, and how much of it only one thread can spend.

use std::num::NonZeroUsize;

use anyhow::{Context, Result};
use chomp_learner::{Device, Learner, Phase, Syllabus, Workers};
use chomp_rules::{Board, Outlines};
use chomp_runs::{ConfigFile, Lab, RunConfig};
use chomp_solver::Solver;
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
struct Benchmark {
    #[arg(default_value = "12x13")]
    board: Board,
    /// On one thread, the serial share is that of Amdahl's law
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Override a key of the config
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let Benchmark { board, threads, set, .. } = Benchmark::parse();
    let config = RunConfig::read(
        &ConfigFile::fitted(&board.into(), &Lab::new(Solver::default(), Device::Cpu)?)?,
        &set,
    )?;
    let (game, workers) =
        (Outlines::new(board).context("the limit is 32x32")?, Workers::new(threads, Device::Cpu)?);
    let mut learner = Learner::new(&game, &config, Syllabus::default(), &workers)?;
    while learner.iterate()?.is_some() {}

    let phases = learner.phases();
    let all = Phase {
        name: "all",
        wall: phases.iter().map(|phase| phase.wall).sum(),
        shared: phases.iter().map(|phase| phase.shared).sum(),
    };
    println!("phase,seconds,share,serial_share");
    for &Phase { name, wall, shared } in phases.iter().chain([&all]) {
        let [share, serial] = [wall, wall - shared].map(|time| time.div_duration_f64(all.wall));
        println!("{name},{:.2},{share:.4},{serial:.4}", wall.as_secs_f64());
    }
    Ok(())
}
