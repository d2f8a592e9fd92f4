//! What a group's player is, and how it was trained.

use chomp_learner::{Body, Method};
use chomp_rules::Board;
use serde::Serialize;

use crate::RunConfig;

#[derive(Serialize)]
pub(super) struct Training {
    method: Method,
    /// `None` for a method that has no use for one.
    body: Option<Body>,
    is_network: bool,
    weights: Option<usize>,
    board: String,
    within: Option<Board>,
    start_from: Option<String>,
    /// The fewest and the most of any seed.
    iterations: [Option<u32>; 2],
}

impl Training {
    pub fn new(config: &RunConfig, weights: Option<usize>, iterations: &[u32]) -> Self {
        let has_body = !matches!(config.method, Method::MemoryOnly | Method::External);
        let body = has_body.then_some(config.network.body);
        Self {
            method: config.method,
            body,
            is_network: body.is_some_and(|body| body != Body::Table),
            weights,
            board: config.board.to_string(),
            within: config.train_within,
            start_from: config.start_from.clone(),
            iterations: [iterations.iter().min(), iterations.iter().max()]
                .map(Option::<&_>::copied),
        }
    }
}
