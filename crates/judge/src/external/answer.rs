//! One answer: as a line of JSON, as it is remembered, and as a move.

use std::{borrow::Cow, iter, sync::Arc};

use chomp_rules::{Coords, Written, excerpt};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{error::PlayerFault, json};

const SCORES: &str = "scores";

/// A line's `bite`, its `position` if it names one, and all else that it has.
pub(super) struct AnswerLine {
    pub bite: Value,
    pub position: Option<Value>,
    pub rest: Map<String, Value>,
}

/// A line's object. Python writes `NaN` and `Infinity`, which JSON lacks.
pub(super) fn object(line: &str) -> serde_json::Result<Map<String, Value>> {
    const SPELLINGS: [(&str, &str); 2] = [("NaN", "null"), ("Infinity", "1e308")];
    let mut line = Cow::Borrowed(line.trim_start_matches('\u{feff}'));
    if SPELLINGS.iter().any(|(word, _)| line.contains(word)) {
        let mut is_in_string = false;
        let respelled = line.split_inclusive('"').map(|piece| {
            let is_code = !is_in_string;
            let backslashes =
                piece.chars().rev().skip(1).take_while(|&letter| letter == '\\').count();
            is_in_string ^= backslashes % 2 == 0;
            let words = SPELLINGS.iter().filter(|_| is_code);
            words.fold(piece.to_owned(), |piece, (word, json)| piece.replace(word, json))
        });
        line = respelled.collect::<String>().into();
    }
    serde_json::from_str(&line)
}

impl AnswerLine {
    /// `None` if it has no bite.
    pub fn of(mut rest: Map<String, Value>) -> Option<Self> {
        let (mut bite, mut position) =
            (rest.remove("bite")?, rest.remove("position").filter(|named| !named.is_null()));
        position.iter_mut().chain([&mut bite]).for_each(make_whole);
        Some(Self { bite, position, rest })
    }

    /// An engine's line. If it names a position, that must be the one asked about. If it has scores
    /// and no bite, the best is taken.
    pub fn read<M: Copy, P: Written<M>>(
        text: &str,
        position: &P,
        question: &str,
    ) -> Result<Self, PlayerFault> {
        let with_bite = |mut keys: Map<_, _>| {
            if !keys.contains_key("bite") {
                let scores = by_move(keys.get(SCORES)?, position);
                let best = Reply { step: None, scores }.ranked(position).next()?;
                keys.insert("bite".to_owned(), label(position, best));
            }
            Self::of(keys)
        };
        let line = object(text).ok().and_then(with_bite);
        let line = line.ok_or_else(|| PlayerFault::Unreadable(excerpt(text.trim_end())))?;
        match line.position.as_ref().map(Value::to_string) {
            Some(named) if unpadded(&named) != unpadded(question) => {
                Err(PlayerFault::OutOfOrder(excerpt(&named)))
            }
            _ => Ok(line),
        }
    }

    /// No bite, and the text for the record.
    pub fn unreadable(text: &str) -> Self {
        let rest = Map::from_iter([("unreadable".to_owned(), text.trim_end().into())]);
        Self { bite: Value::Null, position: None, rest }
    }

    pub fn scores<M: Copy, P: Written<M>>(&self, position: &P) -> Option<Scores> {
        Some(by_move(self.given_scores()?, position).map_or(Scores::Misshapen, Scores::ByMove))
    }

    /// The scores as they are written, for a file whose game is not yet known.
    pub fn written_scores(&self) -> Option<Scores> {
        Some(Scores::Written(self.given_scores()?.to_string().into()))
    }

    fn given_scores(&self) -> Option<&Value> {
        self.rest.get(SCORES).filter(|scores| !scores.is_null())
    }
}

/// Arrays and data frames write whole numbers as `7.0`.
fn make_whole(value: &mut Value) {
    match (value.as_f64().filter(|_| value.is_f64()), &mut *value) {
        (Some(float), _) if float as u32 as f64 == float => *value = (float as u32).into(),
        (_, Value::Array(items)) => items.iter_mut().for_each(make_whole),
        _ => {}
    }
}

