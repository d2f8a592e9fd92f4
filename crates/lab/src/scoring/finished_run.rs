//! The scores that end a run.

use chomp_judge::{ScoreJson, Scorecard, Sinks, Tally};
use chomp_learner::Method;
use chomp_rules::{Coords, Game};
use serde::Serialize;

use crate::{
    AnyBoard, Lab, LabError, NamedPlayer, PlayerOptions, Run, RunConfig, Shortage, Verdict, files,
    games::with_game,
    run::{MetricsLog, TimedMetrics},
    scoring::Footprint,
    training::Learned,
};

/// A finished run and its scores.
#[derive(Debug)]
pub struct FinishedRun {
    /// Its last checkpoint.
    pub player: NamedPlayer,
    /// The board that it was scored on: its own, or the largest box that could be.
    pub board: AnyBoard,
    /// The scores of the run's player.
    pub scorecard: Scorecard,
    /// The positions that it visited, of all. It is empty if the method keeps no tables.
    pub visited: Tally,
    /// Its accuracy on the won positions that it never visited.
    pub unvisited: Tally,
    /// The wall time of training, over all of the run's processes.
    pub seconds: f64,
    pub(super) cpu_seconds: f64,
    pub(super) config: RunConfig,
    pub(super) is_self_checked: bool,
    pub(super) shortage: Option<Shortage>,
    resumed_from: Option<u32>,
}

/// A finished run's scores, with the keys that `docs/json.md` lists.
#[derive(Clone, Debug, Serialize)]
pub struct RunJson {
    run: String,
    resumed_from: Option<u32>,
    seed: u64,
    iterations: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    planned_iterations: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trained_board: Option<String>,
    seconds: f64,
    cpu_seconds: f64,
    visited_share: Option<f64>,
    unvisited_accuracy: Option<f64>,
    perfect: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    self_checked: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shortage: Option<Shortage>,
    #[serde(flatten)]
    score: ScoreJson,
}

impl FinishedRun {
    /// What `train --json` prints, and `score.json` holds.
    pub fn to_json(&self, coords: Coords) -> RunJson {
        let Self { player, board, config, .. } = self;
        let iterations =
            player.provenance().map_or(config.iterations, |provenance| provenance.iteration);
        let Verdict { perfect, self_checked, shortage, .. } = self.verdict();
        RunJson {
            run: player.name.clone(),
            resumed_from: self.resumed_from,
            seed: config.seed,
            iterations,
            planned_iterations: (iterations != config.iterations).then_some(config.iterations),
            trained_board: (*board != config.board).then(|| config.board.written(coords)),
            seconds: self.seconds,
            cpu_seconds: self.cpu_seconds,
            visited_share: self.visited.share(),
            unvisited_accuracy: self.unvisited.share(),
            perfect,
            self_checked,
            shortage,
            score: ScoreJson::new(
                player.identity(),
                board.written(coords),
                &self.scorecard,
                coords,
            ),
        }
    }
}

impl Lab {
    /// Scores a run's last checkpoint, and keeps the scores in its folder.
    pub(crate) fn score_run(
        &self,
        run: &Run,
        learned: Learned,
        mut log: MetricsLog,
    ) -> Result<FinishedRun, LabError> {
        let (config, Learned { visited, is_self_checked }) = (run.config.clone(), learned);
        let history = TimedMetrics::read_all(&run.folder)?;
        let (seconds, cpu_seconds) = history.last().map_or((0.0, 0.0), TimedMetrics::times);

        let mut player =
            self.player(&run.folder.latest_checkpoint()?, &PlayerOptions::default())?;
        (player.name, player.outside) = (run.path().display().to_string(), config.train_within);
        // A value network that has passed its own check of the whole board should need no table, and is refused one
        // that does not fit.
        let needs_no_table =
            is_self_checked && config.method == Method::Td && config.train_within.is_none();
        // A recording may cover only a box.
        let covered = player.board().unwrap_or_else(|| config.board.clone());
        let board = match needs_no_table && self.check_scoring(&covered, Footprint::TRUTH).is_ok() {
            true => covered.clone(),
            false => self.board_to_score(&covered),
        };
        // A box numbers its positions in another way.
        let is_whole = board == config.board;
        let (card, unvisited) = with_game!(self, &board, |game| {
            let is_unvisited =
                |&position: &_| is_whole && !visited[game.rules.rank(position).index()];
            let sinks = Sinks {
                subset: (!visited.is_empty()).then_some(&is_unvisited),
                ..Sinks::default()
            };
            let evaluation = game.solve()?.evaluate(&player, sinks)?;
            (evaluation.score(), evaluation.subset_accuracy)
        });
        let last = player.provenance().filter(|_| board == self.board_to_score(&covered));
        self.finish_curve(run, &history, last.map(|it| (it.iteration, &card)), &mut log)?;
        let scorecard = self.with_paper_measures(card, &player, &board, 0)?;

        let resumed_from = run.resumed_from();
        let shortage = Shortage::of(&config, &history);
        let finished = FinishedRun {
            is_self_checked,
            shortage,
            player,
            board,
            scorecard,
            visited: visited.iter().copied().sum(),
            unvisited,
            seconds,
            cpu_seconds,
            config,
            resumed_from,
        };
        files::write(
            &run.folder.score_path(),
            &files::json_line(&finished.to_json(Coords::Standard)),
        )?;
        Ok(finished)
    }
}
