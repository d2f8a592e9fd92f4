//! Whether a run is perfect and, if not, how to go on.

use std::fmt;

use chomp_learner::{Body, LearnerConfig, Method, Until};

use super::FinishedRun;
use crate::{Shortage, quoted};

/// The last word on a run. Its text ends with the command that goes on, if there is need of one.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The board that was scored.
    pub board: String,
    /// The won positions there in which it gives the win away.
    pub wrong_positions: u64,
    /// Whether there are none, if its whole board was scored.
    pub perfect: Option<bool>,
    /// Whether its own checks found nothing to mend, if it ran until they would.
    pub self_checked: Option<bool>,
    /// What was too small at its end.
    pub shortage: Option<Shortage>,
    /// The shell's command that goes on.
    pub next: Option<String>,
}

impl FinishedRun {
    /// Whether it is perfect and, if not, how to go on.
    pub fn verdict(&self) -> Verdict {
        let wrong_positions = self.scorecard.profile.accuracy.wrong();
        let perfect = (self.board == self.config.board).then_some(wrong_positions == 0);
        let self_checked = (self.config.until == Until::Perfect).then_some(self.is_self_checked);
        let is_done = wrong_positions == 0 && (perfect.is_some() || self.is_self_checked);
        // Nothing more is learned of a box once it is perfect.
        let next = (!is_done && !self.is_self_checked).then(|| self.next_command());
        let shortage = self.shortage.filter(|_| next.is_some());
        Verdict {
            board: self.board.to_string(),
            wrong_positions,
            perfect,
            self_checked,
            shortage,
            next,
        }
    }

    fn next_command(&self) -> String {
        let LearnerConfig { method, until, iterations, network, td, .. } = &self.config.learner;
        let (run, mut settings) = (&self.player.name, Vec::new());
        match (self.shortage, network.body) {
            (Some(Shortage::Network), body) => {
                let larger = match body {
                    Body::Windows | Body::Tuples => {
                        format!("slots={}", (4 * network.slots).min(1 << 24))
                    }
                    _ => format!("width={}", (2 * network.width).min(4096)),
                };
                return format!(
                    "chomp train {} --set network.{larger}",
                    quoted(format!("{run}/config.toml"))
                );
            }
            (Some(Shortage::Buffer), _) => {
                settings.push(format!("td.buffer={}", (4 * td.buffer).min(1_000_000_000)));
            }
            _ => {}
        }
        if matches!(method, Method::Td | Method::PolicyIteration) && *until == Until::Budget {
            settings.push("until=perfect".to_owned());
        }
        let done = self.player.provenance().map_or(*iterations, |provenance| provenance.iteration);
        settings.extend(
            (2 * done > *iterations).then(|| format!("iterations={}", (2 * done).min(10_000_000))),
        );
        let twice = [self.seconds, self.cpu_seconds].map(|seconds| (2.0 * seconds).ceil());
        for ((key, budget), seconds) in self.config.time_budgets().into_iter().zip(twice) {
            settings.extend(
                budget.filter(|&budget| budget < seconds).map(|_| format!("{key}={seconds}")),
            );
        }
        let flags: String = settings.iter().map(|setting| format!(" --set {setting}")).collect();
        format!("chomp train --resume {}{flags}", quoted(run))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.board;
        match (self.wrong_positions, self.perfect, self.self_checked) {
            (0, Some(_), _) => {
                write!(f, "Perfect: it keeps the win in every won position of {board}.")
            }
            (0, None, Some(true)) => {
                write!(
                    f,
                    "Perfect by its own checks. The solver agrees on {board}, the part that it scored."
                )
            }
            (0, None, _) => {
                write!(f, "Not known to be perfect: only {board}, a part of the board, was scored.")
            }
            (1, ..) => write!(f, "Not perfect: it is wrong in 1 won position of {board}."),
            (wrong, ..) => {
                write!(f, "Not perfect: it is wrong in {wrong} won positions of {board}.")
            }
        }?;
        self.shortage.iter().try_for_each(|shortage| write!(f, " {shortage}"))?;
        self.next.iter().try_for_each(|command| write!(f, " To go on:\n\n    {command}"))
    }
}
