//! Where an external player's answers come from: its memory, or else a question.

use std::{error::Error, fmt, hash::BuildHasher, iter, mem};

use chomp_context::Context;
use chomp_rules::{Position, State, Strategy, Written, excerpt};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value;

use super::{
    Illegal,
    answer::{Answer, AnswerLine, Reply, object},
    answers::Answers,
    engine::Engine,
    error::{PlayerFault, UnsavedAnswer},
    journal::Journal,
    json,
};

/// Answers that are not saved are remembered for so many positions.
const MOST_REMEMBERED: usize = 1_000_000;
/// An engine is asked again about one position in so many, but about a few at least.
const ASKED_AGAIN_EVERY: usize = 64;
const LEAST_ASKED_AGAIN: usize = 64;

/// One answer of a [`Function`].
#[derive(Debug)]
pub enum RawReply {
    /// As an engine would write it.
    Line(String),
    /// A move's label, and perhaps a score for each of the position's moves.
    Bite(Value, Option<Vec<f64>>),
}

/// A position that a [`Function`] is asked about.
#[derive(Debug)]
pub struct Question<'a> {
    /// As an engine would read it.
    pub json: &'a str,
    /// The position itself, if it is one of Chomp.
    pub bar: Option<&'a Position>,
}

/// Gives an answer to each of some questions.
#[expect(clippy::type_complexity, reason = "this is its name")]
pub struct Function(
    pub  Box<
        dyn FnMut(&[Question<'_>]) -> Result<Vec<RawReply>, Box<dyn Error + Send + Sync>> + Send,
    >,
);

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Function")
    }
}

#[derive(Debug)]
pub(super) enum Responder {
    Engine(Engine),
    Function(Function),
}

/// A fault, and the index of its position.
type Faulted<T> = Result<T, (usize, PlayerFault)>;

#[derive(Debug)]
pub(super) struct AnswerSource {
    pub answers: Answers,
    pub responder: Option<Responder>,
    pub journal: Option<Journal>,
    pub illegal: Illegal,
    /// A hash of each position that an illegal answer lost.
    pub forfeited: FxHashSet<u64>,
    /// A hash of each position whose answer was taken from the journal.
    pub reused: FxHashSet<u64>,
    /// Whether the next batch is to be asked twice.
    pub repeats_batch: bool,
    /// Whether any answer has come with scores.
    pub ranks: bool,
    /// Whether a line that could not be read has been taken for an answer, and no later one has
    /// named its position.
    may_be_out_of_step: bool,
}

impl AnswerSource {
    pub fn new(answers: Answers, responder: Option<Responder>) -> Self {
        let (illegal, forfeited, reused) = Default::default();
        Self {
            repeats_batch: matches!(responder, Some(Responder::Function(_))),
            reused,
            answers,
            responder,
            journal: None,
            illegal,
            forfeited,
            ranks: false,
            may_be_out_of_step: false,
        }
    }

