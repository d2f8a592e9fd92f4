use std::{io::Write, path::PathBuf};

use anyhow::{Result, anyhow};
use chomp_learner::Device;
use chomp_runs::{ConfigSource, quoted};
use serde_json::json;

use super::Session;
use crate::new_file::NewFile;

/// Write out a starter config, or one that is fitted to a board, to edit
#[derive(clap::Args)]
#[command(after_help = format!(
    "Starters: {}\n\nExample: chomp init 9x12 --out mine.toml",
    ConfigSource::starters(),
))]
pub struct Init {
    /// A starter, or a board such as 9x12 or 3x3x4
    #[arg(default_value = "quick")]
    name: String,
    /// Fit the config to this board, even if a starter has its name
    #[arg(long, conflicts_with = "name")]
    board: Option<String>,
    /// The file, which must be new [default: NAME.toml]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Init {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let source = match &self.board {
            Some(board) => ConfigSource::fitted(board, out.coords, &machine.lab(Device::Cpu)?)?,
            None => ConfigSource::built_in(&self.name, out.coords, &machine.lab(Device::Cpu)?)
                .ok_or_else(|| anyhow!("{:?} is {}", self.name, ConfigSource::neither()))??,
        };
        let by_name = || format!("{}.toml", source.stem.to_ascii_lowercase().display()).into();
        let (path, text) = (self.out.unwrap_or_else(by_name), source.file.text());
        let mut file = NewFile::begin(&path)?;
        file.write_all(text.as_bytes()).map_err(|cause| file.unwritable(cause))?;
        file.finish()?;
        if out.wants_json {
            return Ok(out.json(&json!({"file": path.display().to_string()}))?);
        }
        Ok(writeln!(
            out,
            "Wrote {}. Edit it, and then run: chomp train {}",
            path.display(),
            quoted(&path)
        )?)
    }
}
