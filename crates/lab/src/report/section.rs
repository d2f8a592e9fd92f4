//! What a report says of one group: its means, and its first run in detail.

use chomp_judge::{Discovery, FamilyStatus, Laws, Rule, StartScore};
use chomp_rules::{Bite, Board, Coords, Drawing};
use minijinja::Value;
use serde::Serialize;

use super::{
    gather::{ReportedGroup, ReportedRun},
    laws,
    mean::Mean,
    mistakes::{self, DrawnMistake},
    standing::ScoreRow,
    training::Training,
};
use crate::{AnyBoard, CurvePoint, Lab, LabError, NamedPlayer, PlayerOptions};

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
    unfinished: Vec<String>,
    /// The run that the rest is about.
    shown: String,
    iteration: u32,
    kept_wins: [u64; 2],
    mistakes: Vec<DrawnMistake>,
    /// These two are of Chomp alone.
    grid: Option<Grid>,
    rules: Option<MinedRules>,
    laws: Option<DrawnLaws>,
    /// The wrong positions of each seed, for each size.
    #[serde(skip)]
    pub errors_by_cells: Vec<(u64, u64)>,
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
struct DrawnLaws {
    board: Board,
    openings: Vec<[String; 4]>,
    planes: Vec<[String; 5]>,
    pictures: Vec<Value>,
}

impl DrawnLaws {
    fn new(laws: &Laws) -> Self {
        let pictures = laws::plots(laws).map(|plot| plot.figure(plot.to_svg())).into();
        Self {
            board: laws.board,
            openings: laws.opening_table(),
            planes: laws.plane_table(),
            pictures,
        }
    }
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
        let drawing = Drawing::new(member, Coords::Standard).to_string();
        Self { member: member.to_string(), drawing, rule }
    }
}

impl Lab {
    /// A group's section, and the curves of all its runs.
    pub(super) fn section(
        &self,
        group: &ReportedGroup,
        has_rules: bool,
    ) -> Result<(Section, Vec<CurvePoint>), LabError> {
        let runs = group.counted();
        let ReportedRun { folder, config, .. } = runs[0];
        let player_of = |run: &ReportedRun| {
            self.player(&run.folder.latest_checkpoint()?, &PlayerOptions::default())
        };
        let player = player_of(runs[0])?;
        // A recording may cover only a box.
        let board = self.board_to_score(&player.board().unwrap_or_else(|| config.board.clone()));
        let (mut cards, mut iterations, mut cpu_seconds) = (Vec::new(), Vec::new(), Vec::new());
        for (index, run) in runs.iter().enumerate() {
            let player = if index == 0 { player.clone() } else { player_of(run)? };
            let iteration = player.provenance().map_or(0, |provenance| provenance.iteration);
            cards.push(self.scorecard(&player, &board, mistakes::SHOWN)?);
            iterations.push(iteration);
            cpu_seconds.push(run.cpu_seconds_at(iteration));
        }
        let cpu_seconds: Option<Vec<_>> = cpu_seconds.into_iter().collect();

        let card = &cards[0];
        let (grid, rules) = match (&board, card.findings(Coords::Standard)) {
            (&AnyBoard::Chomp(bar), Some(found)) => {
                let rules = has_rules.then(|| self.rules(bar, &player));
                (Some(self.grid(bar, &player, &found.starts)?), rules.transpose()?)
            }
            _ => (None, None),
        };
        let laws = if has_rules { self.laws(&player)? } else { None };
        let by_cells = cards.iter().flat_map(|card| &card.profile.by_cells);
        let weights = player.network().and_then(|network| network.checkpoint.weight_count());
        let curve = |run: &ReportedRun| {
            let index = runs.iter().position(|counted| counted.folder.path() == run.folder.path());
            let known = index.map(|index| (iterations[index], &cards[index]));
            self.curve(&run.folder, &run.config, &run.metrics, known)
        };
        let curves = group.runs.iter().map(curve).collect::<Result<Vec<_>, _>>()?;
        let section = Section {
            standing: ScoreRow::new(group.name.clone(), &board, &config.board, &cards),
            training: Training::new(config, weights, &iterations),
            setting: (board.clone(), config.train_within),
            seeds: runs.iter().map(|run| run.config.seed).collect(),
            cpu_seconds: cpu_seconds.and_then(|seconds| Mean::new(&seconds, 2)),
            unfinished: group.runs.iter().filter_map(ReportedRun::shortfall).collect(),
            shown: folder.path().display().to_string(),
            iteration: iterations[0],
            kept_wins: [card.profile.accuracy.correct, card.profile.accuracy.total],
            mistakes: mistakes::drawn(&board, card),
            grid,
            rules,
            laws: laws.as_ref().map(DrawnLaws::new),
            errors_by_cells: by_cells.map(|(&cells, tally)| (cells, tally.wrong())).collect(),
        };
        Ok((section, curves.concat()))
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
