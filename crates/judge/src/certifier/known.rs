//! What a walk has found out. An *afterstate* is a position that the player leaves to the defence.

use std::{hash::Hash, iter};

use chomp_rules::Rules;
use rustc_hash::FxHashMap;

use super::compact_map::{CompactMap, table_bytes};

/// Afterstates are numbered as they are met. They are far fewer than the positions that lead to them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Afterstate(u32);

#[derive(Clone, Copy)]
enum Safety<P> {
    Unknown,
    /// It is being walked. It was reached from this position, and that from an earlier afterstate.
    Reached(P, Option<Afterstate>),
    Safe,
    /// This defence goes on to win.
    Refuted(P),
}

pub(super) enum Defences<P> {
    /// The defences that the player is not yet known to answer.
    Open(Vec<P>),
    /// After this one the player has no move, or makes one that is refuted.
    Winning(P),
}

pub(super) struct Known<P> {
    replies: CompactMap<P, Afterstate>,
    afterstates: Vec<(P, Safety<P>)>,
    numbers: FxHashMap<P, Afterstate>,
    /// From the present start.
    reached: Vec<Afterstate>,
}

impl<P: Copy + Ord + Hash> Known<P> {
    pub fn new() -> Self {
        Self {
            replies: CompactMap::new(),
            afterstates: Vec::new(),
            numbers: FxHashMap::default(),
            reached: Vec::new(),
        }
    }

    pub fn reply(&self, position: P) -> Option<Afterstate> {
        self.replies.get(position)
    }

    pub fn add_reply(&mut self, position: P, left: P) -> Afterstate {
        let afterstate = *self.numbers.entry(left).or_insert_with(|| {
            self.afterstates.push((left, Safety::Unknown));
            Afterstate(self.afterstates.len() as u32 - 1)
        });
        self.replies.insert(position, afterstate);
        afterstate
    }

    fn at(&self, afterstate: Afterstate) -> (P, Safety<P>) {
        self.afterstates[afterstate.0 as usize]
    }

    fn set(&mut self, afterstate: Afterstate, safety: Safety<P>) {
        self.afterstates[afterstate.0 as usize].1 = safety;
    }

    /// The defence that is known to win from an afterstate.
    pub fn refutation(&self, afterstate: Afterstate) -> Option<P> {
        if let Safety::Refuted(defence) = self.at(afterstate).1 { Some(defence) } else { None }
    }

    /// Notes how an afterstate was reached, and says whether its defences have yet to be tried.
    pub fn reach(&mut self, afterstate: Afterstate, from: P, earlier: Option<Afterstate>) -> bool {
        let is_new = matches!(self.at(afterstate).1, Safety::Unknown);
        if is_new {
            self.set(afterstate, Safety::Reached(from, earlier));
            self.reached.push(afterstate);
        }
        is_new
    }

    pub fn defences(
        &self,
        rules: &impl Rules<Position = P>,
        afterstate: Afterstate,
    ) -> Defences<P> {
        let mut open = Vec::new();
        for defence in rules.children(&self.at(afterstate).0) {
            match self.reply(defence).map(|reply| self.at(reply).1) {
                None if rules.children(&defence).next().is_none() => {
                    return Defences::Winning(defence);
                }
                Some(Safety::Refuted(_)) => return Defences::Winning(defence),
                Some(Safety::Safe | Safety::Reached(..)) => {}
                None | Some(Safety::Unknown) => open.push(defence),
            }
        }
        Defences::Open(open)
    }

    /// Goes back from a defence that wins, through every afterstate on the way there.
    pub fn refute(&mut self, mut next: Option<Afterstate>, mut defence: P) {
        while let Some(afterstate) = next
            && let Safety::Reached(from, earlier) = self.at(afterstate).1
        {
            self.set(afterstate, Safety::Refuted(defence));
            (defence, next) = (from, earlier);
        }
    }

    /// Ends a start. If every defence was answered, all the afterstates that were reached are safe.
    pub fn close(&mut self, is_certified: bool) {
        for afterstate in std::mem::take(&mut self.reached) {
            if let Safety::Reached(..) = self.at(afterstate).1 {
                self.set(afterstate, if is_certified { Safety::Safe } else { Safety::Unknown });
            }
        }
    }

    /// The positions of the game that beats the player from a start.
    pub fn losing_line(&self, start: P) -> Vec<P> {
        let turn = |position| {
            let afterstate = self.reply(position)?;
            Some([self.at(afterstate).0, self.refutation(afterstate)?])
        };
        let turns = iter::successors(turn(start), |&[_, defence]| turn(defence));
        iter::once(start).chain(turns.flatten()).collect()
    }

    pub fn bytes(&self) -> usize {
        let afterstates = self.afterstates.capacity() * size_of::<(P, Safety<P>)>()
            + size_of_val(&self.reached[..]);
        self.replies.bytes() + afterstates + table_bytes(&self.numbers)
    }
}
