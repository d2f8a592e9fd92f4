use std::sync::Arc;

use chomp_context::{Context, Job, MemoryBudget, Watch};
use chomp_rules::{Board, Coords, Position, Ranking};

use crate::{
    Instructions, SolverError, Tablebase,
    sieve::{self, Sieve, Stretch},
    three_rows::ThreeRows,
};

/// The exact solver, and what it may use.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    context: Context,
    instructions: Instructions,
    table: Option<Arc<Tablebase>>,
}

impl Solver {
    /// A solver that keeps to a context's threads and memory, and reports to its monitor.
    pub fn new(context: Context) -> Self {
        Self { context, ..Self::default() }
    }

    /// This solver, in another context.
    pub fn with_context(&self, context: Context) -> Self {
        Self { context, ..self.clone() }
    }

    /// Its context, for other jobs to run in as well.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Limits the vector instructions.
    pub fn with_instructions(self, instructions: Instructions) -> Self {
        Self { instructions, ..self }
    }

    /// Looks up whatever `table` covers, and computes only the rest.
    pub fn with_table(self, table: Tablebase) -> Self {
        Self { table: Some(Arc::new(table)), ..self }
    }

    /// The tablebase, if there is one.
    pub fn table(&self) -> Option<&Tablebase> {
        self.table.as_deref()
    }

    pub(crate) fn table_for(&self, position: &Position) -> Option<&Tablebase> {
        self.table().filter(|table| table.covers(position.bounds()))
    }

    /// The memory limit of its context.
    pub fn budget(&self) -> MemoryBudget {
        self.context.memory()
    }

    /// Begins a job of so many steps and bytes in its context.
    pub fn watch(&self, name: &str, steps: u64, bytes: u64) -> Result<Watch<'_>, SolverError> {
        self.begin(&Job { name: name.to_owned(), steps, bytes })
    }

    /// The ranking of the shapes inside `outline`, if there is any hope of sieving them.
    pub(crate) fn ranking(&self, outline: &Position) -> Result<Ranking, SolverError> {
        // The top row's shadow alone has about a bit for every shape of the rows below.
        let least_bytes = |corner: &Board| {
            let share = f64::from(corner.rows()) / f64::from(corner.rows() + corner.cols());
            (corner.approximate_positions() * share / 16.0).min(f64::MAX)
        };
        let name = job_name(outline);
        let past = |limit: String| SolverError::PastLimit { job: name.clone(), limit };
        if outline.bounds().rows() > sieve::MOST_ROWS {
            return Err(past(format!("{} cells on a position's shorter side", sieve::MOST_ROWS)));
        }
        self.budget()
            .check(&name, outline.corners().iter().map(least_bytes).fold(0.0, f64::max))?;
        self.budget().check(&name, ranking_bytes(outline) as f64)?;
        Ranking::new(outline).map_err(|_| past("2^62 shapes inside a position".to_owned()))
    }

    /// A sieve and its job, if they fit the memory with `beside` bytes of the caller's.
    pub(crate) fn plan<'a>(
        &self,
        ranking: &'a Ranking,
        beside: u64,
    ) -> Result<(Sieve<'a>, Job), SolverError> {
        let beside = beside.saturating_add(ranking_bytes(ranking.outline()));
        let sieve = Sieve::new(ranking, self.instructions.level(), self.context.threads().get());
        let bytes = sieve.memory(self.budget().0.saturating_sub(beside)).saturating_add(beside);
        let job = self.job(ranking.outline(), ranking.positions() + 1, bytes)?;
        Ok((sieve, job))
    }

    pub(crate) fn job(
        &self,
        outline: &Position,
        steps: u64,
        bytes: u64,
    ) -> Result<Job, SolverError> {
        let name = job_name(outline);
        self.budget().check(&name, bytes as f64)?;
        Ok(Job { name, steps, bytes })
    }

    pub(crate) fn begin(&self, job: &Job) -> Result<Watch<'_>, SolverError> {
        Ok(self.context.begin(job)?)
    }

    /// Sieves the shapes of a ranking, for a caller that holds `beside` bytes of its own.
    pub(crate) fn sieve(
        &self,
        ranking: &Ranking,
        beside: u64,
        mut report: impl FnMut(&Stretch),
    ) -> Result<(), SolverError> {
        let (sieve, job) = self.plan(ranking, beside)?;
        let watch = self.begin(&job)?;
        sieve.run(None, |stretch| {
            report(&stretch);
            Ok(watch.advance(stretch.end().0)?)
        })
    }

    /// Reports the rows of each P-position inside an outline of at most three rows, in no order.
    pub(crate) fn recur(
        &self,
        outline: &Position,
        beside: u64,
        report: impl FnMut([u32; 3]),
    ) -> Result<(), SolverError> {
        let recurrence = ThreeRows::new(outline);
        let watch =
            self.begin(&self.job(outline, recurrence.steps(), recurrence.memory() + beside)?)?;
        recurrence.run(self.instructions.level(), report, |done| Ok(watch.advance(done)?))
    }
}

/// A count for each cell, and as much again, twice over, while it is built and cut into tiles.
fn ranking_bytes(outline: &Position) -> u64 {
    outline.cells() * 3 * size_of::<u64>() as u64
}

fn job_name(outline: &Position) -> String {
    const MOST_CORNERS_NAMED: usize = 24;
    if outline.corners().len() > MOST_CORNERS_NAMED {
        return format!("solving a position inside {}", outline.bounds());
    }
    format!("solving {}", Coords::Standard.write_position(outline))
}

/// Whether to transpose a position first: the solver is faster and leaner on fewer rows.
pub(crate) fn is_tall(position: &Position) -> bool {
    position.bounds().rows() > position.bounds().cols()
}

/// The position or its transpose, whichever has fewer rows.
pub(crate) fn laid_flat(position: &Position) -> Position {
    if is_tall(position) { position.transposed() } else { position.clone() }
}
