//! What the `explore` page may ask. It can name only the players that were opened, and no other file.

mod bars;
mod lane;
mod mistakes;
mod progress;
mod quick;
mod relatives;
mod scene;
mod server;

use std::{
    collections::BTreeMap,
    error::Error,
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context as _, Result, anyhow, ensure};
use chomp_context::Context;
use chomp_judge::ExternalPlayer;
use chomp_posets::{PosetGame, Relative};
use chomp_rules::{Board, PlayerError};
use chomp_runs::{AnyBoard, Lab, NamedPlayer, PlayerOptions, RunConfig};
use serde::{Serialize, Serializer};
use serde_json::json;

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
    /// As it was opened. It is kept, so that an engine lives on between questions.
    #[serde(rename = "checkpoints", serialize_with = "list_checkpoints")]
    player: NamedPlayer,
    #[serde(skip)]
    table: ShownBoard,
    /// The last that were found for each iteration, as that means walking the board.
    #[serde(skip)]
    mistakes: Mutex<BTreeMap<u32, Arc<Mistakes>>>,
}

/// What a player is shown on. A relative is numbered and solved once.
#[derive(Clone, Debug)]
enum ShownBoard {
    Bar(Board),
    Relative(PosetGame),
}

/// An engine gave no answer. Unlike a refusal, that may pass, since the next question starts it anew.
#[derive(Debug)]
struct EngineFailure(anyhow::Error);

impl fmt::Display for EngineFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for EngineFailure {}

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
            player,
            mistakes: Mutex::default(),
        })
    }
}

/// Those that are there now, since a run that is training adds some and deletes others.
fn list_checkpoints<S: Serializer>(player: &NamedPlayer, serializer: S) -> Result<S::Ok, S::Error> {
    let checkpoints = player.checkpoints().into_iter().flatten();
    serializer.collect_seq(checkpoints.map(|(iteration, _)| json!({"iteration": iteration})))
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
    pub fn new(
        lab: Lab,
        names: &[PathBuf],
        options: &PlayerOptions,
        board: Option<&AnyBoard>,
    ) -> Result<Self> {
        if let Some(&AnyBoard::Chomp(bar)) = board {
            bars::drawable(bar)?;
        }
        let opened = named_players(&lab, names, options)?
            .into_iter()
            .map(|player| OpenedPlayer::open(&lab, player, board))
            .collect::<Result<_, _>>()?;
        Ok(Self { lab, opened })
    }

    /// Whether a question may start a program, and so cost money.
    pub fn has_engine(&self) -> bool {
        self.opened.iter().any(|opened| is_engine(&opened.player))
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
        let player = self.checkpoint(number, iteration)?;
        let position = Some(position).filter(|text| !text.trim().is_empty());
        let scene = match self.table(number, board)? {
            ShownBoard::Bar(bar) => self.bar_scene(&player, bar, position, context),
            ShownBoard::Relative(game) => self.relative_scene(&player, &game, position, context),
        };
        let scene =
            scene.map_err(|cause| match cause.is::<PlayerError>() && is_engine(&player) {
                true => EngineFailure(cause).into(),
                false => cause,
            })?;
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
            Ok(AnyBoard::Chomp(bar)) => bars::drawable(bar).map(ShownBoard::Bar),
            Ok(relative) => opened(&key_of(&relative)).ok_or_else(unopened),
            Err(_) if asked.starts_with(POSET) => Err(unopened()),
            Err(cause) => Err(cause.into()),
        }
    }

    fn checkpoint(&self, number: usize, iteration: u32) -> Result<NamedPlayer> {
        let missing = || format!("player {number} has no checkpoint of iteration {iteration}");
        let opened = self.opened.get(number).with_context(missing)?;
        let mut checkpoints = opened.player.checkpoints()?.into_iter();
        let (_, path) = checkpoints.find(|&(at, _)| at == iteration).with_context(missing)?;
        let player = match opened.network {
            true => self.lab.player(&path, &PlayerOptions::default())?,
            false => opened.player.clone(),
        };
        // The file may have been replaced since.
        ensure!(player.provenance().is_none_or(|known| known.iteration == iteration), missing());
        Ok(player)
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn is_engine(player: &NamedPlayer) -> bool {
    player.external().is_some_and(ExternalPlayer::is_engine)
}

/// Tells a network from one that was later trained under the same name.
fn fingerprint(player: &NamedPlayer) -> Option<String> {
    Some(format!("{:08x}", crc32c::crc32c(&player.network()?.checkpoint.to_bytes())))
}
