//! From a config with lists and variants to the runs that it stands for.

use std::{
    collections::{BTreeSet, HashSet},
    path::PathBuf,
};

use toml::Value;

use super::{slurm_config::SlurmConfig, used_settings};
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
    /// A key of `slurm` that is among the overrides.
    slurm_override: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Planned {
    pub name: String,
    /// The name without the seed.
    pub group: String,
    pub config: RunConfig,
    /// What it took from each list, but for the seed and the keys that it ignores.
    pub chosen: Settings,
    /// The folder in which an earlier sweep trained it, under another name.
    pub found_in: Option<PathBuf>,
}

impl Planned {
    /// Its value of a key that is swept, unless it ignores that.
    pub fn value(&self, key: &str) -> Option<Value> {
        self.chosen.0.get(key).cloned().or_else(|| used_settings(&self.config).remove(key))
    }

    /// Whether it leaves the choice of checkpoints open, so that any stored run's will do.
    pub fn takes_any_checkpoints(&self) -> bool {
        self.config.checkpoint_every == 0
    }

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

        let mut overridden = Settings::default().with_overrides(overrides)?;
        let slurm_override = overridden.take_section("slurm").0.into_keys().next();
        // Until a run is found that uses it, each of these has the reason why none does.
        let mut unused = shared
            .0
            .iter()
            .filter(|&(key, value)| value.is_array() || overridden.0.contains_key(key))
            .map(|(key, value)| (key, value, "every variant, which has its own".to_owned()))
            .collect::<Vec<_>>();
        let (mut runs, mut kept) = (Vec::new(), Vec::new());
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
                kept.push(format!(
                    "The variant {name} keeps its own `{key}`, whatever --set says."
                ));
            }
            settings.0.extend(changes.0.clone());
            let first = runs.len();
            expand(&name, &settings, file, &mut runs)?;
            for (key, list) in changes.0.iter().filter(|(_, value)| value.is_array()) {
                if let Some(cause) = unused_by(&runs[first..], key, list) {
                    return Err(ConfigError::Unused {
                        key: format!("variants.{name}.{key}"),
                        cause,
                    });
                }
            }
            unused.retain_mut(|(key, value, cause)| {
                changes.0.contains_key(*key)
                    || unused_by(&runs[first..], key, value).map(|why| *cause = why).is_some()
            });
        }
        if let Some((key, _, cause)) = unused.into_iter().next() {
            return Err(ConfigError::Unused { key: key.clone(), cause });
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
        kept.iter().for_each(|note| log::info!("{note}"));
        Ok(Self { runs, slurm, slurm_override })
    }

    /// Refuses what has been set for Slurm alone, in a sweep on this machine.
    pub fn check_local(&self) -> Result<(), ConfigError> {
        self.slurm_override.as_ref().map_or(Ok(()), |key| {
            let cause = "a sweep that lacks `--on slurm`".to_owned();
            Err(ConfigError::Unused { key: format!("slurm.{key}"), cause })
        })
    }

    /// The keys that any run took from a list.
    pub(super) fn swept_keys(&self) -> BTreeSet<&str> {
        self.runs.iter().flat_map(|run| run.chosen.0.keys()).map(String::as_str).collect()
    }
}

/// Why none of some runs uses a key, if none does.
fn unused_by(runs: &[Planned], key: &str, value: &Value) -> Option<String> {
    runs.iter().try_fold(String::new(), |_, run| run.config.disobeys(key, value))
}

/// A value as a run's name and a CSV file have it.
pub(super) fn as_word(value: &Value) -> String {
    value.as_str().map_or(value.to_string(), str::to_owned)
}

/// Adds a run for every way of choosing one value from each list. Seeds change fastest. A run that
/// ignores a key takes only its first value.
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
        let (mut all, mut stride, mut picks) = (single.clone(), count, Vec::new());
        for &(key, values) in &lists {
            stride /= values.len();
            let index = number / stride % values.len();
            all.set(key, values[index].clone())?;
            picks.push((key, &values[index], index));
        }
        let config = RunConfig::from_settings(all, file)?;
        let ignored = picks.extract_if(.., |(key, ..)| config.ignores(key).is_some());
        if ignored.map(|(.., index)| index).sum::<usize>() > 0 {
            continue;
        }
        let mut words = Vec::from_iter(Some(variant.to_owned()).filter(|name| !name.is_empty()));
        let mut chosen = Settings::default();
        for (key, value, _) in picks.into_iter().filter(|&(key, ..)| key != "seed") {
            words.push(format!("{key}={}", as_word(value)));
            chosen.set(key, value.clone())?;
        }
        let group = if words.is_empty() { "all".to_owned() } else { words.join(",") };
        words.push(format!("seed={}", config.seed));
        runs.push(Planned { name: words.join(","), group, config, chosen, found_in: None });
    }
    Ok(())
}
