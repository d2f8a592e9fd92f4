//! A checkpoint that is kept ready to play.

use std::path::PathBuf;

use chomp_rules::Board;
use chomp_runs::{NamedPlayer, PlayerOptions};
use pyo3::prelude::*;

use crate::{
    arrays::{Array, Integers, Matrix, array},
    failure::Fallible,
    job::{self, lab},
    players::bites,
};

#[pyclass(frozen)]
pub struct Network {
    #[pyo3(get)]
    board: String,
    player: NamedPlayer,
}

#[pymethods]
impl Network {
    #[new]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        job::run(py, move |solver, _| {
            let player = lab(solver)?.player(&path, &PlayerOptions::default())?;
            Ok(Self { board: player.board().ok_or("it is no network")?.to_string(), player })
        })
    }

    fn logits<'py>(&self, py: Python<'py>, positions: Integers<'_>) -> Array<'py, f32> {
        let (player, lines) = (self.on_bars()?, Matrix::read(&positions)?);
        let logits = job::run(py, move |solver, _| {
            let network = player.network().and_then(|network| network.on_bars());
            Ok(network
                .expect("it plays bars")
                .logits(&Board::LARGEST, &lines.positions(solver)?)?)
        })?;
        let count = logits.len();
        array(py, logits, &[count])
    }

    fn choose<'py>(&self, py: Python<'py>, positions: Integers<'_>) -> Array<'py, i64> {
        let player = self.on_bars()?;
        bites(py, positions, move |_| Ok(player))
    }
}

impl Network {
    fn on_bars(&self) -> Fallible<NamedPlayer> {
        match self.player.on_bars::<Board>() {
            Ok(_) => Ok(self.player.clone()),
            Err(_) => Err(format!("a run on {} is only for `evaluate`", self.board).into()),
        }
    }
}
