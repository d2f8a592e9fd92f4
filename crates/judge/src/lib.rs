//! Scores, certificates, matches and discovered rules, for any player.
//!
//! ```
//! use chomp_judge::{ExactPlayer, Judge};
//! use chomp_rules::{Chomp, Player};
//! use chomp_solver::Solver;
//!
//! let (game, solver) = (Chomp::new("3x4".parse()?)?, Solver::default());
//! let truth = solver.outcomes(&game)?;
//! let strategy = ExactPlayer::new(&solver).strategy(&game)?;
//! let score = Judge::new(&game, &truth).examine(&strategy)?.score();
//! assert_eq!((score.accuracy(), score.certified_starts()), (1.0, 11));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod built_in;
mod certificate;
mod certifier;
mod classic;
mod discovery;
mod evaluation;
mod external;
mod greedy;
mod judge;
mod laws;
mod list;
mod matches;
mod players;
mod score;
mod split;

pub use built_in::{BuiltIn, MOST_SIMULATIONS, SearchError, split_search};
pub use certifier::{Certification, Certifier, StartReport, StartStatus};
pub use classic::classic_bite;
pub use discovery::{Discovery, FamilyStatus, ProofReply, Rule, Tactics};
pub use evaluation::{JudgeError, Row, Sinks};
pub use external::{
    ExternalError, ExternalPlayer, Function, Illegal, Question, RawReply, UnsavedAnswer,
};
pub use judge::{Evaluation, Judge, game_lengths};
pub use laws::{Beliefs, Crossing, Laws, LongPlayer, OpeningLaw, Plane, PlaneLaw, Segment, Slice};
pub use list::{PaperMeasures, SolvedList, random_positions};
pub use matches::Match;
pub use players::{ExactPlayer, RandomPlayer};
pub use score::{
    Defeat, Findings, HardTop, Identity, Listing, Mistake, Outside, Profile, Recognition,
    ScoreJson, Scorecard, StartScore, Tally,
};
pub use split::{Leaks, SplitBy};
