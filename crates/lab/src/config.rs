//! A run's config, from its text to checked values.

mod defaults;
mod file;
mod fitted;
pub(crate) mod settings;
mod starters;
mod typed;
mod used;

use std::{
    collections::BTreeSet,
    fmt, io,
    ops::Deref,
    path::{self, Path},
};

use chomp_learner::{Device, LearnerConfig, Method};
use chomp_rules::{Board, Coords};
use serde::{Deserialize, Serialize};
use toml::Value;

pub use self::{file::ConfigFile, starters::ConfigSource};
use self::{
    file::MOST_MEGABYTES,
    settings::{Settings, bad_key},
};
use crate::{AnyBoard, ConfigError};

/// The name of the network that comes with the lab.
pub(crate) const PRETRAINED_NAME: &str = "pretrained";

const ONLY_BARS_HAVE_BOXES: &str = "it is only for Chomp, and takes a bar such as 5x6";

/// The keys that are not the learner's.
const RUN_KEYS: [&str; 9] = [
    "board",
    "train_within",
    "max_seconds",
    "max_cpu_seconds",
    "start_from",
    "device",
    "checkpoint_every",
    "score_checkpoints",
    "save_seconds",
];

/// A training run, as a TOML file describes it. Every key has a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunConfig {
    /// The board to learn: a bar of Chomp, or a relative. Default 8x10.
    pub board: AnyBoard,
    /// A smaller bar that self-play keeps inside. By default, none.
    pub train_within: Option<Board>,
    /// What is learned, and how. Its keys stand beside the others, and its fields are the config's.
    #[serde(flatten, skip_deserializing)]
    pub learner: LearnerConfig,
    /// A budget of training time, which ends the run if the iterations have not. By default, none.
    pub max_seconds: Option<f64>,
    /// A budget of training time on all threads together. By default, none.
    pub max_cpu_seconds: Option<f64>,
    /// The run or checkpoint whose weights this run begins with. By default, none.
    pub start_from: Option<String>,
    /// Where the network runs. Default `cpu`.
    pub device: Device,
    /// Iterations between checkpoints; with 0, the run keeps a few for its curve. Default 0.
    pub checkpoint_every: u32,
    /// Whether to score every checkpoint in full, however long that takes. Default false.
    pub score_checkpoints: bool,
    /// Seconds between saves of the state to resume from; with 0, every iteration. Default 3.
    pub save_seconds: u32,
}

impl Deref for RunConfig {
    type Target = LearnerConfig;

    fn deref(&self) -> &LearnerConfig {
        &self.learner
    }
}

impl Default for RunConfig {
    fn default() -> Self {
        Self {
            board: Board::new(8, 10).expect("8x10 is a board").into(),
            train_within: None,
            learner: LearnerConfig::default(),
            max_seconds: None,
            max_cpu_seconds: None,
            start_from: None,
            device: Device::Cpu,
            checkpoint_every: 0,
            score_checkpoints: false,
            save_seconds: 3,
        }
    }
}

/// A key on which two configs differ.
#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub key: String,
    values: [Option<Value>; 2],
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [old, new] = self
            .values
            .each_ref()
            .map(|value| value.as_ref().map_or("unset".into(), Value::to_string));
        write!(f, "`{}` from {old} to {new}", self.key)
    }
}

impl RunConfig {
    /// Reads a file, and applies overrides written `key=value` or `section.key=value`. An override
    /// that the run would ignore is refused.
    pub fn read(file: &ConfigFile, overrides: &[String]) -> Result<Self, ConfigError> {
        let settings = Settings::new(file.table(&Self::keys())?)?.with_overrides(overrides)?;
        let config = Self::from_settings(settings, file)?;
        for (key, value) in Settings::default().with_overrides(overrides)?.0 {
            if let Some(cause) = config.disobeys(&key, &value) {
                return Err(ConfigError::Unused { key, cause });
            }
        }
        Ok(config)
    }

