//! Which keys a run uses. A file may hold others, since its variants share it, but a key that is
//! given for this one command and does nothing is a mistake.

use chomp_learner::{
    Body::{Conv, External, Mlp, Resnet, Sheets, Table, Tuples, Windows},
    Method::{Afterstate, Alphazero, Azal, MemoryOnly, PolicyIteration, Td},
    Until,
};
use toml::Value;

use super::RunConfig;

impl RunConfig {
    /// The setting by which its run ignores a key, if it does.
    pub(crate) fn ignores(&self, key: &str) -> Option<String> {
        let (method, body) = (self.method, self.network.body);
        let (section, name) = key.split_once('.').unwrap_or(("", key));
        let method_uses = match (section, name) {
            ("td", _) => method == Td,
            ("policy_iteration", _) => method == PolicyIteration,
            ("search", _) => matches!(method, Alphazero | Azal),
            ("self_play", "games" | "random_starts") => method.keeps_tables(),
            ("self_play", "refutations" | "replies") => matches!(method, Afterstate | MemoryOnly),
            ("self_play", _) => method == Afterstate,
            ("training", "steps") => !matches!(method, Td | MemoryOnly),
            ("training", "lost_share" | "hard_share") => {
                matches!(method, Afterstate | PolicyIteration)
            }
            ("training", "label_weight") => method == Azal,
            ("network", "symmetric") => true,
            ("network" | "training", _) | ("", "device") => method != MemoryOnly,
            _ => true,
        };
        let body_uses = match key {
            "network.inputs" => body == Mlp,
            "network.window" => body == Windows,
            _ if name.starts_with("sheets.") => body == Sheets,
            "network.blocks" | "training.muon_rate" | "policy_iteration.momentum" => {
                matches!(body, Mlp | Conv | Resnet)
            }
            "network.width" | "training.adam_rate" | "device" => {
                matches!(body, Mlp | Conv | Resnet | Sheets)
            }
            "network.slots" | "training.adagrad_rate" | "training.averaged" => {
                matches!(body, Windows | Tuples)
            }
            "training.warmup_steps" | "training.cooldown_share" | "policy_iteration.annealing" => {
                !matches!(body, Windows | Tuples | Table)
                    && (body != External || method.has_policy())
            }
            "policy_iteration.ema_decay" => body != External,
            "training.lost_share" | "training.hard_share" => body != Sheets,
            _ => true,
        };
        match (method_uses, body_uses) {
            (false, _) => Some(format!("the method `{method}`")),
            (_, false) => Some(format!("the body `{body}`")),
            _ if key == "td.curriculum" && self.until == Until::Perfect => {
                Some("`until = \"perfect\"`".to_owned())
            }
            _ => None,
        }
    }

    /// The keys that its run uses, and their values, as a text to compare.
    pub(crate) fn used_settings(&self) -> String {
        let used = self.to_settings().0.into_iter().filter(|(key, _)| self.ignores(key).is_none());
        used.map(|(key, value)| format!("{key}={value}\n")).collect()
    }

    /// The setting by which its run would not do as a key and its value say, if it would not.
    pub(crate) fn disobeys(&self, key: &str, value: &Value) -> Option<String> {
        let is_cpu =
            key == "device" && value.as_str().is_some_and(|it| it.eq_ignore_ascii_case("cpu"));
        self.ignores(key).filter(|_| !is_cpu)
    }
}
