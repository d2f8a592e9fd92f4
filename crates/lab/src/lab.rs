use chomp_learner::Workers;
use chomp_solver::{MemoryBudget, Solver};

/// The solver, the threads and the memory with which players are trained and judged.
#[derive(Debug)]
pub struct Lab {
    pub(crate) solver: Solver,
    pub(crate) workers: Workers,
    pub(crate) budget: MemoryBudget,
}

impl Lab {
    /// A lab that keeps within the solver's memory limit.
    pub fn new(solver: Solver, workers: Workers) -> Self {
        Self { budget: solver.budget(), solver, workers }
    }

    /// That limit.
    pub fn budget(&self) -> MemoryBudget {
        self.budget
    }
}
