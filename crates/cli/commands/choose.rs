use std::{io::Write, iter, ops::Not, path::PathBuf};

use anyhow::{Result, ensure};
use chomp_learner::NetworkPlayer;
use chomp_rules::{Board, Checked, Coords, Encode, Player, Rules, Written};
use chomp_runs::{AnyBoard, LoadedNetwork, NamedPlayer};
use serde::Serialize;

use super::Session;
use crate::{
    input::{GivenPositions, PLAYER_HELP, Playing, any_board, check_coords},
    render::{output::Output, scores::marks},
};

/// The positions whose policies are held at a time.
const AT_ONCE: usize = 4096;

/// Show the bite that a player takes, and a network's policy and value
#[derive(clap::Args)]
#[command(
    override_usage = "chomp move [OPTIONS] <PLAYER> <POSITION|--batch <FILE>>",
    after_help = "Example: chomp move runs/quick 7,7,3,3"
)]
pub struct ChooseMove {
    #[arg(help = PLAYER_HELP)]
    player: PathBuf,
    #[command(flatten)]
    positions: GivenPositions,
    /// The relative that the position is of, such as 3x3x3 or "nim 1,3,5" [default: a network's]
    #[arg(long)]
    board: Option<String>,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Serialize)]
struct ChoiceJson<'a, P, M> {
    position: &'a P,
    bite: Option<M>,
    /// So that the line is not taken for an answer, whose bite counts from the poison.
    #[serde(skip_serializing_if = "Option::is_none")]
    coords: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    simulations: Option<u32>,
    #[serde(skip_serializing_if = "Not::not")]
    supervised: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    policy: Option<PolicyJson<M>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f32>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PolicyJson<M> {
    /// For each row of a bar, each cell's probability.
    Rows(Vec<Vec<f32>>),
    /// Each move of a relative, with its probability.
    Moves(Vec<(M, f32)>),
}

fn policy_json<M: Copy, W: Written<M>>(
    position: &W,
    policy: &[(M, f32)],
    coords: Coords,
) -> PolicyJson<W::Label> {
    let labelled = |coords| {
        let mut moves: Vec<_> =
            policy.iter().map(|&(step, chance)| (position.label(step, coords), chance)).collect();
        moves.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        moves
    };
    let Some(bar) = position.as_bar() else { return PolicyJson::Moves(labelled(coords)) };
    // Standard labels sort row by row, from the cell after the poison.
    let bites = labelled(Coords::Standard).into_iter().map(|(_, chance)| chance);
    let mut cells = iter::once(0.0).chain(bites);
    PolicyJson::Rows(
        bar.rows().map(|length| cells.by_ref().take(length as usize).collect()).collect(),
    )
}

impl ChooseMove {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let coords = out.coords;
        let lab = machine.lab(self.playing.device)?;
        let player = self.playing.players(&lab, &[self.player])?.remove(0);
        let board = self.board.map(|text| any_board(&text, coords)).transpose()?;
        let board =
            board.or(player.board().filter(|trained| matches!(trained, AnyBoard::Relative(_))));
        board.iter().try_for_each(|board| check_coords(board, coords))?;
        let network = player.network().filter(|network| network.checkpoint.has_network());
        let draws = !self.positions.is_batch();
        if let Some(AnyBoard::Relative(relative)) = &board {
            let game = lab.relative(relative)?;
            let read = |text: &str| game.read_position(text).map(|position| position.state());
            let positions = self.positions.read(lab.solver(), read)?;
            return write_moves(
                out,
                &player,
                (&game, player.on_relative(&game)?),
                network.and_then(LoadedNetwork::on_relative),
                &positions,
                draws,
            );
        }
        let positions = self.positions.read(lab.solver(), |text| coords.read_position(text))?;
        if let Some(bar) = board.map(|board| board.bar("move")).transpose()? {
            let fit = positions.iter().all(|position| bar.contains(position.bounds()));
            ensure!(fit, "a position does not fit {}", coords.write_board(bar));
        }
        write_moves(
            out,
            &player,
            (&Board::LARGEST, player.on_bars()?),
            network.and_then(LoadedNetwork::on_bars),
            &positions,
            draws,
        )
    }
}

fn write_moves<R: Rules>(
    out: &mut Output,
    player: &NamedPlayer,
    (rules, chooser): (&R, &dyn Player<R>),
    network: Option<&NetworkPlayer<impl Encode<Written = R::Written, Move = R::Move>>>,
    positions: &[R::Position],
    draws: bool,
) -> Result<()> {
    let moves = Checked(rules, chooser).choose(positions)?;
    let (coords, simulations) = (out.coords, Some(player.simulations).filter(|&count| count > 0));
    let (supervised, marks) = (player.is_supervised(), marks(player));
    let network = network.filter(|network| network.ranks_moves() && (out.wants_json || draws));
    for (positions, moves) in positions.chunks(AT_ONCE).zip(moves.chunks(AT_ONCE)) {
        let written: Vec<_> = positions.iter().map(|position| rules.write(position)).collect();
        let policies = network.map(|network| network.policies(&written)).transpose()?;
        let logits = network.map(|network| network.logits(rules, positions)).transpose()?;
        for (index, (position, step)) in written.iter().zip(moves).enumerate() {
            let policy = policies.as_ref().map(|policies| &policies[index]);
            let value = logits.as_ref().map(|logits| (1.0 + logits[index].exp()).recip());
            let step = step.or(position.last_move());
            if out.wants_json {
                let bite = step.map(|step| position.label(step, coords));
                let policy = policy.map(|policy| policy_json(position, policy, coords));
                let coords = (coords == Coords::Puzzle).then_some("puzzle");
                out.json(&ChoiceJson {
                    position,
                    bite,
                    coords,
                    simulations,
                    supervised,
                    policy,
                    value,
                })?;
                continue;
            }
            let deed = step.map(|step| format!("bites {}", position.write_move(step, coords)));
            let deed = deed.as_deref().unwrap_or("has no move, and has lost");
            writeln!(out, "{}: {deed}{marks}", position.written(coords))?;
            if draws {
                write!(out, "\n{}", position.picture(step.as_slice(), coords))?;
            }
            let chosen = policy.and_then(|policy| policy.iter().find(|(it, _)| Some(*it) == step));
            if let Some(((_, chance), value)) = chosen.zip(value) {
                writeln!(
                    out,
                    "\nThe network gives that bite {chance:.3}, and the player to move {value:.3} to win."
                )?;
            }
        }
    }
    Ok(())
}
