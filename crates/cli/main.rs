//! `chomp`: arguments in, text out.

mod allocator;
mod commands;
mod duel;
mod exit;
mod explore;
mod input;
mod interrupt;
mod jobs;
mod machine;
mod new_file;
mod proof_files;
mod render;

use std::io::{self, Write};

use clap::{Parser, error::ErrorKind};

use crate::{
    commands::{Command, Session},
    machine::Machine,
    render::output::{Format, Output},
};

/// Learn Chomp by self-play, and score it against an exact solver.
#[derive(Parser)]
#[command(name = "chomp", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten, next_help_heading = "Common options")]
    format: Format,
    #[command(flatten)]
    machine: Machine,
}

fn main() {
    allocator::keep_within_limits();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error)
            if error.use_stderr()
                && error.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            exit::now(exit::misused(&error))
        }
        Err(error) => error.exit(),
    };
    let status = run(cli).map_or_else(|error| exit::report(&error), |()| exit::SUCCEEDED);
    // A command that failed may have left part of a line.
    let _ = io::stdout().flush();
    exit::now(status)
}

fn run(cli: Cli) -> anyhow::Result<()> {
    machine::check_ulimit()?;
    interrupt::listen()?;
    render::notes::show();
    render::heartbeat::start()?;
    let mut session = Session { out: Output::new(cli.format), machine: cli.machine };
    cli.command.run(&mut session)?;
    Ok(session.out.flush()?)
}
