//! Players by name.

mod networks;

use std::{path::Path, sync::Arc, time::Duration};

use chomp_judge::{BuiltIn, ExternalPlayer, Identity, Illegal, split_search};
use chomp_learner::{Model, Provenance};
use chomp_posets::{PosetGame, Remains, Take};
use chomp_rules::{Bite, Board, Game, Player, Position, Rules};
use chomp_solver::Solvable;

use self::networks::AnyNetwork;
pub use self::networks::LoadedNetwork;
use crate::{AnyBoard, Lab, LabError, files, run::RunFolder};

const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

/// How players are to play.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlayerOptions {
    /// The seed of `random` and `classic`.
    pub seed: u64,
    /// A network's simulations of tree search for each move; with 0, it plays alone.
    pub simulations: u32,
    /// How long an engine may take over an answer, if not 30 s.
    pub timeout: Option<Duration>,
    /// What an illegal answer of an engine or a file is.
    pub illegal: Illegal,
}

/// A player, under the name that it was asked for by. Its clones are the same player.
#[derive(Clone, Debug)]
pub struct NamedPlayer {
    /// The name.
    pub name: String,
    /// Its simulations of tree search for each move.
    pub simulations: u32,
    /// A box that it is also scored outside of: at first, its run's `train_within`.
    pub outside: Option<Board>,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    BuiltIn(BuiltIn),
    Network(Arc<LoadedNetwork>),
    External(Arc<ExternalPlayer>),
}

impl Lab {
    /// Finds a player by any of the names that `docs/agents.md` lists.
    pub fn player(&self, name: &Path, options: &PlayerOptions) -> Result<NamedPlayer, LabError> {
        // A file or folder keeps its meaning, whatever its name looks like.
        let (text, shown) =
            (name.to_str().filter(|_| !name.exists()).unwrap_or_default(), name.display());
        if let Some(player) = self.external_player(text, options)? {
            return Ok(NamedPlayer::of_external(
                player.name().to_owned(),
                player.with_illegal(options.illegal),
            ));
        }
        let (player, search) = split_search(text).map_err(|cause| misnamed(text, cause))?;
        let path = if search.is_some() { Path::new(player) } else { name };
        // Only `exact` and `random` are built in even where a file has that name.
        let is_file = path.exists() && !matches!(path.to_str(), Some("exact" | "random"));
        let may_be_built_in = name.to_str().filter(|_| !is_file);
        if let Some(player) = may_be_built_in.and_then(|name| self.built_in(name, options.seed)) {
            return Ok(player);
        }
        let simulations = search.unwrap_or(options.simulations);
        let kind = Kind::Network(self.network(path, simulations)?.into());
        Ok(NamedPlayer {
            name: shown.to_string(),
            simulations,
            outside: RunFolder::box_of(path),
            kind,
        })
    }

    /// The built-in player of a name, such as `random@100`, whatever files there are of that name.
    pub fn built_in(&self, name: &str, seed: u64) -> Option<NamedPlayer> {
        let (player, search) = split_search(name).ok()?;
        let simulations = search.unwrap_or(0);
        let kind = Kind::BuiltIn(BuiltIn::named(player, simulations, seed, &self.solver)?);
        Some(NamedPlayer { name: name.to_owned(), simulations, outside: None, kind })
    }

    fn external_player(
        &self,
        name: &str,
        options: &PlayerOptions,
    ) -> Result<Option<ExternalPlayer>, LabError> {
        Ok(match name.split_once(':') {
            Some(("exec" | "file", rest)) if rest.trim().is_empty() => {
                return Err(misnamed(name, "nothing follows the colon"));
            }
            Some(("exec", command)) => {
                Some(ExternalPlayer::engine(command, options.timeout.unwrap_or(USUAL_TIMEOUT)))
            }
            Some(("file", path)) => {
                Some(ExternalPlayer::file(Path::new(path), self.context().memory())?)
            }
            _ => None,
        })
    }
}

fn misnamed(name: &str, cause: impl ToString) -> LabError {
    LabError::Misnamed { name: name.to_owned(), cause: cause.to_string() }
}

impl NamedPlayer {
    /// Names an engine, a file or a function of another language.
    pub fn of_external(name: impl ToString, player: ExternalPlayer) -> Self {
        Self {
            name: name.to_string(),
            simulations: 0,
            outside: None,
            kind: Kind::External(player.into()),
        }
    }

    /// This player by the caller's network itself, of which its checkpoint holds only the answers.
    pub fn with_model(&self, model: Arc<dyn Model>, simulations: u32) -> Result<Self, LabError> {
        let network = self.network().map(|it| it.of_model(model, simulations)).transpose()?;
        let network = network.flatten().ok_or_else(|| {
            files::unusable(Path::new(&self.name), "it was not trained with a network of your own")
        })?;
        Ok(Self { simulations, kind: Kind::Network(network.into()), ..self.clone() })
    }

