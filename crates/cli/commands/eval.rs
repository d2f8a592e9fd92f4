use std::{
    collections::BTreeMap,
    io::Write,
    path::{Path, PathBuf},
    slice,
};

use anyhow::{Result, ensure};
use chomp_judge::{Scorecard, split_search};
use chomp_rules::{Coords, Position};
use chomp_runs::{
    AnyBoard, AnyPosition, EvalRequest, Lab, LabError, NamedPlayer, PositionRow, Scores,
    supervision_mark,
};

use super::Session;
use crate::{
    input::{
        BatchLayout, Illegality, OutsideBox, PLAYER_HELP, Playing, Questioning, ScoredBoard,
        TablebaseFlag, announce,
    },
    new_file::NewFile,
    render::{
        cells::CsvRows,
        output::Output,
        scores::{Scored, write_side_by_side},
    },
};

const COLUMNS: [&str; 10] = [
    "position",
    "bite",
    "won",
    "correct",
    "hard",
    "illegal",
    "winning_bites",
    "rank",
    "distance",
    "length",
];

/// Score a player on every position of a board, and certify it against every defence
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    chomp eval runs/quick --board 6x7\n  \
    chomp eval runs/quick --simulations 0,4,16\n  \
    chomp eval 'exec:python3 agent.py' --positions test.csv --illegal wrong --each rows.csv")]
#[command(mut_arg("simulations", |flag| flag.value_delimiter(',').value_name("LIST").help(
    "Let a network search this many simulations a move. A list, such as 0,4,16, gives a score for each"
)))]
pub struct Eval {
    #[arg(help = PLAYER_HELP)]
    player: PathBuf,
    #[command(flatten)]
    board: ScoredBoard,
    /// Ask about the positions in this file once each, and about nothing else
    #[arg(id = "batch", long = "positions", value_name = "FILE", conflicts_with = "samples")]
    positions: Option<PathBuf>,
    #[command(flatten)]
    layout: BatchLayout,
    /// Write a CSV file, which must be new, with a row for each position
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    #[command(flatten)]
    questioning: Questioning,
    #[command(flatten)]
    illegality: Illegality,
    #[command(flatten)]
    table: TablebaseFlag,
    #[command(flatten)]
    outside: OutsideBox,
    #[command(flatten)]
    playing: Playing,
}

impl Eval {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let counts = &self.playing.simulations;
        if counts.len() > 1 {
            let name = self.player.to_str().filter(|_| !self.player.exists()).unwrap_or_default();
            ensure!(
                !matches!(split_search(name), Ok((_, Some(_)))),
                "{name} has its own number of simulations, so --simulations cannot be a list"
            );
            ensure!(
                self.each.is_none(),
                "--each is for one score, so --simulations cannot be a list"
            );
        }
        let lab = machine.lab_with(self.table.attach(machine.solver())?, self.playing.device)?;
        let mut players =
            self.playing.judged(&lab, slice::from_ref(&self.player), &self.illegality)?;
        let mut board = self.board.read(out.coords, &lab, &players)?;
        let list =
            self.positions.as_ref().map(|path| self.read_list(path, &mut board, &lab, out.coords));
        let (positions, board) = (list.transpose()?, &board);
        self.outside.apply(&mut players, board, out.coords)?;
        let request = EvalRequest {
            positions,
            samples: self.questioning.samples,
            budget: self.questioning.budget,
            seed: self.playing.seed,
            coords: out.coords,
            announce: &announce,
            ..EvalRequest::new(&players, board)
        };
        if counts.len() > 1 {
            return write_searches(out, &evaluate_searches(&lab, &request, counts)?, board);
        }
        let Scores { cards, .. } = match &self.each {
            Some(path) => evaluate_with_rows(&lab, request, path)?,
            None => lab.evaluate(request)?,
        };
        let scored = Scored { player: &players[0], board, card: &cards[0] };
        if out.wants_json {
            return Ok(out.json(&scored.to_json(out.coords))?);
        }
        scored.write(out, Vec::new())?;
        scored.write_details(out)?;
        Ok(scored.write_mistakes(out)?)
    }

    /// A bar that was not named becomes the smallest that holds the list.
    fn read_list(
        &self,
        path: &Path,
        board: &mut AnyBoard,
        lab: &Lab,
        coords: Coords,
    ) -> Result<Vec<AnyPosition>> {
        let positions =
            self.layout.read(path, lab.solver(), lab.position_reader(board, coords)?)?;
        let AnyBoard::Chomp(bar) = *board else { return Ok(positions) };
        let bounds =
            positions.iter().filter_map(AnyPosition::bar).map(|it| Position::from(it.bounds()));
        let bounds = bounds
            .reduce(|all, next| all.union(&next).bounds().into())
            .map_or(bar, |all| all.bounds());
        if self.board.is_named() {
            ensure!(
                bar.contains(bounds),
                "the positions in {path:?} do not all fit {}",
                coords.write_board(bar)
            );
        } else {
            *board = bounds.into();
        }
        Ok(positions)
    }
}

