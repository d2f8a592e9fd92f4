//! A position of any game, with all that the page says about it.

use chomp_rules::Outcome;
use serde::Serialize;

/// What the page draws. Positions and bites are text, as people write them.
#[derive(Debug, Serialize)]
pub struct Scene {
    pub(super) board: String,
    /// The board, as an address names it.
    pub(super) board_key: String,
    /// The bar that was asked for, if the position did not fit it.
    pub(super) grown_from: Option<String>,
    pub(super) is_bar: bool,
    /// Whether each cell's name is its row and column, as in a bar or in Nim.
    pub(super) is_grid: bool,
    pub(super) rules: &'static str,
    pub(super) notation: &'static str,
    /// A network's fingerprint.
    pub(super) weights: Option<String>,
    pub(super) position: String,
    /// `None` if the position is too large to solve while the page waits.
    pub(super) outcome: Option<Outcome>,
    pub(super) is_over: bool,
    /// The player's choice, unless the game is over or `exact` would take too long.
    pub(super) bite: Option<String>,
    /// Whether an engine or a file gave scores that cannot be shown as a policy.
    pub(super) has_misshapen_scores: bool,
    pub(super) rows: Vec<Vec<SceneCell>>,
    /// In a box, the layer of each row: the numbers with which its cells' names begin.
    pub(super) layers: Vec<Vec<u32>>,
}

#[derive(Debug, Serialize)]
pub(super) struct SceneCell {
    pub name: String,
    pub poison: bool,
    /// In a relative, the other elements that go with it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub above: Vec<String>,
    /// `None` for the poison, and for what is eaten.
    pub bite: Option<SceneBite>,
}

/// What comes of a bite.
#[derive(Debug, Serialize)]
pub(super) struct SceneBite {
    pub leaves: String,
    /// The probability that the player gives it.
    pub share: Option<f32>,
    /// `None` if that is not known.
    pub wins: Option<bool>,
    pub answer: Option<Refutation>,
}

/// The reply that refutes a bite.
#[derive(Debug, Serialize)]
pub(super) struct Refutation {
    pub bite: String,
    pub leaves: String,
}
