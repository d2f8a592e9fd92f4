//! A run on disk. The format is described in `docs/formats.md`.

use std::{
    env,
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    thread,
};

use chomp_learner::Method;
use chomp_rules::Board;
use serde::Serialize;
use serde_json::Value;

use crate::{
    ConfigFile, LabError, RunConfig,
    files::{self, LOCK, PARTIAL},
};

const FORMAT: u32 = 1;
const MANIFEST: &str = "run.json";
const CONFIG: &str = "config.toml";
const EARLIER_CONFIG: &str = "config-until-";
pub(super) const METRICS: &str = "metrics.jsonl";
/// A folder with this file is no run, but holds some.
pub(crate) const SWEEP_MANIFEST: &str = "sweep.json";

#[derive(Serialize)]
struct RunManifest {
    format: u32,
    version: &'static str,
    machine: Hardware,
}

impl RunManifest {
    fn line() -> Vec<u8> {
        let version = env!("CARGO_PKG_VERSION");
        files::json_line(&Self { format: FORMAT, version, machine: Hardware::this() })
    }
}

#[derive(Serialize)]
struct Hardware {
    os: &'static str,
    arch: &'static str,
    cores: usize,
    processor: Option<String>,
}

impl Hardware {
    fn this() -> Self {
        let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = processors.lines().find_map(|line| line.strip_prefix("model name"));
        Self {
            os: env::consts::OS,
            arch: env::consts::ARCH,
            cores: thread::available_parallelism().map_or(1, usize::from),
            processor: model.map(|model| model.trim_start_matches([' ', '\t', ':']).to_owned()),
        }
    }
}

/// The files of a run that are named after an iteration.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Series {
    Checkpoints,
    /// Those of a network of the caller's own.
    Weights,
    States,
}

impl Series {
    fn folder_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Checkpoints => ("checkpoints", "ckpt"),
            Self::Weights => ("checkpoints", "safetensors"),
            Self::States => ("states", "state"),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RunFolder {
    path: PathBuf,
}

impl RunFolder {
    /// Makes a run's folder, and locks it. The lock keeps two new runs from both taking it.
    pub fn create(path: PathBuf, config: &RunConfig) -> Result<(Self, File), LabError> {
        let run = Self { path };
        let check_empty = || {
            // These are all that a run has left if it was killed before its config was written.
            let is_empty = fs::create_dir_all(&run.path)
                .and_then(|()| files::holds_only(&run.path, &[LOCK, "config.toml.partial"]));
            match is_empty {
                Ok(true) => Ok(()),
                Err(cause) if run.path.symlink_metadata().is_err() || run.path.is_dir() => {
                    Err(LabError::Create { path: run.path.clone(), cause })
                }
                _ => Err(LabError::Occupied(run.path.clone())),
            }
        };
        check_empty()?;
        let lock = run.lock().map_err(|error| match error {
            LabError::Locked(path) => LabError::Occupied(path),
            other => other,
        })?;
        check_empty()?;
        run.save_config(config)?;
        run.save_manifest()?;
        Ok((run, lock))
    }

    fn save_manifest(&self) -> Result<(), LabError> {
        files::write(&self.path.join(MANIFEST), &RunManifest::line())
    }

    /// Results repeat only on one version and machine, so a run says where it went on.
    pub fn record_resume(&self, done: u32) -> Result<(), LabError> {
        if !self.path.join(MANIFEST).exists() {
            return self.save_manifest();
        }
        if fs::read(self.path.join(MANIFEST)).is_ok_and(|first| first == RunManifest::line()) {
            return Ok(());
        }
        files::write(&self.path.join(format!("run-from-{done:06}.json")), &RunManifest::line())
    }

    pub fn open(path: &Path) -> Result<Self, LabError> {
        let run = Self { path: path.to_owned() };
        match files::check_format(&path.join(MANIFEST), FORMAT)? {
            Ok(()) => Ok(run),
            // It is between its first two files, or was killed there.
            Err(cause) if cause.kind() == ErrorKind::NotFound && run.is_half_made() => Ok(run),
            Err(_) if path.is_file() => {
                Err(run.unusable("it is a file, such as a checkpoint; name the run's folder"))
            }
            Err(_) if !path.exists() => Err(run.unusable("there is no such folder")),
            Err(_) if path.join(SWEEP_MANIFEST).exists() => {
                Err(run.unusable("it is a sweep; name a run inside it, or sweep again to go on"))
            }
            Err(cause) => Err(run.unusable(format!("{MANIFEST}: {cause}"))),
        }
    }

    /// The `train_within` of a run, or of the run that holds a checkpoint.
    pub fn box_of(player: &Path) -> Option<Board> {
        let player = player.canonicalize().ok()?;
        let path = if player.is_dir() { &player } else { player.parent()?.parent()? };
        Self { path: path.to_owned() }.config(&[]).ok()?.train_within
    }

