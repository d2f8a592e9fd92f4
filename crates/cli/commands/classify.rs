use std::io::Write;

use anyhow::Result;
use chomp_proofs::{Classification, Pattern, Plan, ThreeChains};
use serde_json::json;

use super::Session;
use crate::proof_files::ProofFiles;

/// List every lost position in which two or three chains are free, with a proof
#[derive(clap::Args)]
#[command(after_help = "Example: chomp classify 'a,b,5,3' --out proof.json")]
pub struct Classify {
    /// Two rows (a,b,5,3), a row and a column (a,4,4,4,1^b), two columns (4,4,2^a,1^b), or three
    /// chains (a,b,1^c and a,b,2,1^c)
    pattern: String,
    #[command(flatten)]
    files: ProofFiles,
}

impl Classify {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        self.files.refuse_other_files()?;
        if let Ok(class) = self.pattern.parse::<ThreeChains>() {
            self.files.write_theorem(class)?;
            if out.wants_json {
                return Ok(
                    out.json(&json!({"pattern": class.to_string(), "theorem": class.theorem()}))?
                );
            }
            return Ok(writeln!(out, "{}", class.theorem())?);
        }
        let (pattern, solver): (Pattern, _) = (self.pattern.parse()?, machine.solver());
        let tables = solver.tables(&Plan::for_pattern(&pattern))?;
        let classification = tables.classify(&pattern);
        self.files.write(&solver.certify(&tables, classification.clone().into())?)?;
        let Classification { period, exceptions, families, .. } = classification;
        if out.wants_json {
            return Ok(out.json(
                &json!({"pattern": pattern, "period": period, "exceptions": exceptions, "families": families}),
            )?);
        }
        match period {
            Some(period) => writeln!(
                out,
                "The lost positions of {pattern} have period {period}. These are all of them."
            )?,
            None => writeln!(
                out,
                "Finitely many positions of {pattern} are lost. These are all of them."
            )?,
        }
        if !families.is_empty() {
            writeln!(out, "\nFamilies, for any whole k from 0: {}", families.len())?;
            families.iter().try_for_each(|family| writeln!(out, "  {family}"))?;
        }
        writeln!(out, "\nSingle positions: {}", exceptions.len())?;
        Ok(exceptions.iter().try_for_each(|lost| writeln!(out, "  {lost}"))?)
    }
}