    /// The states of a whole game that an engine is asked about a second time.
    pub fn rechecked(&self, states: u64) -> Vec<State> {
        let remembered = MOST_REMEMBERED.min(states as usize);
        let step = (remembered / LEAST_ASKED_AGAIN).clamp(1, ASKED_AGAIN_EVERY);
        match (&self.responder, &self.journal) {
            (Some(Responder::Engine(_)), None) => {
                (0..remembered as u64).rev().step_by(step).map(State).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The most of so many questions that a function is asked twice. It gets its first batch again,
    /// since in another its arithmetic might round otherwise.
    pub fn repeated(&self, questions: u64) -> u64 {
        u64::from(self.repeats_batch) * questions.min(Strategy::BATCH as u64)
    }

    pub fn unremembered(&self, states: u64) -> u64 {
        let is_forgetful = self.responder.is_some() && self.journal.is_none();
        u64::from(is_forgetful) * states.saturating_sub(MOST_REMEMBERED as u64)
    }

    /// What it does in each position. Unless `afresh`, it is asked nothing that it has answered.
    pub fn replies<M: Copy, P: Written<M>>(
        &mut self,
        positions: &[P],
        afresh: bool,
        context: &Context,
    ) -> Faulted<Vec<Reply<M>>> {
        let question = |position: &P| position.moves().next().map(|_| json(position));
        let questions: Vec<_> = positions.iter().map(question).collect();
        let (mut places, mut unknown) = (FxHashMap::default(), Vec::new());
        for (index, question) in questions.iter().enumerate() {
            let Some(question) = question.as_deref() else { continue };
            match self.answers.get(question).filter(|_| !afresh) {
                // A saved answer that will end the job does so before anything is paid for.
                Some(answer) => {
                    _ = self.judged(answer, &positions[index]).map_err(|fault| (index, fault))?
                }
                None => {
                    places.entry(question).or_insert_with(|| {
                        unknown.push((index, question));
                        unknown.len() - 1
                    });
                }
            }
        }
        let fresh = self.ask(positions, &unknown, context)?;
        if !unknown.is_empty() && mem::take(&mut self.repeats_batch) {
            self.ask(positions, &unknown[..unknown.len().min(Strategy::BATCH)], context)?;
        }

        let reply = |(index, (position, question)): (usize, (&P, &Option<String>))| {
            let Some(question) = question.as_deref() else { return Ok(Reply::default()) };
            let answer = places
                .get(question)
                .map(|&place| &fresh[place])
                .or_else(|| self.answers.get(question));
            let answer = answer.expect("it was known, or has been asked");
            let step = self.judged(answer, position).map_err(|fault| (index, fault))?;
            let scores = step.and_then(|_| answer.scores(position));
            self.ranks |= scores.is_some();
            let hash = || FxBuildHasher.hash_one(question);
            self.forfeited.extend(step.is_none().then(hash));
            self.reused.extend((answer.is_saved && self.journal.is_some()).then(hash));
            Ok(Reply { step, scores })
        };
        iter::zip(positions, &questions).enumerate().map(reply).collect()
    }

    /// `None` if the answer loses the position.
    fn judged<M: Copy, P: Written<M>>(
        &self,
        answer: &Answer,
        position: &P,
    ) -> Result<Option<M>, PlayerFault> {
        match (answer.legal(position), self.illegal) {
            (Err(fault), Illegal::Error) => Err(fault),
            (step, _) => Ok(step.ok()),
        }
    }

    fn ask<M: Copy, P: Written<M>>(
        &mut self,
        positions: &[P],
        questions: &[(usize, &str)],
        context: &Context,
    ) -> Faulted<Vec<Answer>> {
        let Some(&(first, question)) = questions.first() else { return Ok(Vec::new()) };
        let texts: Vec<_> = questions.iter().map(|&(_, text)| text).collect();
        let at_once = match &mut self.responder {
            None => Err(PlayerFault::Missing(excerpt(question))),
            Some(Responder::Engine(engine)) => engine.ask(&texts).map(|()| Vec::new()),
            Some(Responder::Function(Function(call))) => {
                let question =
                    |&(index, json): &(usize, _)| Question { json, bar: positions[index].as_bar() };
                call(&Vec::from_iter(questions.iter().map(question))).map_err(PlayerFault::Raised)
            }
        };
        let mut at_once = at_once.map_err(|fault| (first, fault))?.into_iter();
        let mut task = context.task("waiting for a batch of answers", questions.len() as u64);
        let mut read = |index: usize, question: &str| {
            task.step();
            // An engine may be slow to start, and is not ended for the sake of a lone question.
            if index != first {
                context.check_cancelled()?;
            }
            let raw = match &mut self.responder {
                Some(Responder::Engine(engine)) => RawReply::Line(engine.read_line()?),
                _ => at_once.next().ok_or(PlayerFault::Closed)?,
            };
            self.take_in(raw, &positions[index], question)
        };
        let answer = |&(index, question)| read(index, question).map_err(|fault| (index, fault));
        questions.iter().map(answer).collect()
    }

    /// Saves and remembers an answer.
    fn take_in<M: Copy, P: Written<M>>(
        &mut self,
        raw: RawReply,
        position: &P,
        question: &str,
    ) -> Result<Answer, PlayerFault> {
        let (bite, scores) = match raw {
            RawReply::Bite(bite, scores) => (bite, scores.map(Into::into)),
            RawReply::Line(text) => {
                let line = match (AnswerLine::read(&text, position, question), self.illegal) {
                    (Err(PlayerFault::Unreadable(_)), Illegal::Wrong) => {
                        self.may_be_out_of_step = true;
                        AnswerLine::unreadable(&text)
                    }
                    (line, _) => line?,
                };
                if line.position.is_some() {
                    self.confirm()?;
                }
                if let Some(journal) = &mut self.journal {
                    journal.add(question, &line, self.may_be_out_of_step).map_err(UnsavedAnswer)?;
                }
                let scores = line.scores(position);
                (line.bite, scores)
            }
        };
        let answer = self.answers.answer(bite, scores);
        // Answers that are being saved are all heard out, since they are paid for.
        if self.journal.is_none() {
            self.judged(&answer, position)?;
        }
        let is_alike =
            |known: &Answer| known.legal(position).is_err() && answer.legal(position).is_err();
        if !self.answers.get(question).is_some_and(is_alike) {
            let has_room = self.journal.is_some() || self.answers.len() < MOST_REMEMBERED;
            self.answers.agree(question, &answer, has_room)?;
        }
        Ok(answer)
    }

    /// A line too many shows as an unreadable answer or, if it is itself an answer, as illegal ones.
    pub fn check_in_step(&mut self) -> Result<(), PlayerFault> {
        let is_answer = |line: &str| object(line).ok().and_then(AnswerLine::of).is_some();
        if (self.may_be_out_of_step || !self.forfeited.is_empty())
            && let Some(Responder::Engine(engine)) = &mut self.responder
            && let Some(line) = engine.finish()
            && (self.may_be_out_of_step || is_answer(&line))
        {
            self.journal.iter_mut().try_for_each(Journal::invalidate).map_err(UnsavedAnswer)?;
            return Err(PlayerFault::Surplus(excerpt(line.trim_end())));
        }
        Ok(self.confirm()?)
    }

    fn confirm(&mut self) -> Result<(), UnsavedAnswer> {
        self.may_be_out_of_step = false;
        self.journal.iter_mut().try_for_each(Journal::confirm).map_err(UnsavedAnswer)
    }

    pub fn stop(&mut self) {
        if let Some(Responder::Engine(engine)) = &mut self.responder {
            engine.stop();
        }
        self.journal.iter_mut().for_each(Journal::abandon);
    }

    /// What to add to a fault's message.
    pub fn hint(&self, fault: &PlayerFault) -> &'static str {
        let is_function = matches!(self.responder, Some(Responder::Function(_)));
        match fault {
            PlayerFault::Inconsistent(..) if is_function => {
                ": take the likeliest bite, and in PyTorch call model.eval()"
            }
            PlayerFault::Unreadable(_) | PlayerFault::Illegal(_) | PlayerFault::Poison => {
                match is_function {
                    true => "; illegal=\"wrong\" counts that as a mistake",
                    false => {
                        "; eval, compare and certify count that as a mistake with --illegal wrong"
                    }
                }
            }
            _ => "",
        }
    }
}
