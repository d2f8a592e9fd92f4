use std::{env, num::NonZeroU16};

use serde::Deserialize;

use crate::{
    ConfigError,
    config::settings::{Settings, bad_key},
};

const GPU_OPTIONS: [&str; 4] = ["gpus", "gpus-per-node", "gpus-per-socket", "gpus-per-task"];

/// What each job asks for. The cluster's defaults fill in the rest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SlurmConfig {
    partition: Option<String>,
    account: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    pub gpus: Option<u16>,
    cpus: Option<NonZeroU16>,
    /// Each is `name` or `name=value`.
    #[serde(default)]
    options: Vec<String>,
}

impl SlurmConfig {
    pub fn new(mut settings: Settings) -> Result<Self, ConfigError> {
        // To Slurm, a bare number is minutes, or megabytes.
        for (key, value) in &mut settings.0 {
            if value.is_integer() && !["cpus", "gpus"].contains(&key.as_str()) {
                *value = value.to_string().into();
            }
        }
        let mut config: Self = settings.deserialize().map_err(|error| match error {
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
        for option in &mut config.options {
            *option = checked(option)
                .map_err(|cause| bad_key("slurm.options", format!("{option:?} {cause}")))?;
        }
        for name in ["mem", "mem-per-cpu"] {
            if config.option(name).is_some_and(|size| bytes(size).is_none()) {
                return Err(bad_key(
                    "slurm.memory",
                    "write a whole number and a unit, such as 500M or 4G",
                ));
            }
        }
        if config.option("cpus-per-task").is_some_and(|count| count.parse::<NonZeroU16>().is_err())
        {
            return Err(bad_key("slurm.options", "--cpus-per-task takes a number from 1 to 65535"));
        }
        // It would hide the job's id, which is all that `sbatch` prints.
        config.options.retain(|option| !"quiet".starts_with(option.as_str()));
        Ok(config)
    }

    /// The value that `sbatch` is given for an option: the last of `options`, or else its key's.
    fn option(&self, name: &str) -> Option<&str> {
        let listed = self.options.iter().filter_map(|option| option.split_once('='));
        let keyed = self.texts().map(|(_, option, text)| (option, text.as_str()));
        keyed.chain(listed).filter(|&(option, _)| option == name).last().map(|(_, value)| value)
    }

    /// The cores of each job.
    pub fn cpus(&self) -> u16 {
        let listed = self.option("cpus-per-task").and_then(|count| count.parse().ok());
        listed.or(self.cpus).map_or(1, NonZeroU16::get)
    }

    /// The bytes of each job, unless it has the cluster's default or a whole node.
    pub fn memory(&self) -> Option<u64> {
        let by_cpu =
            || Some(bytes(self.option("mem-per-cpu")?)?.saturating_mul(self.cpus().into()));
        self.option("mem").and_then(bytes).or_else(by_cpu).filter(|&bytes| bytes > 0)
    }

    /// The GPUs of each job, as far as they are asked for in ways that are known here.
    pub fn booked_gpus(&self) -> u16 {
        let lists = ["gres", "tres-per-task"].into_iter().filter_map(|name| self.option(name));
        let resources = lists.flat_map(|list| list.split(','));
        let asked = resources.filter(|name| name.trim_start_matches("gres/").starts_with("gpu"));
        let asked = asked.chain(GPU_OPTIONS.into_iter().filter_map(|name| self.option(name)));
        let count =
            |text: &str| text.rsplit([':', '=']).next().and_then(|it| it.parse().ok()).unwrap_or(1);
        asked.map(count).chain(self.gpus).max().unwrap_or(0)
    }

    /// The clusters that jobs may go to, between commas, if that is not simply this one.
    pub fn clusters(&self) -> Option<String> {
        let named = self.option("clusters");
        let inherited = || env::var("SBATCH_CLUSTERS").or_else(|_| env::var("SLURM_CLUSTERS")).ok();
        named.map(str::to_owned).or_else(inherited)
    }

    /// What follows an array's range, such as `%4`.
    pub fn throttle(&self) -> &str {
        self.option("array").unwrap_or_default()
    }

    pub fn further_options(&self) -> impl Iterator<Item = &String> {
        self.options.iter().filter(|option| !option.starts_with("array="))
    }

    /// How long before its time limit a run is told to save itself: a tenth of it, within bounds.
    pub fn warning_seconds(&self) -> u64 {
        let limit = self.option("time").and_then(seconds).filter(|&limit| limit > 0);
        limit.map_or(120, |limit| (limit / 10).clamp(120, 3600).min(limit / 3))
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

/// An option of `sbatch` as `name=value`, from `--name=value` or `--name value`.
fn checked(option: &str) -> Result<String, &'static str> {
    let text = option.trim().strip_prefix("--").unwrap_or(option.trim());
    let (name, value) = text
        .split_once(['=', ' '])
        .map_or((text, None), |(name, value)| (name, Some(value.trim())));
    if name.len() < 2
        || name.starts_with('-')
        || !name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
    {
        return Err("is no long option, such as --qos=high");
    }
    if text.contains(|c: char| c.is_control() || "\"'\\#".contains(c)) {
        return Err("has a quote, a backslash, a # or a control character");
    }
    let throttle = value.and_then(|value| value.split_once('%')?.1.parse::<NonZeroU16>().ok());
    // `sbatch` takes the beginning of a name for the whole.
    let heeded = [
        "array",
        "clusters",
        "wrap",
        "wait",
        "test-only",
        "help",
        "usage",
        "version",
        "cpus-per-task",
        "mem",
        "mem-per-cpu",
        "gres",
        "tres-per-task",
    ];
    let name =
        heeded.into_iter().chain(GPU_OPTIONS).find(|whole| whole.starts_with(name)).unwrap_or(name);
    match (name, value) {
        ("array", _) => throttle
            .map(|most| format!("array=%{most}"))
            .ok_or("may only throttle, as --array=%4 does"),
        ("wrap" | "wait" | "test-only" | "help" | "usage" | "version", _) => {
            Err("would keep the sweep from following its jobs")
        }
        (_, Some(value)) => Ok(format!("{name}={value}")),
        (_, None) => Ok(name.to_owned()),
    }
}

/// A size as Slurm writes it: in powers of 1,024, and by default in megabytes.
fn bytes(size: &str) -> Option<u64> {
    let size = size.to_uppercase();
    let (number, unit) = size.split_at(size.bytes().take_while(u8::is_ascii_digit).count());
    let power = match unit {
        "" => 1,
        _ => ["KB", "MB", "GB", "TB"].iter().position(|name| name.starts_with(unit))?,
    };
    number.parse::<u64>().ok()?.checked_mul(1024 << (10 * power))
}

/// A time as Slurm writes it: `M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`.
fn seconds(time: &str) -> Option<u64> {
    let parts: Vec<u32> =
        time.split(['-', ':']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let first_unit = if time.contains('-') {
        0
    } else if parts.len() == 3 {
        1
    } else {
        2
    };
    Some(
        parts
            .iter()
            .zip(&[86_400, 3_600, 60, 1][first_unit..])
            .map(|(&part, unit)| u64::from(part) * unit)
            .sum(),
    )
}
