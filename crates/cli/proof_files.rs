//! What `prove` and `classify` do with a proof: check it, and write it out.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use chomp_proofs::{Certificate, Claim, Flaw, Tables};
use chomp_solver::Solver;

use crate::{exit::Failure, render::progress::note};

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

    /// Nothing is called proved until the checker agrees.
    pub fn check_and_write(&self, solver: &Solver, tables: &Tables, claim: Claim) -> Result<()> {
        solver.budget().check("the tables and their certificate", 2.0 * tables.bytes() as f64)?;
        let certificate = tables.certificate(claim);
        if let Some(flaw) = flaw_in(&certificate, solver)? {
            return Err(
                Failure(format!("the checker rejects the prover's certificate: {flaw}")).into()
            );
        }
        if let Some(path) = &self.out {
            chomp_runs::write_whole(path, |file| certificate.write(file))?;
        }
        if let Some(path) = &self.lean {
            chomp_runs::write_whole(path, |file| tables.write_lean(certificate.claim(), file))?;
        }
        Ok(())
    }
}

pub fn flaw_in(certificate: &Certificate, solver: &Solver) -> Result<Option<Flaw>> {
    let parts = certificate.parts();
    let watch =
        solver.watch(&format!("checking {parts} tables"), parts as u64, certificate.bytes())?;
    let checked: Result<()> = certificate.watched_check(|done| Ok(watch.advance(done)?));
    checked.err().map(anyhow::Error::downcast).transpose()
}
