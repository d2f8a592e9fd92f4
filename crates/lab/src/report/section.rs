//! What a report says of one group: its means, and its first run in detail.

use chomp_judge::{Discovery, FamilyStatus, Rule, Scorecard, StartScore};
use chomp_rules::{Bite, Board, Coords};
use serde::Serialize;

use super::{
    gather::ReportedGroup,
    mean::Mean,
    measured::SeedScore,
    mistakes::{self, DrawnMistake},
    reported_run::ReportedRun,
    standing::ScoreRow,
    training::Training,
};
use crate::{AnyBoard, Lab, LabError, NamedPlayer};

#[derive(Serialize)]
pub(super) struct Section {
    #[serde(flatten)]
    pub standing: ScoreRow,
    training: Training,
    /// The board that was scored, and the box that it was also scored outside of.
    #[serde(skip)]
    pub setting: (AnyBoard, Option<Board>),
    /// The seeds that the means are of.
    pub seeds: Vec<u64>,
    cpu_seconds: Option<Mean>,
    pub unfinished: Vec<String>,
    damaged: Vec<String>,
    /// Why its learning curve is a single point, if it is.
    pub lone_point: Option<&'static str>,
    /// The run that the rest is about.
    shown: String,
    iteration: u32,
    kept_wins: [u64; 2],
    mistakes: Vec<DrawnMistake>,
    /// These two are of Chomp alone.
    grid: Option<Grid>,
    rules: Option<MinedRules>,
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
struct MinedRules {
    confirmed: Vec<DrawnFamily>,
    refuted: Vec<Rule>,
    mined: Board,
    explained: [u64; 2],
}

#[derive(Serialize)]
struct DrawnFamily {
    #[serde(flatten)]
    rule: Rule,
    member: String,
    drawing: String,
}

impl DrawnFamily {
    /// The largest example that fits the board shows the shape best.
    fn new(rule: Rule) -> Self {
        let member = &rule.examples[rule.examples.len().saturating_sub(2)];
        let drawing = mistakes::drawing(member, &[], None);
        Self { member: member.to_string(), drawing, rule }
    }
}

impl Lab {
    /// The section of a group whose counted runs have these scores, and whose first is `player`.
    pub(super) fn section(
        &self,
        group: &ReportedGroup,
        player: &NamedPlayer,
        board: &AnyBoard,
        cards: &[Scorecard],
        seeds: &[SeedScore],
        has_rules: bool,
    ) -> Result<Section, LabError> {
        let (runs, card) = (group.counted(), &cards[0]);
        let ReportedRun { folder, config, .. } = runs[0];
        let (grid, rules) = match (board, card.findings(Coords::Standard)) {
            (&AnyBoard::Chomp(bar), Some(found)) => {
                let rules = has_rules.then(|| self.rules(bar, player));
                (Some(self.grid(bar, player, &found.starts)?), rules.transpose()?)
            }
            _ => (None, None),
        };
        let weights = player.network().and_then(|network| network.checkpoint.weight_count());
        let iterations: Vec<_> = seeds.iter().map(|seed| seed.iteration).collect();
        let cpu_seconds: Option<Vec<_>> = seeds.iter().map(|seed| seed.cpu_seconds).collect();
        Ok(Section {
            standing: ScoreRow::new(group.name.clone(), board, &config.board, cards),
            training: Training::new(config, weights, &iterations),
            setting: (board.clone(), config.train_within),
            seeds: runs.iter().map(|run| run.config.seed).collect(),
            cpu_seconds: cpu_seconds.and_then(|seconds| Mean::new(&seconds, 2)),
            unfinished: group.runs.iter().filter_map(|run| run.shortfall.clone()).collect(),
            damaged: group.runs.iter().flat_map(|run| run.damaged.clone()).collect(),
            lone_point: None,
            shown: folder.path().display().to_string(),
            iteration: iterations[0],
            kept_wins: [card.profile.accuracy.correct, card.profile.accuracy.total],
            mistakes: mistakes::drawn(board, card),
            grid,
            rules,
        })
    }

    fn grid(
        &self,
        bar: Board,
        player: &NamedPlayer,
        starts: &[StartScore],
    ) -> Result<Grid, LabError> {
        let openings = self.solver.openings(bar)?;
        let rectangles: Vec<_> = openings.iter().map(|opening| opening.board.into()).collect();
        let (bites, mut starts) = (player.on_bars()?.choose(&bar, &rectangles)?, starts.iter());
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

    fn rules(&self, bar: Board, player: &NamedPlayer) -> Result<MinedRules, LabError> {
        let Discovery { board: mined, rules, explained, .. } =
            self.discover(player, &bar.into())?;
        let (confirmed, refuted): (Vec<_>, _) =
            rules.into_iter().partition(|rule| rule.status == FamilyStatus::Confirmed);
        let confirmed = confirmed.into_iter().map(DrawnFamily::new).collect();
        Ok(MinedRules {
            confirmed,
            refuted,
            mined,
            explained: [explained.correct, explained.total],
        })
    }
}
