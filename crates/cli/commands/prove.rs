use std::{collections::BTreeMap, io::Write, time::Duration};

use anyhow::Result;
use chomp_judge::ProofReply;
use chomp_proofs::WrittenFormula;
use chomp_solver::SolverError;
use serde_json::json;

use super::Session;
use crate::{interrupt::Hold, proof_files::ProofFiles};

/// Prove that every member of a family is lost, or find the smallest that is won
#[derive(clap::Args)]
#[command(after_help = "Example: chomp prove '2k+5, 3, 3, 2, 1^(2k)' --lean family.lean")]
pub struct Prove {
    /// Row lengths with up to three letters, in which ^ repeats a row. A range may follow:
    /// '(a, a-1) for a >= 1'
    formula: String,
    /// Where no theorem applies, look for a member that is won for this long
    #[arg(long, value_name = "S", default_value = "10", value_parser = duration)]
    seconds: Duration,
    #[command(flatten)]
    files: ProofFiles,
}

fn duration(seconds: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(seconds.parse()?)?)
}

impl Prove {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let written: WrittenFormula = self.formula.parse()?;
        self.files.refuse_other_files()?;
        // Held to the end, so that an interrupted search still says how far it got.
        let (formula, _hold) = (&written.formula, Hold::new());
        let ruling = machine.solver().decide(formula, self.seconds)?;
        match ruling.certificate() {
            Some(certificate) => self.files.write(certificate)?,
            None => self.files.note_no_proof(),
        }
        let replies = ruling.certificate().and_then(|certificate| certificate.replies());
        let replies: Option<Vec<_>> = replies.map(|all| all.iter().map(ProofReply::from).collect());
        if out.wants_json {
            let least: BTreeMap<_, _> =
                written.ranges.iter().map(|range| (range.letter, range.least)).collect();
            out.json(&json!({
                "formula": formula,
                "least_values": least,
                "status": ruling.status(),
                "counterexample": ruling.counterexample(),
                "reason": ruling.to_string(),
                "replies": replies,
            }))?;
        } else {
            written.shifts().try_for_each(|shift| writeln!(out, "{shift}"))?;
            writeln!(out, "{formula}: {}: {ruling}.", ruling.status())?;
            for ProofReply { bite, reply, .. } in replies.iter().flatten() {
                writeln!(out, "  To {bite}, reply {reply}")?;
            }
        }
        out.flush()?;
        if ruling.is_interrupted() { Err(SolverError::Interrupted.into()) } else { Ok(()) }
    }
}
