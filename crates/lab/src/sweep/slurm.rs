//! A sweep as a Slurm job array.

use std::{
    ffi::OsStr,
    fmt::Write,
    path::{self, Path},
    process::Command,
    thread,
    time::{Duration, Instant},
};

use chomp_learner::Device;
use chomp_rules::excerpt;

use super::{
    Job, LOG, Sweep,
    slurm_queue::{self, ArrayId, Submitted},
};
use crate::{LabError, config::settings::bad_key, files};

const SCRIPT: &str = "slurm.sh";
/// Slurm names a job's GPU in a variable that Vulkan ignores.
const ASSIGNED_GPU: &str = r#"
if [ -n "$CUDA_VISIBLE_DEVICES" ]; then
    export CUBECL_WGPU_DEFAULT_DEVICE="DiscreteGpu(${CUDA_VISIBLE_DEVICES%%,*})"
fi
"#;
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(30);

impl Sweep {
    /// The options of an array of so many jobs, without their dashes.
    fn slurm_options(&self, jobs: usize) -> Vec<String> {
        let config = &self.config.slurm;
        let folder = path::absolute(&self.path).unwrap_or_default();
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let name =
            folder.file_name().unwrap_or_default().to_string_lossy().replace(|c| !is_plain(c), "_");
        let mut options = vec![
            format!("job-name=chomp-{name}"),
            format!("array=0-{}{}", jobs.saturating_sub(1), config.throttle()),
            format!("cpus-per-task={}", config.cpus()),
            "output=slurm-%A_%a.out".to_owned(),
            "requeue".to_owned(),
            format!("signal=B:TERM@{}", config.warning_seconds()),
        ];
        options.extend(config.texts().map(|(_, option, text)| format!("{option}={text}")));
        options.extend(config.gpus.filter(|&gpus| gpus > 0).map(|gpus| format!("gres=gpu:{gpus}")));
        options.extend(config.further_options().cloned());
        options
    }

    /// The batch script for some jobs. `program` must be at the same path on every node.
    pub fn slurm_script(&self, jobs: &[Job], program: &Path) -> Result<String, LabError> {
        self.check_gpus()?;
        let memory = self.config.slurm.memory().map(|bytes| format!(" --memory={bytes}"));
        let machine =
            format!("--threads={}{}", self.config.slurm.cpus(), memory.unwrap_or_default());
        let options = self.slurm_options(jobs.len());
        let mut script = "#!/bin/sh\n".to_owned();
        script.extend(options.iter().map(|option| match option.split_once('=') {
            Some((name, value)) if value.contains(' ') => format!("#SBATCH --{name}=\"{value}\"\n"),
            _ => format!("#SBATCH --{option}\n"),
        }));
        if self.config.runs.iter().any(|run| run.config.device == Device::Wgpu) {
            script.push_str(ASSIGNED_GPU);
        }
        script.push_str("\ncase \"$SLURM_ARRAY_TASK_ID\" in\n");
        for (index, job) in jobs.iter().enumerate() {
            let arguments =
                job.arguments().iter().map(|word| quoted(word)).collect::<Result<Vec<_>, _>>()?;
            let (program, log) =
                (quoted(program.as_ref())?, quoted(job.folder.join(LOG).as_ref())?);
            let arguments = arguments.join(" ");
            let _ =
                writeln!(script, "{index}) exec {program} {arguments} {machine} >>{log} 2>&1 ;;");
        }
        Ok(script + "esac\n")
    }

    /// Refuses to book a GPU that no run would use.
    fn check_gpus(&self) -> Result<(), LabError> {
        let reached = self.config.runs.iter().map(|run| match run.config.device {
            Device::Cpu | Device::TorchCpu => 0,
            Device::Wgpu => 1,
            Device::Cuda(index) => index.saturating_add(1),
        });
        let (booked, most) = (self.config.slurm.booked_gpus(), reached.max().unwrap_or(0));
        let cause = match most {
            _ if booked <= most => return Ok(()),
            0 => "no run would use a GPU, which takes `device = \"wgpu\"` and a body such as `mlp`",
            _ => "a run uses only one GPU",
        };
        Err(bad_key("slurm.gpus", cause).into())
    }

