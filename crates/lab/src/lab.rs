use std::sync::{Arc, Mutex, PoisonError};

use chomp_context::Context;
use chomp_learner::{Device, Workers};
use chomp_posets::{PosetGame, Relative};
use chomp_solver::Solver;

use crate::LabError;

/// The solver and the workers with which players are trained and judged, in one [`Context`].
#[derive(Clone, Debug)]
pub struct Lab {
    pub(crate) solver: Solver,
    pub(crate) workers: Workers,
    /// The latest relative, so that a command numbers and solves it once.
    numbered: Arc<Mutex<Option<PosetGame>>>,
}

impl Lab {
    /// A lab in the solver's context, whose networks run on a device.
    pub fn new(solver: Solver, device: Device) -> Result<Self, LabError> {
        let workers = Workers::of(solver.context().clone(), device)?;
        Ok(Self { solver, workers, numbered: Arc::default() })
    }

    /// This lab, on another device.
    pub(crate) fn on(&self, device: Device) -> Result<Self, LabError> {
        Ok(Self { workers: Workers::of(self.context().clone(), device)?, ..self.clone() })
    }

    /// This lab, for work that is followed and cancelled by itself.
    pub fn with_context(&self, context: Context) -> Self {
        Self { solver: self.solver.with_context(context), ..self.clone() }
    }

    /// Its solver.
    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// Its threads, its memory limit and its monitor.
    pub fn context(&self) -> &Context {
        self.solver.context()
    }

    /// Numbers a relative's positions, unless they are too many.
    pub fn relative(&self, relative: &Relative) -> Result<PosetGame, LabError> {
        let mut latest = self.numbered.lock().unwrap_or_else(PoisonError::into_inner);
        let known = latest.take().filter(|game| game.relative() == relative);
        Ok(latest.insert(known.map_or_else(|| PosetGame::new(relative, &self.solver), Ok)?).clone())
    }
}