    fn is_half_made(&self) -> bool {
        let has = |name| self.path.join(name).is_file();
        has(LOCK) && has(CONFIG) && !has(METRICS)
    }

    pub fn lock(&self) -> Result<File, LabError> {
        files::lock(&self.path)?.ok_or_else(|| LabError::Locked(self.path.clone()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn config(&self, overrides: &[String]) -> Result<RunConfig, LabError> {
        ConfigFile::load(&self.path.join(CONFIG))
            .and_then(|file| RunConfig::read(&file, overrides))
            .map_err(|cause| self.unusable(format!("{CONFIG}: {cause}")))
    }

    pub fn has_config(path: &Path) -> bool {
        path.join(CONFIG).exists()
    }

    pub fn save_config(&self, config: &RunConfig) -> Result<(), LabError> {
        let text = match config.method {
            // No other key says anything true of a training loop that is not ours.
            Method::External => format!(
                "board = \"{}\"\nmethod = \"external\"\nseed = {}\n",
                config.board, config.seed
            ),
            _ => config.to_toml(),
        };
        files::write(&self.path.join(CONFIG), text.as_bytes())
    }

    pub fn score_path(&self) -> PathBuf {
        self.path.join("score.json")
    }

    pub fn curve_path(&self) -> PathBuf {
        self.path.join("curve.jsonl")
    }

    /// The score is the last thing that a run writes, so a run that has one is finished.
    pub fn score_after(&self, iterations: u32) -> Option<Value> {
        let score: Value = files::read_json(&self.score_path()).ok()?;
        let planned = score.get("planned_iterations").unwrap_or(&score["iterations"]);
        (*planned == iterations).then_some(score)
    }

    pub fn save_earlier_config(&self, until: u32, config: &RunConfig) -> Result<(), LabError> {
        let path = self.path.join(format!("{EARLIER_CONFIG}{until:06}.toml"));
        files::write(&path, config.to_toml().as_bytes())
    }

    pub fn has_earlier_config(&self) -> bool {
        let mut entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries.any(|entry| entry.file_name().to_string_lossy().starts_with(EARLIER_CONFIG))
    }

    fn entries(&self, series: Series) -> Result<Vec<PathBuf>, LabError> {
        let (folder, _) = series.folder_and_extension();
        match fs::read_dir(self.path.join(folder)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries
                .and_then(|entries| {
                    entries.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()
                })
                .map_err(|cause| self.unusable(format!("{folder}: {cause}"))),
        }
    }

    /// Each file and its iteration, the oldest first.
    pub fn list(&self, series: Series) -> Result<Vec<(u32, PathBuf)>, LabError> {
        let (_, extension) = series.folder_and_extension();
        let numbered = |path: PathBuf| {
            path.extension().filter(|&found| found == extension)?;
            Some((path.file_stem()?.to_str()?.parse().ok()?, path))
        };
        let mut files: Vec<_> = self.entries(series)?.into_iter().filter_map(numbered).collect();
        files.sort();
        Ok(files)
    }

    pub fn latest_checkpoint(&self) -> Result<PathBuf, LabError> {
        let latest = self.list(Series::Checkpoints)?.pop();
        latest.map(|(_, path)| path).ok_or_else(|| self.unusable("it has no checkpoint yet"))
    }

    pub fn file(&self, series: Series, iteration: u32) -> PathBuf {
        let (folder, extension) = series.folder_and_extension();
        self.path.join(folder).join(format!("{iteration:06}.{extension}"))
    }

    /// The path of a file that is about to be written, in a folder that exists.
    pub fn new_file(&self, series: Series, iteration: u32) -> Result<PathBuf, LabError> {
        let folder = self.path.join(series.folder_and_extension().0);
        fs::create_dir_all(&folder).map_err(files::unwritable(&folder))?;
        Ok(self.file(series, iteration))
    }

    pub fn save(&self, series: Series, iteration: u32, bytes: &[u8]) -> Result<(), LabError> {
        files::write(&self.new_file(series, iteration)?, bytes)
    }

    /// Removes the files of all other iterations, and any that were left half written.
    pub fn prune(&self, series: Series, keep: impl Fn(u32) -> bool) -> Result<(), LabError> {
        let unwanted = self.list(series)?.into_iter().filter(|&(iteration, _)| !keep(iteration));
        let mut partial = self.entries(series)?;
        partial.retain(|path| path.extension().is_some_and(|extension| extension == PARTIAL));
        unwanted.map(|(_, path)| path).chain(partial).try_for_each(|path| files::remove(&path))
    }

    pub fn unusable(&self, cause: impl ToString) -> LabError {
        files::unusable(&self.path, cause)
    }
}
