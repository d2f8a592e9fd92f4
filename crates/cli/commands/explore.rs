use std::{
    io::Write,
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
};

use anyhow::{Result, anyhow};
use chomp_learner::Device;
use chomp_runs::Explorer;
use serde_json::json;

use super::Context;
use crate::explore;

/// Serve a page, on this machine only, that shows networks beside the exact solver
#[derive(clap::Args)]
#[command(after_help = "Example: chomp explore runs/quick pretrained")]
pub struct Explore {
    /// Run folders, checkpoints or `pretrained`
    #[arg(default_value = "pretrained", value_name = "PLAYER")]
    players: Vec<PathBuf>,
    /// The port; with 0, any that is free
    #[arg(long, default_value_t = 8471)]
    port: u16,
}

impl Explore {
    pub fn run(self, Context { out, machine }: &mut Context) -> Result<()> {
        let explorer = Explorer::new(machine.lab(machine.solver(), Device::Cpu)?, &self.players)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).map_err(|cause| {
            anyhow!("cannot listen on port {}: {cause}; try --port 0", self.port)
        })?;
        let url = format!("http://{}/", listener.local_addr()?);
        if out.wants_json {
            out.json(&json!({"url": url}))?;
        } else {
            writeln!(out, "Open {url} in a browser. Ctrl-C stops it.")?;
        }
        out.flush()?;
        Ok(explore::serve(listener, explorer)?)
    }
}
