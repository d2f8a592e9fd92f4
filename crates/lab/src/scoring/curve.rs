//! A run's scores at each checkpoint. They are read from the saved files, and go only to files.

use std::path::Path;

use chomp_judge::Scorecard;
use chomp_learner::{Body, Method};
use chomp_rules::Encode;

use crate::{
    AnyBoard, CurvePoint, Lab, LabError, PlayerOptions, RunConfig,
    run::{RunFolder, Series, TimedMetrics},
};

/// Scores one checkpoint of a run after another.
pub(crate) struct CheckpointScorer<'a> {
    lab: &'a Lab,
    trained: AnyBoard,
}

impl<'a> CheckpointScorer<'a> {
    pub fn new(lab: &'a Lab, trained: &AnyBoard) -> Self {
        Self { lab, trained: trained.clone() }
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
        let Some(network) = player.network() else { return Ok(None) };
        let board = self.lab.board_to_score(&network.board);
        let card = known.cloned().map_or_else(|| self.lab.scorecard(&player, &board, 0), Ok)?;
        let positions = self.trained.bar("").map_or(network.game, |bar| bar.dimensions()).states;
        let inner = (board != self.trained).then(|| board.to_string());
        Ok(Some(CurvePoint::new(then, &card, then.metrics.visited as f64 / positions, inner)))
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
        // With other memory, a point may have been scored on another box. A caller's network is
        // always scored on what its checkpoints hold.
        if config.network.body != Body::External && config.method != Method::External {
            let board = self.board_to_score(&config.board);
            let inner = (board != config.board).then(|| board.to_string());
            curve.retain(|point| point.board == inner);
        }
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
