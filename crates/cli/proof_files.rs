//! What `prove`, `classify` and `check` do with a proof: write it out.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use chomp_proofs::{Certificate, Tables, ThreeChains};

use crate::render::progress::note;

#[derive(clap::Args)]
pub struct ProofFiles {
    /// Write the certificate, which `check` reads
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the proof as one file of Lean 4
    #[arg(long, value_name = "FILE")]
    lean: Option<PathBuf>,
}

impl ProofFiles {
    pub fn only_lean(lean: Option<PathBuf>) -> Self {
        Self { out: None, lean }
    }

    /// Before the work begins: only an earlier proof is ever written over.
    pub fn refuse_other_files(&self) -> Result<()> {
        ensure!(self.out.is_none() || self.out != self.lean, "--out and --lean name one file");
        self.out.iter().try_for_each(|path| refuse_other_file(path, &Certificate::OPENINGS))?;
        self.lean.iter().try_for_each(|path| refuse_other_file(path, &[Tables::LEAN_OPENING]))
    }

    pub fn note_no_proof(&self) {
        for path in self.out.iter().chain(&self.lean) {
            let is_filled = path.metadata().is_ok_and(|file| file.len() > 0);
            let left = if is_filled { ", and still holds an earlier proof" } else { "" };
            note(format_args!("There is no proof, so {} was not written{left}.", path.display()));
        }
    }

    pub fn write(&self, certificate: &Certificate) -> Result<()> {
        if let Some(path) = &self.out {
            chomp_runs::write_whole(path, |file| certificate.write(file))?;
        }
        if let Some(path) = &self.lean {
            chomp_runs::write_whole(path, |file| certificate.write_lean(file))?;
        }
        Ok(())
    }

    pub fn write_theorem(&self, class: ThreeChains) -> Result<()> {
        ensure!(
            self.out.is_none(),
            "{class} has no tables for --out to write; --lean writes its proof"
        );
        if let Some(path) = &self.lean {
            chomp_runs::write_whole(path, |file| class.write_lean(file))?;
        }
        Ok(())
    }
}

/// Refuses a file that does not begin in one of these ways, which are equally long.
fn refuse_other_file(path: &Path, openings: &[&str]) -> Result<()> {
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    ensure!(folder.is_none_or(Path::is_dir), "cannot save to {path:?}: its folder does not exist");
    let may_replace = || -> io::Result<bool> {
        let mut first = String::new();
        File::open(path)?.take(openings[0].len() as u64).read_to_string(&mut first)?;
        Ok(first.is_empty() || openings.contains(&&*first))
    };
    ensure!(
        !path.exists() || path.is_file() && may_replace().unwrap_or(false),
        "cannot save to {path:?}: something other than a proof is there"
    );
    Ok(())
}
