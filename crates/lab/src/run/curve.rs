use chomp_judge::{Scorecard, Tally};
use serde::{Deserialize, Serialize};

use super::{RunFolder, TimedMetrics};
use crate::{LabError, files};

/// One checkpoint's scores, and what they had cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// The checkpoint's iteration.
    pub iteration: u32,
    /// The wall time of training until then.
    pub seconds: f64,
    /// Its processor time.
    pub cpu_seconds: f64,
    /// The share of the board that had been visited, if the method keeps tables.
    pub visited_share: Option<f64>,
    /// The share of won positions in which it keeps the win.
    pub accuracy: f64,
    /// The number of usual starts from which it beats every defence. A sample cannot tell.
    pub certified_rectangles: Option<usize>,
    /// In Chomp, the share of won positions that the two classic strategies win.
    pub classic_share: Option<f64>,
    /// Its accuracy on the others.
    pub hard_accuracy: Option<f64>,
    /// With `train_within`, its accuracy outside that box.
    pub outside_accuracy: Option<f64>,
    /// The box that was scored, if the run's own board is too large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<String>,
    /// The number of random positions, if the scores are only estimates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub samples: Option<u32>,
}

impl CurvePoint {
    pub(crate) fn new(
        then: &TimedMetrics,
        card: &Scorecard,
        visited_share: Option<f64>,
        board: Option<String>,
    ) -> Self {
        let profile = &card.profile;
        Self {
            iteration: then.metrics.iteration,
            seconds: then.seconds,
            cpu_seconds: then.cpu_seconds,
            visited_share,
            accuracy: card.accuracy(),
            classic_share: profile.classic().and_then(Tally::share),
            hard_accuracy: profile.hard.and_then(Tally::share),
            outside_accuracy: profile.outside.and_then(|outside| outside.accuracy.share()),
            certified_rectangles: card.samples.is_none().then(|| card.certified_starts()),
            board,
            samples: card.samples,
        }
    }

    pub(crate) fn read_all(folder: &RunFolder) -> Result<Vec<Self>, LabError> {
        files::read_json_lines(&folder.curve_path())
    }
}
