//! The answers that are known: from a file, or remembered.

use std::{
    collections::BTreeMap,
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
};

use chomp_context::MemoryBudget;
use chomp_input::{TextError, is_comment, read_text};
use chomp_rules::{Written, excerpt};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value, json};

use super::{
    ExternalError,
    answer::{Answer, AnswerLine, Scores, object, unpadded},
    checksums::Sums,
    error::PlayerFault,
};

pub(super) const FORMAT: u32 = 1;
/// The key that is `null` while an answer may belong to another question.
pub(super) const IN_STEP: &str = "in_step";
/// The key that is `true` on a line whose player takes all those above it for its own.
pub(super) const ADOPTS: &str = "adopts";
pub(super) const CHECKSUMS: &str = "checksums";
const MOST_MEGABYTES: u64 = 1000;
/// The text, its copies while it is decoded, and the table.
const BYTES_A_CHARACTER: f64 = 4.0;

/// Whether a line stops in the middle of its object.
pub(super) fn is_torn(line: &str) -> bool {
    object(line).is_err_and(|cause| cause.is_eof())
}

/// The answer for each position, by the position's JSON.
#[derive(Debug, Default)]
pub(super) struct Answers {
    by_position: FxHashMap<Box<str>, Answer>,
    /// There are few, so each is held once.
    bites: FxHashSet<Arc<Value>>,
    /// The file that they were read from.
    path: PathBuf,
    /// A file's first line with a position of each form, until the game is known.
    forms: BTreeMap<Form, (usize, String)>,
    /// Who saved a file's answers, since they were last adopted.
    pub signers: Vec<Signer>,
    /// A file's first position, and its bite.
    pub first: Option<(String, Value)>,
}

/// What a position's list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Nothing,
    RowLengths,
    Numbers,
    Names,
    Lists,
    Mixed,
}

impl Form {
    fn of(position: &Value) -> Self {
        let items = position.as_array().map_or(&[][..], Vec::as_slice);
        let numbers = || items.iter().map(Value::as_u64);
        match items {
            [] => Self::Nothing,
            _ if items.iter().all(Value::is_string) => Self::Names,
            _ if items.iter().all(Value::is_array) => Self::Lists,
            _ if !items.iter().all(Value::is_u64) => Self::Mixed,
            [first, ..] if first != 0 && numbers().rev().is_sorted() => Self::RowLengths,
            _ => Self::Numbers,
        }
    }
}

/// Whose answers a file has, from some line on.
#[derive(Debug)]
pub(super) struct Signer {
    pub line: usize,
    pub player: Value,
    pub checksums: Option<Sums>,
}

impl Answers {
    pub fn read(path: &Path, budget: MemoryBudget) -> Result<Self, ExternalError> {
        let unusable = |cause: TextError| ExternalError::file(path, cause);
        let file = File::open(path).map_err(|cause| unusable(cause.into()))?;
        let length = file.metadata().map_err(|cause| unusable(cause.into()))?.len();
        budget
            .check("it", length as f64 * BYTES_A_CHARACTER)
            .map_err(|cause| ExternalError::file(path, cause))?;
        // A pipe has no length.
        let file = budget.metered(file, |bytes| BYTES_A_CHARACTER as usize * bytes.len());
        let (text, mut answers) = (
            read_text(file, MOST_MEGABYTES).map_err(unusable)?,
            Self { path: path.into(), ..Self::default() },
        );
        let last = text.rsplit('\n').next().unwrap_or_default();
        let torn = if last.starts_with('{') && is_torn(last) { last.len() } else { 0 };
        if torn > 0 {
            log::warn!("The last line of {path:?} was cut short, and is left out.");
        }
        for (number, line) in (1..).zip(text[..text.len() - torn].lines().map(str::trim)) {
            if !line.is_empty() && !is_comment(line) {
                answers
                    .add_line(number, line)
                    .map_err(|cause| ExternalError::file(path, format!("line {number} {cause}")))?;
            }
        }
        Ok(answers)
    }

