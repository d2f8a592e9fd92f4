//! Reading and exporting checkpoints.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_learner::{Checkpoint, CheckpointError, ExportError, ExportFormat, Model, NetworkPlayer};
use chomp_posets::PosetGame;
use chomp_rules::{Board, Dimensions, Encode};

use crate::{
    AnyBoard, Lab, LabError, NamedPlayer,
    config::PRETRAINED_NAME,
    files,
    run::{RunFolder, Series},
};

/// `pretrained/config.toml` made it.
const PRETRAINED: &[u8] = include_bytes!("../../pretrained/10x11.ckpt");

/// A checkpoint, ready to play.
#[derive(Clone, Debug)]
pub struct LoadedNetwork {
    /// Its weights, and where they came from.
    pub checkpoint: Checkpoint,
    /// The board that it was trained on.
    pub board: AnyBoard,
    pub(crate) game: Dimensions,
    pub(super) player: AnyNetwork,
}

#[derive(Clone, Debug)]
pub(super) enum AnyNetwork {
    Bar(NetworkPlayer<Board>),
    Relative(NetworkPlayer<PosetGame>),
}

impl LoadedNetwork {
    /// The caller's network itself, of which this is a recording.
    pub(super) fn of_model(
        &self,
        model: Arc<dyn Model>,
        simulations: u32,
    ) -> Result<Option<Self>, LabError> {
        let Some((recorded, known)) = self.on_bars().zip(self.checkpoint.provenance().external)
        else {
            return Ok(None);
        };
        let player = recorded.clone().of_model(model, known.board).with_simulations(simulations)?;
        Ok(Some(Self {
            checkpoint: self.checkpoint.clone(),
            board: known.board.into(),
            game: known.board.dimensions(),
            player: AnyNetwork::Bar(player),
        }))
    }

    pub(super) fn can_search(&self) -> bool {
        self.on_bars().is_none_or(NetworkPlayer::ranks_moves)
    }

    pub(super) fn with_simulations(self, name: &Path, simulations: u32) -> Result<Self, LabError> {
        if simulations > 0 && !self.can_search() {
            let cause = "it holds only the bites of a policy of your own, which cannot search without its network";
            return Err(files::unusable(name, cause));
        }
        let player = match self.player {
            AnyNetwork::Bar(player) => AnyNetwork::Bar(player.with_simulations(simulations)?),
            AnyNetwork::Relative(player) => {
                AnyNetwork::Relative(player.with_simulations(simulations)?)
            }
        };
        Ok(Self { player, ..self })
    }

    /// Its player of Chomp, if that is what it was trained on.
    pub fn on_bars(&self) -> Option<&NetworkPlayer<Board>> {
        if let AnyNetwork::Bar(player) = &self.player { Some(player) } else { None }
    }

    /// Its player of a relative, if that is what it was trained on.
    pub fn on_relative(&self) -> Option<&NetworkPlayer<PosetGame>> {
        if let AnyNetwork::Relative(player) = &self.player { Some(player) } else { None }
    }
}

impl NamedPlayer {
    /// Writes its network to a new file.
    pub fn export(&self, target: &Path, format: ExportFormat) -> Result<(), LabError> {
        let network = self.network().ok_or(ExportError::NoNetwork);
        let bytes = network.and_then(|network| network.checkpoint.export(network.game, format));
        let bytes = bytes.map_err(|cause| LabError::Export { player: self.name.clone(), cause })?;
        if target.symlink_metadata().is_ok() {
            return Err(LabError::Occupied(target.to_owned()));
        }
        files::write(target, &bytes)
    }

    /// The iteration and the path of each checkpoint of its run, or else of itself.
    pub fn checkpoints(&self) -> Result<Vec<(u32, PathBuf)>, LabError> {
        let path = Path::new(&self.name);
        match self.provenance() {
            Some(_) if path.is_dir() && path != PRETRAINED_NAME => {
                RunFolder::open(path)?.list(Series::Checkpoints)
            }
            provenance => {
                Ok(vec![(provenance.map_or(0, |known| known.iteration), path.to_owned())])
            }
        }
    }
}

impl Lab {
    /// Loads `pretrained`, a checkpoint, or a run folder's latest.
    pub(crate) fn network(&self, name: &Path, simulations: u32) -> Result<LoadedNetwork, LabError> {
        let (path, checkpoint) = if name.as_os_str() == PRETRAINED_NAME {
            (name.to_owned(), Checkpoint::read(PRETRAINED))
        } else if name.exists() {
            let path = if name.is_dir() {
                RunFolder::open(name)?.latest_checkpoint()?
            } else {
                name.into()
            };
            (path.clone(), Checkpoint::load(&path))
        } else {
            return Err(LabError::NoSuchPlayer(name.display().to_string()));
        };
        let unusable = |cause: CheckpointError| match name.is_dir()
            && !matches!(cause, CheckpointError::NoBurn(_))
        {
            true => files::unusable(&path, format!("{cause}; `chomp train --resume` restores it")),
            false => LabError::Checkpoint { path: path.clone(), cause },
        };
        let checkpoint = checkpoint.map_err(unusable)?;
        let board = AnyBoard::defined(&checkpoint.provenance().board);
        let board = board.map_err(|cause| unusable(CheckpointError::Damaged(cause.to_string())))?;
        let (game, player) = match &board {
            AnyBoard::Chomp(bar) => {
                let player =
                    NetworkPlayer::new(&checkpoint, *bar, &self.workers).map_err(unusable)?;
                (bar.dimensions(), AnyNetwork::Bar(player))
            }
            AnyBoard::Relative(relative) => {
                let player =
                    NetworkPlayer::new(&checkpoint, self.relative(relative)?, &self.workers)
                        .map_err(unusable)?;
                (player.home().dimensions(), AnyNetwork::Relative(player))
            }
        };
        LoadedNetwork { checkpoint, board, game, player }.with_simulations(name, simulations)
    }
}
