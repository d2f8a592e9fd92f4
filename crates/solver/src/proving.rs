//! Deciding a family: by a theorem where one applies, and otherwise by looking for a counterexample.

use std::{fmt, time::Duration};

use chomp_proofs::{Certificate, Claim, Flaw, Formula, Plan, Tables, ThreeChainFamily};
use chomp_rules::{Fault, MAX_SIDE, Position};

use crate::{SearchEnd, Solver, SolverError};

/// Costs are guesses, in nanoseconds. Tables this quick are worth making for replies, or for a check.
pub(crate) const QUICK_TABLES: u64 = 100_000_000;
/// Slower tables than this are made only if a search finds nothing.
const SLOW_TABLES: u64 = 10_000_000_000;

/// Whether every member of a family is lost.
#[derive(Debug)]
pub enum Ruling {
    /// Every member is. The checker has accepted this, with any replies that it has.
    Proved(Box<Certificate>),
    /// This is the member with the fewest cells that is won.
    Refuted(Position),
    /// No theorem applies, and a search found no member that is won.
    Unknown {
        /// So many of the smallest members were solved, and are lost.
        tested: usize,
        /// The cells of the last of them.
        cells: u64,
        /// Why it went no further.
        end: SearchEnd,
    },
}

impl Ruling {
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

    /// The proof, if there is one.
    pub fn certificate(&self) -> Option<&Certificate> {
        if let Self::Proved(certificate) = self { Some(certificate) } else { None }
    }

    /// Whether the monitor cut the search short.
    pub fn is_interrupted(&self) -> bool {
        matches!(self, Self::Unknown { end: SearchEnd::Interrupted, .. })
    }
}

impl fmt::Display for Ruling {
    /// The reason.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Proved(certificate) => match certificate.class() {
                Some(class) => write!(f, "every member is lost, by the periodicity of {class}"),
                None => write!(f, "every member is lost, by the theorem of three chains"),
            },
            Self::Refuted(won) => {
                write!(f, "the position {won} is won, and is the smallest such member")
            }
            Self::Unknown { tested, cells, end } => {
                write!(f, "more than two chains grow, and no theorem covers that. ")?;
                match tested {
                    0 => write!(f, "No member was solved before {end}"),
                    1 => write!(f, "Its smallest member is lost. Then {end}"),
                    _ => write!(
                        f,
                        "Its {tested} smallest members, of up to {cells} cells, are lost. Then {end}"
                    ),
                }
            }
        }
    }
}

impl Solver {
    /// Proves or refutes that every member of a family is lost. Where no theorem applies, it
    /// looks for a member that is won for as long as `search_time`.
    pub fn decide(&self, formula: &Formula, search_time: Duration) -> Result<Ruling, SolverError> {
        if let Some(ruling) = self.decide_quickly(formula)? {
            return Ok(ruling);
        }
        match (self.search(formula, search_time)?, Plan::for_formula(formula)) {
            (unknown, Some(_)) if unknown.is_interrupted() => Err(SolverError::Interrupted),
            (Ruling::Unknown { .. }, Some(plan)) => self.by_tables(formula, &plan),
            (ruling, _) => Ok(ruling),
        }
    }

    /// The ruling of a theorem, if one applies that takes seconds at most.
    pub fn decide_quickly(&self, formula: &Formula) -> Result<Option<Ruling>, SolverError> {
        let family = ThreeChainFamily::new(formula);
        let most_cost = if family.is_some() { QUICK_TABLES } else { SLOW_TABLES };
        match Plan::for_formula(formula).filter(|plan| plan.cost() <= most_cost) {
            Some(plan) => self.by_tables(formula, &plan).map(Some),
            None => family.map(|family| self.by_three_chains(formula, family)).transpose(),
        }
    }

    /// The certificate of a claim that some tables bear out, once the checker has accepted it.
    pub fn certify(&self, tables: &Tables, claim: Claim) -> Result<Certificate, SolverError> {
        let certificate = self.certificate(tables, claim)?;
        flawless(self.flaw_in(&certificate)).map(|()| certificate)
    }

