use std::{io::Write, path::PathBuf, time::Instant};

use anyhow::Result;
use chomp_learner::{Device, Until};
use chomp_runs::{
    FinishedRun, Run, RunConfig, RunSource, TrainRequest, TrainingEvent, TrainingProgress, Verdict,
    supervision_mark,
};

use super::Session;
use crate::{
    interrupt::Hold,
    render::progress::{ProgressMeter, note},
    render::scores::{Scored, share},
};

/// The steps of the bar, which counts the share of the budget that is spent.
const STEPS: f64 = 1e9;

/// Train a network by self-play, then score it against the exact solver
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    chomp train 9x12\n  \
    chomp train quick --set seed=7 --set board=6x7\n  \
    chomp train --resume runs/quick --set iterations=80")]
pub struct Train {
    /// A TOML file, a starter that `chomp init --help` lists, or a board to learn until it is perfect
    #[arg(required_unless_present_any = ["resume", "board"])]
    config: Option<PathBuf>,
    /// Fit the config to this board, even if a file or a starter has its name
    #[arg(long, conflicts_with = "config")]
    board: Option<String>,
    /// The run's folder, new or empty [default: runs/NAME after the config, numbered if taken]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with a run that was stopped or, given more iterations, one that finished
    #[arg(long, value_name = "DIR", conflicts_with_all = ["config", "board", "out"])]
    resume: Option<PathBuf>,
    /// Override a key of the config
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

impl Train {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let source = match (self.config, self.board) {
            (Some(name), _) => RunSource::Config(name),
            (_, Some(board)) => RunSource::Board(board),
            _ => RunSource::Resume(self.resume.unwrap_or_default()),
        };
        let mut display = None;
        let observe = &mut |event: TrainingEvent<'_>| match event {
            TrainingEvent::Began(run, positions) => display = Some(Display::new(run, positions)),
            TrainingEvent::Iterated(progress) => {
                display.iter_mut().for_each(|it| it.show(progress))
            }
            TrainingEvent::Ended => display = None,
        };
        let request = TrainRequest {
            source,
            settings: &self.set,
            out: self.out,
            coords: out.coords,
            model: None,
            observe,
        };
        let finished = machine.lab(Device::Cpu)?.train(request)?;
        let verdict = Verdict { board: finished.board.written(out.coords), ..finished.verdict() };
        if out.wants_json {
            note(verdict);
            return Ok(out.json(&finished.to_json(out.coords))?);
        }
        let FinishedRun { player, board, scorecard: card, visited, unvisited, seconds, .. } =
            &finished;
        let is_whole = player.board().as_ref() == Some(board);
        let mut more = Vec::new();
        if visited.total > 0 {
            more.push(("positions visited", share(*visited)));
            more.extend(is_whole.then(|| ("accuracy on the unvisited", share(*unvisited))));
        }
        if let Some(trained) = player.board().filter(|_| !is_whole) {
            let [trained, inner] = [&trained, board].map(|board| board.written(out.coords));
            writeln!(
                out,
                "{trained} is too large to score in full, so these scores are of {inner}.\n"
            )?;
        }
        let scored = Scored { player, board, card };
        scored.write(out, more)?;
        scored.write_mistakes(out)?;
        writeln!(out, "\nTrained for {seconds:.1} s. The run is in {}", player.name)?;
        Ok(writeln!(out, "{verdict}")?)
    }
}

/// A run's progress. While it lives, Ctrl-C lets the run save itself.
struct Display {
    config: RunConfig,
    positions: f64,
    /// What follows the number of an iteration.
    of_all: String,
    meter: ProgressMeter,
    _hold: Hold,
}

impl Display {
    fn new(run: &Run, positions: f64) -> Self {
        let (config, path) = (run.config().clone(), run.path().display());
        let (board, method, seed) = (&config.board, config.method, config.seed);
        let network = run.weights().map_or(String::new(), |weights| {
            format!(" ({}, {weights} weights)", config.network.body)
        });
        let mark = supervision_mark(method.is_supervised());
        let of_all = if config.until == Until::Perfect {
            String::new()
        } else {
            format!(" of {}", config.iterations)
        };
        run.notes().iter().for_each(note);
        match run.resumed_from() {
            Some(done) => {
                note(format_args!("Resuming {path}{mark} after iteration {done}{of_all}"))
            }
            None => note(format_args!(
                "Learning {board} ({positions:.0} positions) by {method}{mark}{network} from seed {seed}, into {path}"
            )),
        }
        let done = f64::from(run.resumed_from().unwrap_or(0)) / f64::from(config.iterations);
        let meter = ProgressMeter::new(STEPS as u64, Instant::now()).after((done * STEPS) as u64);
        Self { config, positions, of_all, meter, _hold: Hold::new() }
    }

    fn show(
        &mut self,
        TrainingProgress { metrics, spent, latest_score, .. }: TrainingProgress<'_>,
    ) {
        let (iteration, visited) = (metrics.iteration, metrics.visited);
        let loss = match (metrics.heads, metrics.loss) {
            (Some(heads), _) => format!(
                "policy loss {:.4}, value loss {:.4}, ",
                heads.policy_loss, heads.value_loss
            ),
            (None, loss) => loss.map(|loss| format!("loss {loss:.4}, ")).unwrap_or_default(),
        };
        let seen = match self.config.method.keeps_tables() {
            true => format!("{:.1}% of the board visited", 100.0 * visited as f64 / self.positions),
            false => format!("{visited} in the buffer"),
        };
        let score = latest_score.map_or(String::new(), |point| {
            // Rounded down, so that 1.0000 means perfect.
            let accuracy = (point.accuracy * 1e4).floor() / 1e4;
            format!("accuracy {accuracy:.4}, {} certified, ", point.certified_rectangles)
        });
        let message = format!("iteration {iteration}{}, {score}{loss}{seen}", self.of_all);
        self.meter.update((spent * STEPS) as u64, message);
    }
}
