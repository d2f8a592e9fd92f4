//! A sweep as a Slurm job array.

use std::{
    ffi::OsStr,
    fmt::Write,
    io::Read,
    num::NonZeroU16,
    path::Path,
    process::{Command, Stdio},
};

use super::{Job, LOG, Sweep, local::wait_a_moment};
use crate::{LabError, files};

const SCRIPT: &str = "slurm.sh";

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
