//! A run's scores at each checkpoint. They are read from the saved files, and go only to files.

use std::{path::Path, slice};

use chomp_judge::Scorecard;
use chomp_learner::{Body, Method};
use chomp_rules::Encode;

use crate::{
    AnyBoard, CurvePoint, EvalRequest, Lab, LabError, PlayerOptions, Run, RunConfig, files,
    run::{MetricsLog, RunFolder, Series, TimedMetrics},
};

/// The random positions of an estimate.
pub(crate) const SAMPLES: u32 = 4000;

/// Where a checkpoint's scores come from.
#[derive(Clone, Copy)]
pub(crate) enum Scoring<'a> {
    Known(&'a Scorecard),
    Whole,
    Sample,
}

impl Lab {
    /// The learning curve of the run in a folder: the points that it has kept, and one for each
    /// checkpoint that has none.
    pub fn learning_curve(&self, run: &Path) -> Result<Vec<CurvePoint>, LabError> {
        let folder = RunFolder::open(run)?;
        self.curve(&folder, &folder.config(&[])?, &TimedMetrics::read_all(&folder)?, None)
    }

    /// The learning curve of a run whose scores at one iteration may be `known` already. It has
    /// estimates only if the board is slow to score.
    pub(crate) fn curve(
        &self,
        folder: &RunFolder,
        config: &RunConfig,
        history: &[TimedMetrics],
        known: Option<(u32, &Scorecard)>,
    ) -> Result<Vec<CurvePoint>, LabError> {
        let mut curve = CurvePoint::read_all(folder)?;
        let (board, mut scoring) = (self.board_to_score(&config.board), Scoring::Whole);
        // With other memory, a point may have been scored on another box. A caller's network is
        // always scored on what its checkpoints hold.
        if config.network.body != Body::External && config.method != Method::External {
            let is_slow = matches!(board, AnyBoard::Chomp(bar) if self.box_inside(bar) != bar);
            match is_slow && !config.score_checkpoints {
                true => scoring = Scoring::Sample,
                false => curve.retain(|point| point.samples.is_none()),
            }
            let inner = (board != config.board).then(|| board.to_string());
            curve.retain(|point| point.board == inner);
        }
        let mut unscored = folder.list(Series::Checkpoints)?;
        unscored.retain(|(iteration, _)| curve.iter().all(|point| point.iteration != *iteration));
        let mut task = self.context().task("scoring checkpoints", unscored.len() as u64);
        for (iteration, path) in unscored {
            task.step();
            if let Ok(index) =
                history.binary_search_by_key(&iteration, |line| line.metrics.iteration)
            {
                let known = known.filter(|&(at, _)| at == iteration);
                let scoring = known.map_or(scoring, |(_, card)| Scoring::Known(card));
                curve.extend(self.curve_point(config, &path, &history[index], scoring)?);
            }
        }
        curve.sort_by_key(|point| point.iteration);
        Ok(curve)
    }

    /// Adds a finished run's `last` scores to its curve and, with `score_checkpoints`, any others
    /// that are missing.
    pub(super) fn finish_curve(
        &self,
        Run { folder, config, .. }: &Run,
        history: &[TimedMetrics],
        last: Option<(u32, &Scorecard)>,
        log: &mut MetricsLog,
    ) -> Result<(), LabError> {
        // A checkpoint is scored only if the history has its iteration.
        let skipped = if config.score_checkpoints { 0 } else { history.len().saturating_sub(1) };
        let curve = self.curve(folder, config, &history[skipped..], last)?;
        let logged = CurvePoint::read_all(folder)?;
        let is_new = |point: &&CurvePoint| logged.iter().all(|it| it.iteration != point.iteration);
        curve.iter().filter(is_new).try_for_each(|point| log.append_score(point))?;
        if config.score_checkpoints {
            let lines = Vec::from_iter(curve.iter().flat_map(files::json_line));
            files::write(&folder.curve_path(), &lines)?;
        }
        Ok(())
    }

    /// A checkpoint's point, unless it is damaged or gone.
    pub(crate) fn curve_point(
        &self,
        config: &RunConfig,
        checkpoint: &Path,
        then: &TimedMetrics,
        scoring: Scoring<'_>,
    ) -> Result<Option<CurvePoint>, LabError> {
        let Ok(player) = self.player(checkpoint, &PlayerOptions::default()) else {
            return Ok(None);
        };
        let Some(network) = player.network() else { return Ok(None) };
        let board = self.board_to_score(&network.board);
        let card = match scoring {
            Scoring::Known(card) => card.clone(),
            Scoring::Whole => self.scorecard(&player, &board, 0)?,
            Scoring::Sample => {
                let request = EvalRequest::new(slice::from_ref(&player), &board);
                self.evaluate(EvalRequest { samples: Some(SAMPLES), ..request })?.cards.remove(0)
            }
        };
        let positions = config.board.bar("").map_or(network.game, |bar| bar.dimensions()).states;
        let visited = config.method.keeps_tables().then(|| then.metrics.visited as f64 / positions);
        let inner = (board != config.board).then(|| board.to_string());
        Ok(Some(CurvePoint::new(then, &card, visited, inner)))
    }
}
