//! From a config with lists and variants to the runs that it stands for.

use std::{collections::HashSet, path::PathBuf};

use toml::Value;

use super::slurm_config::SlurmConfig;
use crate::{
    ConfigError, ConfigFile, RunConfig,
    config::settings::{Settings, bad_key},
};

const MOST_RUNS: usize = 10_000;
const LONGEST_FOLDER_NAME: usize = 240;

/// A config in which any value may be a list, with optional `variants` and `slurm` sections.
#[derive(Clone, Debug)]
pub struct SweepConfig {
    pub(super) runs: Vec<Planned>,
    pub(super) slurm: SlurmConfig,
}

#[derive(Clone, Debug)]
pub(super) struct Planned {
    pub name: String,
    /// The name without the seed.
    pub group: String,
    pub config: RunConfig,
    /// The folder in which an earlier sweep trained it, under another name.
    pub found_in: Option<PathBuf>,
}

impl Planned {
    /// The name, with what a file system would take for more than a name written as `%2F`.
    pub fn folder_name(&self) -> String {
        let escape = |(index, c): (usize, char)| {
            let is_plain =
                !c.is_control() && !r#"%/\:*?"<>|"#.contains(c) && (index, c) != (0, '.');
            if is_plain { c.to_string() } else { format!("%{:02X}", u32::from(c)) }
        };
        self.name.chars().enumerate().map(escape).collect()
    }
}

impl SweepConfig {
    /// Reads a file, and applies overrides wherever a variant has no value of its own.
    pub fn read(file: &ConfigFile, overrides: &[String]) -> Result<Self, ConfigError> {
        let mut table = file.table(&RunConfig::keys())?;
        let key = table.keys().find(|key| key.eq_ignore_ascii_case("variants")).cloned();
        let variants = match key.and_then(|key| table.remove(&key)) {
            Some(Value::Table(variants)) if !variants.is_empty() => variants.into_iter().collect(),
            None => vec![(String::new(), Value::Table(Default::default()))],
            Some(_) => return Err(bad_key("variants", "write each one as [variants.NAME]")),
        };
        let mut shared = Settings::new(table)?.with_overrides(overrides)?;
        let slurm = SlurmConfig::new(shared.take_section("slurm"))?;
        if !shared.take_section("variants").0.is_empty() {
            return Err(bad_key("variants", "they can be set only in the file"));
        }

        let (mut runs, overridden) = (Vec::new(), Settings::default().with_overrides(overrides)?);
        for (name, variant) in variants {
            let Value::Table(variant) = variant else {
                return Err(bad_key(format!("variants.{name}"), "write it as [variants.NAME]"));
            };
            let mut changes = Settings::new(variant)?;
            if !changes.take_section("slurm").0.is_empty() {
                return Err(bad_key(
                    format!("variants.{name}.slurm"),
                    "all runs share one [slurm]",
                ));
            }
            let mut settings = shared.clone();
            for key in changes.0.keys().filter(|&key| overridden.0.contains_key(key)) {
                log::info!("The variant {name} keeps its own `{key}`, whatever --set says.");
            }
            settings.0.extend(changes.0);
            expand(&name, &settings, file, &mut runs)?;
        }
        let mut folders = HashSet::new();
        for run in &runs {
            if run.folder_name().len() > LONGEST_FOLDER_NAME {
                return Err(bad_key(
                    &run.name,
                    format!("a run's name has a limit of {LONGEST_FOLDER_NAME} bytes"),
                ));
            }
            if !folders.insert(run.folder_name().to_lowercase()) {
                return Err(bad_key(&run.name, "this run is asked for twice"));
            }
        }
        Ok(Self { runs, slurm })
    }
}

/// Adds a run for every way of choosing one value from each list. Seeds change fastest.
fn expand(
    variant: &str,
    settings: &Settings,
    file: &ConfigFile,
    runs: &mut Vec<Planned>,
) -> Result<(), ConfigError> {
    let mut lists: Vec<_> =
        settings.0.iter().filter_map(|(key, value)| Some((key, value.as_array()?))).collect();
    lists.sort_by_key(|&(key, _)| key == "seed");
    let mut count = 1_usize;
    for (key, values) in &lists {
        count = count.saturating_mul(values.len());
        if count == 0 {
            return Err(bad_key(key, "the list is empty"));
        }
    }
    if count.saturating_add(runs.len()) > MOST_RUNS {
        return Err(ConfigError::TooManyRuns(MOST_RUNS));
    }
    let single = settings.0.iter().filter(|(_, value)| !value.is_array());
    let single = Settings(single.map(|(key, value)| (key.clone(), value.clone())).collect());
    for number in 0..count {
        let (mut chosen, mut stride) = (single.clone(), count);
        let mut words: Vec<_> =
            Some(variant.to_owned()).filter(|name| !name.is_empty()).into_iter().collect();
        for &(key, values) in &lists {
            stride /= values.len();
            let value = &values[number / stride % values.len()];
            chosen.set(key, value.clone())?;
            if key != "seed" {
                words.push(format!(
                    "{key}={}",
                    value.as_str().map_or(value.to_string(), str::to_owned)
                ));
            }
        }
        let config = RunConfig::from_settings(chosen, file)?;
        let group = if words.is_empty() { "all".to_owned() } else { words.join(",") };
        words.push(format!("seed={}", config.seed));
        runs.push(Planned { name: words.join(","), group, config, found_in: None });
    }
    Ok(())
}
