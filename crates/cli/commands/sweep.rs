use std::{
    env,
    io::{self, Write},
    num::NonZeroUsize,
    path::PathBuf,
};

use anyhow::{Result, ensure};
use chomp_learner::Device;
use chomp_runs::{
    ConfigSource, Group, Job, Launcher, RunResult, Status, SummaryTable, SweepConfig,
};
use serde::Serialize;

use super::Session;
use crate::{
    exit::Failure,
    interrupt::{self, Hold},
    machine::Machine,
    render::output::Output,
    render::progress::note,
};

/// Train every run of a config with lists of values, and sum them up. Run it again to go on
#[derive(clap::Args)]
#[command(after_help = "Example: chomp sweep quick --set 'seed=[1,2,3]' --out runs/seeds")]
pub struct RunSweep {
    /// A TOML file, in which any value may be a list, a starter, or a board
    config: PathBuf,
    /// The sweep's folder [default: runs/NAME-sweep after the config]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Where the runs are trained
    #[arg(long, value_enum, default_value_t = Venue::Local)]
    on: Venue,
    /// Local runs at a time, which share the threads and the memory [default: one a thread]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Only list the runs that are left or, for Slurm, print the script
    #[arg(long)]
    dry_run: bool,
    /// Override a key of the config, with a value or a list. A variant keeps its own
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Venue {
    Local,
    Slurm,
}

#[derive(Serialize)]
struct SweepJson {
    sweep: String,
    runs: Vec<RunResult>,
    summary: Vec<Group>,
}

#[derive(Serialize)]
struct PlanJson<'a> {
    runs: Vec<&'a str>,
    script: Option<String>,
}

impl RunSweep {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let source = ConfigSource::named(&self.config, out.coords, &machine.lab(Device::Cpu)?)?;
        let config = source.read(|file| SweepConfig::read(file, &self.set))?;
        match self.on {
            Venue::Local => config.check_local()?,
            Venue::Slurm => {
                ensure!(
                    self.jobs.is_none(),
                    "--jobs is for this machine; on Slurm, put --array=%N in `slurm.options`"
                );
                ensure!(
                    !machine.is_limited(),
                    "--threads and --memory are for this machine; on Slurm, set `slurm.cpus` and `slurm.memory`"
                );
            }
        }
        let path = self.out.unwrap_or_else(|| {
            let mut path = source.folder().into_os_string();
            path.push("-sweep");
            path.into()
        });
        let sweep = chomp_runs::Sweep::new(config, &path)?;
        let (jobs, program) = (sweep.jobs()?, env::current_exe()?);
        if self.dry_run {
            let is_scripted = self.on == Venue::Slurm && !jobs.is_empty();
            let script = is_scripted.then(|| sweep.slurm_script(&jobs, &program)).transpose()?;
            return Ok(write_plan(out, &jobs, script)?);
        }

        note(format_args!("Runs left to train in {}: {}", path.display(), jobs.len()));
        let _hold = Hold::new();
        if self.on == Venue::Slurm {
            sweep.run_on_slurm(&program, interrupt::is_requested)?;
        } else {
            let launcher = share_out(machine, program, self.jobs, jobs.len());
            let mut ended = 0;
            sweep.run_here(&launcher, interrupt::is_requested, |job, has_finished| {
                ended += 1;
                let how = match has_finished {
                    Ok(true) => "finished".to_owned(),
                    Ok(false) => "did not finish".to_owned(),
                    Err(cause) => format!("did not start: {cause}"),
                };
                note(format_args!("{ended} of {}: {} {how}", jobs.len(), job.name));
            })?;
        }

        let (runs, summary) = sweep.summarise()?;
        let unfinished: Vec<_> = runs.iter().filter(|run| run.status != Status::Finished).collect();
        for RunResult { name, error, .. } in &unfinished {
            note(format_args!("{name}: {}", error.as_deref().unwrap_or("not started")));
        }
        for RunResult { name, .. } in runs.iter().filter(|run| run.was_changed) {
            note(format_args!("{name} was changed on the way, and so differs from a new run"));
        }
        for (name, inner) in runs.iter().filter_map(|run| Some((&run.name, run.scored_box()?))) {
            note(format_args!(
                "{name} is too large to score in full, so its scores are of {inner}"
            ));
        }
        let unfinished = unfinished.len();
        if out.wants_json {
            out.json(&SweepJson { sweep: path.display().to_string(), runs, summary })?;
        } else {
            out.table(SummaryTable::new(&summary).rows())?;
            writeln!(out, "\nEvery measure is in {}", path.join("summary.csv").display())?;
            writeln!(out, "This table is beside it, in summary.md and summary.tex")?;
        }
        out.flush()?;
        let failure =
            Failure(format!("unfinished runs: {unfinished}; sweep again to go on with them"));
        if unfinished > 0 { Err(failure.into()) } else { Ok(()) }
    }
}

fn share_out(
    machine: &Machine,
    program: PathBuf,
    asked: Option<NonZeroUsize>,
    jobs: usize,
) -> Launcher {
    let jobs = NonZeroUsize::new(jobs).unwrap_or(NonZeroUsize::MIN);
    let at_once = asked.unwrap_or(machine.threads()).min(jobs);
    let threads = (machine.threads().get() / at_once).max(1);
    let memory = machine.memory() / at_once.get() as u64;
    let mut launcher = Launcher::new(program, at_once);
    launcher.arguments = vec![format!("--threads={threads}"), format!("--memory={memory}")];
    launcher
}

fn write_plan(out: &mut Output, jobs: &[Job], script: Option<String>) -> io::Result<()> {
    let runs: Vec<_> = jobs.iter().map(|job| job.name.as_str()).collect();
    match script {
        script if out.wants_json => out.json(&PlanJson { runs, script }),
        Some(script) => write!(out, "{script}"),
        None => runs.iter().try_for_each(|name| writeln!(out, "{name}")),
    }
}
