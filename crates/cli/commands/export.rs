use std::{
    ffi::OsStr,
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use chomp_learner::{Device, ExportFormat, WeightLayout};
use chomp_runs::PlayerOptions;
use serde_json::json;

use super::Session;
use crate::render::scores::marked_name;

/// Write a network as an ONNX model, or its weights as safetensors
#[derive(clap::Args)]
#[command(after_help = "Example: chomp export runs/resnet-6x7 --out player.onnx")]
pub struct Export {
    /// A run folder, a checkpoint or `pretrained`
    player: PathBuf,
    /// A new .onnx or .safetensors file [default: NAME.safetensors after the player]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For safetensors: which way round a linear layer's weights are [default: torch]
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
        let format = format_of(&path, self.layout)?;
        let lab = machine.lab(Device::Cpu)?;
        let player = lab.player(&self.player, &PlayerOptions::default())?;
        player.export(&path, format)?;
        let file = path.display().to_string();
        if out.wants_json {
            let (format, layout) = match format {
                ExportFormat::Onnx => ("onnx", None),
                ExportFormat::Safetensors(WeightLayout::Burn) => ("safetensors", Some("burn")),
                ExportFormat::Safetensors(WeightLayout::Torch) => ("safetensors", Some("torch")),
            };
            return Ok(out.json(&json!({
                "file": file,
                "format": format,
                "layout": layout,
                "supervised": player.is_supervised(),
                "provenance": player.provenance(),
            }))?);
        }
        Ok(writeln!(out, "Wrote the network of {} to {file}", marked_name(&player))?)
    }
}

/// The format that a file's extension names. With none, it is safetensors.
fn format_of(path: &Path, layout: Option<LayoutFlag>) -> Result<ExportFormat> {
    let extension = path.extension().map(OsStr::to_string_lossy).map(|text| text.to_lowercase());
    Ok(match (extension.as_deref(), layout) {
        (Some("onnx"), None) => ExportFormat::Onnx,
        (Some("onnx"), Some(_)) => bail!("--layout is for safetensors, and does nothing for ONNX"),
        (Some("safetensors") | None, Some(LayoutFlag::Burn)) => {
            ExportFormat::Safetensors(WeightLayout::Burn)
        }
        (Some("safetensors") | None, _) => ExportFormat::Safetensors(WeightLayout::Torch),
        (Some(other), _) => bail!("export writes .onnx and .safetensors files, and not .{other}"),
    })
}
