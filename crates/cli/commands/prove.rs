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
        if let Decision::Proved(tables) = &decision {
            self.files.write(tables, &tables.certificate(formula.clone().into()))?;
            replies = tables.strategy(&formula).map(|all| all.iter().map(Reply::from).collect());
        } else {
            self.files.note_no_proof();
        }
        if out.wants_json {
            return Ok(out.json(&json!({
                "formula": formula,
                "status": decision.status(),
                "counterexample": decision.counterexample(),
                "reason": decision.to_string(),
                "replies": replies,
            }))?);
        }
        writeln!(out, "{formula}: {}: {decision}.", decision.status())?;
        for Reply { bite, reply, .. } in replies.iter().flatten() {
            writeln!(out, "  To {bite}, reply {reply}")?;
        }
        Ok(())
    }
}
