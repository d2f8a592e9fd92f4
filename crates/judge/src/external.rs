//! Players that are not in this program: an engine or a function that answers questions, or a file
//! of answers.

mod answer;
mod answers;
mod checksums;
mod command;
mod engine;
mod error;
mod journal;
mod process;
mod source;

use std::{
    path::Path,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use chomp_context::{Context, MemoryBudget};
use chomp_rules::{Game, Player, PlayerError, Rankings, Rules, Strategy, Written};
use serde::Serialize;

use self::{
    answer::Reply,
    answers::{Answers, Signer},
    checksums::Checksums,
    command::without_secrets,
    engine::Engine,
    error::PlayerFault,
    journal::Journal,
    source::{AnswerSource, Responder},
};
pub use self::{
    error::{ExternalError, UnsavedAnswer},
    source::{Function, Question, RawReply},
};

/// What an illegal, unreadable or declined answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Illegal {
    /// An error, which ends the job.
    #[default]
    Error,
    /// A mistake, which loses that position.
    Wrong,
}

/// A player of any game that is spoken to in JSON lines, as `docs/agents.md` describes.
#[derive(Debug)]
pub struct ExternalPlayer {
    name: String,
    source: Arc<Mutex<AnswerSource>>,
    context: Context,
}

impl ExternalPlayer {
    /// A shell command, which is started at the first question and ended with the player. It may
    /// take up to `timeout` for each answer.
    pub fn engine(command: &str, timeout: Duration) -> Self {
        let engine = Responder::Engine(Engine::new(command, timeout));
        Self::new(format!("exec:{}", without_secrets(command)), Answers::default(), Some(engine))
    }

    /// The answers in a file.
    pub fn file(path: &Path, budget: MemoryBudget) -> Result<Self, ExternalError> {
        let answers = Answers::read(path, budget)?;
        Ok(Self::new(format!("file:{}", path.display()), answers, None))
    }

    /// A function of another language, which is held to an engine's rules.
    pub fn function(name: String, function: Function) -> Self {
        Self::new(name, Answers::default(), Some(Responder::Function(function)))
    }

    fn new(name: String, answers: Answers, responder: Option<Responder>) -> Self {
        let source = Arc::new(Mutex::new(AnswerSource::new(answers, responder)));
        Self { name, source, context: Context::default() }
    }

    /// The same player, which reports each answer to a context. Cancelling that ends a batch at its
    /// next answer, and the engine with it, so that no more questions are paid for.
    pub fn within(&self, context: &Context) -> Self {
        Self { name: self.name.clone(), source: self.source.clone(), context: context.clone() }
    }

    /// Its name, in which an engine's variables have no values.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Says what its illegal answers are to be.
    pub fn with_illegal(self, illegal: Illegal) -> Self {
        self.source().illegal = illegal;
        self
    }

    /// Adds each of an engine's answers to a file as it comes, and never asks for one that is there.
    /// Those must be its own, from before any change to its command or to a file that that names.
    pub fn save_to(&self, path: &Path, budget: MemoryBudget) -> Result<(), ExternalError> {
        self.open_journal(path, budget, false)
    }

    /// Saves its answers to a file, and takes those that are there for its own from now on.
    pub fn adopt(&self, path: &Path, budget: MemoryBudget) -> Result<(), ExternalError> {
        self.open_journal(path, budget, true)
    }

    fn open_journal(
        &self,
        path: &Path,
        budget: MemoryBudget,
        adopts: bool,
    ) -> Result<(), ExternalError> {
        let (mut journal, mut source) = (Journal::open(path)?, self.source());
        let command = match &source.responder {
            Some(Responder::Engine(engine)) => Some(&engine.command),
            _ => None,
        };
        let answers = Answers::read(path, budget)?;
        let own = answers.signers.iter().filter(|signer| signer.player == self.name);
        let earlier = own.filter_map(|signer| signer.checksums.as_ref()).next();
        let checksums = command.map(|command| Checksums::of(command, path, earlier));
        // A line with no checksums names the command in full.
        let full_name = command.map_or(self.name.clone(), |command| format!("exec:{command}"));
        let doubt = answers.signers.iter().find_map(|Signer { line, player, checksums: saved }| {
            let sums = saved.as_ref().zip(checksums.as_ref());
            if player != if sums.is_some() { &self.name } else { &full_name } {
                return Some(format!("line {line} was not saved from {}", self.name));
            }
            let changed = sums.and_then(|(saved, now)| now.change_from(saved))?;
            Some(format!("line {line} was saved before a change to {changed}"))
        });
        if let Some(cause) = doubt.as_ref().filter(|_| !adopts) {
            let hint = command.map_or("", |_| ", or pass --keep-answers if it plays as before");
            let cause = format!("{cause}; give each player its own file{hint}");
            return Err(ExternalError::file(path, cause));
        }
        let lacks_checksums =
            command.is_some() && answers.signers.iter().any(|signer| signer.checksums.is_none());
        journal.sign(&self.name, checksums.map(|checksums| checksums.renewing(earlier)));
        let unsaved = |cause| ExternalError::file(path, cause);
        journal.end_last_line().map_err(unsaved)?;
        if let Some((position, bite)) = &answers.first
            && (doubt.is_some() || lacks_checksums)
        {
            journal.adopt(position, bite).map_err(unsaved)?;
        }
        (source.answers, source.journal, source.repeats_batch) = (answers, Some(journal), false);
        Ok(())
    }

