use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context as _, Result, ensure};
use chomp_judge::{Discovery, FamilyStatus, Laws, OpeningLaw, PlaneLaw, Rule};

use serde::Serialize;

use super::Session;
use crate::{
    input::{PLAYER_HELP, Playing, ScoredBoard, announce},
    render::output::Output,
    render::progress::note,
    render::scores::{marked_name, share},
};

const REFUTED_SHOWN: usize = 8;

/// Find the infinite families that a player steers into, and prove or refute them. Of a
/// scale-free network, also measure its laws
#[derive(clap::Args)]
#[command(
    after_help = "Example: chomp discover pretrained",
    mut_arg("board", |board| board.help("The bar to mine [default: a network's own, or 8x10]"))
)]
pub struct Discover {
    #[arg(help = PLAYER_HELP)]
    player: PathBuf,
    #[command(flatten)]
    board: ScoredBoard,
    /// Show every proof's replies, and every refuted family
    #[arg(long)]
    all: bool,
    /// Draw a scale-free network's laws into this folder, as openings.svg and planes.svg
    #[arg(long, value_name = "FOLDER")]
    draw: Option<PathBuf>,
    /// Refuse to begin if an engine would be asked more questions than this
    #[arg(long, value_name = "N")]
    budget: Option<u64>,
    #[command(flatten)]
    playing: Playing,
}

#[derive(Serialize)]
struct DiscoverJson<'a> {
    player: &'a str,
    board: String,
    supervised: bool,
    simulations: u32,
    families: &'a [Rule],
    untested: usize,
    p_positions: u64,
    explained: u64,
    explained_share: Option<f64>,
    laws: &'a [OpeningLaw],
    planes: &'a [PlaneLaw],
    laws_checked_on: Option<String>,
}

impl Discover {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let lab = machine.lab(self.playing.device)?;
        let players = self.playing.players(&lab, &[self.player])?;
        let (player, board) = (&players[0], self.board.read(out.coords, &lab, &players)?);
        if let Some(count) = lab.discovery_questions(player, &board)? {
            let budget = self.budget.unwrap_or(count);
            ensure!(
                count <= budget,
                "discovery takes {count} questions, and the budget is {budget}"
            );
            announce(&player.name, count);
        }
        let laws = lab.laws(player)?;
        if let Some(folder) = &self.draw {
            let laws = laws.as_ref().context("--draw is for a network whose body is `sheets`")?;
            for path in chomp_runs::draw_laws(laws, folder)? {
                note(format_args!("Drew {}", path.display()));
            }
        }
        let Discovery { board, rules, untested, explained, .. } = lab.discover(player, &board)?;
        let board = out.coords.write_board(board);
        if out.wants_json {
            return Ok(out.json(&DiscoverJson {
                player: &player.name,
                board,
                supervised: player.is_supervised(),
                simulations: player.simulations,
                families: &rules,
                untested,
                p_positions: explained.total,
                explained: explained.correct,
                explained_share: explained.share(),
                laws: laws.as_ref().map_or(&[], |laws| &laws.openings),
                planes: laws.as_ref().map_or(&[], |laws| &laws.planes),
                laws_checked_on: laws.as_ref().map(|laws| out.coords.write_board(laws.board)),
            })?);
        }
        laws.iter().try_for_each(|laws| write_laws(out, &player.name, laws))?;
        let (confirmed, refuted) =
            rules.split_at(rules.partition_point(|rule| rule.status == FamilyStatus::Confirmed));
        writeln!(out, "The families that {} steers into on {board}", marked_name(player))?;
        writeln!(
            out,
            "Each is a list of row lengths, and each letter is any whole number from 0.\n"
        )?;
        let (proved, unproved): (Vec<_>, Vec<_>) = confirmed.iter().partition(|rule| rule.proved);
        writeln!(out, "Proved: {}", proved.len())?;
        proved.iter().try_for_each(|rule| write_confirmed(out, rule, self.all))?;
        if !unproved.is_empty() {
            writeln!(out, "\nConfirmed, which is not a proof: {}", unproved.len())?;
            unproved.iter().try_for_each(|rule| write_confirmed(out, rule, self.all))?;
        }
        writeln!(out, "\nRefuted: {}", refuted.len())?;
        let shown = if self.all { refuted.len() } else { REFUTED_SHOWN };
        for Rule { formula, counterexample, .. } in refuted.iter().take(shown) {
            counterexample
                .iter()
                .try_for_each(|won| writeln!(out, "  {formula:32} but {won} is won"))?;
        }
        if refuted.len() > shown {
            writeln!(out, "  and {} more, which --all shows", refuted.len() - shown)?;
        }
        if untested > 0 {
            writeln!(out, "\nToo large to test outside the board: {untested}")?;
        }
        Ok(writeln!(
            out,
            "\nThe share of the board's lost positions explained: {}",
            share(explained)
        )?)
    }
}

fn write_laws(out: &mut Output, name: &str, laws: &Laws) -> io::Result<()> {
    let board = out.coords.write_board(laws.board);
    writeln!(
        out,
        "The laws of {name}, read from the network alone and then held against the solver on {board}"
    )?;
    writeln!(out, "They are measured, and not proved.\n\nWhere it opens on n columns\n")?;
    out.table(&laws.opening_table().into_iter().map(Vec::from).collect::<Vec<_>>())?;
    writeln!(
        out,
        "\nNear which planes it expects lost positions (r1, r2 and so on are row lengths)\n"
    )?;
    out.table(&laws.plane_table().into_iter().map(Vec::from).collect::<Vec<_>>())?;
    writeln!(out)
}

fn write_confirmed(out: &mut Output, rule: &Rule, all: bool) -> io::Result<()> {
    let Rule { formula, tested_to, members_on_board, strategy, .. } = rule;
    let reach =
        if rule.proved { String::new() } else { format!(", and lost up to a side of {tested_to}") };
    writeln!(out, "  {formula:32} {members_on_board} on the board{reach}")?;
    strategy.words.iter().try_for_each(|words| writeln!(out, "      {words}"))?;
    if all || strategy.words.is_some() {
        for reply in &strategy.replies {
            writeln!(out, "      To {}, reply {}", reply.bite, reply.reply)?;
        }
    }
    Ok(())
}
