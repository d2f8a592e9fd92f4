//! The `explore` page and its questions, for this machine's own browser, or one that is tunnelled to it.

use std::{io, net::TcpListener, sync::Arc};

use anyhow::Context as _;
use axum::{
    Json, Router,
    extract::{Query, Request, State},
    http::{HeaderValue, StatusCode, header, uri::Authority},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::get,
};
use chomp_context::Context;
use serde::Deserialize;
use serde_json::json;

use super::{Explorer, lane::Lane};

const LONGEST_ADDRESS: usize = 20_000;
const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const POLICY: &str = "default-src 'self'; img-src data:; frame-ancestors 'none'; base-uri 'none'";
macro_rules! scripts {
    ($($name:literal),*) => { [$((concat!("/", $name, ".js"), include_str!(concat!("page/", $name, ".js")))),*] };
}

const SCRIPTS: [(&str, &str); 18] = scripts![
    "address", "app", "board", "boards", "cells", "controls", "elements", "game", "history",
    "input", "layout", "progress", "scene", "server", "strip", "view", "window", "words"
];

struct ServerState {
    explorer: Arc<Explorer>,
    /// The path of the page itself.
    page: String,
    /// Names beside the loopback ones.
    allowed_hosts: Vec<String>,
    /// One question of each kind at a time, so that a slow search blocks no view.
    viewing: Lane,
    searching: Lane,
    proving: Lane,
}

#[derive(Deserialize)]
struct Question {
    /// A player is asked for by its name, or else by its number.
    name: Option<String>,
    player: Option<usize>,
    iteration: u32,
    board: Option<String>,
    #[serde(default)]
    position: String,
}

#[derive(Deserialize)]
struct FamilyQuestion {
    position: String,
}

impl Question {
    fn player(&self, explorer: &Explorer) -> anyhow::Result<usize> {
        match &self.name {
            Some(name) => explorer.number(name),
            None => self.player.context("give a `name` or a `player`"),
        }
    }
}

/// Every path begins with `root`, which is empty or a slash and a token.
pub fn serve(
    listener: TcpListener,
    root: String,
    explorer: Explorer,
    allowed_hosts: Vec<String>,
) -> io::Result<()> {
    let [viewing, searching, proving] = [(); 3].map(|()| Lane::new(explorer.lab.context().clone()));
    let explorer = Arc::new(explorer);
    let shared = Arc::new(ServerState {
        explorer,
        page: format!("{root}/"),
        allowed_hosts,
        viewing,
        searching,
        proving,
    });
    let at = |path: &str| format!("{root}{path}");
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(header::CONTENT_TYPE, kind)], text) })
    };
    let scripts = SCRIPTS.into_iter().fold(Router::new(), |routes, (path, text)| {
        routes.route(&at(path), file("text/javascript; charset=utf-8", text))
    });
    let routes = scripts
        .route(&at("/"), file("text/html; charset=utf-8", include_str!("page/index.html")))
        .route(&at("/style.css"), file("text/css; charset=utf-8", include_str!("page/style.css")))
        .route(&at("/boards.css"), file("text/css; charset=utf-8", include_str!("page/boards.css")))
        .route(&at("/api/players"), get(players))
        .route(&at("/api/view"), get(view))
        .route(&at("/api/scene"), get(scene))
        .route(&at("/api/family"), get(family))
        .route(&at("/api/mistakes"), get(mistakes))
        .route(&at("/api/progress"), get(progress))
        .fallback((StatusCode::NOT_FOUND, "open the whole address that chomp explore printed"))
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
fn is_foreign(request: &Request, page: &str, allowed: &[String]) -> bool {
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
    let may_ask = request.uri().path() == page
        || matches!(text("sec-fetch-site"), None | Some("same-origin" | "none"));
    !(may_ask && text("host").is_some_and(is_ours) && text("origin").is_none_or(is_same))
}

async fn guard(State(shared): State<Arc<ServerState>>, request: Request, next: Next) -> Response {
    let mut response = if is_foreign(&request, &shared.page, &shared.allowed_hosts) {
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

async fn players(State(shared): State<Arc<ServerState>>) -> Response {
    Json(&shared.explorer.opened).into_response()
}

async fn view(State(shared): State<Arc<ServerState>>, Query(asked): Query<Question>) -> Response {
    let explorer = shared.explorer.clone();
    let work = move |_: &Context| {
        explorer.view(asked.player(&explorer)?, asked.iteration, asked.position.parse()?)
    };
    shared.viewing.answer(work).await
}

async fn scene(State(shared): State<Arc<ServerState>>, Query(asked): Query<Question>) -> Response {
    let explorer = shared.explorer.clone();
    let work = move |context: &Context| {
        let (player, board) = (asked.player(&explorer)?, asked.board.as_deref());
        explorer.scene(player, asked.iteration, board, &asked.position, context)
    };
    shared.viewing.answer(work).await
}

async fn family(
    State(shared): State<Arc<ServerState>>,
    Query(asked): Query<FamilyQuestion>,
) -> Response {
    let explorer = shared.explorer.clone();
    let work = move |context: &Context| {
        Ok(explorer.family(&asked.position.parse()?, context)?.map(|family| family.to_string()))
    };
    shared.proving.answer(work).await
}

async fn mistakes(
    State(shared): State<Arc<ServerState>>,
    Query(asked): Query<Question>,
) -> Response {
    let explorer = shared.explorer.clone();
    let work = move |context: &Context| {
        let (player, board) = (asked.player(&explorer)?, asked.board.as_deref());
        Ok(json!(*explorer.mistakes(player, asked.iteration, board, context)?))
    };
    shared.searching.answer(work).await
}

async fn progress(State(shared): State<Arc<ServerState>>) -> Response {
    let (scene, mistakes) = (shared.viewing.progress(), shared.searching.progress());
    Json(json!({"scene": scene, "mistakes": mistakes})).into_response()
}
