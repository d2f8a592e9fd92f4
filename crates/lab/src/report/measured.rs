//! Scoring a group of runs, for the page and for its plots.

use chomp_judge::{Laws, Tally};

use super::{
    ReportRequest, gather::ReportedGroup, mistakes, search::SearchErrors, section::Section,
};
use crate::{CurvePoint, Lab, LabError, RunConfig, run::TimedMetrics};

pub(super) const ERROR_CAPTION: &str = "share of won positions wrong";

/// A group, and all that was found out about it.
pub(super) struct Measured<'a> {
    pub group: &'a ReportedGroup,
    /// Its place in the palette.
    pub style: usize,
    pub section: Section,
    pub weights: Option<usize>,
    /// One for each run that counts.
    pub seeds: Vec<SeedScore>,
    /// One for each run.
    pub curves: Vec<Vec<CurvePoint>>,
    /// Those of its first run.
    pub laws: Option<Laws>,
}

/// What is known of a run's last checkpoint.
pub(super) struct SeedScore {
    pub iteration: u32,
    pub cpu_seconds: Option<f64>,
    pub error: Option<f64>,
    pub wrong_by_size: Vec<(u64, u64)>,
    pub search: SearchErrors,
}

impl Measured<'_> {
    pub fn config(&self) -> &RunConfig {
        &self.group.runs[0].config
    }

    pub fn scored_board(&self) -> &str {
        &self.section.standing.scored
    }

    /// A name for its line, which says its board if the plot has several.
    pub fn on_its_board(&self, name: &str, boards: &[&str]) -> String {
        match self.scored_board() {
            board if name.is_empty() => board.to_owned(),
            board if boards.len() > 1 && !name.contains(board) => format!("{name} on {board}"),
            _ => name.to_owned(),
        }
    }
}

/// The boards that some groups were scored on, each once.
pub(super) fn boards<'a>(groups: &[&'a Measured<'_>]) -> Vec<&'a str> {
    let mut boards = Vec::new();
    for board in groups.iter().map(|one| one.scored_board()) {
        boards.extend((!boards.contains(&board)).then_some(board));
    }
    boards
}

/// The share of the cases that were wrong.
pub(super) fn error(tally: Tally) -> Option<f64> {
    (tally.total > 0).then(|| tally.wrong() as f64 / tally.total as f64)
}

impl Lab {
    pub(super) fn measure<'a>(
        &self,
        group: &'a ReportedGroup,
        style: usize,
        request: &ReportRequest,
    ) -> Result<Measured<'a>, LabError> {
        let runs = group.counted();
        let first = runs[0].player(self)?;
        // A recording may cover only a box.
        let board =
            self.board_to_score(&first.board().unwrap_or_else(|| runs[0].config.board.clone()));
        let (mut cards, mut seeds) = (Vec::new(), Vec::new());
        for (index, run) in runs.iter().enumerate() {
            let player = if index == 0 { first.clone() } else { run.player(self)? };
            let iteration = player.provenance().map_or(0, |provenance| provenance.iteration);
            let card = self.scorecard(&player, &board, mistakes::SHOWN)?;
            let sizes = card.profile.by_cells.iter();
            seeds.push(SeedScore {
                iteration,
                cpu_seconds: run.cpu_seconds_at(iteration),
                error: error(card.profile.accuracy),
                wrong_by_size: sizes.map(|(&size, tally)| (size, tally.wrong())).collect(),
                search: self.search_errors(&player, &board, request)?,
            });
            cards.push(card);
        }

        let mut curves = Vec::new();
        for run in &group.runs {
            let index = runs.iter().position(|counted| counted.folder.path() == run.folder.path());
            let known = index.map(|index| (seeds[index].iteration, &cards[index]));
            // A trainer may since have replaced its checkpoints with later ones.
            let history = TimedMetrics::read_all(&run.folder)?;
            curves.push(self.curve(&run.folder, &run.config, &history, known)?);
        }
        let mut section = self.section(group, &first, &board, &cards, &seeds, request.has_rules)?;
        section.lone_point = lone_point(group, &curves);
        Ok(Measured {
            group,
            style,
            section,
            weights: first.identity().weights,
            seeds,
            curves,
            laws: if request.has_rules { self.laws(&first)? } else { None },
        })
    }
}

/// Why a group's learning curve is a single point, if it is.
fn lone_point(group: &ReportedGroup, curves: &[Vec<CurvePoint>]) -> Option<&'static str> {
    let runs = &group.runs;
    curves.iter().all(|curve| curve.len() == 1).then(|| {
        if runs.iter().any(|run| !run.damaged.is_empty()) {
            "the other checkpoints are damaged"
        } else if runs.iter().any(|run| run.shortfall.is_some()) {
            "only one checkpoint has been kept so far"
        } else if runs.iter().all(|run| run.metrics.len() <= 1) {
            "training ended after one iteration"
        } else {
            "only the last checkpoint was kept. With checkpoint_every = 1, a run keeps them all"
        }
    })
}
