//! How much an iteration does: by the share of the budget that is spent, or by what is found.

use chomp_rules::{Encode, Game};
use serde::{Deserialize, Serialize};

use super::TdConfig;
use crate::methods::domain::Domain;

/// Each new lost position makes some like it look lost too. So this last share of a budget looks
/// for no more, and spends the time of each game on so many reviews.
const SETTLING: f64 = 0.1;
const REVIEWS_A_GAME: usize = 8;

/// Until perfect: the games for each position of the buffer, and the fewest.
const GAMES_AN_ENTRY: f64 = 0.5;
const FEWEST_GAMES: usize = 2048;
/// The starts grow by a cell if a smaller share of the games than this finds no answer, and by two
/// at a quarter of it.
const READY: f64 = 0.1;
/// The check begins once the share is as small as this.
const DRY: f64 = 3e-4;
/// An iteration checks about so many positions for each of `td.games`.
const CHECKS_A_GAME: u64 = 32;

/// What one iteration is to do.
#[derive(Debug)]
pub(super) struct Workload {
    /// The curriculum: no start is larger.
    pub largest: u32,
    pub games: usize,
    pub reviews: usize,
    pub slice: Option<Slice>,
}

/// One of `count` parts of the board, each of which is spread over all of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice {
    pub number: u64,
    pub count: u64,
    /// Whether a position that does not look lost must also be seen to have an answer.
    pub wants_answers: bool,
}

impl Workload {
    /// For a run that spends its budget, when this share of it is spent.
    pub fn at(progress: f64, config: &TdConfig, rules: &Domain<'_, impl Game + Encode>) -> Self {
        let share = (progress / config.curriculum).min(1.0);
        let largest = (share * f64::from(rules.largest)).ceil() as u32;
        let (games, reviews) = match progress > 1.0 - SETTLING && config.reviews > 0 {
            true => (0, config.reviews + REVIEWS_A_GAME * config.games),
            false => (config.games, config.reviews),
        };
        Self { largest, games, reviews, slice: None }
    }
}

/// What an iteration found, as far as that sets the schedule.
pub(super) struct IterationStats {
    /// How often a position of its games or its check had no answer.
    pub unanswered: usize,
    /// Whether the answers are still those of the iteration before.
    pub is_steady: bool,
    /// Whether the network is right about its slice and the buffer, and so was not trained.
    pub is_sound: bool,
}

impl IterationStats {
    /// The curriculum stays where it is after these, and the check begins again.
    pub const WORST: Self = Self { unanswered: usize::MAX, is_steady: false, is_sound: false };
}

/// Where a run stands that goes on until it is perfect.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Schedule {
    Playing {
        largest: u32,
    },
    /// The last so many slices, in a row, were `answered`, and `sound`.
    Checking {
        slices: u64,
        next: u64,
        answered: u64,
        sound: u64,
    },
}

impl Default for Schedule {
    fn default() -> Self {
        Self::Playing { largest: 1 }
    }
}

impl Schedule {
    pub fn workload(
        self,
        config: &TdConfig,
        rules: &Domain<'_, impl Game + Encode>,
        held: usize,
    ) -> Workload {
        match self {
            Self::Playing { largest } => {
                let games =
                    ((GAMES_AN_ENTRY * held as f64) as usize).max(FEWEST_GAMES).min(config.games);
                let reviews = (config.reviews as f64 * games as f64 / config.games as f64) as usize;
                Workload { largest, games, reviews, slice: None }
            }
            Self::Checking { slices, next, answered, .. } => {
                let slice = Slice { number: next, count: slices, wants_answers: answered < slices };
                Workload { largest: rules.largest, games: 0, reviews: 0, slice: Some(slice) }
            }
        }
    }

    pub fn advance(
        &mut self,
        rules: &Domain<'_, impl Game + Encode>,
        workload: &Workload,
        stats: IterationStats,
    ) {
        let IterationStats { unanswered, is_steady, is_sound } = stats;
        let missed = unanswered as f64 / workload.games as f64;
        *self = match *self {
            Self::Playing { largest } if largest >= rules.largest && missed <= DRY => {
                let slices =
                    rules.game.state_count().div_ceil(CHECKS_A_GAME * workload.games as u64);
                Self::Checking { slices, next: 0, answered: 0, sound: 0 }
            }
            Self::Playing { largest } => {
                let growth = u32::from(missed < READY) + u32::from(missed < READY / 4.0);
                Self::Playing { largest: (largest + growth).min(rules.largest) }
            }
            Self::Checking { slices, next, answered, sound } => Self::Checking {
                slices,
                next: (next + 1) % slices,
                answered: if is_steady && unanswered == 0 { answered + 1 } else { 0 },
                sound: if is_sound { sound + 1 } else { 0 },
            },
        };
    }

    /// The share of the board that has been checked since there was last something to mend.
    pub fn checked(self) -> f32 {
        match self {
            Self::Playing { .. } => 0.0,
            Self::Checking { slices, answered, sound, .. } => {
                answered.min(sound).min(slices) as f32 / slices as f32
            }
        }
    }

    /// Whether the whole board has been checked, with nothing to mend.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Checking { slices, answered, sound, .. } if answered.min(sound) >= slices)
    }
}
