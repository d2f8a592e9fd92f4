//! Questions of one kind, which take turns.

use std::sync::{Arc, Mutex};

use axum::{
    Json,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use chomp_context::Context;
use serde::Serialize;

use super::{
    EngineFailure, locked,
    progress::{Progress, Step},
};

pub struct Lane {
    context: Context,
    turn: Arc<tokio::sync::Mutex<()>>,
    latest: Mutex<Arc<Progress>>,
}

/// A request's future is dropped when its browser stops waiting.
struct AbandonOnDrop(Arc<Progress>);

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        self.0.abandon();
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
                Err(cause) if cause.is::<EngineFailure>() => {
                    (StatusCode::BAD_GATEWAY, cause.to_string()).into_response()
                }
                Err(cause) => (StatusCode::BAD_REQUEST, cause.to_string()).into_response(),
            }
        });
        done.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }

    /// The steps of the work that has the turn, if any has.
    pub fn progress(&self) -> Option<Vec<Step>> {
        self.turn.try_lock().is_err().then(|| locked(&self.latest).steps())
    }
}
