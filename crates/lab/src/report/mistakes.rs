//! A player's smallest mistakes, in words and drawings.

use chomp_judge::{Mistake, Scorecard};
use chomp_posets::Relative;
use chomp_rules::Coords;
use serde::Serialize;
use serde_json::Value;

use crate::AnyBoard;

pub(super) const SHOWN: usize = 5;

/// It reads "In `position` it `played`, but `winning` wins".
#[derive(Serialize)]
pub(super) struct DrawnMistake {
    position: String,
    played: String,
    winning: String,
    drawing: String,
}

pub(super) fn drawn(board: &AnyBoard, card: &Scorecard) -> Vec<DrawnMistake> {
    let drawn = |mistake: &Mistake| {
        let Mistake { place, played, winning, picture, bite, winning_bites, .. } = mistake.clone();
        let (played, winning) = match board.relative() {
            Some(Relative::Nim(_)) => {
                let winning = Vec::from_iter(winning_bites.iter().map(cut)).join(" or ");
                (format!("cuts {}", cut(&bite)), format!("cutting {winning}"))
            }
            _ => (format!("bites {played}"), winning),
        };
        DrawnMistake { position: place, played, winning, drawing: picture }
    };
    card.findings(Coords::Standard).iter().flat_map(|found| &found.mistakes).map(drawn).collect()
}

/// In Nim, the bite `7,2` would be read as taking two counters, and it leaves one.
fn cut(label: &Value) -> String {
    format!("heap {} down to {}", label[0], label[1].as_u64().unwrap_or(1) - 1)
}
