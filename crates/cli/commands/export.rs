use std::{io::Write, path::PathBuf};

use anyhow::Result;
use chomp_learner::Device;
use chomp_runs::PlayerOptions;
use serde_json::json;

use super::Context;
use crate::render::scores::marked_name;

/// Write a network's weights as safetensors, for PyTorch and others
#[derive(clap::Args)]
#[command(after_help = "Example: chomp export runs/quick --out quick.safetensors")]
pub struct Export {
    /// A run folder, a checkpoint or `pretrained`
    player: PathBuf,
    /// The file, which must be new [default: NAME.safetensors after the player]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Export {
    pub fn run(self, Context { out, machine }: &mut Context) -> Result<()> {
        let name = self.player.file_name().unwrap_or("network".as_ref());
        let path =
            self.out.unwrap_or_else(|| PathBuf::from(name).with_added_extension("safetensors"));
        let lab = machine.lab(machine.solver(), Device::Cpu)?;
        let entrant = lab.entrant(&self.player, &PlayerOptions::default())?;
        lab.export(&entrant, &path)?;
        let (file, supervised) = (path.display().to_string(), entrant.is_supervised());
        if out.wants_json {
            let provenance = entrant.provenance();
            return Ok(out.json(
                &json!({"file": file, "supervised": supervised, "provenance": provenance}),
            )?);
        }
        Ok(writeln!(out, "Wrote the network of {} to {file}", marked_name(&entrant))?)
    }
}
