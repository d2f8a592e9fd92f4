//! A Python object as the learner's network.

use std::sync::Arc;

use chomp_learner::{Batch, Model};
use numpy::PyReadonlyArray1;
use pyo3::{prelude::*, pybacked::PyBackedBytes, types::PyBytes};

use crate::{
    arrays::{Array, array},
    job::Caller,
};

/// An `Adapter` of `_networks.py`, which checks all that the user's network gives.
#[derive(Debug)]
pub struct Adapter {
    object: Py<PyAny>,
    rows: usize,
    weight_count: Option<usize>,
}

impl Adapter {
    pub fn read(object: Option<Bound<'_, PyAny>>) -> PyResult<Option<Self>> {
        let read = |object: Bound<'_, PyAny>| {
            let rows = object.getattr("rows")?.extract()?;
            let weight_count = object.getattr("weight_count")?.extract()?;
            Ok(Self { object: object.unbind(), rows, weight_count })
        };
        object.map(read).transpose()
    }

    pub fn into_model(self, caller: &Caller) -> Arc<dyn Model> {
        Arc::new(PythonModel { adapter: self.into(), caller: caller.clone() })
    }

    fn positions<'py>(&self, py: Python<'py>, lengths: Vec<u32>) -> Array<'py, i64> {
        let shape = [lengths.len() / self.rows, self.rows];
        array(py, lengths.into_iter().map(i64::from).collect(), &shape)
    }
}

#[derive(Debug)]
struct PythonModel {
    adapter: Arc<Adapter>,
    caller: Caller,
}

impl PythonModel {
    fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python<'_>, &Adapter) -> PyResult<T> + Send + 'static,
    ) -> Option<T> {
        let adapter = self.adapter.clone();
        self.caller.call(move |py| call(py, &adapter)).ok()
    }
}

impl Model for PythonModel {
    fn predict(&self, lengths: Vec<u32>) -> Option<Vec<f32>> {
        self.call(move |py, it| {
            let outputs =
                it.object.bind(py).call_method1("predict", (it.positions(py, lengths)?,))?;
            Ok(outputs.extract::<PyReadonlyArray1<'_, f32>>()?.as_slice()?.to_vec())
        })
    }

    fn fit(&self, Batch { lengths, is_lost, policy, rate_share }: Batch) -> Option<Option<f32>> {
        self.call(move |py, it| {
            let count = is_lost.len();
            let policy = policy.map(|policy| {
                let cols = policy.len() / (count * it.rows);
                array(py, policy, &[count, it.rows, cols])
            });
            let (positions, is_lost) = (it.positions(py, lengths)?, array(py, is_lost, &[count])?);
            let arguments = (positions, is_lost, policy.transpose()?, rate_share);
            it.object.bind(py).call_method1("fit", arguments)?.extract()
        })
    }

    fn save(&self, with_optimiser: bool) -> Option<Vec<u8>> {
        self.call(move |py, it| {
            let saved = it.object.bind(py).call_method1("save", (with_optimiser,))?;
            Ok(saved.extract::<PyBackedBytes>()?.to_vec())
        })
    }

    fn load(&self, saved: &[u8]) -> Option<()> {
        let saved = saved.to_vec();
        self.call(move |py, it| {
            it.object.call_method1(py, "load", (PyBytes::new(py, &saved),)).map(drop)
        })
    }

    fn weight_count(&self) -> Option<usize> {
        self.adapter.weight_count
    }
}
