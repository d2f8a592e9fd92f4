use std::{io::Write, path::PathBuf};

use anyhow::Result;
use chomp_learner::Device;

use serde_json::json;

use super::Session;
use crate::render::progress::note;

/// Write one HTML page about runs or sweeps, and save its plots as SVG
#[derive(clap::Args)]
#[command(after_help = "Example: chomp report runs/quick --out quick.html")]
pub struct WriteReport {
    /// Run folders, or sweep folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The page [default: report.html in the first folder]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Skip the mining of rules, which takes most of the time
    #[arg(long)]
    no_rules: bool,
}

impl WriteReport {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        out.refuse_coords_on_a_page()?;
        let target = self.out.unwrap_or_else(|| self.folders[0].join("report.html"));
        let paths = machine.lab(Device::Cpu)?.report(&self.folders, &target, !self.no_rules)?;
        let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        if out.wants_json {
            return Ok(out.json(&json!({"report": paths[0], "plots": paths[1..]}))?);
        }
        note("Wrote the report and its plots:");
        Ok(paths.iter().try_for_each(|path| writeln!(out, "{path}"))?)
    }
}