    /// Whether it is a network that a tree search can be built on.
    pub fn can_search(&self) -> bool {
        self.network().is_some_and(LoadedNetwork::can_search)
    }

    /// The same network, with another number of simulations for each move.
    pub fn with_simulations(&self, simulations: u32) -> Result<Self, LabError> {
        let network = self.network().ok_or_else(|| misnamed(&self.name, "it is no network"))?;
        let network = network.clone().with_simulations(Path::new(&self.name), simulations)?;
        Ok(Self { simulations, kind: Kind::Network(network.into()), ..self.clone() })
    }

    /// The network that it is, if it is one.
    pub fn network(&self) -> Option<&LoadedNetwork> {
        if let Kind::Network(network) = &self.kind { Some(network) } else { None }
    }

    /// The engine, the file or the function that it is, if it is one.
    pub fn external(&self) -> Option<&ExternalPlayer> {
        if let Kind::External(player) = &self.kind { Some(player) } else { None }
    }

    /// Whether it is `exact`.
    pub fn is_exact(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(BuiltIn::Exact(_)))
    }

    /// Where it came from, if it was trained.
    pub fn provenance(&self) -> Option<&Provenance> {
        Some(self.network()?.checkpoint.provenance())
    }

    /// The board that it was trained on.
    pub fn board(&self) -> Option<AnyBoard> {
        Some(self.network()?.board.clone())
    }

    /// Whether it was trained on a solver's labels.
    pub fn is_supervised(&self) -> bool {
        self.provenance().is_some_and(|provenance| provenance.method.is_supervised())
    }

    /// Who it is, for the JSON of its scores.
    pub fn identity(&self) -> Identity {
        let network =
            self.network().map(|network| &network.checkpoint).filter(|it| it.has_network());
        Identity {
            name: self.name.clone(),
            method: self.provenance().map(|provenance| provenance.method.to_string()),
            body: network.map(|network| network.provenance().network.body.to_string()),
            weights: network.and_then(|network| network.weight_count()),
            supervised: self.is_supervised(),
            simulations: self.simulations,
        }
    }

    /// The player, under any of Chomp's rules.
    pub fn on_bars<R: Solvable<Written = Position, Move = Bite>>(
        &self,
    ) -> Result<&dyn Player<R>, LabError> {
        match &self.kind {
            Kind::BuiltIn(player) => Ok(player.player()),
            Kind::External(player) => Ok(&**player),
            Kind::Network(network) => match network.on_bars() {
                Some(player) => Ok(player),
                None => Err(self.other_game("a bar of Chomp")),
            },
        }
    }

    /// The player, in a relative. A network also plays any that fits inside its own.
    pub fn on_relative(&self, game: &PosetGame) -> Result<&dyn Player<PosetGame>, LabError> {
        match &self.kind {
            Kind::BuiltIn(player) if !player.is_classic() => Ok(player.player()),
            Kind::External(player) => Ok(&**player),
            Kind::Network(network)
                if let AnyNetwork::Relative(player) = &network.player
                    && player.home().read(&game.write(&game.whole())).is_some() =>
            {
                Ok(player)
            }
            _ => Err(self.other_game(game.relative())),
        }
    }

    /// The probability that it gives to each bite: a network with no search, or an engine by its scores.
    pub fn bar_policy(&self, position: &Position) -> Result<Option<Vec<(Bite, f32)>>, LabError> {
        Ok(match self.network().and_then(LoadedNetwork::on_bars) {
            Some(network) if !network.ranks_moves() => None,
            Some(network) => Some(network.policy(position)?),
            None => self.external().map(|player| player.policy(position)).transpose()?.flatten(),
        })
    }

    /// The probability that it gives to each move in a relative, if it is a network or has scores.
    pub fn relative_policy(
        &self,
        position: &Remains,
    ) -> Result<Option<Vec<(Take, f32)>>, LabError> {
        Ok(match self.network().map(|network| &network.player) {
            Some(AnyNetwork::Relative(network)) => Some(network.policy(position)?),
            _ => self.external().map(|player| player.policy(position)).transpose()?.flatten(),
        })
    }

    fn other_game(&self, asked: impl ToString) -> LabError {
        let (player, asked) = (self.name.clone(), asked.to_string());
        match self.board() {
            Some(trained) => LabError::OtherGame { player, trained: trained.to_string(), asked },
            None => LabError::CannotPlay { player, asked },
        }
    }
}

/// What follows the name of a player that has seen a solver's labels.
pub fn supervision_mark(is_supervised: bool) -> &'static str {
    if is_supervised { " (supervised)" } else { "" }
}
