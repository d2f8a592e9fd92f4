//! How a network's two heads do on a batch.

use std::iter;

use serde::{Deserialize, Serialize};

use crate::network::Target;

/// The losses of a policy-and-value network on an iteration's first batch, before any step, in nats.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeadMetrics {
    /// The policy's mean cross-entropy, over the positions that have a target for it.
    pub policy_loss: f32,
    /// The value's mean cross-entropy.
    pub value_loss: f32,
    /// The mean entropy of the policy over the legal moves, in the positions of `policy_loss`.
    pub policy_entropy: f32,
}

impl HeadMetrics {
    pub(crate) fn of(outputs: &[f32], targets: &[Target]) -> Self {
        let (mut policy_loss, mut value_loss, mut entropy) = (0.0, 0.0, 0.0);
        for (outputs, target) in iter::zip(outputs.chunks(outputs.len() / targets.len()), targets) {
            let margin = if target.is_lost { outputs[0] } else { -outputs[0] };
            value_loss += (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
            let logits = target.policy.iter().map(|&(action, _)| outputs[1 + action]);
            let top = logits.clone().fold(f32::MIN, f32::max);
            let log_sum = logits.clone().map(|logit| (logit - top).exp()).sum::<f32>().ln();
            for (logit, (_, weight)) in iter::zip(logits, &target.policy) {
                let surprise = log_sum + (top - logit);
                policy_loss += weight * surprise;
                entropy += (-surprise).exp() * surprise;
            }
        }
        let taught = targets.iter().filter(|target| !target.policy.is_empty()).count().max(1);
        Self {
            policy_loss: policy_loss / taught as f32,
            value_loss: value_loss / targets.len() as f32,
            policy_entropy: entropy / taught as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_network_has_the_logarithm_of_its_choices() {
        let won = Target { is_lost: false, policy: vec![(0, 0.0), (1, 1.0), (3, 0.0)] };
        let outputs = [[0.0, 5.0, 5.0, 99.0, 5.0], [0.0; 5]].concat();
        let heads = HeadMetrics::of(&outputs, &[won, Target::outcome(true)]);
        let found = [heads.policy_loss, heads.policy_entropy, heads.value_loss].map(f32::exp);
        assert!(iter::zip(found, [3.0, 3.0, 2.0]).all(|(a, b)| (a - b).abs() < 1e-5), "{heads:?}");
    }
}
