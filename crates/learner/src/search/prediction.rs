/// What a network thinks of a position.
pub(crate) struct Prediction {
    /// For each move, in the game's order, the logit of making it.
    pub logits: Vec<f32>,
    /// For the player to move: from -1, lost, to 1, won.
    pub value: f32,
}

impl Prediction {
    /// From a network with a value and a policy head, given where the legal moves are in the latter.
    pub fn from_heads(actions: Vec<usize>, outputs: &[f32]) -> Self {
        Self::new(actions.into_iter().map(|index| outputs[1 + index]).collect(), -outputs[0])
    }

    /// From each child's logit for being lost: a position is as good as its best move.
    pub fn from_children(logits: Vec<f32>) -> Self {
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        Self::new(logits, best)
    }

    /// The softmax of the logits.
    pub fn priors(&self) -> Vec<f32> {
        let top = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let mut priors: Vec<_> = self.logits.iter().map(|logit| (logit - top).exp()).collect();
        let sum: f32 = priors.iter().sum();
        priors.iter_mut().for_each(|prior| *prior /= sum);
        priors
    }

    fn new(logits: Vec<f32>, won_logit: f32) -> Self {
        let value = if logits.is_empty() { -1.0 } else { (won_logit / 2.0).tanh() };
        Self { logits, value }
    }
}
