//! Long work runs on a thread of its own. The caller's thread waits without the GIL, watches for
//! Ctrl-C, and makes the calls back into Python, which so keep their thread's state.

use std::{
    num::NonZeroUsize,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use chomp_context::{Context, Interrupted, MemoryBudget, Monitor};
use chomp_learner::Device;
use chomp_runs::Lab;
use chomp_solver::Solver;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

use crate::failure::Fallible;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// Measuring the memory takes longer than a small job does.
const BETWEEN_MEASUREMENTS: Duration = Duration::from_millis(20);

#[derive(Default)]
struct Limits {
    context: Context,
    is_memory_set: bool,
    measured: Option<Instant>,
}

fn limits() -> MutexGuard<'static, Limits> {
    static LIMITS: LazyLock<Mutex<Limits>> = LazyLock::new(Mutex::default);
    LIMITS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What [`configure`] has set. Otherwise the memory is what the rest of the program has left free.
fn context() -> Context {
    let Limits { context, is_memory_set, measured } = &mut *limits();
    if !*is_memory_set && measured.is_none_or(|then| then.elapsed() > BETWEEN_MEASUREMENTS) {
        *context = context.clone().with_memory(MemoryBudget::available(context.threads()).0);
        *measured = Some(Instant::now());
    }
    context.clone()
}

pub fn solver() -> Solver {
    Solver::new(context())
}

pub fn lab(solver: &Solver) -> Fallible<Lab> {
    Ok(Lab::new(solver.clone(), Device::Cpu)?)
}

#[pyfunction]
pub fn configure(threads: Option<NonZeroUsize>, memory: Option<u64>) {
    let Limits { context, is_memory_set, .. } = &mut *limits();
    if let Some(threads) = threads {
        *context = context.clone().with_threads(threads);
    }
    if let Some(bytes) = memory {
        (*context, *is_memory_set) = (context.clone().with_memory(bytes), true);
    }
}

/// Set once nobody waits for a job, which is then to stop.
#[derive(Debug, Default)]
struct Abandoned(AtomicBool);

impl Monitor for Abandoned {
    fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

type Call = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// A job's way back to the thread that waits for it.
#[derive(Clone, Debug)]
pub struct Caller(Sender<Call>, Arc<Abandoned>);

impl Caller {
    /// If `call` raises, that exception ends the whole job, as itself.
    pub fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Interrupted> {
        let (answer, answered) = mpsc::channel();
        // Nobody is there to receive these after an interruption.
        let _ = self.0.send(Box::new(move |py| call(py).map(|value| drop(answer.send(value)))));
        answered.recv().map_err(|_| {
            self.1.0.store(true, Ordering::Relaxed);
            Interrupted
        })
    }
}

/// At Ctrl-C, or at an exception in a call, the job is left to find that nobody waits for it.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(&Solver, &Caller) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    serve(py, job, false)
}

/// Runs a job that has something to save. After an exception it is waited for, until a second one.
pub fn run_to_a_safe_point<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(&Solver, &Caller) -> Fallible<T> + Send + 'static,
) -> PyResult<T> {
    serve(py, job, true)
}

fn serve<T: Send + 'static>(
    py: Python<'_>,
    job: impl FnOnce(&Solver, &Caller) -> Fallible<T> + Send + 'static,
    waits: bool,
) -> PyResult<T> {
    let abandoned = Arc::new(Abandoned::default());
    let solver = Solver::new(context().with_monitor(abandoned.clone()));
    let (caller, mut calls) = mpsc::channel();
    let caller = Caller(caller, abandoned.clone());
    let worker = thread::Builder::new().spawn(move || job(&solver, &caller))?;
    let answered = answer(py, &mut calls);
    // A network that outlives its job must not find itself cancelled.
    abandoned.0.fetch_or(answered.is_err(), Ordering::Relaxed);
    if waits && answered.is_err() {
        // Saving may take calls of its own.
        answer(py, &mut calls)?;
    }
    answered?;
    Ok(worker.join().map_err(|_| PyRuntimeError::new_err("chomp_lab met a fault of its own"))??)
}

/// Makes a job's calls until it ends.
fn answer(py: Python<'_>, calls: &mut Receiver<Call>) -> PyResult<()> {
    loop {
        let inbox = &mut *calls;
        match py.detach(move || inbox.recv_timeout(BETWEEN_LOOKS)) {
            Ok(call) => call(py)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
        py.check_signals()?;
    }
}
