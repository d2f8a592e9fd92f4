//! Black-box tests of the binary.

mod angel;
mod any_board;
mod baselines;
mod controls;
mod damaged;
mod devices;
mod exploring;
mod harness;
mod inputs;
mod judging;
mod listing;
mod ordinals;
mod other_tools;
mod outsiders;
mod proving;
mod refusals;
mod relatives;
mod resuming;
mod showing;
mod slurm;
mod solving;
mod starting;
mod sweeping;
mod tables;
mod training;
mod unattended;
