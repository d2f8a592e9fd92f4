//! A sweep on this machine. Each run is a process, so that no failure can reach another.

use std::{
    fs::File,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use super::{Job, LOG, Launcher, Sweep};
use crate::{LabError, files};

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);

impl Sweep {
    /// Runs what is unfinished, and calls `ended` with each job and whether it succeeded, or else
    /// why it could not start. Once `must_stop` is true, the running jobs save themselves and no more are started.
    pub fn run_here(
        &self,
        launcher: &Launcher,
        must_stop: impl Fn() -> bool,
        mut ended: impl FnMut(&Job, Result<bool, LabError>),
    ) -> Result<(), LabError> {
        let mut waiting = self.jobs()?.into_iter();
        self.create()?;
        let mut running = Vec::<(Job, Child)>::new();
        loop {
            while running.len() < launcher.at_once.get()
                && !must_stop()
                && let Some(job) = waiting.next()
            {
                match start(&job, launcher) {
                    Ok(child) => running.push((job, child)),
                    Err(error) => ended(&job, Err(error)),
                }
            }
            if running.is_empty() {
                return Ok(());
            }
            if must_stop() {
                running.iter_mut().for_each(|(_, child)| ask_to_stop(child));
            }
            thread::sleep(BETWEEN_LOOKS);
            running.retain_mut(|(job, child)| {
                let status = child.try_wait().transpose();
                status
                    .map(|status| ended(job, Ok(status.is_ok_and(|status| status.success()))))
                    .is_none()
            });
        }
    }
}

fn start(job: &Job, launcher: &Launcher) -> Result<Child, LabError> {
    let path = job.folder.join(LOG);
    let open = || File::options().create(true).append(true).open(&path);
    let [output, progress] = [open(), open()].map(|log| log.map_err(files::unwritable(&path)));
    let mut command = Command::new(&launcher.program);
    command.args(job.arguments()).args(&launcher.arguments);
    let child = command
        .env(Launcher::SUPERVISED, "1")
        .stdin(Stdio::piped())
        .stdout(output?)
        .stderr(progress?)
        .spawn();
    child.map_err(|cause| LabError::Launch {
        program: launcher.program.clone(),
        cause: cause.to_string(),
    })
}

#[cfg(unix)]
fn ask_to_stop(child: &mut Child) {
    use nix::{sys::signal, unistd::Pid};
    // It may have ended already.
    let _ = signal::kill(Pid::from_raw(child.id() as i32), signal::SIGTERM);
}

/// Elsewhere, Ctrl-C reaches every process on the console.
#[cfg(not(unix))]
fn ask_to_stop(_: &mut Child) {}
