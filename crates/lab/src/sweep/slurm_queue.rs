//! What Slurm is asked, and what a sweep remembers of the jobs that it submitted.

use std::{
    collections::{BTreeMap, HashSet},
    io::ErrorKind,
    path::Path,
    process::{Command, Stdio},
};

use serde::{Deserialize, Serialize};

use crate::{LabError, files};

const FILE: &str = "slurm.json";
const FORMAT: u32 = 1;
const USUAL_ARRAY_SIZE: usize = 1001;

/// For each run's folder, its latest task, such as `4711_3`.
#[derive(Serialize, Deserialize)]
pub(super) struct Submitted {
    format: u32,
    pub tasks: BTreeMap<String, String>,
}

impl Submitted {
    pub fn read(folder: &Path) -> Result<Self, LabError> {
        let path = folder.join(FILE);
        match files::check_format(&path, FORMAT)?.and_then(|()| files::read_json(&path)) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                Ok(Self { format: FORMAT, tasks: BTreeMap::new() })
            }
            other => other.map_err(|cause| files::unusable(&path, cause)),
        }
    }

    pub fn save(&self, folder: &Path) -> Result<(), LabError> {
        files::write(&folder.join(FILE), &files::json_line(self))
    }

    pub fn key(run: &Path) -> String {
        run.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The runs whose tasks are pending or running.
    pub fn queued(&self) -> Result<HashSet<String>, LabError> {
        if self.tasks.is_empty() {
            return Ok(HashSet::new());
        }
        let listed = ask(Command::new("squeue").args([
            "--me",
            "--all",
            "--noheader",
            "--array",
            "--format=%i",
        ]))?;
        let listed: HashSet<_> = listed.lines().map(str::trim).collect();
        Ok(self
            .tasks
            .iter()
            .filter(|(_, task)| listed.contains(task.as_str()))
            .map(|(run, _)| run.clone())
            .collect())
    }
}

/// The most tasks in one array.
pub(super) fn array_size() -> usize {
    let config = ask(Command::new("scontrol").args(["show", "config"])).unwrap_or_default();
    let size = config
        .lines()
        .find_map(|line| line.strip_prefix("MaxArraySize")?.trim_matches([' ', '=']).parse().ok());
    size.unwrap_or(USUAL_ARRAY_SIZE).max(1)
}

/// What one of Slurm's commands prints.
pub(super) fn ask(command: &mut Command) -> Result<String, LabError> {
    let program = command.get_program().to_owned();
    let failed = |cause: String| LabError::Launch { program: program.clone().into(), cause };
    // These would filter the queue.
    let filters =
        std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("SQUEUE_"));
    filters.for_each(|(name, _)| _ = command.env_remove(name));
    let output = command
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| failed(format!("{cause}; is Slurm installed?")))?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => {
            Err(failed(format!("it refused: {}", String::from_utf8_lossy(&output.stderr).trim())))
        }
    }
}
