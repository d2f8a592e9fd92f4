use std::{fs::File, io::Write, path::PathBuf};

use anyhow::{Result, anyhow};
use chomp_input::read_text;
use chomp_proofs::Certificate;
use serde_json::json;

use super::Session;
use crate::{exit::Failure, proof_files::ProofFiles};

const MOST_MEGABYTES: u64 = 2_000;
/// The bytes, the text twice over as its line ends are mended, and the tables.
const BYTES_A_BYTE: f64 = 4.0;

/// Check a certificate of `prove` or `classify`
#[derive(clap::Args)]
#[command(after_help = "Example: chomp check proof.json")]
pub struct Check {
    /// The certificate
    file: PathBuf,
    /// If it is valid, write it as one file of Lean 4
    #[arg(long, value_name = "OUT")]
    lean: Option<PathBuf>,
}

impl Check {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let (solver, files) = (machine.solver(), ProofFiles::only_lean(self.lean));
        files.refuse_other_files()?;
        let read = || -> Result<Certificate> {
            let file = File::open(&self.file)?;
            solver.budget().check("reading it", BYTES_A_BYTE * file.metadata()?.len() as f64)?;
            // A pipe has no length.
            let file = solver.budget().metered(file, |bytes| BYTES_A_BYTE as usize * bytes.len());
            Ok(Certificate::read(&read_text(file, MOST_MEGABYTES)?)?)
        };
        let certificate =
            read().map_err(|cause| anyhow!("cannot read {:?}: {cause}", self.file))?;
        let (flaw, claim) =
            (solver.flaw_in(&certificate)?.map(|flaw| flaw.to_string()), certificate.claim());
        let replies = certificate.replies().map(<[_]>::len);
        match flaw {
            Some(_) => files.note_no_proof(),
            None => files.write(&certificate)?,
        }
        if out.wants_json {
            let (valid, claim) = (flaw.is_none(), claim.to_string());
            out.json(&json!({"valid": valid, "claim": claim, "flaw": flaw, "replies": replies}))?;
        } else if flaw.is_none() {
            writeln!(out, "Valid: {claim}.")?;
            if certificate.class().is_none() {
                writeln!(out, "That rests on the theorem of three chains, which --lean proves.")?;
            } else if replies.is_some() {
                writeln!(out, "Its replies answer every bite, and win.")?;
            }
        }
        let Some(flaw) = flaw else { return Ok(()) };
        // Even a closed pipe must not turn this into a success.
        let _ = out.flush();
        Err(Failure(format!("the certificate is not valid: {flaw}")).into())
    }
}
