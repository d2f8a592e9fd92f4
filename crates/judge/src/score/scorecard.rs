//! All of a player's scores on one board, whatever the game.

use chomp_rules::{Coords, Rules, Written};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{PaperMeasures, Profile, Tally};

/// A player's scores on a board.
#[derive(Clone, Debug, Default)]
pub struct Scorecard {
    /// Its accuracy, in all and in parts.
    pub profile: Profile,
    /// Its first moves from the usual starts: in Chomp, the rectangles.
    pub openings: Tally,
    /// The measures of the paper that this lab compares itself with, which are of Chomp alone.
    pub paper: Option<PaperMeasures>,
    /// The number of random positions that the profile is of, unless it is of them all.
    pub samples: Option<u32>,
    /// Set if it is of some positions alone. It then has no openings.
    pub listing: Option<Listing>,
    /// The positions that it lost by an illegal answer.
    pub illegal_answers: u64,
    /// The answers that it did not give now, but had saved.
    pub saved_answers: u64,
    /// In standard coordinates, and in the puzzle's.
    pub(crate) findings: Option<[Findings; 2]>,
}

/// How many positions a score of a list is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listing {
    /// The positions that were scored.
    pub scored: u64,
    /// The positions that were left out, for want of an answer or of budget.
    pub unanswered: u64,
}

/// What only a walk over every position can find.
#[derive(Clone, Debug)]
pub struct Findings {
    /// The won positions from which the player beats every defence.
    pub certified: Tally,
    /// The usual starts that can be won.
    pub starts: Vec<StartScore>,
    /// The few smallest positions that it gets wrong.
    pub mistakes: Vec<Mistake>,
    /// A game that it loses: from the smallest start that has one, else from its smallest mistake.
    pub defeat: Option<Defeat>,
}

/// How a player does from one of the game's usual starts.
#[derive(Clone, Debug)]
pub struct StartScore {
    /// The start, for people.
    pub name: String,
    /// Whether its first move wins.
    pub opening_correct: bool,
    /// Whether it beats every defence.
    pub certified: bool,
}

/// A won position in which a player gives the win away.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    /// The position, which is written as a board if it is one.
    #[serde(skip)]
    pub name: String,
    /// The position, always written in full.
    #[serde(skip)]
    pub place: String,
    /// What the player does there, for people.
    #[serde(skip)]
    pub played: String,
    /// The moves that win, for people.
    #[serde(skip)]
    pub winning: String,
    /// The position as a picture, with those moves marked.
    #[serde(skip)]
    pub picture: String,
    /// The position's JSON.
    pub position: Value,
    /// The label of the player's move.
    pub bite: Value,
    /// The labels of the moves that win.
    pub winning_bites: Vec<Value>,
}

impl Mistake {
    pub(crate) fn new<M: Copy>(
        position: &impl Written<M>,
        played: M,
        winning: &[M],
        coords: Coords,
    ) -> Self {
        Self {
            name: position.written(coords),
            place: position.to_string(),
            played: position.write_move(played, coords),
            winning: position.write_moves(winning, coords),
            picture: position.picture(winning, coords),
            position: json!(position),
            bite: json!(position.label(played, coords)),
            winning_bites: labels(position, &position.sorted(winning, coords), coords),
        }
    }
}

/// A game that a player loses although it moves first from a won position.
#[derive(Clone, Debug, Serialize)]
pub struct Defeat {
    /// Where the game starts, for people.
    #[serde(skip)]
    pub start: String,
    /// The moves of both sides, for people.
    #[serde(skip)]
    pub moves: Vec<String>,
    position: Value,
    bites: Vec<Value>,
}

impl Defeat {
    /// The game that goes through these positions. It ends with the loser's last move, if any.
    pub(crate) fn along<R: Rules>(rules: &R, line: &[R::Position], coords: Coords) -> Self {
        let start = rules.write(&line[0]);
        let moves = line.windows(2).filter_map(|pair| rules.move_between(&pair[0], &pair[1]));
        let moves: Vec<_> = moves.chain(start.last_move()).collect();
        Self {
            start: start.written(coords),
            moves: moves.iter().map(|&step| start.write_move(step, coords)).collect(),
            position: json!(start),
            bites: labels(&start, &moves, coords),
        }
    }
}

fn labels<M: Copy>(position: &impl Written<M>, steps: &[M], coords: Coords) -> Vec<Value> {
    steps.iter().map(|&step| json!(position.label(step, coords))).collect()
}

impl Scorecard {
    /// A scorecard that has only a profile so far.
    pub fn of(profile: Profile) -> Self {
        Self { profile, ..Self::default() }
    }

    /// What the walk over every position found, if there was one.
    pub fn findings(&self, coords: Coords) -> Option<&Findings> {
        Some(&self.findings.as_ref()?[usize::from(coords == Coords::Puzzle)])
    }

    /// The share of won positions in which the player keeps the win. With none to win, it is 1.
    pub fn accuracy(&self) -> f64 {
        self.profile.accuracy.share().unwrap_or(1.0)
    }

    /// The number of usual starts from which it is known to beat every defence.
    pub fn certified_starts(&self) -> usize {
        let starts = self.findings(Coords::Standard).into_iter().flat_map(|found| &found.starts);
        starts.filter(|start| start.certified).count()
    }
}
