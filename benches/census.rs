//! Times `chomp census` against another solver, turn and turn about, as whole processes.
//! It prints CSV.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use chomp_rules::Board;
use clap::Parser;

#[derive(Parser)]
struct Benchmark {
    /// The other solver's command, with {rows} and {cols} in it. It must print the count of P-positions
    #[arg(long)]
    baseline: Option<String>,
    /// The threads for `chomp`; each count gets a row
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<usize>,
    /// Runs of each command, of which the median is shown
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    #[arg(default_values = ["16x16", "17x17", "10x36", "4x600"])]
    boards: Vec<Board>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let benchmark = Benchmark::parse();
    println!("board,threads,seconds,baseline_seconds,ratio");
    for &board in &benchmark.boards {
        let mut ours = vec![Vec::new(); benchmark.threads.len()];
        let mut theirs = Vec::new();
        for _ in 0..benchmark.rounds {
            let mut count = String::new();
            for (threads, times) in benchmark.threads.iter().zip(&mut ours) {
                let arguments = format!("census {board} --json --threads {threads}");
                let output = time(env!("CARGO_BIN_EXE_chomp"), &arguments, times)?;
                count =
                    serde_json::from_str::<serde_json::Value>(&output)?["p_positions"].to_string();
            }
            if let Some(template) = &benchmark.baseline {
                let line = template
                    .replace("{rows}", &board.rows().to_string())
                    .replace("{cols}", &board.cols().to_string());
                let (program, arguments) = line.split_once(' ').unwrap_or((&line, ""));
                let output = time(program, arguments, &mut theirs)?;
                let mut numbers = output.split(|c: char| !c.is_ascii_digit());
                ensure!(
                    numbers.any(|number| number == count),
                    "on {board} we count {count}, but the baseline says {output}"
                );
            }
        }
        let baseline = median(theirs);
        for (threads, seconds) in benchmark.threads.iter().zip(ours.into_iter().filter_map(median))
        {
            let beside = baseline.map(|theirs| format!("{theirs:.3},{:.1}", theirs / seconds));
            println!("{board},{threads},{seconds:.3},{}", beside.as_deref().unwrap_or(","));
        }
    }
    Ok(())
}

fn time(program: &str, arguments: &str, times: &mut Vec<Duration>) -> Result<String> {
    let began = Instant::now();
    let output = Command::new(program).args(arguments.split_whitespace()).output();
    times.push(began.elapsed());
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(
        output.status.success(),
        "{program} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn median(mut times: Vec<Duration>) -> Option<f64> {
    times.sort_unstable();
    times.get(times.len() / 2).map(Duration::as_secs_f64)
}
