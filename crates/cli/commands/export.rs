use std::{io::Write, path::PathBuf};

use anyhow::Result;
use chomp_learner::{Device, WeightLayout};
use chomp_runs::PlayerOptions;
use serde_json::json;

use super::Session;
use crate::render::{progress::note, scores::marked_name};

/// Write a network's weights as safetensors, for PyTorch and others
#[derive(clap::Args)]
#[command(after_help = "Example: chomp export runs/quick --layout torch --out quick.safetensors")]
pub struct Export {
    /// A run folder, a checkpoint or `pretrained`
    player: PathBuf,
    /// The file, which must be new [default: NAME.safetensors after the player]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Which way round a linear layer's weights are [default: burn]
    #[arg(long, value_enum)]
    layout: Option<LayoutFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LayoutFlag {
    /// Inputs by outputs
    Burn,
    /// Outputs by inputs, as torch.nn.Linear holds them
    Torch,
}

impl Export {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let name = self.player.file_name().unwrap_or("network".as_ref());
        let path =
            self.out.unwrap_or_else(|| PathBuf::from(name).with_added_extension("safetensors"));
        let lab = machine.lab(Device::Cpu)?;
        let player = lab.player(&self.player, &PlayerOptions::default())?;
        let (layout, layout_name) = match self.layout {
            Some(LayoutFlag::Torch) => (WeightLayout::Torch, "torch"),
            Some(LayoutFlag::Burn) | None => (WeightLayout::Burn, "burn"),
        };
        player.export(&path, layout)?;
        if self.layout.is_none() {
            note("Linear weights are [inputs, outputs]. For PyTorch, export with --layout torch.");
        }
        let (file, supervised) = (path.display().to_string(), player.is_supervised());
        if out.wants_json {
            let provenance = player.provenance();
            return Ok(out.json(
                &json!({"file": file, "supervised": supervised, "provenance": provenance, "layout": layout_name}),
            )?);
        }
        Ok(writeln!(out, "Wrote the network of {} to {file}", marked_name(&player))?)
    }
}
