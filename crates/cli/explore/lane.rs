//! Questions of one kind, which take turns.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use chomp_context::{Context, Job, Monitor};
use serde::Serialize;
use serde_json::{Value, json};

pub struct Lane {
    context: Context,
    turn: Arc<tokio::sync::Mutex<()>>,
    latest: Mutex<Arc<Progress>>,
}

/// How far the work on one question has come.
#[derive(Debug, Default)]
struct Progress {
    is_abandoned: AtomicBool,
    /// The name of the present step, and its parts.
    step: Mutex<Option<(String, u64)>>,
    done: AtomicU64,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Monitor for Progress {
    fn is_cancelled(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    fn begin(&self, job: &Job) {
        self.task(&job.name, 0, job.steps);
    }

    fn advance(&self, done: u64) {
        self.done.store(done, Relaxed);
    }

    fn task(&self, name: &str, done: u64, parts: u64) {
        self.advance(done);
        *locked(&self.step) = Some((name.to_owned(), parts));
    }
}

/// A request's future is dropped when its browser stops waiting.
struct AbandonOnDrop(Arc<Progress>);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        self.0.is_abandoned.store(true, Relaxed);
    }
}

impl Lane {
    pub fn new(context: Context) -> Self {
        Self { context, turn: Arc::default(), latest: Mutex::default() }
    }

    /// Abandoned work keeps its turn until it has stopped.
    pub async fn answer<T: Serialize>(
        &self,
        work: impl FnOnce(&Context) -> anyhow::Result<T> + Send + 'static,
    ) -> Response {
        let (turn, progress) = (self.turn.clone().lock_owned().await, Arc::<Progress>::default());
        *locked(&self.latest) = progress.clone();
        let context = self.context.clone().with_monitor(progress.clone());
        let _abandon = AbandonOnDrop(progress);
        let done = tokio::task::spawn_blocking(move || {
            let result = work(&context);
            drop(turn);
            crate::interrupt::exit_if_requested();
            match result {
                Ok(answer) => Json(answer).into_response(),
                Err(cause) => (StatusCode::BAD_REQUEST, cause.to_string()).into_response(),
            }
        });
        done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }

    /// The step of the work that has the turn, if any has, and the share of it that is done.
    pub fn progress(&self) -> Option<Value> {
        let latest = self.turn.try_lock().is_err().then(|| locked(&self.latest).clone())?;
        let (step, parts) = locked(&latest.step).clone()?;
        let share = (parts > 0).then(|| latest.done.load(Relaxed) as f64 / parts as f64);
        Some(json!({"step": step, "share": share}))
    }
}
