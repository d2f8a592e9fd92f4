//! What `prove` and `classify` do with a proof: write it out.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use chomp_proofs::{Certificate, Tables};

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
    /// Before the work begins: only an earlier proof is ever written over.
    pub fn refuse_other_files(&self) -> Result<()> {
        ensure!(self.out.is_none() || self.out != self.lean, "--out and --lean name one file");
        for (path, opening) in
            [(&self.out, Certificate::OPENING), (&self.lean, Tables::LEAN_OPENING)]
        {
            let Some(path) = path else { continue };
            let folder = path.parent().filter(|folder| *folder != Path::new(""));
            ensure!(
                folder.is_none_or(Path::is_dir),
                "cannot save to {path:?}: its folder does not exist"
            );
            let may_replace = || -> io::Result<bool> {
                let mut first = Vec::new();
                File::open(path)?.take(opening.len() as u64).read_to_end(&mut first)?;
                Ok(first.is_empty() || first == opening.as_bytes())
            };
            ensure!(
                !path.exists() || path.is_file() && may_replace().unwrap_or(false),
                "cannot save to {path:?}: something other than a proof is there"
            );
        }
        Ok(())
    }

    pub fn note_no_proof(&self) {
        for path in self.out.iter().chain(&self.lean) {
            note(format_args!("There is no proof, so {} was not written.", path.display()));
        }
    }

    pub fn write(&self, tables: &Tables, certificate: &Certificate) -> Result<()> {
        if let Some(path) = &self.out {
            chomp_runs::write_whole(path, |file| certificate.write(file))?;
        }
        if let Some(path) = &self.lean {
            chomp_runs::write_whole(path, |file| tables.write_lean(certificate.claim(), file))?;
        }
        Ok(())
    }
}
