//! A player's line in a report's table, and the untrained players that the runs are held against.

use chomp_judge::{Profile, Scorecard, Tally};
use chomp_rules::Board;
use serde::Serialize;

use super::{mean::Mean, section::Section};
use crate::{AnyBoard, Lab, LabError, PlayerOptions, Words};

#[derive(Serialize)]
pub(super) struct ScoreRow {
    pub name: String,
    board: String,
    pub game: Words,
    /// The board that was scored.
    pub scored: String,
    wrong: Option<Mean>,
    pub accuracy: Option<Mean>,
    classic_share: Option<String>,
    pub hard_accuracy: Option<Mean>,
    hard_top_5: Option<Mean>,
    hard_top_20: Option<Mean>,
    pub outside_accuracy: Option<Mean>,
    pub certified: Option<Mean>,
}

impl ScoreRow {
    /// The means of each seed's scores on a board, which may be only a box inside the one that was
    /// trained on.
    pub fn new(name: String, board: &AnyBoard, trained: &AnyBoard, cards: &[Scorecard]) -> Self {
        let share = |of: fn(&Profile) -> Option<Tally>| {
            Mean::share(cards.iter().map(|card| of(&card.profile)))
        };
        let wrong = |card: &Scorecard| card.profile.accuracy.wrong();
        let certified = |card: &Scorecard| card.certified_starts() as u64;
        let Scorecard { profile, openings, .. } = &cards[0];
        Self {
            name,
            board: match board == trained {
                true => board.to_string(),
                false => format!("{board}, the part of {trained} that could be scored"),
            },
            game: board.words(),
            scored: board.to_string(),
            wrong: Mean::count(cards.iter().map(wrong), profile.accuracy.total),
            accuracy: share(|profile| Some(profile.accuracy)),
            classic_share: profile.classic().and_then(Tally::rounded_down),
            hard_accuracy: share(|profile| profile.hard),
            hard_top_5: share(|profile| Some(profile.hard_top?.five)),
            hard_top_20: share(|profile| Some(profile.hard_top?.twenty)),
            outside_accuracy: share(|profile| Some(profile.outside?.accuracy)),
            certified: Mean::count(cards.iter().map(certified), openings.total),
        }
    }
}

impl Lab {
    /// `classic` on each bar and `random` on each relative, also outside each box that was trained in.
    pub(super) fn baselines(&self, sections: &[&Section]) -> Result<Vec<ScoreRow>, LabError> {
        let mut settings = Vec::<(AnyBoard, Option<Board>)>::new();
        for Section { setting, .. } in sections {
            settings.extend((!settings.contains(setting)).then(|| setting.clone()));
        }
        let baseline = |(board, outside): &(AnyBoard, Option<Board>)| {
            let name = if board.words().is_bar { "classic" } else { "random" };
            let mut player =
                self.built_in(name, PlayerOptions::default().seed).expect("it is built in");
            player.outside = *outside;
            let inner = outside.map(|inner| format!(", with the box {inner}")).unwrap_or_default();
            let name = if settings.len() > 1 {
                format!("{name} on {board}{inner}")
            } else {
                name.to_owned()
            };
            Ok(ScoreRow::new(name, board, board, &[self.scorecard(&player, board, 0)?]))
        };
        settings.iter().map(baseline).collect()
    }
}
