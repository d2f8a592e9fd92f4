//! What the `explore` page may ask. It names players by number, so it can reach no other file.

use std::{
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use chomp_rules::{Bite, Board, Game, Outcome, PlayerError, Position, misfit};
use serde::Serialize;

use crate::{
    Entrant, Lab, LabError, PlayerOptions, RunConfig,
    config::PRETRAINED_NAME,
    players::Kind,
    run::{RunFolder, Series},
};

const MISTAKES_LISTED: usize = 100;

/// Some players, open to questions.
#[derive(Debug)]
pub struct Explorer {
    lab: Lab,
    exhibits: Vec<Exhibit>,
}

/// A run, a lone checkpoint, or a player that has none.
#[derive(Debug, Serialize)]
pub struct Exhibit {
    name: String,
    rows: u32,
    cols: u32,
    supervised: bool,
    network: bool,
    checkpoints: Vec<Stage>,
    #[serde(skip)]
    board: Board,
    /// A player that is no network. The wrapper keeps the auto traits that are promised.
    #[serde(skip)]
    kind: AssertUnwindSafe<Option<Kind>>,
}

#[derive(Debug, Serialize)]
struct Stage {
    iteration: u32,
    #[serde(skip)]
    path: PathBuf,
    /// Found once, as that means walking the board.
    #[serde(skip)]
    mistakes: Mutex<Option<Arc<Mistakes>>>,
}

/// A position as a network and the solver see it.
#[derive(Debug, Serialize)]
pub struct View {
    position: Position,
    outcome: Outcome,
    winning_bites: Option<Vec<Bite>>,
    bite: Bite,
    /// Each bite and its probability.
    policy: Vec<(Bite, f32)>,
}

/// The won positions in which a network gives the win away.
#[derive(Debug, Serialize)]
pub struct Mistakes {
    count: u64,
    won_positions: u64,
    smallest: Vec<Position>,
}

impl Exhibit {
    fn open(lab: &Lab, name: &Path, board: Option<Board>) -> Result<Self, LabError> {
        let entrant = lab.entrant(name, &PlayerOptions::default())?;
        let trained = entrant.board().map(|own| own.bar("the explorer")).transpose()?;
        let board =
            board.or(trained).map_or_else(|| RunConfig::default().board.bar("the explorer"), Ok)?;
        if trained.is_some() {
            entrant.on_chomp()?.choose(&[board.into()])?;
        }
        let iteration = entrant.provenance().map_or(0, |provenance| provenance.iteration);
        let stages = match trained.is_some() && name.is_dir() && name.as_os_str() != PRETRAINED_NAME
        {
            true => RunFolder::open(name)?.list(Series::Checkpoints)?,
            false => vec![(iteration, name.to_owned())],
        };
        let stage = |(iteration, path)| Stage { iteration, path, mistakes: Mutex::default() };
        Ok(Self {
            name: name.display().to_string(),
            rows: board.rows(),
            cols: board.cols(),
            supervised: entrant.is_supervised(),
            network: trained.is_some(),
            board,
            kind: AssertUnwindSafe(trained.is_none().then(|| entrant.kind())),
            checkpoints: stages.into_iter().map(stage).collect(),
        })
    }
}

impl Explorer {
    /// Opens players by their names. Each is shown on its own board, or else on the usual one.
    pub fn new(lab: Lab, names: &[PathBuf]) -> Result<Self, LabError> {
        Self::on_board(lab, names, None)
    }

    /// As [`Explorer::new`], and all on one board if that is given.
    pub fn on_board(lab: Lab, names: &[PathBuf], board: Option<Board>) -> Result<Self, LabError> {
        let exhibits =
            names.iter().map(|name| Exhibit::open(&lab, name, board)).collect::<Result<_, _>>()?;
        Ok(Self { lab, exhibits })
    }

    /// The players, in the order of their numbers.
    pub fn exhibits(&self) -> &[Exhibit] {
        &self.exhibits
    }

    fn stage(&self, player: usize, iteration: u32) -> Result<(&Stage, Entrant<'_>), LabError> {
        let mut stages =
            self.exhibits.get(player).into_iter().flat_map(|exhibit| &exhibit.checkpoints);
        let stage = stages.find(|stage| stage.iteration == iteration);
        let stage = stage.ok_or(LabError::NoSuchCheckpoint { player, iteration })?;
        let Exhibit { name, kind, .. } = &self.exhibits[player];
        Ok(match &kind.0 {
            Some(kind) => (stage, Entrant::of_kind(&self.lab, name, kind.clone())),
            None => (stage, self.lab.entrant(&stage.path, &PlayerOptions::default())?),
        })
    }

    /// A checkpoint's view of a position, which must fit its board.
    pub fn view(
        &self,
        player: usize,
        iteration: u32,
        position: Position,
    ) -> Result<View, LabError> {
        let (entrant, board) = (self.stage(player, iteration)?.1, self.exhibits[player].board);
        let network =
            entrant.network().ok().map(|own| own.on_bars(0, &self.lab)).transpose()?.flatten();
        if network.is_none() && !board.contains(position.bounds()) {
            return Err(PlayerError::Unable(misfit(board, &position).into()).into());
        }
        let bite =
            entrant.on_chomp()?.choose(std::slice::from_ref(&position))?[0].unwrap_or(Bite::POISON);
        let policy = network.map_or(Ok(vec![(bite, 1.0)]), |network| network.policy(&position))?;
        let solution = self.lab.solver.solve(&position)?;
        Ok(View {
            position,
            outcome: solution.outcome,
            winning_bites: solution.winning_bites,
            bite,
            policy,
        })
    }

    /// A checkpoint's mistakes.
    pub fn mistakes(&self, player: usize, iteration: u32) -> Result<Arc<Mistakes>, LabError> {
        let (stage, entrant) = self.stage(player, iteration)?;
        let mut known = stage.mistakes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = &*known {
            return Ok(known.clone());
        }
        let board =
            self.lab.board_to_score(&self.exhibits[player].board.into()).bar("the explorer")?;
        let solved = self.lab.solve(&board, 1)?;
        let strategy = solved.strategy(&entrant)?;
        let examination = solved.judge().examine(&strategy)?;
        let accuracy = examination.accuracy_among(|_| true);
        let smallest = examination.smallest_mistakes(MISTAKES_LISTED).into_iter();
        let mistakes = Mistakes {
            count: accuracy.total - accuracy.correct,
            won_positions: accuracy.total,
            smallest: smallest.map(|state| solved.game.position(state)).collect(),
        };
        Ok(known.insert(mistakes.into()).clone())
    }
}
