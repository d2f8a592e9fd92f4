//! A family's strategy: the replies of its proof, and a sentence where they allow one.

use std::iter;

use chomp_proofs::{
    Answer,
    affine::{Affine, K, N},
};
use chomp_rules::{Bite, Position};
use serde::Serialize;

use super::{
    family::{AffineRows, Conjecture},
    habits::Habits,
};

/// How to play from a family, as far as that has a pattern.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Tactics {
    /// The whole strategy as a sentence, if every bite has a reply that returns to the family.
    pub words: Option<String>,
    /// The replies of the family's proof, if it has any.
    pub replies: Vec<ProofReply>,
    /// Whether they answer every bite from every member. If not, there are none.
    pub complete: bool,
}

/// The winning reply to one kind of bite.
#[derive(Clone, Debug, Serialize)]
pub struct ProofReply {
    /// The bite, such as `2,j for j from 1 to k`. It names the `k` that it is for, unless that is all.
    pub bite: String,
    /// The reply, such as `1,j+1`.
    pub reply: String,
}

impl From<&Answer> for ProofReply {
    fn from(answer: &Answer) -> Self {
        Self { bite: answer.to_string(), reply: answer.reply() }
    }
}

pub(super) fn tactics(family: &Conjecture, answers: &[Answer], habits: &Habits<'_>) -> Tactics {
    let replies = answers.iter().map(ProofReply::from).collect();
    Tactics { words: words(family, answers, habits), replies, complete: true }
}

/// The strategy as a sentence, if on the board it is the player's too, and always returns to the family.
fn words(family: &Conjecture, answers: &[Answer], habits: &Habits<'_>) -> Option<String> {
    let (runs, members) = (family.runs(), family.members(|member| habits.fits(member)));
    let mut is_mirror = true;
    for (k, member) in iter::zip(0.., &members) {
        for (bite, reply) in answers.iter().flat_map(|answer| answer.cases(k)) {
            let left = member.after(bite).ok()??;
            if habits.bite(&left) != Some(reply) || !members.contains(&left.after(reply).ok()??) {
                return None;
            }
            is_mirror &= reply == bite.transposed();
        }
    }
    let opening = opening(&runs, &members, habits).unwrap_or_else(|| "Bite to a member".to_owned());
    Some(format!("{opening}, and then {}.", advice(&runs, is_mirror)))
}

/// What stays true of a family that every reply returns to.
fn advice(runs: &[AffineRows], is_mirror: bool) -> String {
    let lead = |run: &AffineRows| {
        let (row, cells) =
            ((run.rows_above + run.count).as_constant()?, run.overhang.as_constant()?);
        let row = if row == 1 { "the poison's row".to_owned() } else { format!("row {row}") };
        let cells = if cells == 1 { "one".to_owned() } else { cells.to_string() };
        Some(format!("{row} {cells} longer than the next"))
    };
    match runs[..runs.len() - 1].iter().map(lead).collect::<Option<Vec<_>>>() {
        _ if is_mirror => "mirror: answer a bite at r,c with one at c,r".to_owned(),
        Some(leads) if !leads.is_empty() => format!("keep {}", leads.join(" and ")),
        _ => "answer each bite by returning to the family".to_owned(),
    }
}

/// The rectangles from which the player bites straight into the family, if it does.
fn opening(runs: &[AffineRows], members: &[Position], habits: &Habits<'_>) -> Option<String> {
    let [top, bottom] = runs else { return None };
    let cell = [top.count + 1, bottom.length + 1];
    let mut on_board = iter::zip(0.., members).skip(1);
    let bite = |k| Bite::new(cell[0].at(k, 0) as u32, cell[1].at(k, 0) as u32);
    on_board.all(|(k, member)| habits.bite(&member.bounds().into()) == Some(bite(k))).then(|| {
        // People name a board by its side.
        let k = match top.length.slopes[K] {
            1 => Affine::variable(N) + -top.length.constant,
            _ => Affine::variable(K),
        };
        let [rows, cols] =
            [top.count + bottom.count, top.length].map(|side| side.with_k_as(k).as_operand());
        let [row, col] = cell.map(|part| part.with_k_as(k));
        format!("On {rows}x{cols}, bite {row},{col}")
    })
}
