//! The values that tell one run of a sweep from another.

use std::collections::BTreeMap;

use toml::Value;

use crate::RunConfig;

/// The keys that a run uses and their values, even those that its file leaves out as the usual ones.
pub(crate) fn used_settings(config: &RunConfig) -> BTreeMap<String, Value> {
    let (network, training) = (&config.network, &config.training);
    let mut settings = config.to_settings();
    for (key, value) in [
        ("until", Value::try_from(config.until)),
        ("network.inputs", Value::try_from(network.inputs)),
        ("network.window", Value::try_from(network.window)),
        ("network.slots", Value::try_from(network.slots)),
        ("network.sheets", Value::try_from(network.sheets)),
        ("training.adagrad_rate", Value::try_from(training.adagrad_rate)),
        ("training.averaged", Value::try_from(training.averaged)),
    ] {
        settings.set(key, value.expect("a config is plain data")).expect("its keys are distinct");
    }
    settings.0.retain(|key, _| config.ignores(key).is_none());
    settings.0
}
