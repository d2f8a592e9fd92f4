//! What a report says of one group's first run.

use chomp_judge::{Discovery, FamilyStatus, Rule, Score, Tally};
use chomp_rules::{Bite, Board, Chomp, Coords};
use serde::Serialize;

use super::gather::{Group, Source};
use crate::{AnyBoard, Entrant, Lab, LabError, PlayerOptions, games::with_board};

#[derive(Serialize)]
pub(super) struct Section {
    pub name: String,
    seeds: Vec<u64>,
    /// The run that the rest is about.
    shown: String,
    board: String,
    wrong: u64,
    won: u64,
    /// These are shares in words, and empty where they do not apply.
    classic_share: String,
    hard_accuracy: String,
    outside_accuracy: String,
    certified: usize,
    starts: u64,
    mistakes: Vec<Mistake>,
    /// These two are of Chomp alone.
    grid: Option<Grid>,
    rules: Option<Rules>,
    #[serde(skip)]
    pub errors_by_cells: Vec<(f64, f64)>,
}

type Grid = Vec<Vec<Option<Rectangle>>>;

#[derive(Serialize)]
struct Rectangle {
    bite: String,
    winning: Vec<String>,
    opening_correct: bool,
    certified: bool,
}

#[derive(Serialize)]
struct Mistake {
    position: String,
    bite: String,
    winning: String,
    drawing: String,
}

#[derive(Serialize)]
struct Rules {
    confirmed: Vec<Rule>,
    refuted: Vec<Rule>,
    mined: Board,
    explained: [u64; 2],
}

impl Lab {
    pub(super) fn section(&self, group: &Group) -> Result<Section, LabError> {
        let Source { folder, config, .. } = &group.runs[0];
        let entrant = self.entrant(&folder.latest_checkpoint()?, &PlayerOptions::default())?;
        let board = self.board_to_score(&config.board);
        let card =
            with_board!(&board, &self.solver, |own| self.solve(own, 1)?.scorecard(&entrant, 0))?;
        let (grid, rules) = match (&board, card.score()) {
            (&AnyBoard::Chomp(bar), Some(score)) => {
                (Some(self.grid(bar, &entrant, score)?), Some(self.rules(bar, &entrant)?))
            }
            _ => (None, None),
        };
        let findings = card.findings(Coords::Standard).expect("the board was walked");
        let mistakes = findings.mistakes.into_iter().map(|own| Mistake {
            position: own.place,
            bite: own.played,
            winning: own.winning,
            drawing: own.picture,
        });
        let outside = card.profile.outside.map(|own| own.accuracy);
        let [classic_share, hard_accuracy, outside_accuracy] =
            [card.profile.classic(), card.profile.hard, outside]
                .map(|tally| tally.and_then(Tally::rounded_down).unwrap_or_default());
        let (accuracy, by_cells) = (card.profile.accuracy, card.profile.by_cells.into_iter());
        Ok(Section {
            name: group.name.clone(),
            seeds: group.runs.iter().map(|run| run.config.seed).collect(),
            shown: folder.path().display().to_string(),
            board: match board == config.board {
                true => board.to_string(),
                false => format!("{board}, the part of {} that could be scored", config.board),
            },
            wrong: accuracy.total - accuracy.correct,
            won: accuracy.total,
            classic_share,
            hard_accuracy,
            outside_accuracy,
            certified: findings.certified_starts,
            starts: card.openings.total,
            mistakes: mistakes.collect(),
            grid,
            rules,
            errors_by_cells: by_cells
                .map(|(cells, tally)| (cells as f64, (tally.total - tally.correct) as f64))
                .collect(),
        })
    }

    fn grid(
        &self,
        bar: Board,
        entrant: &Entrant<'_>,
        score: &Score<Chomp>,
    ) -> Result<Grid, LabError> {
        let openings = self.solver.openings(bar)?;
        let rectangles: Vec<_> = openings.iter().map(|opening| opening.board.into()).collect();
        let (bites, mut starts) = (entrant.on_chomp()?.choose(&rectangles)?, score.starts.iter());
        let mut cells = openings.iter().zip(bites).map(|(opening, bite)| {
            let (bite, start) = (bite?.to_string(), starts.next()?);
            Some(Rectangle {
                bite,
                winning: opening.winning_bites.iter().map(Bite::to_string).collect(),
                opening_correct: start.opening_correct,
                certified: start.certified,
            })
        });
        Ok((0..bar.rows()).map(|_| cells.by_ref().take(bar.cols() as usize).collect()).collect())
    }

    fn rules(&self, bar: Board, entrant: &Entrant<'_>) -> Result<Rules, LabError> {
        let Discovery { board: mined, rules, explained, .. } =
            self.discover(entrant, &bar.into())?;
        let (confirmed, refuted) =
            rules.into_iter().partition(|rule| rule.status == FamilyStatus::Confirmed);
        Ok(Rules { confirmed, refuted, mined, explained: [explained.correct, explained.total] })
    }
}
