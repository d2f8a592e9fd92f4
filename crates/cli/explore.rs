//! What the `explore` page may ask. It can name only the players that were opened, and no other file.

mod bars;
mod lane;
mod mistakes;
mod quick;
mod relatives;
mod scene;
mod server;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use anyhow::{Context as _, Result, anyhow, ensure};
use chomp_context::Context;
use chomp_posets::{PosetGame, Relative};
use chomp_rules::Board;
use chomp_runs::{AnyBoard, Lab, NamedPlayer, PlayerOptions, RunConfig};
use serde::Serialize;

pub use self::server::{host_name, serve};
use self::{mistakes::Mistakes, scene::Scene};
use crate::input::named_players;

const POSET: &str = "poset";

/// Some players, open to questions.
#[derive(Debug)]
pub struct Explorer {
    lab: Lab,
    opened: Vec<OpenedPlayer>,
}

/// A run, a lone checkpoint, or a player that has none.
#[derive(Debug, Serialize)]
struct OpenedPlayer {
    name: String,
    board: String,
    /// The board, as an address names it.
    board_key: String,
    /// The rows and columns, if the board is a bar.
    rows: Option<u32>,
    cols: Option<u32>,
    supervised: bool,
    network: bool,
    checkpoints: Vec<CheckpointFile>,
    #[serde(skip)]
    table: ShownBoard,
    /// A player that is no network is kept, so that an engine lives on between questions.
    #[serde(skip)]
    kept: Option<NamedPlayer>,
}

/// What a player is shown on. A relative is numbered and solved once.
#[derive(Clone, Debug)]
enum ShownBoard {
    Bar(Board),
    Relative(PosetGame),
}

#[derive(Debug, Serialize)]
struct CheckpointFile {
    iteration: u32,
    #[serde(skip)]
    path: PathBuf,
    /// The last that were found, as that means walking the board.
    #[serde(skip)]
    mistakes: Mutex<Option<Arc<Mistakes>>>,
}

impl OpenedPlayer {
    fn open(lab: &Lab, player: NamedPlayer, board: Option<&AnyBoard>) -> Result<Self> {
        let network = player.network().is_some();
        let board = board.cloned().or(player.board()).unwrap_or(RunConfig::default().board);
        // A player that cannot play its board is refused now.
        let table = match &board {
            AnyBoard::Chomp(bar) => {
                network
                    .then(|| anyhow::Ok(player.on_bars()?.choose(bar, &[(*bar).into()])?))
                    .transpose()?;
                ShownBoard::Bar(*bar)
            }
            AnyBoard::Relative(relative) => {
                let game = lab.relative(relative)?;
                player.on_relative(&game)?;
                ShownBoard::Relative(game)
            }
        };
        let file =
            |(iteration, path)| CheckpointFile { iteration, path, mistakes: Mutex::default() };
        let bar = board.bar("").ok();
        Ok(Self {
            name: player.name.clone(),
            board: board.to_string(),
            board_key: key_of(&board),
            rows: bar.map(Board::rows),
            cols: bar.map(Board::cols),
            supervised: player.is_supervised(),
            network,
            table,
            checkpoints: player.checkpoints()?.into_iter().map(file).collect(),
            kept: (!network).then_some(player),
        })
    }
}

impl ShownBoard {
    fn bar(&self) -> Option<Board> {
        if let Self::Bar(bar) = *self { Some(bar) } else { None }
    }
}

/// A poset has no name that tells it from the others, so it goes by a fingerprint.
fn key_of(board: &AnyBoard) -> String {
    match board {
        AnyBoard::Relative(Relative::Poset(_)) => {
            format!("{POSET} {:08x}", crc32c::crc32c(board.definition().as_bytes()))
        }
        _ => board.definition(),
    }
}

impl Explorer {
    /// Opens players by their names. Each is shown on `board`, or its own, or else the usual one.
    pub fn new(lab: Lab, names: &[PathBuf], board: Option<&AnyBoard>) -> Result<Self> {
        if let Some(&AnyBoard::Chomp(bar)) = board {
            bars::drawable(bar, None)?;
        }
        let opened = named_players(&lab, names, &PlayerOptions::default())?
            .into_iter()
            .map(|player| OpenedPlayer::open(&lab, player, board))
            .collect::<Result<_, _>>()?;
        Ok(Self { lab, opened })
    }

    /// Whether a question may start a program, and so cost money.
    pub fn has_engine(&self) -> bool {
        let mut externals =
            self.opened.iter().filter_map(|opened| opened.kept.as_ref()?.external());
        externals.any(|external| external.is_engine())
    }

    /// The number of the player that was opened under a name.
    fn number(&self, name: &str) -> Result<usize> {
        let number = self.opened.iter().position(|opened| opened.name == name);
        number.with_context(|| {
            format!("there is no player {name:?}: the server was started without it")
        })
    }

    /// A position as a checkpoint and the solver see it. With no text, it is the whole board.
    fn scene(
        &self,
        number: usize,
        iteration: u32,
        board: Option<&str>,
        position: &str,
        context: &Context,
    ) -> Result<Scene> {
        let player = self.checkpoint(number, iteration)?.1;
        let position = Some(position).filter(|text| !text.trim().is_empty());
        let scene = match self.table(number, board)? {
            ShownBoard::Bar(bar) => self.bar_scene(&player, bar, position, context)?,
            ShownBoard::Relative(game) => self.relative_scene(&player, &game, position, context)?,
        };
        Ok(Scene { weights: fingerprint(&player), ..scene })
    }

    /// A player's own board, or the one that is asked for: any bar, or a relative that was opened.
    fn table(&self, player: usize, asked: Option<&str>) -> Result<ShownBoard> {
        let Some(asked) = asked else { return Ok(self.opened[player].table.clone()) };
        let opened = |key: &str| {
            let opened = self.opened.iter().find(|opened| opened.board_key == key);
            opened.map(|opened| opened.table.clone())
        };
        if let Some(table) = opened(asked) {
            return Ok(table);
        }
        let unopened = || {
            anyhow!(
                "the board {asked:?} cannot be shown: the server was started without it; see --board"
            )
        };
        match AnyBoard::defined(asked) {
            Ok(AnyBoard::Chomp(bar)) => {
                bars::drawable(bar, self.opened[player].table.bar()).map(ShownBoard::Bar)
            }
            Ok(relative) => opened(&key_of(&relative)).ok_or_else(unopened),
            Err(_) if asked.starts_with(POSET) => Err(unopened()),
            Err(cause) => Err(cause.into()),
        }
    }

    fn checkpoint(&self, number: usize, iteration: u32) -> Result<(&CheckpointFile, NamedPlayer)> {
        let missing = || format!("player {number} has no checkpoint of iteration {iteration}");
        let OpenedPlayer { kept, checkpoints, .. } =
            self.opened.get(number).with_context(missing)?;
        let file =
            checkpoints.iter().find(|file| file.iteration == iteration).with_context(missing)?;
        let player = kept
            .clone()
            .map_or_else(|| self.lab.player(&file.path, &PlayerOptions::default()), Ok)?;
        // The file may have been replaced since.
        ensure!(player.provenance().is_none_or(|known| known.iteration == iteration), missing());
        Ok((file, player))
    }
}

/// Tells a network from one that was later trained under the same name.
fn fingerprint(player: &NamedPlayer) -> Option<String> {
    Some(format!("{:08x}", crc32c::crc32c(&player.network()?.checkpoint.to_bytes())))
}
