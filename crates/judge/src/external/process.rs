//! A shell command that cannot outlive this program.

use std::{
    io,
    process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

#[cfg(unix)]
use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};

/// How long a command has to end by itself, once its input has ended.
const GRACE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// Kills the command's whole process group when its own input ends, as it does however this
    /// program dies.
    watchdog: Option<Child>,
}

impl Process {
    pub fn start(line: &str) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let (mut command, watchdog) = shell(line)?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("they are piped");
        Ok((Self { child, watchdog }, input, output))
    }

    /// How it ended, if it has or does so in a moment.
    pub fn status(&mut self) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if began.elapsed() < GRACE => thread::sleep(BETWEEN_LOOKS),
                other => return other.ok()?,
            }
        }
    }

    /// Each step fails only if it has been done already.
    pub fn kill(&mut self) {
        if let Some(mut watchdog) = self.watchdog.take() {
            // The watchdog itself may have been stopped.
            #[cfg(unix)]
            let _ = killpg(Pid::from_raw(watchdog.id() as i32), Signal::SIGKILL);
            let _ = watchdog.wait();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.status();
        self.kill();
    }
}

#[cfg(unix)]
fn shell(line: &str) -> io::Result<(Command, Option<Child>)> {
    use std::{io::Read, os::unix::process::CommandExt};

    let in_group = |line, group| {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", line]).process_group(group);
        command
    };
    // A prompt on the terminal stops the whole group, and our death then hangs it up.
    let mut watchdog = in_group("trap '' TTIN TTOU HUP; echo; read line; kill -s KILL 0", 0);
    let mut watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    watchdog.stdout.take().expect("it is piped").read_exact(&mut [0])?;
    Ok((in_group(line, watchdog.id() as i32), Some(watchdog)))
}

#[cfg(windows)]
fn shell(line: &str) -> io::Result<(Command, Option<Child>)> {
    use std::os::windows::process::CommandExt;

    let mut command = Command::new("cmd");
    command.arg("/C").raw_arg(line);
    Ok((command, None))
}
