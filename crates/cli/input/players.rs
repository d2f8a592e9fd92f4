//! Arguments about players.

use std::{iter, path::PathBuf, time::Duration};

use anyhow::{Result, bail, ensure};
use chomp_judge::{ExternalPlayer, Illegal, MOST_SIMULATIONS};
use chomp_learner::{Body, Device};
use chomp_rules::Coords;
use chomp_runs::{AnyBoard, Lab, NamedPlayer, PlayerOptions};
use clap::{
    ArgAction,
    builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser},
};

use crate::render::progress::note;

pub const PLAYER_HELP: &str = "A run folder, a checkpoint, `pretrained`, `exact`, `random`, \
    `classic`, PLAYER@N for tree search, exec:COMMAND or file:PATH";

#[derive(clap::Args)]
pub struct Playing {
    /// Let networks search this many simulations a move; with 0, they play alone
    // Only a command that gives this flag a delimiter gets more than one number.
    #[arg(long, default_value = "0", value_name = "N", action = ArgAction::Set, value_parser = Self::simulations_parser())]
    pub simulations: Vec<u32>,
    /// Where networks run: cpu, wgpu, torch-cpu or cuda:N
    #[arg(long, default_value_t)]
    pub device: Device,
    /// The seed of `random` and `classic`, and of any random positions
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// How long an exec: player may take over an answer [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Save an exec: player's answers to this file, and use those that are in it
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Use the saved answers from now on, although the engine's command or files have changed
    #[arg(long, requires = "answers")]
    keep_answers: bool,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it must be a number of seconds above 0")
}

/// Engines that differ only in their hidden variables are told apart by their places.
pub fn named_players(
    lab: &Lab,
    names: &[PathBuf],
    options: &PlayerOptions,
) -> Result<Vec<NamedPlayer>> {
    let mut players = Vec::<NamedPlayer>::new();
    for (place, name) in (1..).zip(names) {
        let mut player = lab.player(name, options)?;
        if iter::zip(names, &players).any(|(given, it)| it.name == player.name && given != name) {
            player.name += &format!(" (player {place})");
        }
        players.push(player);
    }
    Ok(players)
}

impl Playing {
    pub fn simulations_parser() -> RangedI64ValueParser<u32> {
        clap::value_parser!(u32).range(..=i64::from(MOST_SIMULATIONS))
    }

    pub fn players(&self, lab: &Lab, names: &[PathBuf]) -> Result<Vec<NamedPlayer>> {
        self.judged(lab, names, &Illegality::default())
    }

    pub fn judged(
        &self,
        lab: &Lab,
        names: &[PathBuf],
        illegality: &Illegality,
    ) -> Result<Vec<NamedPlayer>> {
        let Self { seed, timeout, .. } = *self;
        let simulations = self.simulations.iter().copied().max().unwrap_or(0);
        let options = PlayerOptions { seed, simulations, timeout, illegal: illegality.illegal };
        let players = named_players(lab, names, &options)?;
        ensure!(
            simulations == 0 || players.iter().any(|player| player.provenance().is_some()),
            "--simulations is for networks, and no player here is one; try random@{simulations}"
        );
        let networks = players.iter().filter_map(|player| Some(&player.network()?.checkpoint));
        let mut bodies =
            networks.filter(|it| it.has_network()).map(|it| it.provenance().network.body);
        ensure!(
            self.device == Device::Cpu
                || bodies.any(|body| matches!(
                    body,
                    Body::Mlp | Body::Conv | Body::Resnet | Body::Sheets
                )),
            "--device is for the bodies mlp, conv, resnet and sheets, and no player here has one"
        );
        if let Some(path) = &self.answers {
            let externals = players.iter().filter_map(NamedPlayer::external);
            let [engine] =
                externals.filter(|external| external.is_engine()).collect::<Vec<_>>()[..]
            else {
                bail!("--answers is for a command that names one exec: player");
            };
            let open =
                if self.keep_answers { ExternalPlayer::adopt } else { ExternalPlayer::save_to };
            open(engine, path, lab.context().memory())?;
        }
        Ok(players)
    }

    pub fn saves_answers(&self) -> bool {
        self.answers.is_some()
    }
}

#[derive(Default, clap::Args)]
pub struct Illegality {
    /// What an illegal, unreadable or declined answer is: an error, or a mistake that is counted
    #[arg(
        long,
        default_value = "error",
        value_parser = PossibleValuesParser::new(["error", "wrong"])
            .map(|name| if name == "wrong" { Illegal::Wrong } else { Illegal::Error }),
    )]
    illegal: Illegal,
}

#[derive(clap::Args)]
pub struct Questioning {
    /// Score this many random positions, not all [default: 10000 if the board is too large to walk]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub samples: Option<u32>,
    /// The most questions for an engine, which is scored on what they cover. Saved answers cost none
    #[arg(long, value_name = "N")]
    pub budget: Option<u64>,
}

pub fn announce(engine: &str, count: u64) {
    let plural = if count == 1 { "" } else { "s" };
    note(format_args!("Asking {engine} at most {count} question{plural}"));
}

#[derive(clap::Args)]
pub struct OutsideBox {
    /// Also score the positions that fit this box neither way round [default: a run's train_within]
    #[arg(long, value_name = "BOARD")]
    outside: Option<String>,
}

impl OutsideBox {
    /// Where the runs have one box between them, the other players are scored outside it too.
    pub fn apply(
        &self,
        players: &mut [NamedPlayer],
        board: &AnyBoard,
        coords: Coords,
    ) -> Result<()> {
        let mut boxes: Vec<_> = players.iter().filter_map(|player| player.outside).collect();
        boxes.dedup();
        if let Some(text) = &self.outside {
            board.bar("--outside")?;
            boxes = vec![coords.read_board(text)?];
        }
        if let [inner] = boxes[..] {
            players.iter_mut().for_each(|player| player.outside = Some(inner));
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "burn"))]
mod tests {
    use chomp_solver::Solver;
    use clap::{Args, Command, FromArgMatches};

    use super::*;

    /// The lab is on the CPU, since a plain build can open no other device.
    #[test]
    fn a_device_is_refused_unless_some_player_would_run_on_it() {
        let matches =
            Playing::augment_args(Command::new("")).get_matches_from(["", "--device=wgpu"]);
        let playing = Playing::from_arg_matches(&matches).unwrap();
        let lab = Lab::new(Solver::default(), Device::Cpu).unwrap();
        for name in ["exact", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/td-v1")] {
            let refusal = playing.players(&lab, &[name.into()]).err().unwrap();
            assert!(refusal.to_string().starts_with("--device is for the bodies"), "{refusal}");
            assert!(playing.players(&lab, &[name.into(), "pretrained".into()]).is_ok());
        }
    }
}