/// A position's JSON less its closing bracket, and the zeros with which arrays are filled up.
pub(super) fn unpadded(position: &str) -> &str {
    position.trim_end_matches(']').trim_end_matches(",0")
}

fn label<M: Copy>(position: &impl Written<M>, step: M) -> Value {
    serde_json::to_value(position.label(step, Coords::Standard)).expect("moves are plain data")
}

/// Each move's score. A cell's is in nested lists, and any other's under its name.
fn by_move<M: Copy>(scores: &Value, position: &impl Written<M>) -> Option<Arc<[f64]>> {
    let score = |step| {
        let score = match label(position, step) {
            Value::Array(indices) => indices
                .iter()
                .try_fold(scores, |list, index| list.get(index.as_u64()? as usize - 1)),
            Value::String(name) => scores.get(name),
            number => scores.get(number.to_string()),
        };
        score?.as_f64()
    };
    let found = position.moves().map(score).collect::<Option<_>>();
    if found.is_none() && !scores.is_null() {
        log::warn!("Some `scores` lack a number for a cell that is there, and are ignored.");
    }
    found
}

#[derive(Clone, Debug)]
pub(super) enum Scores {
    /// In the order of [`Written::moves`].
    ByMove(Arc<[f64]>),
    Written(Arc<str>),
    /// They lack a number for some move.
    Misshapen,
}

impl From<Vec<f64>> for Scores {
    fn from(scores: Vec<f64>) -> Self {
        Self::ByMove(scores.into())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Answer {
    pub bite: Arc<Value>,
    pub scores: Option<Scores>,
    /// Whether it was read from a file.
    pub is_saved: bool,
}

impl Answer {
    pub fn legal<M: Copy, P: Written<M>>(&self, position: &P) -> Result<M, PlayerFault> {
        let step = P::Label::deserialize(&*self.bite)
            .ok()
            .and_then(|label| position.labelled_move(&label));
        step.ok_or_else(|| match position.last_move().map(|last| label(position, last)) {
            Some(poison) if poison == *self.bite => PlayerFault::Poison,
            _ => PlayerFault::Illegal(excerpt(&json(&*self.bite))),
        })
    }

    pub fn scores<M: Copy>(&self, position: &impl Written<M>) -> Option<Arc<[f64]>> {
        match self.scores.as_ref()? {
            Scores::ByMove(scores) => Some(scores.clone()),
            Scores::Written(text) => by_move(&serde_json::from_str(text).ok()?, position),
            Scores::Misshapen => None,
        }
    }
}

/// An answer, in its position.
pub(super) struct Reply<M> {
    pub step: Option<M>,
    pub scores: Option<Arc<[f64]>>,
}

impl<M> Default for Reply<M> {
    fn default() -> Self {
        Self { step: None, scores: None }
    }
}

impl<M: Copy> Reply<M> {
    /// The best first, and of equals the first.
    fn ranked<P: Written<M>>(&self, position: &P) -> impl Iterator<Item = M> + use<M, P> {
        let scores = self.scores.as_deref().unwrap_or_default();
        let mut scored: Vec<_> = iter::zip(position.moves(), scores.iter().copied()).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(step, _)| step)
    }

    /// Its bite, and then the others by their scores.
    pub fn top_k(&self, position: &impl Written<M>, most: usize) -> Vec<M>
    where
        M: PartialEq,
    {
        let others = self.ranked(position).filter(|&step| Some(step) != self.step);
        self.step.into_iter().chain(others).take(most).collect()
    }

    /// Scores that could be probabilities are scaled to sum to 1. Any others are taken for logits.
    pub fn policy(&self, position: &impl Written<M>) -> Option<Vec<(M, f32)>> {
        let scores = self.scores.as_deref()?;
        let top = scores.iter().copied().fold(f64::MIN, f64::max);
        let are_chances = top > 0.0 && scores.iter().all(|score| (0.0..=1.0).contains(score));
        let weights =
            scores.iter().map(|&score| if are_chances { score } else { (score - top).exp() });
        let sum: f64 = weights.clone().sum();
        Some(iter::zip(position.moves(), weights.map(|weight| (weight / sum) as f32)).collect())
    }
}
