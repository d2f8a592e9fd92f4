//! What the ways of measuring a player result in.

mod json;
mod profile;
mod scorecard;
mod tally;

pub use self::{
    json::{Identity, ScoreJson},
    profile::{HardTop, Outside, Profile, Recognition},
    scorecard::{Defeat, Findings, Listing, Mistake, Scorecard, StartScore},
    tally::Tally,
};

pub(crate) use self::profile::{Found, Kind};
