//! A run's scores at each checkpoint. They are read from the saved files, and go only to files.

use std::path::Path;

use chomp_judge::{Scorecard, Tally};

use crate::{
    AnyBoard, CurvePoint, Lab, LabError, PlayerOptions, RunConfig,
    run::{RunFolder, Series, TimedMetrics},
};

/// Scores one checkpoint of a run after another.
pub(crate) struct CheckpointScorer<'a> {
    lab: &'a Lab,
    board: AnyBoard,
    /// Whether the board is only a box inside the run's own.
    is_inner: bool,
}

impl<'a> CheckpointScorer<'a> {
    pub fn new(lab: &'a Lab, trained: &AnyBoard) -> Self {
        let board = lab.board_to_score(trained);
        Self { lab, is_inner: board != *trained, board }
    }

    /// `None` if the checkpoint is damaged. Its scores are found, unless they are `known`.
    pub fn point(
        &self,
        checkpoint: &Path,
        then: &TimedMetrics,
        known: Option<&Scorecard>,
    ) -> Result<Option<CurvePoint>, LabError> {
        let Ok(player) = self.lab.player(checkpoint, &PlayerOptions::default()) else {
            return Ok(None);
        };
        let card =
            known.cloned().map_or_else(|| self.lab.scorecard(&player, &self.board, 0), Ok)?;
        let (profile, positions) =
            (&card.profile, player.network().map_or(1.0, |it| it.game.states));
        Ok(Some(CurvePoint {
            iteration: then.metrics.iteration,
            seconds: then.seconds,
            cpu_seconds: then.cpu_seconds,
            visited_share: then.metrics.visited as f64 / positions,
            accuracy: card.accuracy(),
            classic_share: profile.classic().and_then(Tally::share),
            hard_accuracy: profile.hard.and_then(Tally::share),
            outside_accuracy: profile.outside.and_then(|outside| outside.accuracy.share()),
            certified_rectangles: card.certified_starts(),
            board: self.is_inner.then(|| self.board.to_string()),
        }))
    }
}

impl Lab {
    /// The points that a run has kept, and one for each checkpoint that has none. The scores of
    /// one iteration may be `known` already.
    pub(crate) fn curve(
        &self,
        folder: &RunFolder,
        config: &RunConfig,
        history: &[TimedMetrics],
        known: Option<(u32, &Scorecard)>,
    ) -> Result<Vec<CurvePoint>, LabError> {
        let mut curve = CurvePoint::read_all(folder)?;
        let mut unscored = folder.list(Series::Checkpoints)?;
        unscored.retain(|(iteration, _)| {
            curve.binary_search_by_key(iteration, |point| point.iteration).is_err()
        });
        let scorer = CheckpointScorer::new(self, &config.board);
        for (iteration, path) in unscored {
            if let Ok(index) =
                history.binary_search_by_key(&iteration, |line| line.metrics.iteration)
            {
                let known = known.filter(|&(at, _)| at == iteration).map(|(_, card)| card);
                curve.extend(scorer.point(&path, &history[index], known)?);
            }
        }
        curve.sort_by_key(|point| point.iteration);
        Ok(curve)
    }
}
