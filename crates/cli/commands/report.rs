use std::{io::Write, path::PathBuf};

use anyhow::Result;
use chomp_learner::Device;
use chomp_runs::ReportRequest;
use serde_json::json;

use super::Session;
use crate::{input::Playing, render::progress::note};

/// Write one HTML page about runs or sweeps, and save its plots as SVG
#[derive(clap::Args)]
#[command(after_help = "Example: chomp report runs/quick --out quick.html")]
pub struct WriteReport {
    /// Run folders, or sweep folders. They may still be training
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The page [default: report.html in the first folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the rules and the laws, which take most of the time
    #[arg(long)]
    no_rules: bool,
    /// Plot the error with each of these numbers of simulations a move; 0 alone skips that plot
    #[arg(long, default_value = "0,4,16", value_name = "LIST", value_delimiter = ',', value_parser = Playing::simulations_parser())]
    simulations: Vec<u32>,
    /// Score the search on this many random positions, or on all of a board that has no more
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    samples: u32,
}

impl WriteReport {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        out.refuse_coords_on_a_page()?;
        let Self { folders, out: target, no_rules, simulations, samples } = self;
        let target = target.unwrap_or_else(|| folders[0].join("report.html"));
        let request = ReportRequest { folders, target, has_rules: !no_rules, simulations, samples };
        let paths = machine.lab(Device::Cpu)?.report(&request)?;
        let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        if out.wants_json {
            return Ok(out.json(&json!({"report": paths[0], "plots": paths[1..]}))?);
        }
        note("Wrote the report and its plots:");
        Ok(paths.iter().try_for_each(|path| writeln!(out, "{path}"))?)
    }
}
