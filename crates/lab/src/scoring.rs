//! Players against the exact solver, and against each other.

mod certify;
mod curve;
mod discovery;
mod finished_run;
mod limits;
mod plan;
#[expect(missing_docs, reason = "docs/json.md has the fields")]
mod rows;
mod split;
mod verdict;
mod whole;

use chomp_judge::{Listing, Match, PaperMeasures, Scorecard, Sinks, SolvedList, random_positions};
use chomp_rules::{Chomp, Coords, Game, Outlines};
use chomp_solver::Solvable;
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};

pub(crate) use self::{
    curve::{SAMPLES, Scoring},
    limits::Footprint,
};
pub use self::{
    finished_run::{FinishedRun, RunJson},
    rows::PositionRow,
    split::SplitRequest,
    verdict::Verdict,
};
use self::{plan::Scope, rows::RowMaker};
use crate::{AnyBoard, AnyPosition, Lab, LabError, NamedPlayer, games::LabGame};

/// What to score. By default it is every position, or a sample of a bar that is too large for that.
pub struct EvalRequest<'a> {
    /// The players, who are all asked about the same positions.
    pub players: &'a [NamedPlayer],
    /// The board.
    pub board: &'a AnyBoard,
    /// So many random positions.
    pub samples: Option<u32>,
    /// These positions alone.
    pub positions: Option<Vec<AnyPosition>>,
    /// The most questions for each engine, which is scored on what they cover.
    pub budget: Option<u64>,
    /// The seed of any random positions.
    pub seed: u64,
    /// The random starts of a match between each pair. There is none unless every position is scored.
    pub match_starts: usize,
    /// How the rows write their bites.
    pub coords: Coords,
    /// Told each engine's name and the most questions that it will be asked, before any is.
    pub announce: &'a dyn Fn(&str, u64),
    /// Given a row for each position that a player is scored on.
    pub rows: Option<&'a mut dyn FnMut(PositionRow) -> Result<(), LabError>>,
}

impl<'a> EvalRequest<'a> {
    /// The default request.
    pub fn new(players: &'a [NamedPlayer], board: &'a AnyBoard) -> Self {
        let (samples, positions, budget, seed, match_starts, coords, rows) = Default::default();
        Self {
            players,
            board,
            samples,
            positions,
            budget,
            seed,
            match_starts,
            coords,
            announce: &|_, _| {},
            rows,
        }
    }
}

/// What came of an [`EvalRequest`].
#[derive(Debug)]
pub struct Scores {
    /// The scores, in the players' order.
    pub cards: Vec<Scorecard>,
    /// The matches.
    pub pairings: Vec<Pairing>,
}

/// A match between two of the players.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    /// Their places in the list.
    pub players: [usize; 2],
    /// How it went.
    pub result: Match,
}

impl Lab {
    /// Scores players against the solver, and against each other.
    pub fn evaluate(&self, request: EvalRequest<'_>) -> Result<Scores, LabError> {
        let (board, seed) = (request.board, request.seed);
        match board {
            &AnyBoard::Chomp(bar) => {
                let (game, draws) =
                    (&self.bar_game(board, bar), || Ok(random_positions(bar, seed)?));
                if let Some(rules) = Outlines::new(bar) {
                    return evaluate(game, Some(&self.bar_game(board, rules)), draws, request);
                }
                let numbered = Chomp::new(bar).ok().map(|rules| self.bar_game(board, rules));
                evaluate(game, numbered.as_ref(), draws, request)
            }
            AnyBoard::Relative(relative) => {
                let game = &self.relative_game(board, relative)?;
                let draws = || {
                    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
                    Ok(std::iter::repeat_with(move || game.rules.random_position(&mut rng)))
                };
                evaluate(game, Some(game), draws, request)
            }
        }
    }

    /// Adds to a scorecard the measures of the paper. Each seed of training gets its own random states.
    fn with_paper_measures(
        &self,
        card: Scorecard,
        player: &NamedPlayer,
        board: &AnyBoard,
        seed: u64,
    ) -> Result<Scorecard, LabError> {
        let &AnyBoard::Chomp(bar) = board else { return Ok(card) };
        let seed = seed.wrapping_add(player.provenance().map_or(0, |provenance| provenance.seed));
        let mut card = card;
        card.paper = Some(PaperMeasures::of(player.on_bars()?, bar, seed, &self.solver)?);
        Ok(card)
    }
}

/// A list is scored under the rules of `game`, which need no numbering, and a whole board under
/// those of `numbered`.
fn evaluate<
    R: Solvable,
    G: Game + Solvable<Written = R::Written, Move = R::Move>,
    D: Iterator<Item = R::Position>,
>(
    game: &LabGame<'_, R>,
    numbered: Option<&LabGame<'_, G>>,
    draws: impl Fn() -> Result<D, LabError>,
    mut request: EvalRequest<'_>,
) -> Result<Scores, LabError> {
    let (lab, whole) = (game.lab, numbered.map(|numbered| &numbered.rules));
    let scope = plan::scope(game, whole, draws, &request)?;
    let maker = request.rows.is_some().then(|| RowMaker::new(lab, whole, request.coords));
    let mut scores = match scope {
        Scope::Whole => {
            numbered.expect("it has been found to fit").evaluate(&mut request, maker)?
        }
        Scope::Listed { positions, unanswered, is_random, has_starts } => {
            let (scored, starts) =
                (positions.len() as u64, has_starts.then(|| game.rules.starts()));
            let [list, starts] =
                SolvedList::all(&game.rules, [positions, starts.unwrap_or_default()], &lab.solver)?;
            let card = |named: &NamedPlayer| {
                let mut rows = maker
                    .as_ref()
                    .zip(request.rows.as_mut())
                    .map(|(maker, take)| |grade| take(maker.row(grade)));
                let sinks = Sinks {
                    outside: named.outside,
                    rows: rows.as_mut().map(|rows| rows as _),
                    ..Sinks::default()
                };
                let mut card = Scorecard::of(list.evaluate(game.player(named)?, sinks)?);
                card.samples = is_random.then_some(scored as u32);
                if has_starts {
                    card.openings = starts.accuracy(game.player(named)?)?;
                    return lab.with_paper_measures(card, named, game.board, request.seed);
                }
                card.listing = Some(Listing { scored, unanswered });
                Ok(card)
            };
            Scores {
                cards: request.players.iter().map(card).collect::<Result<_, _>>()?,
                pairings: Vec::new(),
            }
        }
    };
    for (card, player) in scores.cards.iter_mut().zip(request.players) {
        if let Some(external) = player.external() {
            external.check_in_step()?;
            card.illegal_answers = external.illegal_answers().unwrap_or(0);
            card.saved_answers = external.saved_answers();
        }
    }
    Ok(scores)
}
