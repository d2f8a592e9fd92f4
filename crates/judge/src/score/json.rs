//! Scores as JSON: what the commands print, and what a run keeps.

use std::collections::BTreeMap;

use chomp_rules::Coords;
use serde::Serialize;

use crate::{Defeat, Findings, Mistake, Scorecard, Tally};

/// Who a player is, and what help it has had.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// Its name.
    pub name: String,
    /// How it learned, if it did.
    pub method: Option<String>,
    /// The kind of its network, if it has one.
    pub body: Option<String>,
    /// The number of that network's weights.
    pub weights: Option<usize>,
    /// Whether it was trained on a solver's labels.
    pub supervised: bool,
    /// Its simulations of tree search for each move.
    pub simulations: u32,
}

/// A player's scores, with the keys that `docs/json.md` lists.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreJson {
    player: String,
    board: String,
    method: Option<String>,
    body: Option<String>,
    weights: Option<usize>,
    supervised: bool,
    simulations: u32,
    samples: Option<u32>,
    listed: Option<u64>,
    unanswered: u64,
    illegal_answers: u64,
    saved_answers: u64,
    accuracy: Option<f64>,
    accuracy_interval: Option<[f64; 2]>,
    classic_share: Option<f64>,
    hard_accuracy: Option<f64>,
    hard_accuracy_interval: Option<[f64; 2]>,
    hard_top_5: Option<f64>,
    hard_top_20: Option<f64>,
    outside_box: Option<String>,
    outside_accuracy: Option<f64>,
    outside_hard_accuracy: Option<f64>,
    certified_positions: Option<f64>,
    won_positions: u64,
    wrong_positions: u64,
    rectangles: Option<Rectangles>,
    p_positions: Option<RecognitionJson>,
    paper: Option<Paper>,
    by_cells: Vec<Row>,
    by_rows: Vec<Row>,
    mistakes: Vec<Mistake>,
    beaten_by: Option<Defeat>,
}

#[derive(Clone, Debug, Serialize)]
struct ShareJson {
    correct: u64,
    total: u64,
    share: Option<f64>,
    interval: Option<[f64; 2]>,
}

impl ShareJson {
    fn new(tally: Tally, is_sampled: bool) -> Self {
        let interval = is_sampled.then(|| tally.interval());
        Self { correct: tally.correct, total: tally.total, share: tally.share(), interval }
    }
}

#[derive(Clone, Debug, Serialize)]
struct Row {
    count: u64,
    #[serde(flatten)]
    accuracy: ShareJson,
}

fn rows<K: Copy + Into<u64>>(tallies: &BTreeMap<K, Tally>, is_sampled: bool) -> Vec<Row> {
    let row = |(&count, &tally): (&K, _)| Row {
        count: count.into(),
        accuracy: ShareJson::new(tally, is_sampled),
    };
    tallies.iter().map(row).collect()
}

#[derive(Clone, Debug, Serialize)]
struct Rectangles {
    total: u64,
    opening_correct: u64,
    certified: Option<usize>,
    uncertified: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize)]
struct RecognitionJson {
    precision: ShareJson,
    recall: ShareJson,
}

#[derive(Clone, Debug, Serialize)]
struct Paper {
    perfect_game: bool,
    moves: ShareJson,
    sampled_states: ShareJson,
}

impl ScoreJson {
    /// The JSON of a player's scores on the board of this name.
    pub fn new(player: Identity, board: String, card: &Scorecard, coords: Coords) -> Self {
        let Scorecard { profile, openings, paper, samples, listing, .. } = card;
        let (findings, is_sampled) = (card.findings(coords), samples.is_some());
        let uncertified = |found: &Findings| {
            found
                .starts
                .iter()
                .filter(|start| !start.certified)
                .map(|start| start.name.clone())
                .collect()
        };
        Self {
            player: player.name,
            board,
            method: player.method,
            body: player.body,
            weights: player.weights,
            supervised: player.supervised,
            simulations: player.simulations,
            samples: *samples,
            listed: listing.map(|listing| listing.scored),
            unanswered: listing.map_or(0, |listing| listing.unanswered),
            illegal_answers: card.illegal_answers,
            saved_answers: card.saved_answers,
            accuracy: profile.accuracy.share().or(listing.is_none().then_some(1.0)),
            accuracy_interval: is_sampled.then(|| profile.accuracy.interval()),
            classic_share: profile.classic().and_then(Tally::share),
            hard_accuracy: profile.hard.and_then(Tally::share),
            hard_accuracy_interval: profile.hard.filter(|_| is_sampled).map(Tally::interval),
            hard_top_5: profile.hard_top.and_then(|top| top.five.share()),
            hard_top_20: profile.hard_top.and_then(|top| top.twenty.share()),
            outside_box: profile.outside.map(|outside| coords.write_board(outside.inner)),
            outside_accuracy: profile.outside.and_then(|outside| outside.accuracy.share()),
            outside_hard_accuracy: profile.outside.and_then(|outside| outside.hard.share()),
            certified_positions: findings.map(|found| found.certified.share().unwrap_or(1.0)),
            won_positions: profile.accuracy.total,
            wrong_positions: profile.accuracy.wrong(),
            rectangles: listing.is_none().then(|| Rectangles {
                total: openings.total,
                opening_correct: openings.correct,
                certified: findings.map(|_| card.certified_starts()),
                uncertified: findings.map(uncertified),
            }),
            p_positions: profile.lost.map(|lost| RecognitionJson {
                precision: ShareJson::new(lost.precision, is_sampled),
                recall: ShareJson::new(lost.recall, is_sampled),
            }),
            paper: paper.map(|paper| Paper {
                perfect_game: paper.is_perfect_game(),
                moves: ShareJson::new(paper.game, false),
                sampled_states: ShareJson::new(paper.states, false),
            }),
            by_cells: rows(&profile.by_cells, is_sampled),
            by_rows: rows(&profile.by_rows, is_sampled),
            mistakes: findings.map(|found| found.mistakes.clone()).unwrap_or_default(),
            beaten_by: findings.and_then(|found| found.defeat.clone()),
        }
    }
}
