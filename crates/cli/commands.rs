//! One file for each command.

mod angel;
mod census;
mod certify;
mod check;
mod choose;
mod classify;
mod compare;
mod completions;
mod discover;
mod eval;
mod explore;
mod export;
mod init;
mod openings;
mod ordinal;
mod play;
mod positions;
mod prove;
mod puzzle;
mod relatives;
mod replay;
mod report;
mod solve;
mod split;
mod sweep;
mod train;

use crate::{machine::Machine, render::output::Output};

pub struct Session {
    pub out: Output,
    pub machine: Machine,
}

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Init),
    Train(train::Train),
    Sweep(sweep::RunSweep),
    Eval(eval::Eval),
    Compare(compare::Compare),
    Certify(certify::Certify),
    Move(choose::ChooseMove),
    Discover(discover::Discover),
    Prove(prove::Prove),
    Classify(classify::Classify),
    Check(check::Check),
    Report(report::WriteReport),
    Play(play::Play),
    Explore(explore::Explore),
    Export(export::Export),
    Solve(solve::Solve),
    Census(census::TakeCensus),
    Positions(positions::ListPositions),
    Split(split::Split),
    Openings(openings::Openings),
    Replay(replay::ReplayGame),
    Puzzle(puzzle::AnswerPuzzle),
    Box(relatives::SolveBox),
    Divisor(relatives::SolveDivisor),
    Poset(relatives::SolvePoset),
    Ordinal(ordinal::SolveOrdinal),
    Angel(angel::PlayAngel),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, session: &mut Session) -> anyhow::Result<()> {
        match self {
            Self::Init(command) => command.run(session),
            Self::Completions(command) => command.run(session),
            Self::Train(command) => command.run(session),
            Self::Sweep(command) => command.run(session),
            Self::Eval(command) => command.run(session),
            Self::Compare(command) => command.run(session),
            Self::Certify(command) => command.run(session),
            Self::Move(command) => command.run(session),
            Self::Discover(command) => command.run(session),
            Self::Prove(command) => command.run(session),
            Self::Classify(command) => command.run(session),
            Self::Check(command) => command.run(session),
            Self::Report(command) => command.run(session),
            Self::Play(command) => command.run(session),
            Self::Explore(command) => command.run(session),
            Self::Export(command) => command.run(session),
            Self::Solve(command) => command.run(session),
            Self::Census(command) => command.run(session),
            Self::Positions(command) => command.run(session),
            Self::Split(command) => command.run(session),
            Self::Openings(command) => command.run(session),
            Self::Replay(command) => command.run(session),
            Self::Puzzle(command) => command.run(session),
            Self::Box(command) => command.run(session),
            Self::Divisor(command) => command.run(session),
            Self::Poset(command) => command.run(session),
            Self::Ordinal(command) => command.run(session),
            Self::Angel(command) => command.run(session),
        }
    }
}
