//! How a network's two heads do on its batches.

use std::iter;

use serde::{Deserialize, Serialize};

use crate::network::Target;

/// How a policy-and-value network did on a sample of an iteration's batches, in nats. The two losses
/// are means over all those positions, so their sum estimates the iteration's loss.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeadMetrics {
    /// The policy's cross-entropy, which is 0 in a position that has no target for it.
    pub policy_loss: f32,
    /// The value's cross-entropy.
    pub value_loss: f32,
    /// The mean entropy of the policy over the legal moves, where it has a target.
    pub policy_entropy: f32,
}

#[derive(Default)]
pub(crate) struct HeadSums {
    policy_loss: f32,
    value_loss: f32,
    entropy: f32,
    positions: f32,
    policies: f32,
}

impl HeadSums {
    pub fn add(&mut self, outputs: &[f32], targets: &[Target]) {
        for (outputs, target) in iter::zip(outputs.chunks(outputs.len() / targets.len()), targets) {
            let margin = if target.is_lost { outputs[0] } else { -outputs[0] };
            self.value_loss += (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
            let logits = target.policy.iter().map(|&(action, _)| outputs[1 + action]);
            let top = logits.clone().fold(f32::MIN, f32::max);
            let log_sum = logits.clone().map(|logit| (logit - top).exp()).sum::<f32>().ln();
            for (logit, (_, weight)) in iter::zip(logits, &target.policy) {
                let surprise = log_sum + (top - logit);
                self.policy_loss += weight * surprise;
                self.entropy += (-surprise).exp() * surprise;
            }
            self.positions += 1.0;
            self.policies += f32::from(!target.policy.is_empty());
        }
    }

    pub fn means(&self) -> Option<HeadMetrics> {
        (self.positions > 0.0).then(|| HeadMetrics {
            policy_loss: self.policy_loss / self.positions,
            value_loss: self.value_loss / self.positions,
            policy_entropy: self.entropy / self.policies.max(1.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_network_has_the_logarithm_of_its_choices() {
        let won = Target { is_lost: false, policy: vec![(0, 0.0), (1, 1.0), (3, 0.0)] };
        let outputs = [[0.0, 5.0, 5.0, 99.0, 5.0], [0.0; 5]].concat();
        let mut sums = HeadSums::default();
        sums.add(&outputs, &[won, Target::outcome(true)]);
        let heads = sums.means().unwrap();
        let found = [2.0 * heads.policy_loss, heads.policy_entropy, heads.value_loss].map(f32::exp);
        assert!(iter::zip(found, [3.0, 3.0, 2.0]).all(|(a, b)| (a - b).abs() < 1e-5), "{heads:?}");
    }
}
