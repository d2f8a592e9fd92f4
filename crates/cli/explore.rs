//! The `explore` page and its questions, for this machine's own browser and no one else.

use std::{io, net::TcpListener, sync::Arc};

use axum::{
    Json, Router,
    extract::{Query, Request, State},
    http::{HeaderValue, StatusCode, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use chomp_runs::Explorer;
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::interrupt;

const LONGEST_ADDRESS: usize = 20_000;
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'";

struct Shared {
    explorer: Explorer,
    port: u16,
    /// One question of each kind at a time, so that a slow search for mistakes blocks no view.
    viewing: Arc<Semaphore>,
    searching: Arc<Semaphore>,
}

#[derive(Deserialize)]
struct Question {
    player: usize,
    iteration: u32,
    #[serde(default)]
    position: String,
}

pub fn serve(listener: TcpListener, explorer: Explorer) -> io::Result<()> {
    let [viewing, searching] = [1, 1].map(|permits| Arc::new(Semaphore::new(permits)));
    let shared =
        Arc::new(Shared { explorer, port: listener.local_addr()?.port(), viewing, searching });
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    let routes = Router::new()
        .route("/", file("text/html; charset=utf-8", include_str!("explore/index.html")))
        .route("/app.js", file("text/javascript; charset=utf-8", include_str!("explore/app.js")))
        .route("/style.css", file("text/css; charset=utf-8", include_str!("explore/style.css")))
        .route("/api/players", get(players))
        .route("/api/view", get(view))
        .route("/api/mistakes", get(mistakes))
        .layer(middleware::from_fn_with_state(shared.clone(), guard))
        .with_state(shared);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })
}

/// Another site can make a browser send requests here, even under a name of its own.
fn is_foreign(request: &Request, our_port: u16) -> bool {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let is_ours = |host: &str| {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        ["127.0.0.1", "localhost"].contains(&name) && port == our_port.to_string()
    };
    // A link from elsewhere may open the page, but only the page may ask questions.
    let may_ask = request.uri().path() == "/"
        || matches!(text("sec-fetch-site"), None | Some("same-origin" | "none"));
    !(may_ask
        && text("host").is_some_and(is_ours)
        && text("origin").is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_ours)))
}

async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let mut response = if is_foreign(&request, shared.port) {
        (StatusCode::FORBIDDEN, "only this machine's own page may ask").into_response()
    } else if request.uri().to_string().len() > LONGEST_ADDRESS {
        let cause = format!("an address has a limit of {LONGEST_ADDRESS} bytes");
        (StatusCode::URI_TOO_LONG, cause).into_response()
    } else {
        next.run(request).await
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

async fn players(State(shared): State<Arc<Shared>>) -> Response {
    Json(shared.explorer.exhibits()).into_response()
}

async fn view(State(shared): State<Arc<Shared>>, Query(asked): Query<Question>) -> Response {
    answer(shared.viewing.clone(), move || {
        let view = shared.explorer.view(asked.player, asked.iteration, asked.position.parse()?)?;
        Ok(Json(view).into_response())
    })
    .await
}

async fn mistakes(State(shared): State<Arc<Shared>>, Query(asked): Query<Question>) -> Response {
    answer(shared.searching.clone(), move || {
        Ok(Json(&*shared.explorer.mistakes(asked.player, asked.iteration)?).into_response())
    })
    .await
}

/// The work keeps its turn even if the browser stops waiting for it.
async fn answer(
    turns: Arc<Semaphore>,
    work: impl FnOnce() -> anyhow::Result<Response> + Send + 'static,
) -> Response {
    let turn = turns.acquire_owned().await;
    let done = tokio::task::spawn_blocking(move || {
        let result = work();
        drop(turn);
        interrupt::exit_if_requested();
        result
    });
    match done.await {
        Ok(Ok(response)) => response,
        Ok(Err(cause)) => (StatusCode::BAD_REQUEST, cause.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
