//! A checkpoint that is kept ready to play.

use std::path::PathBuf;

use chomp_rules::Board;
use chomp_runs::{Lab, NamedPlayer, PlayerOptions};
use pyo3::prelude::*;

use crate::{
    arrays::{Array, Integers, Matrix, array},
    failure::Fallible,
    job::{self, Caller, lab},
    model::Adapter,
    players::bites,
};

/// If it is the recording of a network of the user's, each method may be given that to play by.
#[pyclass(frozen)]
pub struct Network {
    /// The board that it learned.
    #[pyo3(get)]
    board: String,
    /// The board that it plays alone, which for a recording may be only a box.
    #[pyo3(get)]
    covered: String,
    #[pyo3(get)]
    has_policy: bool,
    player: NamedPlayer,
}

#[pymethods]
impl Network {
    #[new]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        job::run(py, move |solver, _| {
            let player = lab(solver)?.player(&path, &PlayerOptions::default())?;
            let (provenance, covered) =
                player.provenance().zip(player.board()).ok_or("it is no network")?;
            let board = provenance.external.map_or(covered.to_string(), |it| it.board.to_string());
            let has_policy = provenance.method.has_policy();
            Ok(Self { board, covered: covered.to_string(), has_policy, player })
        })
    }

    fn logits<'py>(
        &self,
        py: Python<'py>,
        positions: Integers<'_>,
        network: Option<Bound<'_, PyAny>>,
    ) -> Array<'py, f32> {
        let (player, lines) = (self.on_bars(network)?, Matrix::read(&positions)?);
        let logits = job::run(py, move |solver, caller| {
            let player = player(&lab(solver)?, caller)?;
            let network = player.network().and_then(|network| network.on_bars());
            let network = network.filter(|it| it.has_value()).ok_or("a record has only bites")?;
            Ok(network.logits(&Board::LARGEST, &lines.positions(solver)?)?)
        })?;
        let count = logits.len();
        array(py, logits, &[count])
    }

    fn choose<'py>(
        &self,
        py: Python<'py>,
        positions: Integers<'_>,
        network: Option<Bound<'_, PyAny>>,
    ) -> Array<'py, i64> {
        bites(py, positions, self.on_bars(network)?)
    }
}

impl Network {
    fn on_bars(
        &self,
        network: Option<Bound<'_, PyAny>>,
    ) -> Fallible<impl FnOnce(&Lab, &Caller) -> Fallible<NamedPlayer> + use<>> {
        if self.player.on_bars::<Board>().is_err() {
            return Err(format!("a run on {} is only for `evaluate`", self.board).into());
        }
        let (player, adapter) = (self.player.clone(), Adapter::read(network)?);
        Ok(move |_: &Lab, caller: &Caller| match adapter {
            Some(adapter) => Ok(player.with_model(adapter.into_model(caller), 0)?),
            None => Ok(player),
        })
    }
}
