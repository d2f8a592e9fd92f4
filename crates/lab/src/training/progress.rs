//! How far a run has come, by the measures that track its method's progress.

use std::fmt;

use chomp_learner::{Method, Metrics};

use crate::{CurvePoint, RunConfig};

/// How far a run has come. As text, it is a line for a progress meter.
#[derive(Clone, Copy, Debug)]
pub struct TrainingProgress<'a> {
    /// What the last iteration did.
    pub metrics: &'a Metrics,
    /// The wall time of training, over all of the run's processes.
    pub seconds: f64,
    /// The share of its budget that is spent, in iterations or in time. A run that stops when it is
    /// perfect has none, since its budget says nothing of when it will end.
    pub spent: Option<f64>,
    /// The latest point of its learning curve.
    pub latest_score: Option<&'a CurvePoint>,
    pub(super) config: &'a RunConfig,
    pub(super) positions: f64,
}

impl fmt::Display for TrainingProgress<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Metrics { iteration, dropped, visited, .. } = *self.metrics;
        let RunConfig { learner, max_seconds, max_cpu_seconds, .. } = self.config;
        write!(f, "iteration {iteration}")?;
        if self.spent.is_some() && max_seconds.or(*max_cpu_seconds).is_none() {
            write!(f, " of {}", learner.iterations)?;
        }
        let parts = [
            self.stage(),
            (dropped > 0).then(|| format!("{dropped} positions dropped from the buffer")),
            self.latest_score.map(score),
            self.loss(),
            learner.method.keeps_tables().then(|| {
                format!("{} of the board visited", percent(visited as f64 / self.positions))
            }),
        ];
        parts.into_iter().flatten().try_for_each(|part| write!(f, ", {part}"))
    }
}

impl TrainingProgress<'_> {
    /// The starts grow to the whole board, then the mistakes die out, and then a check passes.
    fn stage(&self) -> Option<String> {
        let Metrics { curriculum, mistakes, checked, .. } = *self.metrics;
        Some(match (curriculum?, mistakes?, checked) {
            (share, ..) if share < 1.0 => format!("curriculum {}", percent(share.into())),
            (_, 0, Some(share)) => format!("{} of the board checked", percent(share.into())),
            (_, 1, _) => "1 mistake found".to_owned(),
            (_, count, _) => format!("{count} mistakes found"),
        })
    }

    /// TD trains only where it is unsure, so its loss stays high to the end.
    fn loss(&self) -> Option<String> {
        match (self.metrics.heads, self.metrics.loss) {
            (Some(heads), _) => Some(format!(
                "policy loss {:.4}, value loss {:.4}",
                heads.policy_loss, heads.value_loss
            )),
            _ if self.config.method == Method::Td => None,
            (None, loss) => loss.map(|loss| format!("loss {loss:.4}")),
        }
    }
}

/// Rounded down, so that 1.0000 means perfect.
fn score(point: &CurvePoint) -> String {
    let accuracy = (point.accuracy * 1e4).floor() / 1e4;
    let kind = if point.samples.is_some() { "sampled accuracy" } else { "accuracy" };
    format!("{kind} {accuracy:.4} at iteration {}", point.iteration)
}

/// Rounded down, so that 100% means all.
fn percent(share: f64) -> String {
    format!("{}%", (100.0 * share).floor())
}
