use std::io::Write;

use anyhow::Result;
use chomp_judge::Reply;
use chomp_proofs::Formula;
use chomp_solver::Decision;
use serde_json::json;

use super::Context;
use crate::proof_files::ProofFiles;

/// Prove that every member of a family is lost, or find the smallest that is won
#[derive(clap::Args)]
#[command(after_help = "Example: chomp prove '2k+5, 3, 3, 2, 1^(2k)' --lean family.lean")]
pub struct Prove {
    /// Row lengths, in which each letter is any whole number from 0 and ^ repeats a row
    formula: String,
    #[command(flatten)]
    files: ProofFiles,
}

impl Prove {
    pub fn run(self, Context { out, machine }: &mut Context) -> Result<()> {
        let (formula, solver): (Formula, _) = (self.formula.parse()?, machine.solver());
        self.files.refuse_other_files()?;
        let decision = solver.prove(&formula)?;
        let mut replies: Option<Vec<Reply>> = None;
        let reason = match &decision {
            Decision::Proved(tables) => {
                self.files.check_and_write(&solver, tables, formula.clone().into())?;
                replies =
                    tables.strategy(&formula).map(|all| all.iter().map(Reply::from).collect());
                format!("every member is lost, by the periodicity of {}", tables.class())
            }
            Decision::Refuted(won) => format!("{won} is won, and is the smallest such member"),
            Decision::Unknown { tested } => format!(
                "more than two chains grow, and no theorem covers that. Its {tested} smallest members are lost"
            ),
        };
        if !matches!(decision, Decision::Proved(_)) {
            self.files.note_no_proof();
        }
        if out.wants_json {
            return Ok(out.json(&json!({
                "formula": formula,
                "status": decision.status(),
                "counterexample": decision.counterexample(),
                "reason": reason,
                "replies": replies,
            }))?);
        }
        writeln!(out, "{formula}: {}: {reason}.", decision.status())?;
        for Reply { bite, reply, .. } in replies.iter().flatten() {
            writeln!(out, "  To {bite}, reply {reply}")?;
        }
        Ok(())
    }
}
