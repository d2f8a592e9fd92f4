use chomp_rules::{Game, State};

/// What a network thinks of a position.
pub(crate) struct Prediction<P> {
    pub children: Vec<P>,
    /// For each child, the logit of moving there.
    pub preferences: Vec<f32>,
    /// For the player to move: from -1, lost, to 1, won.
    pub value: f32,
}

impl Prediction<State> {
    /// From a network with a value and a policy head. Only the legal moves are read.
    pub fn from_heads(game: &impl Game, state: State, outputs: &[f32]) -> Self {
        let (mut children, mut preferences) = (Vec::new(), Vec::new());
        game.each_move(state, |step, child| {
            children.push(child);
            preferences.push(outputs[1 + game.move_index(step)]);
        });
        Self::new(children, preferences, -outputs[0])
    }
}

impl<P> Prediction<P> {
    /// From each child's logit for being lost: a position is as good as its best move.
    pub fn from_children(children: Vec<P>, logits: Vec<f32>) -> Self {
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        Self::new(children, logits, best)
    }

    /// The softmax of the preferences.
    pub fn priors(&self) -> Vec<f32> {
        let top = self.preferences.iter().copied().fold(f32::MIN, f32::max);
        let mut priors: Vec<_> = self.preferences.iter().map(|logit| (logit - top).exp()).collect();
        let sum: f32 = priors.iter().sum();
        priors.iter_mut().for_each(|prior| *prior /= sum);
        priors
    }

    fn new(children: Vec<P>, preferences: Vec<f32>, won_logit: f32) -> Self {
        let value = if children.is_empty() { -1.0 } else { (won_logit / 2.0).tanh() };
        Self { children, preferences, value }
    }
}
