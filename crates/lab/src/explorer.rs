//! What the `explore` page may ask. It names players by number, so it can reach no other file.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use chomp_rules::{Bite, Game, Outcome, Player, Position};
use serde::Serialize;

use crate::{
    Entrant, Lab, LabError, PlayerOptions,
    config::PRETRAINED_NAME,
    run::{RunFolder, Series},
};

const MISTAKES_LISTED: usize = 100;

/// Some trained players, open to questions.
#[derive(Debug)]
pub struct Explorer {
    lab: Lab,
    exhibits: Vec<Exhibit>,
}

/// A run, or a lone checkpoint.
#[derive(Debug, Serialize)]
pub struct Exhibit {
    name: String,
    rows: u32,
    cols: u32,
    supervised: bool,
    checkpoints: Vec<Stage>,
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
    fn open(lab: &Lab, name: &Path) -> Result<Self, LabError> {
        let entrant = lab.entrant(name, &PlayerOptions::default())?;
        let trained = entrant.board().zip(entrant.provenance());
        let (board, provenance) =
            trained.ok_or_else(|| LabError::NoNetwork(entrant.name.clone()))?;
        let (board, iteration) = (board.bar("the explorer")?, provenance.iteration);
        let stages = match name.is_dir() && name.as_os_str() != PRETRAINED_NAME {
            true => RunFolder::open(name)?.list(Series::Checkpoints)?,
            false => vec![(iteration, name.to_owned())],
        };
        let stage = |(iteration, path)| Stage { iteration, path, mistakes: Mutex::default() };
        Ok(Self {
            name: name.display().to_string(),
            rows: board.rows(),
            cols: board.cols(),
            supervised: entrant.is_supervised(),
            checkpoints: stages.into_iter().map(stage).collect(),
        })
    }
}

impl Explorer {
    /// Opens runs, checkpoints or `pretrained`.
    pub fn new(lab: Lab, names: &[PathBuf]) -> Result<Self, LabError> {
        let exhibits =
            names.iter().map(|name| Exhibit::open(&lab, name)).collect::<Result<_, _>>()?;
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
        Ok((stage, self.lab.entrant(&stage.path, &PlayerOptions::default())?))
    }

    /// A checkpoint's view of a position, which must fit its board.
    pub fn view(
        &self,
        player: usize,
        iteration: u32,
        position: Position,
    ) -> Result<View, LabError> {
        let network = self.stage(player, iteration)?.1.network()?.on_bars(0, &self.lab)?;
        let network = network.ok_or(LabError::NoSuchCheckpoint { player, iteration })?;
        let (bite, policy) = (
            network.choose(std::slice::from_ref(&position))?[0].unwrap_or(Bite::POISON),
            network.policy(&position)?,
        );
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
        let board = self.lab.board_to_score(&entrant.network()?.board).bar("the explorer")?;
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
