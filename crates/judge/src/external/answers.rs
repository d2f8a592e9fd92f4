//! The answers that are known: from a file, or remembered.

use std::{fs::File, path::Path, sync::Arc};

use chomp_context::MemoryBudget;
use chomp_input::{TextError, is_comment, read_text};
use chomp_rules::excerpt;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{
    ExternalError,
    answer::{Answer, AnswerLine, Scores, object, unpadded},
    error::PlayerFault,
};

pub(super) const FORMAT: u32 = 1;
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
}

impl Answers {
    /// Reads a file. If a `player` is given, they must all have been saved from that one.
    pub fn read(
        path: &Path,
        player: Option<&str>,
        budget: MemoryBudget,
    ) -> Result<Self, ExternalError> {
        let unusable = |cause: TextError| ExternalError::file(path, cause);
        let file = File::open(path).map_err(|cause| unusable(cause.into()))?;
        let length = file.metadata().map_err(|cause| unusable(cause.into()))?.len();
        budget
            .check("it", length as f64 * BYTES_A_CHARACTER)
            .map_err(|cause| ExternalError::file(path, cause))?;
        // A pipe has no length.
        let file = budget.metered(file, |bytes| BYTES_A_CHARACTER as usize * bytes.len());
        let (text, mut answers) =
            (read_text(file, MOST_MEGABYTES).map_err(unusable)?, Self::default());
        let last = text.rsplit('\n').next().unwrap_or_default();
        let torn = if last.starts_with('{') && is_torn(last) { last.len() } else { 0 };
        if torn > 0 {
            log::warn!("The last line of {path:?} was cut short, and is left out.");
        }
        for (number, line) in (1..).zip(text[..text.len() - torn].lines().map(str::trim)) {
            if !line.is_empty() && !is_comment(line) {
                answers
                    .add_line(line, player)
                    .map_err(|cause| ExternalError::file(path, format!("line {number} {cause}")))?;
            }
        }
        Ok(answers)
    }

    fn add_line(&mut self, line: &str, wanted: Option<&str>) -> Result<(), String> {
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
        let player = rest.get("player").and_then(Value::as_str);
        if let Some(wanted) = wanted.filter(|&wanted| player != Some(wanted)) {
            return Err(format!("was not saved from {wanted}; give each player its own file"));
        }
        let (position, answer) = (position.to_string(), self.answer(bite, scores));
        self.agree(&position, &answer, true)
            .map_err(|fault| format!("has {}, which is {fault}", excerpt(&position)))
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
        Answer { bite, scores }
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
