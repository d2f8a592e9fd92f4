use std::{
    io::Write,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Result, anyhow};
use chomp_learner::Device;
use chomp_runs::PlayerOptions;
use serde_json::json;

use super::Session;
use crate::{
    explore::{self, Explorer},
    input::{PLAYER_HELP, any_board, seconds},
    render::silence::HeartbeatPause,
};

/// Serve a page, on this machine only, to play against a player, and to see why a bite wins
#[derive(clap::Args)]
#[command(after_help = "Example: chomp explore runs/quick pretrained")]
pub struct Explore {
    #[arg(default_value = "pretrained", value_name = "PLAYER", help = PLAYER_HELP)]
    players: Vec<PathBuf>,
    /// The board to start on: 4x7, 3x3x3, "divisor 720", "nim 1,3,5" or "poset FILE"
    /// [default: a network's own, or 8x10]
    #[arg(long)]
    board: Option<String>,
    /// How long an exec: player may take over an answer [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The port; with 0, any that is free
    #[arg(long, default_value_t = 8471)]
    port: u16,
    /// Also answer under this name, for a proxy such as a notebook's
    #[arg(long, value_name = "NAME", value_parser = explore::host_name)]
    allow_host: Vec<String>,
}

impl Explore {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        out.refuse_coords_on_a_page()?;
        let board = self.board.map(|text| any_board(&text, out.coords)).transpose()?;
        let lab = machine.lab(Device::Cpu)?;
        let options = PlayerOptions { timeout: self.timeout, ..PlayerOptions::default() };
        let explorer = Explorer::new(lab, &self.players, &options, board.as_ref())?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(|cause| {
            anyhow!("cannot listen on port {}: {cause}; try --port 0", self.port)
        })?;
        // Any user of this machine can reach the port, and must not spend an engine's money.
        let token = explorer.has_engine().then(|| format!("/{:032x}", rand::random::<u128>()));
        let root = token.unwrap_or_default();
        let url = format!("http://{}{root}/", listener.local_addr()?);
        if out.wants_json {
            out.json(&json!({"url": url}))?;
        } else {
            writeln!(out, "Open {url} in a browser. Ctrl-C stops it.")?;
        }
        out.flush()?;
        let _pause = HeartbeatPause::new();
        Ok(explore::serve(listener, root, explorer, self.allow_host)?)
    }
}