    /// The config with the defaults of the keys that say only what is saved and scored, and so
    /// change nothing that is learned.
    pub(crate) fn saving_as_usual(&self) -> Self {
        let Self { checkpoint_every, score_checkpoints, save_seconds, .. } = Self::default();
        Self { checkpoint_every, score_checkpoints, save_seconds, ..self.clone() }
    }

    /// A text with every word that may begin a line of a config or a sweep.
    pub(crate) fn keys() -> String {
        Self::default().to_toml()
            + &RUN_KEYS.join(" ")
            + " until inputs policy_iteration variants slurm"
    }

    /// A poset's file is looked for beside `file`, and then spelled out, so that the run keeps it.
    pub(crate) fn from_settings(
        mut settings: Settings,
        file: &ConfigFile,
    ) -> Result<Self, ConfigError> {
        let folder = &file.folder;
        for (key, value) in &mut settings.0 {
            if value.is_array() || key.starts_with("variants.") || key.starts_with("slurm.") {
                return Err(bad_key(key, "lists, `variants` and `slurm` are for `chomp sweep`"));
            }
            match value {
                Value::String(text) if is_unbracketed_list(key, text) => {
                    let or = if is_board(key) { "" } else { "; or a number with no commas" };
                    let cure = format!("write a list in brackets, as [{text}], for `chomp sweep`");
                    return Err(bad_key(key, cure + or));
                }
                Value::String(text) if is_board(key) && is_position(text) => {
                    let cause = format!("{text} is a position, and not a board such as 3x7");
                    return Err(bad_key(key, cause));
                }
                Value::String(text) if key == "train_within" && is_named(text) => {
                    return Err(bad_key(key, ONLY_BARS_HAVE_BOXES));
                }
                Value::String(text) if key == "board" => {
                    let board = AnyBoard::load(text, Coords::Standard, folder);
                    *text = board.map_err(|cause| bad_key(key, cause))?.definition();
                }
                Value::String(text) if key == "start_from" => {
                    *text = located(text, folder).map_err(|cause| bad_key(key, cause))?;
                }
                Value::String(text) => *text = text.to_lowercase(),
                _ => {}
            }
        }
        for (key, value) in file.defaults(&settings).0 {
            settings.0.entry(key).or_insert(value);
        }
        let own = settings.0.extract_if(.., |key, _| RUN_KEYS.contains(&key.as_str())).collect();
        let learner = settings.deserialize().map_err(|error| match error {
            ConfigError::Key { key, message }
                if !key.contains('.') && message.starts_with("unknown field") =>
            {
                bad_key(key, format!("{message}, `{}`", RUN_KEYS.join("`, `")))
            }
            other => other,
        })?;
        let mut config = Self { learner, ..Settings(own).deserialize()? };
        config.validate()?;
        if config.ignores("device").is_some() {
            config.device = Device::Cpu;
        }
        Ok(config)
    }

    pub(crate) fn validate(&self) -> Result<(), ConfigError> {
        self.learner.validate()?;
        for (key, budget) in self.time_budgets() {
            if budget.is_some_and(|seconds| !(seconds.is_finite() && seconds > 0.0)) {
                return Err(bad_key(key, "it must be a number above 0"));
            }
        }
        match self.train_within {
            Some(_) if self.board.relative().is_some() => {
                Err(bad_key("train_within", ONLY_BARS_HAVE_BOXES))
            }
            Some(inner) if !matches!(self.board, AnyBoard::Chomp(bar) if bar.contains(inner)) => {
                Err(bad_key("train_within", format!("{inner} is no bar inside {}", self.board)))
            }
            // The run must be able to read its own config, however that escapes the text.
            _ if self.board.definition().len() as u64 > MOST_MEGABYTES * 250_000 => {
                Err(bad_key("board", "a poset to train on has a limit of 250 kB, spelled out"))
            }
            _ if i64::try_from(self.seed).is_err() => Err(bad_key("seed", "it is past 2^63 - 1")),
            _ => Ok(()),
        }
    }