/// Scores a network with each number of simulations, on the same positions. A search needs more
/// memory, and so goes first: if it is scored on a sample, they all are.
fn evaluate_searches(
    lab: &Lab,
    request: &EvalRequest<'_>,
    counts: &[u32],
) -> Result<Vec<(NamedPlayer, Scorecard)>> {
    let (mut order, mut samples) = (Vec::from_iter(0..counts.len()), request.samples);
    order.sort_by_key(|&place| counts[place] == 0);
    let mut scores = BTreeMap::new();
    for place in order {
        let player = request.players[0].with_simulations(counts[place])?;
        let request = EvalRequest {
            samples,
            positions: request.positions.clone(),
            seed: request.seed,
            ..EvalRequest::new(slice::from_ref(&player), request.board)
        };
        let card = lab.evaluate(request)?.cards.remove(0);
        samples = samples.or(card.samples);
        scores.insert(place, (player, card));
    }
    Ok(scores.into_values().collect())
}

fn write_searches(
    out: &mut Output,
    scores: &[(NamedPlayer, Scorecard)],
    board: &AnyBoard,
) -> Result<()> {
    let scored = Vec::from_iter(scores.iter().map(|(player, card)| Scored { player, board, card }));
    if out.wants_json {
        return Ok(scored.iter().try_for_each(|one| out.json(&one.to_json(out.coords)))?);
    }
    let (player, scope) = (scored[0].player, scored[0].scope(out.coords));
    let mark = supervision_mark(player.is_supervised());
    writeln!(out, "{}{mark} against the exact solver on {scope}\n", player.name)?;
    Ok(write_side_by_side(out, &scored, "simulations", |player| player.simulations.to_string())?)
}

/// The file is made before any question is paid for, and stays only if it is whole.
fn evaluate_with_rows(lab: &Lab, request: EvalRequest<'_>, path: &Path) -> Result<Scores> {
    let mut file = NewFile::begin(path)?;
    let (mut csv, is_relative) =
        (CsvRows::new(&mut file, &COLUMNS), request.board.relative().is_some());
    let unwritable = |cause| LabError::Write { path: path.to_owned(), cause };
    let mut write = |row: PositionRow| {
        let mut cells = || {
            if is_relative { csv.cell(&row.written) } else { csv.cell(&row.position) }?;
            csv.cell(&row.bite)?;
            csv.cell(&row.won)?;
            csv.cell(&row.correct)?;
            csv.cell(&row.hard)?;
            csv.cell(&row.illegal)?;
            csv.cell(&row.winning_bites)?;
            csv.cell(&row.rank)?;
            csv.cell(&row.distance)?;
            csv.cell(&row.length)?;
            csv.end_row()
        };
        cells().map_err(unwritable)
    };
    let scores = lab.evaluate(EvalRequest { rows: Some(&mut write), ..request })?;
    csv.flush().map_err(unwritable)?;
    drop(csv);
    file.finish().map(|()| scores)
}
