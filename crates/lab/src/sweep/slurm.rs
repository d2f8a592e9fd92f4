//! A sweep as a Slurm job array.

use std::{
    ffi::OsStr,
    fmt::Write,
    io::Read,
    num::NonZeroU16,
    path::Path,
    process::{Command, Stdio},
};

use serde::Deserialize;

use super::{Job, LOG, Sweep, local::wait_a_moment};
use crate::{
    ConfigError, LabError,
    config::settings::{Settings, bad_key},
    files,
};

const SCRIPT: &str = "slurm.sh";

/// What each job asks for. The cluster's defaults fill in the rest.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SlurmConfig {
    partition: Option<String>,
    account: Option<String>,
    time: Option<String>,
    memory: Option<String>,
    gpus: Option<u16>,
    cpus: Option<NonZeroU16>,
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
    fn texts(&self) -> impl Iterator<Item = (&str, &str, &String)> {
        let texts = [
            ("partition", "partition", &self.partition),
            ("account", "account", &self.account),
            ("time", "time", &self.time),
            ("memory", "mem", &self.memory),
        ];
        texts.into_iter().filter_map(|(key, option, text)| Some((key, option, text.as_ref()?)))
    }
}

impl Sweep {
    /// The batch script for some jobs. `program` must be at the same path on every node.
    pub fn slurm_script(&self, jobs: &[Job], program: &Path) -> Result<String, LabError> {
        let config = &self.config.slurm;
        let cpus = config.cpus.map_or(1, NonZeroU16::get);
        let mut options = vec![
            "job-name=chomp".to_owned(),
            format!("array=0-{}", jobs.len().saturating_sub(1)),
            format!("cpus-per-task={cpus}"),
            "output=slurm-%A_%a.out".to_owned(),
            "requeue".to_owned(),
        ];
        options.extend(config.texts().map(|(_, option, text)| format!("{option}={text}")));
        options.extend(config.gpus.filter(|&gpus| gpus > 0).map(|gpus| format!("gres=gpu:{gpus}")));

        let mut script = "#!/bin/sh\n".to_owned();
        script.extend(options.iter().map(|option| format!("#SBATCH --{option}\n")));
        script.push_str("\ncase \"$SLURM_ARRAY_TASK_ID\" in\n");
        for (index, job) in jobs.iter().enumerate() {
            let arguments =
                job.arguments().iter().map(|word| quoted(word)).collect::<Result<Vec<_>, _>>()?;
            let (program, log) =
                (quoted(program.as_ref())?, quoted(job.folder.join(LOG).as_ref())?);
            let arguments = arguments.join(" ");
            let _ = writeln!(
                script,
                "{index}) exec {program} {arguments} --threads={cpus} >>{log} 2>&1 ;;"
            );
        }
        Ok(script + "esac\n")
    }

    /// Submits what is unfinished, and waits for it. Once `must_stop` is true it stops waiting,
    /// and the jobs go on.
    pub fn run_on_slurm(
        &self,
        program: &Path,
        must_stop: impl Fn() -> bool,
    ) -> Result<(), LabError> {
        let jobs = self.jobs()?;
        let script = self.slurm_script(&jobs, program)?;
        self.create()?;
        if jobs.is_empty() {
            return Ok(());
        }
        files::write(&self.path.join(SCRIPT), script.as_bytes())?;
        let failed = |cause: String| LabError::Launch { program: "sbatch".into(), cause };
        let mut command = Command::new("sbatch");
        command.args(["--wait", "--parsable", SCRIPT]).current_dir(&self.path);
        let sbatch = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        let mut sbatch = sbatch.map_err(|cause| failed(format!("{cause}; is Slurm installed?")))?;
        while sbatch.try_wait().is_ok_and(|status| status.is_none()) {
            wait_a_moment([&mut sbatch].into_iter(), must_stop());
        }
        // Its status is that of the worst job. Whether it named a job says if the array was taken.
        let mut id = String::new();
        let _ = sbatch.stdout.take().map(|mut output| output.read_to_string(&mut id));
        if id.is_empty() && !must_stop() {
            return Err(failed("it refused the job".to_owned()));
        }
        Ok(())
    }
}

fn quoted(word: &OsStr) -> Result<String, LabError> {
    let text = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    text.map(String::from).ok_or_else(|| LabError::Launch {
        program: "sbatch".into(),
        cause: format!("{word:?} cannot be written in a script"),
    })
}