    /// The keys and values of its budgets of wall time and of CPU time.
    pub(crate) fn time_budgets(&self) -> [(&'static str, Option<f64>); 2] {
        [("max_seconds", self.max_seconds), ("max_cpu_seconds", self.max_cpu_seconds)]
    }

    /// Its budget in words, such as `500 iterations or 300 seconds`.
    pub fn budget(&self) -> String {
        let limits = [
            (Some(f64::from(self.iterations)), "iteration"),
            (self.max_seconds, "second"),
            (self.max_cpu_seconds, "CPU second"),
        ];
        let words = |(limit, unit): (Option<f64>, &str)| {
            limit.map(|limit| format!("{limit} {unit}{}", if limit == 1.0 { "" } else { "s" }))
        };
        Vec::from_iter(limits.into_iter().filter_map(words)).join(" or ")
    }

    /// The share of its tighter budget of time that so many wall and CPU seconds are.
    pub(crate) fn time_spent(&self, (seconds, cpu_seconds): (f64, f64)) -> f64 {
        let share = |spent: f64, budget: Option<f64>| budget.map_or(0.0, |budget| spent / budget);
        share(seconds, self.max_seconds).max(share(cpu_seconds, self.max_cpu_seconds))
    }

    /// It spells out its method's own keys even at their usual values, which others may replace.
    pub(crate) fn to_toml(&self) -> String {
        fn written(part: &impl Serialize) -> String {
            toml::to_string(part).expect("a valid config can be written")
        }
        let (mut text, usual) = (written(self), LearnerConfig::default());
        if self.method == Method::Td && self.td == usual.td {
            text += &format!("\n[td]\n{}", written(&self.td));
        }
        if self.method == Method::PolicyIteration {
            if self.until == usual.until {
                text = text.replacen("\niterations = ", "\nuntil = \"budget\"\niterations = ", 1);
            }
            if self.policy_iteration == usual.policy_iteration {
                text += &format!("\n[policy_iteration]\n{}", written(&self.policy_iteration));
            }
        }
        text
    }

    /// The keys that it writes, with their values.
    pub(crate) fn to_settings(&self) -> Settings {
        let table = self.to_toml().parse().expect("what was written can be read");
        Settings::new(table).expect("its keys are distinct")
    }

    pub(crate) fn changes_to(&self, new: &Self) -> Vec<Change> {
        let both = [self, new].map(|config| config.to_settings().0);
        let keys: BTreeSet<_> = both.iter().flat_map(|settings| settings.keys()).collect();
        let change = |key: &String| Change {
            key: key.clone(),
            values: both.each_ref().map(|settings| settings.get(key).cloned()),
        };
        keys.into_iter().map(change).filter(|change| change.values[0] != change.values[1]).collect()
    }
}

/// Heaps, posets, positions and paths have commas of their own.
fn is_unbracketed_list(key: &str, text: &str) -> bool {
    let has_own_commas = is_board(key) && (is_named(text) || is_position(text));
    text.contains(',') && key != "start_from" && !has_own_commas
}

fn is_board(key: &str) -> bool {
    key == "board" || key == "train_within"
}

/// Whether a board begins with its kind, as `nim 1,3` does.
fn is_named(board: &str) -> bool {
    board.trim_start().starts_with(char::is_alphabetic)
}

/// Whether a text is the lengths of several rows.
fn is_position(text: &str) -> bool {
    text.contains(',') && text.split(',').all(|length| length.trim().parse::<u32>().is_ok())
}

/// A player's path as it can be found from anywhere. It is looked for in `folder`, and then in the
/// working directory.
fn located(name: &str, folder: &Path) -> io::Result<String> {
    if name == PRETRAINED_NAME {
        return Ok(name.to_owned());
    }
    let beside = Some(folder.join(name)).filter(|path| path.exists());
    let path = path::absolute(beside.unwrap_or_else(|| name.into()))?.into_os_string();
    path.into_string().map_err(|_| io::Error::other("its path is not Unicode"))
}
