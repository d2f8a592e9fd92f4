//! `chomp_lab._native`. The Python sources beside it check shapes, and hold the documentation.

mod answers;
mod arrays;
mod failure;
mod job;
mod judging;
mod model;
mod network;
mod players;
mod training;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        answers::{
            after, board, children, classify, draw, grundy, is_lost, position, positions, prove,
            solve, winning_bites,
        },
        job::configure,
        judging::{evaluate, is_bar, relative_positions, split},
        network::Network,
        players::choose,
        training::{Record, curve, is_starter, plan, train},
    };
}