    /// Runs the checker, under the monitor. A certificate without a flaw is valid.
    pub fn flaw_in(&self, certificate: &Certificate) -> Result<Option<Flaw>, SolverError> {
        self.checked(certificate, |watch| certificate.watched_check(watch))
    }

    fn by_tables(&self, formula: &Formula, plan: &Plan) -> Result<Ruling, SolverError> {
        let tables = self.tables(plan)?;
        if let Some(won) = within_limits(formula, tables.smallest_won(formula))? {
            self.check_win(&tables, formula, &won)?;
            return Ok(Ruling::Refuted(won));
        }
        let certificate = self.certificate(&tables, formula.clone().into())?;
        self.proved(match tables.strategy(formula) {
            Some(replies) => certificate.with_replies(replies),
            None => certificate,
        })
    }

    fn by_three_chains(
        &self,
        formula: &Formula,
        family: ThreeChainFamily<'_>,
    ) -> Result<Ruling, SolverError> {
        match within_limits(formula, family.smallest_won())? {
            Some(won) => self.refuted(formula, won),
            None => self.proved(Certificate::of_three_chains(formula.clone())),
        }
    }

    pub(crate) fn search(&self, formula: &Formula, time: Duration) -> Result<Ruling, SolverError> {
        let (lost, end) = self.first_won_within(formula.members(), time)?;
        let (tested, cells) = (lost.len(), lost.last().map_or(0, Position::cells));
        match end {
            SearchEnd::Won(won) => self.refuted(formula, won),
            end => Ok(Ruling::Unknown { tested, cells, end }),
        }
    }

    fn proved(&self, certificate: Certificate) -> Result<Ruling, SolverError> {
        flawless(self.flaw_in(&certificate))?;
        Ok(Ruling::Proved(Box::new(certificate)))
    }

    /// Has the checker confirm a win that was found without tables, if tables for it are quick to make.
    fn refuted(&self, formula: &Formula, won: Position) -> Result<Ruling, SolverError> {
        let plan = Plan::around(&won).into_iter().min_by_key(Plan::cost);
        if let Some(plan) = plan.filter(|plan| plan.cost() <= QUICK_TABLES) {
            self.check_win(&self.tables(&plan)?, formula, &won)?;
        }
        Ok(Ruling::Refuted(won))
    }

    fn check_win(
        &self,
        tables: &Tables,
        formula: &Formula,
        won: &Position,
    ) -> Result<(), SolverError> {
        let certificate = self.certificate(tables, formula.clone().into())?;
        flawless(self.checked(&certificate, |watch| certificate.watched_check_of_win(won, watch)))
    }

    fn certificate(&self, tables: &Tables, claim: Claim) -> Result<Certificate, SolverError> {
        self.budget().check("the tables and their certificate", 2.0 * tables.bytes() as f64)?;
        Ok(tables.certificate(claim))
    }

    fn checked(
        &self,
        certificate: &Certificate,
        check: impl FnOnce(&dyn Fn(u64) -> Checked) -> Checked,
    ) -> Result<Option<Flaw>, SolverError> {
        let parts = certificate.parts();
        let watch =
            self.watch(&format!("checking {parts} tables"), parts as u64, certificate.bytes())?;
        match check(&|done| watch.advance(done).map_err(|_| None)) {
            Ok(()) => Ok(None),
            Err(flaw) => flaw.map(Some).ok_or(SolverError::Interrupted),
        }
    }
}

/// The error is a flaw, or `None` for an interruption.
type Checked = Result<(), Option<Flaw>>;

fn flawless(checked: Result<Option<Flaw>, SolverError>) -> Result<(), SolverError> {
    checked?.map_or(Ok(()), |flaw| Err(SolverError::Unproved(flaw)))
}

fn within_limits<T>(formula: &Formula, won: Result<T, Fault>) -> Result<T, SolverError> {
    won.map_err(|_| SolverError::PastLimit {
        job: format!("deciding {formula}"),
        limit: format!("{MAX_SIDE} rows and columns for its smallest member that is won"),
    })
}
