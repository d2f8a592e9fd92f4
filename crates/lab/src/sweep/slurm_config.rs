use std::num::NonZeroU16;

use serde::Deserialize;

use crate::{
    ConfigError,
    config::settings::{Settings, bad_key},
};

/// What each job asks for. The cluster's defaults fill in the rest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SlurmConfig {
    partition: Option<String>,
    account: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    pub gpus: Option<u16>,
    pub cpus: Option<NonZeroU16>,
}

impl SlurmConfig {
    pub fn new(mut settings: Settings) -> Result<Self, ConfigError> {
        // To Slurm, a bare number is minutes, or megabytes.
        for (key, value) in &mut settings.0 {
            if value.is_integer() && !["cpus", "gpus"].contains(&key.as_str()) {
                *value = value.to_string().into();
            }
        }
        let config: Self = settings.deserialize().map_err(|error| match error {
            ConfigError::Key { key, message } => bad_key(format!("slurm.{key}"), message),
            other => other,
        })?;
        // Slurm reads its directives itself, with no quoting that could be relied on.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-.,:".contains(c);
        for (key, _, text) in config.texts() {
            if text.is_empty() || !text.chars().all(is_plain) {
                return Err(bad_key(
                    format!("slurm.{key}"),
                    "write it in letters, digits and _-.,:",
                ));
            }
        }
        Ok(config)
    }

    /// Each key that is set, with Slurm's name for it and its value.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str, &String)> {
        let texts = [
            ("partition", "partition", &self.partition),
            ("account", "account", &self.account),
            ("time", "time", &self.time),
            ("memory", "mem", &self.memory),
        ];
        texts.into_iter().filter_map(|(key, option, text)| Some((key, option, text.as_ref()?)))
    }
}