    fn add_line(&mut self, number: usize, line: &str) -> Result<(), String> {
        let read = object(line).ok().and_then(AnswerLine::of);
        let Some((scores, AnswerLine { bite, position: Some(position @ Value::Array(_)), rest })) =
            read.map(|line| (line.written_scores(), line))
        else {
            let example = r#"{"position":[7,7,3,3],"bite":[3,1]}"#;
            return Err(format!("is {:?}, and not like {example}", excerpt(line)));
        };
        if let Some(other) =
            rest.get("format").filter(|&format| !format.is_null() && *format != FORMAT)
        {
            return Err(format!("has format {other}, and this version reads format {FORMAT}"));
        }
        if rest.get("coords").is_some_and(|coords| coords == "puzzle") {
            return Err(
                "was written with --coords puzzle, and answers count from the poison".into()
            );
        }
        if rest.get(IN_STEP).is_some_and(Value::is_null) {
            return Ok(());
        }
        let (form, position) = (Form::of(&position), position.to_string());
        self.forms.entry(form).or_insert_with(|| (number, excerpt(&position)));
        self.first.get_or_insert_with(|| (position.clone(), bite.clone()));
        self.add_signer(number, &rest);
        let answer = Answer { is_saved: true, ..self.answer(bite, scores) };
        self.agree(&position, &answer, true)
            .map_err(|fault| format!("has {}, which is {fault}", excerpt(&position)))
    }

    fn add_signer(&mut self, line: usize, keys: &Map<String, Value>) {
        if keys.get(ADOPTS).is_some_and(|adopts| adopts == true) {
            self.signers.clear();
        }
        let player = keys.get("player").unwrap_or(&Value::Null);
        let checksums = keys.get(CHECKSUMS).and_then(Value::as_object);
        let is_same =
            |last: &Signer| last.player == *player && last.checksums.as_ref() == checksums;
        if !self.signers.last().is_some_and(is_same) {
            self.signers.push(Signer {
                line,
                player: player.clone(),
                checksums: checksums.cloned(),
            });
        }
    }

    /// Refuses a line whose position cannot be one of this position's game.
    pub fn check_game<M: Copy>(&mut self, example: &impl Written<M>) -> Result<(), ExternalError> {
        if self.forms.is_empty() {
            return Ok(());
        }
        let usual = match Form::of(&json!(example)) {
            _ if example.as_bar().is_some() => vec![Form::RowLengths],
            Form::Nothing => return Ok(()),
            Form::RowLengths | Form::Numbers => {
                vec![Form::Nothing, Form::RowLengths, Form::Numbers]
            }
            form => vec![Form::Nothing, form],
        };
        self.forms.retain(|form, _| !usual.contains(form));
        self.forms.values().min().map_or(Ok(()), |(number, position)| {
            let cause = format!("line {number} has {position}, which is no position of this game");
            Err(ExternalError::file(&self.path, cause))
        })
    }

    pub fn len(&self) -> usize {
        self.by_position.len()
    }

    pub fn get(&self, position: &str) -> Option<&Answer> {
        self.by_position.get(unpadded(position))
    }

    /// An answer that shares its bite with the others.
    pub fn answer(&mut self, bite: Value, scores: Option<Scores>) -> Answer {
        let bite = self.bites.get(&bite).cloned().unwrap_or_else(|| {
            let bite = Arc::new(bite);
            self.bites.insert(bite.clone());
            bite
        });
        Answer { bite, scores, is_saved: false }
    }

    /// Checks an answer against the one that is known, or else keeps it if there is room.
    pub fn agree(
        &mut self,
        position: &str,
        answer: &Answer,
        has_room: bool,
    ) -> Result<(), PlayerFault> {
        match self.get(position) {
            Some(known) if known.bite != answer.bite => {
                let [known, bite] = [known, answer].map(|answer| excerpt(&answer.bite.to_string()));
                return Err(PlayerFault::Inconsistent(known, bite));
            }
            None if has_room => {
                drop(self.by_position.insert(unpadded(position).into(), answer.clone()))
            }
            _ => {}
        }
        Ok(())
    }
}
