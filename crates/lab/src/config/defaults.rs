//! The defaults that follow a config's method, its body and the size of its board.

use chomp_learner::{Body, Method};
use chomp_rules::{Dimensions, Encode};
use serde::de::DeserializeOwned;
use toml::{Table, toml};

use super::{
    ConfigFile,
    fitted::{rounded, unit},
    settings::Settings,
};
use crate::AnyBoard;

/// A file's relative is not counted just to read the file, and takes the sizes of this unit.
const USUAL_UNIT: f64 = 500.0;

impl ConfigFile {
    /// The values of the keys that are not `given`, where they differ from the usual defaults.
    pub(super) fn defaults(&self, given: &Settings) -> Settings {
        let (method, body) = (value(given, "method"), value(given, "network.body"));
        if let Some(game) = self.fitted {
            return self.refitted(game, method, body);
        }
        let (method, body) = (method.unwrap_or_default(), body.unwrap_or(Body::Mlp));
        // A file of any other kind keeps the meaning that it has always had.
        if method != Method::PolicyIteration && body != Body::Resnet {
            return Settings::default();
        }
        let unit = match value(given, "board") {
            Some(AnyBoard::Chomp(bar)) => unit(bar.dimensions()),
            _ => USUAL_UNIT,
        };
        sizes(method, body, unit)
    }

    /// The config of a board, which its text gives for `td` with an n-tuple network.
    fn refitted(&self, game: Dimensions, method: Option<Method>, body: Option<Body>) -> Settings {
        let mut all = flat(self.text().parse().expect("a fitted config is TOML"));
        let method = method.unwrap_or(match body {
            Some(Body::Resnet) => Method::PolicyIteration,
            _ => Method::Td,
        });
        let Some(body) = body.or(method.has_policy().then_some(Body::Mlp)) else { return all };
        if is_deep(body) {
            let theirs = ["network.window", "network.slots", "training."];
            all.0.retain(|key, _| !theirs.iter().any(|prefix| key.starts_with(prefix)));
        } else if !method.has_policy() {
            return all;
        }
        if method != Method::Td {
            all.take_section("td");
            all.0.retain(|key, _| key != "until" && key != "iterations");
        }
        if (method, body) == (Method::PolicyIteration, Body::Mlp) {
            all.0.insert("network.inputs".to_owned(), "cells".into());
        }
        all.0.insert("method".to_owned(), method.to_string().into());
        all.0.insert("network.body".to_owned(), body.to_string().into());
        all.0.extend(sizes(method, body, unit(game)).0);
        all
    }
}

/// A key's value, if it is given and makes sense. If it does not, reading the config says so.
fn value<T: DeserializeOwned>(given: &Settings, key: &str) -> Option<T> {
    given.0.get(key)?.clone().try_into().ok()
}

fn flat(table: Table) -> Settings {
    Settings::new(table).expect("its keys are distinct")
}

fn is_deep(body: Body) -> bool {
    matches!(body, Body::Mlp | Body::Conv | Body::Resnet)
}

/// The sizes of a network and of an iteration's work, for a board of this [`unit`].
fn sizes(method: Method, body: Body, unit: f64) -> Settings {
    let within = |number: f64, least: i64, most: i64| (number.round() as i64).clamp(least, most);
    let power_of_two = |number: f64| number.log2().round().exp2();
    // A convolution costs about twenty times as much a position, and learns from fewer.
    let is_convolved = matches!(body, Body::Conv | Body::Resnet);
    let [width, blocks, batch] = match is_convolved {
        true => [
            16 * within(unit.powf(0.18), 2, 6),
            within(unit.log2() / 2.2, 3, 8),
            within(power_of_two(8.0 * unit.sqrt()), 64, 1024),
        ],
        false => [
            16 * within(1.7 * unit.powf(0.2), 4, 16),
            within(unit.log2() / 1.8, 3, 8),
            within(power_of_two(22.0 * unit.sqrt()), 128, 2048),
        ],
    };
    let reviews = rounded((8.0 * unit).clamp(256.0, 1e5)) as i64;
    let (games, buffer) = (batch / 2, 2 * reviews);
    let steps = within(unit.sqrt() / 2.0, 16, 64);

    let mut sizes = flat(match method {
        Method::PolicyIteration => toml! {
            until = "perfect"
            iterations = 2000
            policy_iteration = { games = games, reviews = reviews, buffer = buffer }
            [training]
            steps = steps
            lost_share = 0.3
            muon_rate = 0.01
            adam_rate = 0.005
            warmup_steps = 20
            cooldown_share = 0.0
        },
        Method::Td => toml! {
            td = { games = reviews, reviews = reviews }
            training = { muon_rate = 0.005, adam_rate = 0.002, warmup_steps = 20 }
        },
        Method::Alphazero | Method::Azal => toml! {
            self_play = { games = batch, random_starts = 0.7 }
        },
        Method::Afterstate | Method::MemoryOnly | Method::External => Table::new(),
    });
    if is_deep(body) {
        sizes.0.extend(flat(toml! { network = { width = width, blocks = blocks } }).0);
    }
    sizes.0.insert("training.batch".to_owned(), batch.into());
    sizes
}