    /// Submits what is unfinished and not yet in the queue, and waits for it all. Once `must_stop`
    /// is true it stops waiting, and the jobs go on.
    pub fn run_on_slurm(
        &self,
        program: &Path,
        must_stop: impl Fn() -> bool,
    ) -> Result<(), LabError> {
        // A sweep that must be refused is, before anything is written.
        self.slurm_script(&self.jobs()?, program)?;
        self.create()?;
        let mut submitted = Submitted::read(&self.path)?;
        let (queued, mut jobs) = (submitted.queued()?, self.jobs()?);
        for job in jobs.extract_if(.., |job| queued.contains(&Submitted::key(&job.folder))) {
            if let Some(id) = submitted.tasks[&Submitted::key(&job.folder)].array() {
                log::info!("Waiting for Slurm job {id}, which is still there.");
            }
        }
        let clusters = self.config.slurm.clusters();
        let size = if jobs.is_empty() { 1 } else { slurm_queue::array_size(clusters.as_deref()) };
        for jobs in jobs.chunks(size) {
            let id = self.submit(jobs, program)?;
            log::info!("Submitted {} runs as Slurm job {id}.", jobs.len());
            let tasks = jobs
                .iter()
                .enumerate()
                .map(|(index, job)| (Submitted::key(&job.folder), id.task(index)));
            submitted.tasks.extend(tasks);
            submitted.save(&self.path)?;
        }

        // The scheduler is asked ever more seldom, and one that is down for a while is waited for.
        let (began, mut next_look) = (Instant::now(), Duration::ZERO);
        while !must_stop() {
            if began.elapsed() >= next_look {
                match submitted.queued() {
                    Ok(queued) if queued.is_empty() => break,
                    Ok(queued) => log::info!("Runs in Slurm's queue: {}", queued.len()),
                    Err(cause) => log::info!("Still waiting, though {cause}"),
                }
                next_look = began.elapsed()
                    + (began.elapsed() / 10).clamp(Duration::from_secs(1), LONGEST_BETWEEN_LOOKS);
            }
            thread::sleep(Duration::from_millis(50));
        }
        Ok(())
    }

    /// Submits one array, and gives its id.
    fn submit(&self, jobs: &[Job], program: &Path) -> Result<ArrayId, LabError> {
        files::write(&self.path.join(SCRIPT), self.slurm_script(jobs, program)?.as_bytes())?;
        let folder = path::absolute(&self.path)
            .map_err(files::unwritable(&self.path))?
            .display()
            .to_string();
        // Slurm reads `%` in the whole path, and after a backslash reads none.
        let output = match folder.contains('\\') {
            true => "/dev/null".to_owned(),
            false => format!("{}/slurm-%A_%a.out", folder.replace('%', "%%")),
        };
        // `SBATCH_*` variables beat a script's options, but not these.
        let options =
            self.slurm_options(jobs.len()).into_iter().map(|option| match option.as_str() {
                "output=slurm-%A_%a.out" => format!("--output={output}"),
                _ => format!("--{option}"),
            });
        let mut command = Command::new("sbatch");
        command
            .args(options)
            .args(["--parsable", SCRIPT])
            .env_remove("SBATCH_WAIT")
            .current_dir(&self.path);
        let printed = slurm_queue::ask(&mut command)?;
        ArrayId::find(&printed).ok_or_else(|| LabError::Launch {
            program: "sbatch".into(),
            cause: format!(
                "it printed {:?}, and not one job's id; the jobs may be queued all the same, so \
                 look at `squeue --me` before you sweep again",
                excerpt(printed.trim())
            ),
        })
    }
}

fn quoted(word: &OsStr) -> Result<String, LabError> {
    let text = word.to_str().and_then(|text| shlex::try_quote(text).ok());
    text.map(String::from).ok_or_else(|| LabError::Launch {
        program: "sbatch".into(),
        cause: format!("{word:?} cannot be written in a script"),
    })
}
