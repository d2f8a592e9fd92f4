//! What each kind of checkpoint makes of a position.

use chomp_rules::{Game, Numbered, Outcome, Rules, State};
use rustc_hash::FxHashMap;

use crate::{
    network::{Network, Padding, Visible},
    search::Prediction,
};

pub(super) trait Evaluator<P>: Sync {
    /// Each position's logit for "the player to move here loses".
    fn logits(&self, positions: &[P]) -> Vec<f32>;

    fn predict(&self, positions: &[P]) -> Vec<Prediction<P>>;

    /// The child of a position that a child in its prediction stands for.
    fn own_child(&self, _position: P, predicted: P) -> Option<P> {
        Some(predicted)
    }
}

pub(super) fn expected(logit: f32) -> Outcome {
    if logit > 0.0 { Outcome::Loss } else { Outcome::Win }
}

/// The twins that a network was trained on.
pub(super) fn as_seen<R: Rules>(
    rules: &R,
    symmetric: bool,
    positions: &[R::Position],
) -> Vec<R::Position> {
    positions.iter().map(|&own| if symmetric { rules.canonical(own) } else { own }).collect()
}

/// A network's first output for each position. Siblings share children, so each is asked once.
pub(super) fn values<R: Visible>(
    network: &dyn Network,
    rules: &R,
    seen: &[R::Position],
) -> Vec<f32> {
    let mut distinct = seen.to_vec();
    distinct.sort_unstable();
    distinct.dedup();
    let outputs = network.outputs(rules.show(&distinct), Padding::Full);
    let each = outputs.len().checked_div(distinct.len()).unwrap_or(1);
    let logits: FxHashMap<_, _> = distinct.iter().zip(outputs.into_iter().step_by(each)).collect();
    seen.iter().map(|position| logits[position]).collect()
}

/// A move is as good as the position after it looks lost, to a network or to a table.
pub(super) struct Afterstates<R, F> {
    pub rules: R,
    pub logits: F,
}

impl<R, F> Evaluator<R::Position> for Afterstates<R, F>
where
    R: Rules,
    F: Fn(&[R::Position]) -> Vec<f32> + Sync,
{
    fn logits(&self, positions: &[R::Position]) -> Vec<f32> {
        (self.logits)(positions)
    }

    fn predict(&self, positions: &[R::Position]) -> Vec<Prediction<R::Position>> {
        let families: Vec<Vec<_>> =
            positions.iter().map(|&own| self.rules.children(own).collect()).collect();
        let logits = self.logits(&families.concat());
        let mut logits = &logits[..];
        let prediction = |children: Vec<_>| {
            let own = logits.split_off(..children.len()).expect("each child has a logit");
            Prediction::from_children(children, own.to_vec())
        };
        families.into_iter().map(prediction).collect()
    }
}

/// A network with a value head and a policy head. Its predictions are of the twin that it sees.
pub(super) struct Heads<'a, G> {
    pub game: &'a G,
    pub network: &'a dyn Network,
    pub symmetric: bool,
}

impl<G: Game> Evaluator<State> for Heads<'_, G> {
    fn logits(&self, states: &[State]) -> Vec<f32> {
        let rules = Numbered(self.game);
        values(self.network, &rules, &as_seen(&rules, self.symmetric, states))
    }

    fn predict(&self, states: &[State]) -> Vec<Prediction<State>> {
        let seen = as_seen(&Numbered(self.game), self.symmetric, states);
        let outputs = self.network.outputs(Numbered(self.game).show(&seen), Padding::Full);
        let heads = seen.iter().zip(outputs.chunks(1 + self.game.move_count()));
        heads.map(|(&state, outputs)| Prediction::from_heads(self.game, state, outputs)).collect()
    }

    fn own_child(&self, state: State, predicted: State) -> Option<State> {
        if self.symmetric && self.game.canonical(state) != state {
            return self.game.mirrored_child(state, predicted);
        }
        Some(predicted)
    }
}
