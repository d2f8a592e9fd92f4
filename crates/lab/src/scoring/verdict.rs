//! Whether a run is perfect and, if not, how to go on.

use std::{fmt, iter, path::Path};

use chomp_learner::{Body, LearnerConfig, Method, Until};
use chomp_rules::Board;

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
    /// The box that `train_within` kept it inside, if it has mastered that.
    pub mastered_box: Option<Board>,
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
        let is_right_inside = self.scorecard.profile.outside.is_some_and(|outside| {
            perfect.is_some() && outside.accuracy.wrong() == wrong_positions
        });
        let mastered_box = self.config.train_within.filter(|&inner| {
            self.config.board != inner.into() && (self.is_self_checked || is_right_inside)
        });
        // Nothing more is learned of a box once it is perfect.
        let can_improve = !(is_done || self.is_self_checked || mastered_box.is_some());
        let next = can_improve.then(|| self.next_command());
        let shortage = self.shortage.filter(|_| next.is_some());
        Verdict {
            board: self.board.to_string(),
            wrong_positions,
            perfect,
            self_checked,
            mastered_box,
            shortage,
            next,
        }
    }

    fn next_command(&self) -> String {
        let LearnerConfig { method, until, iterations, network, td, .. } = &self.config.learner;
        let run = &self.player.name;
        let mut settings = match (self.shortage, network.body) {
            (None, _) => Vec::new(),
            (Some(Shortage::Buffer), _) => {
                vec![format!("td.buffer={}", (4 * td.buffer).min(1_000_000_000))]
            }
            (Some(Shortage::Network), Body::Windows | Body::Tuples) => {
                vec![format!("network.slots={}", (4 * network.slots).min(1 << 24))]
            }
            // No width makes up for too few layers.
            (Some(Shortage::Network), _) => vec![
                format!("network.width={}", (2 * network.width).min(4096)),
                format!("network.blocks={}", (network.blocks + 1).min(64)),
            ],
        };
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
        if self.shortage != Some(Shortage::Network) {
            return format!("chomp train --resume {}{flags}", quoted(run));
        }
        // A run cannot change its network, so the larger one begins again, beside it.
        let (config, out) = (Path::new(run).join("config.toml"), larger_run(run));
        format!("chomp train {}{flags} --out {}", quoted(config), quoted(out))
    }
}

/// The first free name of the form `RUN-larger`, `RUN-larger-2` and so on.
fn larger_run(run: &str) -> String {
    let run = run.trim_end_matches(std::path::is_separator);
    let first = format!("{}-larger", run.rsplit_once("-larger").map_or(run, |(stem, _)| stem));
    let mut names = iter::once(first.clone()).chain((2_u64..).map(|n| format!("{first}-{n}")));
    names.find(|name| !Path::new(name).exists()).expect("names never run out")
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = &self.board;
        match (self.wrong_positions, self.perfect, self.self_checked) {
            (0, Some(_), _) => {
                write!(f, "Perfect: it keeps the win in every won position of {board}.")
            }
            (0, None, Some(true)) if self.mastered_box.is_none() => {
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
        if let Some(inner) = self.mastered_box.filter(|_| self.perfect != Some(true)) {
            write!(f, " It has mastered {inner}, and `train_within` kept it from the rest.")?;
        }
        self.shortage.iter().try_for_each(|shortage| write!(f, " {shortage}"))?;
        self.next.iter().try_for_each(|command| write!(f, " To go on:\n\n    {command}"))
    }
}
