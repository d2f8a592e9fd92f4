//! Deciding a family: by its tables where two chains grow, and otherwise by looking for a counterexample.

use std::fmt;

use chomp_proofs::{Certificate, Claim, Flaw, Formula, Plan, Tables};
use chomp_rules::{MAX_SIDE, Outcome, Position};

use crate::{Solver, SolverError};

/// The search ends before the shapes inside all of its members are this many, which take seconds.
const MOST_SHAPES: u64 = 4_000_000_000;
const MOST_MEMBERS: usize = 1 << 16;
/// Tables that take longer than this, in nanoseconds, are made only if the search finds nothing.
const SLOW_TABLES: u64 = 10_000_000_000;

/// Whether every member of a family is lost.
#[derive(Clone, Debug)]
pub enum Decision {
    /// Every member is, as these tables show. The checker has agreed.
    Proved(Box<Tables>),
    /// This is the member with the fewest cells that is won.
    Refuted(Position),
    /// More than two chains grow, and no theorem applies.
    Unknown {
        /// So many of the smallest members were solved, and are lost.
        tested: usize,
    },
}

impl Decision {
    /// `proved`, `refuted` or `unknown`.
    pub fn status(&self) -> &'static str {
        match self {
            Self::Proved(_) => "proved",
            Self::Refuted(_) => "refuted",
            Self::Unknown { .. } => "unknown",
        }
    }

    /// The smallest member that is won, if one is known.
    pub fn counterexample(&self) -> Option<&Position> {
        if let Self::Refuted(won) = self { Some(won) } else { None }
    }
}

impl fmt::Display for Decision {
    /// The reason.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved(tables) => {
                write!(f, "every member is lost, by the periodicity of {}", tables.class())
            }
            Self::Refuted(won) => {
                write!(f, "the position {won} is won, and is the smallest such member")
            }
            Self::Unknown { tested } => write!(
                f,
                "more than two chains grow, and no theorem covers that. Its {tested} smallest members are lost"
            ),
        }
    }
}

impl Solver {
    /// Proves or refutes that every member of a family is lost.
    pub fn prove(&self, formula: &Formula) -> Result<Decision, SolverError> {
        let Some(plan) = Plan::for_formula(formula) else { return self.search(formula) };
        if plan.cost() > SLOW_TABLES
            && let refuted @ Decision::Refuted(_) = self.search(formula)?
        {
            return Ok(refuted);
        }
        let tables = self.tables(&plan)?;
        let won = tables.smallest_won(formula).map_err(|_| SolverError::PastLimit {
            job: format!("deciding {formula}"),
            limit: format!("{MAX_SIDE} rows and columns for its smallest member that is won"),
        })?;
        if let Some(won) = won {
            return Ok(Decision::Refuted(won));
        }
        self.certify(&tables, formula.clone().into())?;
        Ok(Decision::Proved(Box::new(tables)))
    }

    /// The certificate of a claim that some tables bear out, once the checker has accepted it.
    pub fn certify(&self, tables: &Tables, claim: Claim) -> Result<Certificate, SolverError> {
        self.budget().check("the tables and their certificate", 2.0 * tables.bytes() as f64)?;
        let certificate = tables.certificate(claim);
        self.flaw_in(&certificate)?.map_or(Ok(certificate), |flaw| Err(SolverError::Unproved(flaw)))
    }

    /// Runs the checker, under the monitor. A certificate without a flaw is valid.
    pub fn flaw_in(&self, certificate: &Certificate) -> Result<Option<Flaw>, SolverError> {
        let parts = certificate.parts();
        let watch =
            self.watch(&format!("checking {parts} tables"), parts as u64, certificate.bytes())?;
        // The error is a flaw, or `None` for an interruption.
        match certificate.watched_check(|done| watch.advance(done).map_err(|_| None)) {
            Ok(()) => Ok(None),
            Err(flaw) => flaw.map(Some).ok_or(SolverError::Interrupted),
        }
    }

    fn search(&self, formula: &Formula) -> Result<Decision, SolverError> {
        let mut outline: Option<Position> = None;
        let mut members = formula
            .members()
            .take(MOST_MEMBERS)
            .take_while(|member| {
                let wider = outline
                    .as_ref()
                    .map_or_else(|| member.clone(), |outline| outline.union(member));
                let outline = outline.insert(wider);
                self.ranking(outline).is_ok_and(|ranking| ranking.positions() <= MOST_SHAPES)
            })
            .fuse();
        let mut tested = 0;
        loop {
            // Most false families fail early, so each batch is half as large as all before it.
            let batch: Vec<_> = members.by_ref().take(tested / 2 + 1).collect();
            let solutions = match self.solve_all(&batch) {
                Err(error) if error.is_too_large() => Vec::new(),
                other => other?,
            };
            match solutions.iter().position(|solution| solution.outcome == Outcome::Win) {
                Some(index) => return Ok(Decision::Refuted(batch[index].clone())),
                None if solutions.is_empty() => return Ok(Decision::Unknown { tested }),
                None => tested += batch.len(),
            }
        }
    }
}
