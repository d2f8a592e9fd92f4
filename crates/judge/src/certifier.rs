//! Certifying a player from the rules alone, by asking it only about what a defence can reach.

mod compact_map;
mod known;

mod walk;

use chomp_context::Context;
use chomp_rules::{Coords, Player, Rules, Written};
use serde::Serialize;

use self::walk::DefenceWalk;
use crate::{Defeat, JudgeError};

/// A player, and the questions that it may be asked.
pub struct Certifier<'a, R: Rules> {
    /// The game. No table of its positions is made.
    pub rules: &'a R,
    /// The player.
    pub player: &'a dyn Player<R>,
    /// The most questions.
    pub budget: u64,
    /// Whether its answer for a position is at hand, and so costs no question.
    pub is_free: &'a dyn Fn(&R::Position) -> bool,
    /// Its memory limit holds for the positions that are met.
    pub context: &'a Context,
}

/// How a player stands from one start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StartStatus {
    /// It beats every defence.
    Certified,
    /// A defence beats it.
    Beaten,
    /// No defence had beaten it, but there was more to ask.
    OutOfBudget,
}

/// What was found out about one start.
#[derive(Clone, Debug, Serialize)]
pub struct StartReport {
    /// The start.
    pub start: String,
    /// How the player stands there.
    pub status: StartStatus,
    /// The questions that it took, beyond those for smaller starts.
    pub questions: u64,
    /// The game that beats the player.
    pub beaten_by: Option<Defeat>,
}

/// What was found out about each of a game's starts that can be won, the smallest first.
#[derive(Clone, Debug)]
pub struct Certification {
    /// The starts.
    pub starts: Vec<StartReport>,
    /// The questions asked in all.
    pub questions: u64,
    /// The positions that it lost by an illegal answer.
    pub illegal_answers: u64,
}

impl Certification {
    /// The number of starts that stand so.
    pub fn count(&self, status: StartStatus) -> usize {
        self.starts.iter().filter(|start| start.status == status).count()
    }
}

impl<R: Rules<Position: Copy>> Certifier<'_, R> {
    /// Certifies the player from each start, or beats it, as far as the budget goes.
    pub fn certify(
        &self,
        mut starts: Vec<R::Position>,
        coords: Coords,
    ) -> Result<Certification, JudgeError> {
        let (rules, mut walk) = (self.rules, DefenceWalk::new(self));
        starts.retain(|start| rules.move_count(start) > 0);
        starts.sort_by_key(|start| rules.size(start));
        let mut report = |start| {
            let (before, name) = (walk.asked, rules.write(&start).written(coords));
            let status = walk.defend(start, &name)?;
            let defeat = || Defeat::along(rules, &walk.known.losing_line(start), coords);
            let beaten_by = (status == StartStatus::Beaten).then(defeat);
            Ok(StartReport { start: name, status, questions: walk.asked - before, beaten_by })
        };
        let starts = starts.into_iter().map(&mut report).collect::<Result<_, JudgeError>>()?;
        let illegal_answers = self.player.forfeits().unwrap_or(0);
        Ok(Certification { starts, questions: walk.asked, illegal_answers })
    }
}
