//! A row for each position that was scored.

use chomp_judge::{Row, game_lengths};
use chomp_rules::{Coords, Game, Outcome, Rules, Written};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Lab;
/// The lengths of games take a walk over the whole board, which past this size is left out.
const MOST_POSITIONS_FOR_LENGTHS: u64 = 100_000_000;

/// What a player did in one position. `docs/json.md` explains the fields.
#[derive(Debug, Serialize)]
pub struct PositionRow {
    pub position: Value,
    pub bite: Value,
    pub won: bool,
    pub correct: Option<bool>,
    pub hard: Option<bool>,
    pub illegal: bool,
    pub winning_bites: Value,
    pub rank: Option<usize>,
    pub distance: Option<u32>,
    pub length: Option<u16>,
    /// The position as people write it.
    #[serde(skip)]
    pub written: String,
}

pub(super) struct RowMaker<'a, G> {
    /// The game, and the length of play from each of its positions.
    lengths: Option<(&'a G, Vec<u16>)>,
    coords: Coords,
}

impl<'a, G: Game> RowMaker<'a, G> {
    pub fn new(lab: &Lab, game: Option<&'a G>, coords: Coords) -> Self {
        let most =
            MOST_POSITIONS_FOR_LENGTHS.min(lab.context().memory().0 / size_of::<u16>() as u64);
        let game = game.filter(|game| game.state_count() <= most);
        Self { lengths: game.map(|game| (game, game_lengths(game))), coords }
    }

    pub fn row<R: Rules<Written = G::Written, Move = G::Move>>(
        &self,
        grade: Row<R>,
    ) -> PositionRow {
        let Row { written: position, chosen, winning, best_ranked, .. } = &grade;
        let (won, label) =
            (grade.outcome == Outcome::Win, |step| json!(position.label(step, self.coords)));
        let best = best_ranked.map_or_else(|| winning.clone(), |(_, step)| vec![step]);
        let length = |(game, lengths): &(&G, Vec<u16>)| {
            Some(lengths[game.rank(game.read(position)?).index()])
        };
        PositionRow {
            position: json!(position),
            bite: chosen.map_or(Value::Null, label),
            won,
            correct: won.then_some(grade.keeps_win),
            hard: grade.is_hard,
            illegal: chosen.is_none() && position.moves().next().is_some(),
            winning_bites: position.sorted(winning, self.coords).into_iter().map(label).collect(),
            rank: best_ranked.map(|(place, _)| place + 1),
            distance: best.into_iter().filter_map(|best| position.distance((*chosen)?, best)).min(),
            length: self.lengths.as_ref().and_then(length),
            written: position.to_string(),
        }
    }
}
