use std::{
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use chomp_learner::{Device, Until};
use chomp_runs::{
    FinishedRun, Run, RunSource, TrainRequest, TrainingEvent, TrainingProgress, Verdict,
    supervision_mark,
};
use indicatif::HumanDuration;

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
            TrainingEvent::Ended => {
                display = None;
                note("Training is over. Scoring it against the exact solver");
            }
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
    meter: Option<ProgressMeter>,
    /// When a new run began. One that is resumed takes its pace from its first iteration on.
    began: Option<Instant>,
    _hold: Hold,
}

impl Display {
    fn new(run: &Run, positions: f64) -> Self {
        let (config, path) = (run.config(), run.path().display());
        let (board, method, seed) = (&config.board, config.method, config.seed);
        let network = run.weights().map_or(String::new(), |weights| {
            format!(" ({}, {weights} weights)", config.network.body)
        });
        let mark = supervision_mark(method.is_supervised());
        run.notes().iter().for_each(note);
        match run.resumed_from() {
            Some(done) => note(format_args!("Resuming {path}{mark} after iteration {done}")),
            None => note(format_args!(
                "Learning {board} ({positions:.0} positions) by {method}{mark}{network} from seed {seed}, into {path}"
            )),
        }
        if config.until == Until::Perfect {
            let budget = config.budget();
            note(format_args!("It stops when its own check passes, or at its budget of {budget}"));
        }
        let began = run.resumed_from().is_none().then(Instant::now);
        Self { meter: None, began, _hold: Hold::new() }
    }

    fn show(&mut self, progress: TrainingProgress<'_>) {
        let began = self.began.unwrap_or_else(Instant::now);
        let Some(done) = progress.spent.map(|spent| (spent * STEPS) as u64) else {
            let time = HumanDuration(Duration::from_secs_f64(progress.seconds));
            let meter = self.meter.get_or_insert_with(|| ProgressMeter::open_ended(began));
            return meter.show(format!("After {time:#}: {progress}"));
        };
        let earlier = if self.began.is_some() { 0 } else { done };
        let new = || ProgressMeter::new(STEPS as u64, began).after(earlier);
        self.meter.get_or_insert_with(new).update(done, progress);
    }
}