    /// Whether it is an engine, and not a file.
    pub fn is_engine(&self) -> bool {
        self.source().responder.is_some()
    }

    /// Refuses a file with a position that is not written as those of this one's game are.
    pub fn check_game<M: Copy>(&self, example: &impl Written<M>) -> Result<(), ExternalError> {
        self.source().answers.check_game(example)
    }

    /// Whether it has an answer that takes no question.
    pub fn knows(&self, position: &impl Serialize) -> bool {
        let source = self.source();
        source.answers.len() > 0 && source.answers.get(&json(position)).is_some()
    }

    /// The most questions that it is asked twice, in being scored on a whole game of so many positions.
    pub fn asked_again(&self, positions: u64) -> u64 {
        let source = self.source();
        let rechecked = source.rechecked(positions).len() as u64;
        rechecked + source.unremembered(positions) + source.repeated(positions)
    }

    /// The most of a list's questions that it is asked twice: none, unless there is `room` for them.
    pub fn plan_repeats(&self, questions: u64, room: u64) -> u64 {
        let mut source = self.source();
        source.repeats_batch &= source.repeated(questions) <= room;
        source.repeated(questions)
    }

    /// How many of the answers that it has given were saved by an earlier command.
    pub fn saved_answers(&self) -> u64 {
        self.source().reused.len() as u64
    }

    /// Makes sure that each unreadable line was an answer. One that was not would have put all
    /// later answers out of step.
    pub fn check_in_step(&self) -> Result<(), ExternalError> {
        self.source().check_in_step().map_err(|fault| ExternalError::of(&self.name, fault))
    }

    /// In how many positions it has lost by an illegal answer, if that is what they do.
    pub fn illegal_answers(&self) -> Option<u64> {
        let source = self.source();
        (source.illegal == Illegal::Wrong).then_some(source.forfeited.len() as u64)
    }

    /// Its scores for a position's moves as probabilities, if it gives any.
    pub fn policy<M: Copy, P: Written<M>>(
        &self,
        position: &P,
    ) -> Result<Option<Vec<(M, f32)>>, PlayerError> {
        let reply = self.replies(std::slice::from_ref(position), false)?;
        Ok(reply[0].policy(position))
    }

    /// Whether its answer in a position came with scores that lack a number for some move.
    pub fn has_misshapen_scores<M: Copy>(&self, position: &impl Written<M>) -> bool {
        let source = self.source();
        let answer = source.answers.get(&json(position));
        answer.is_some_and(|answer| answer.scores.is_some() && answer.scores(position).is_none())
    }

    fn source(&self) -> MutexGuard<'_, AnswerSource> {
        self.source.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn replies<M: Copy, P: Written<M>>(
        &self,
        positions: &[P],
        afresh: bool,
    ) -> Result<Vec<Reply<M>>, PlayerError> {
        let example = positions.iter().find(|position| position.moves().next().is_some());
        example.map(|it| self.check_game(it)).transpose().map_err(PlayerError::unable)?;
        let mut source = self.source();
        source.replies(positions, afresh, &self.context).map_err(|(index, fault)| {
            // Answers that are still on their way would be taken for those to the next questions.
            source.stop();
            if let PlayerFault::Interrupted(cause) = fault {
                return cause.into();
            }
            let error =
                ExternalError::at(&self.name, &positions[index], source.hint(&fault), fault);
            PlayerError::unable(error)
        })
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("positions and moves are plain data")
}

fn written<R: Rules>(rules: &R, positions: &[R::Position]) -> Vec<R::Written> {
    positions.iter().map(|position| rules.write(position)).collect()
}

impl<R: Rules> Player<R> for ExternalPlayer {
    fn choose(
        &self,
        rules: &R,
        positions: &[R::Position],
    ) -> Result<Vec<Option<R::Move>>, PlayerError> {
        Ok(self
            .replies(&written(rules, positions), false)?
            .into_iter()
            .map(|reply| reply.step)
            .collect())
    }

    fn top_k(
        &self,
        rules: &R,
        positions: &[R::Position],
        k: usize,
    ) -> Result<Rankings<R::Move>, PlayerError> {
        let positions = written(rules, positions);
        let replies = self.replies(&positions, false)?;
        let lists =
            replies.iter().zip(&positions).map(|(reply, position)| reply.top_k(position, k));
        Ok(self.source().ranks.then(|| lists.collect()))
    }

    fn forfeits(&self) -> Option<u64> {
        self.illegal_answers()
    }

    fn is_sequential(&self) -> bool {
        true
    }

    /// Asks again about some positions, since a certificate is worth nothing if the answers vary.
    fn strategy_in(&self, game: &R, context: &Context) -> Result<Strategy, PlayerError>
    where
        R: Game,
    {
        let strategy = Strategy::ask(self, game, context)?;
        let states = self.source().rechecked(game.state_count()).into_iter();
        self.replies(&Vec::from_iter(states.map(|state| game.write(&game.unrank(state)))), true)?;
        Ok(strategy)
    }
}
