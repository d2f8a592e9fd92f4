//! The `explore` page and its questions, for this machine's own browser, or one that is tunnelled to it.

use std::{io, net::TcpListener, sync::Arc};

use axum::{
    Json, Router,
    extract::{Query, Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use chomp_runs::Explorer;
use serde::Deserialize;
use tokio::sync::Semaphore;

use crate::interrupt;

const LONGEST_ADDRESS: usize = 20_000;
const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'";

struct Shared {
    explorer: Explorer,
    /// Names beside the loopback ones.
    allowed_hosts: Vec<String>,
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

pub fn serve(
    listener: TcpListener,
    explorer: Explorer,
    allowed_hosts: Vec<String>,
) -> io::Result<()> {
    let [viewing, searching] = [1, 1].map(|permits| Arc::new(Semaphore::new(permits)));
    let shared = Arc::new(Shared { explorer, allowed_hosts, viewing, searching });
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

/// A host's name in lower case, without its port.
pub fn host_name(host: &str) -> Result<String, &'static str> {
    let host = host.parse::<Authority>().ok().filter(|host| !host.as_str().contains(['@', '*']));
    host.map(|host| host.host().to_lowercase())
        .ok_or("write a host's name alone, such as hub.example.org")
}

/// Another site can make a browser send requests here, even under a name of its own.
fn is_foreign(request: &Request, allowed: &[String]) -> bool {
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let is_allowed = |host: &str| host_name(host).is_ok_and(|name| allowed.contains(&name));
    // A tunnel changes the port, and a proxy may put its own name in either header.
    let is_ours = |host: &str| {
        host_name(host).is_ok_and(|name| LOOPBACK.contains(&name.as_str())) || is_allowed(host)
    };
    let is_same = |origin: &str| match origin.split_once("://") {
        Some((scheme, host)) => scheme == "http" && Some(host) == text("host") || is_allowed(host),
        None => false,
    };
    // A link from elsewhere may open the page, but only the page may ask questions.
    let may_ask = request.uri().path() == "/"
        || matches!(text("sec-fetch-site"), None | Some("same-origin" | "none"));
    !(may_ask && text("host").is_some_and(is_ours) && text("origin").is_none_or(is_same))
}

async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let mut response = if is_foreign(&request, &shared.allowed_hosts) {
        (
            StatusCode::FORBIDDEN,
            "only this machine's own page may ask; behind a proxy, see --allow-host",
        )
            .into_response()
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
