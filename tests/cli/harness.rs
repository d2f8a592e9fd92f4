use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, ExitStatus, Output},
    thread,
    time::{Duration, Instant},
};

use chomp_runs::{ConfigError, ConfigFile, SweepConfig};
use serde_json::Value;
use tempfile::TempDir;

/// Shrinks any config to a run of a moment. A sandbox leaves out the keys that the run would refuse.
pub const TINY: &str = "--set iterations=2 --set network.width=8 --set self_play.games=16 --set training.steps=2 --set training.batch=32 --set self_play.reviews=64 --set search.simulations=8 --set td.games=64 --set td.reviews=64";

/// Makes it a run of `td`, with a checkpoint at each iteration.
pub const TD: &str = "--set method=td --set network.body=windows --set checkpoint_every=1";

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A scratch folder to run `chomp` in. It starts with `quick.toml` and the stored samples.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        // If the tests were started with SIGINT ignored, `chomp` would inherit that. A handler it does not.
        #[cfg(unix)]
        signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGINT,
            std::sync::Arc::new(true.into()),
        )
        .unwrap();
        let sandbox = Self(TempDir::new().unwrap());
        fs::copy(in_project("configs/quick.toml"), sandbox.path("quick.toml")).unwrap();
        copy_folder(&in_project("tests/samples"), sandbox.0.path());
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted: none if it is not there.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn iterations_logged(&self, run: &str) -> usize {
        fs::read_to_string(self.path(run).join("metrics.jsonl")).unwrap_or_default().lines().count()
    }

    fn arguments(&self, line: &str) -> Vec<String> {
        let mut words = Vec::from_iter(line.split_whitespace().map(|word| word.replace('␣', " ")));
        let name = words.get(1).filter(|_| line.contains(TINY));
        let load = |path: PathBuf| ConfigFile::load(&path).ok();
        let starter = |name| load(in_project(&format!("configs/{name}.toml")));
        let Some(file) = name.and_then(|name| load(self.path(name)).or_else(|| starter(name)))
        else {
            return words;
        };
        loop {
            let settings = words.windows(2).filter(|pair| pair[0] == "--set");
            let read =
                SweepConfig::read(&file, &Vec::from_iter(settings.map(|pair| pair[1].clone())));
            let Err(ConfigError::Unused { key, .. }) = read else { return words };
            let is_tiny =
                |word: &String| word.starts_with(&key) && TINY.split(' ').any(|it| it == word);
            let Some(place) = words.iter().position(is_tiny) else { return words };
            words.drain(place - 1..=place);
        }
    }

    /// Arguments are split at spaces, and `␣` is a space inside one.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chomp"));
        command.args(self.arguments(line)).current_dir(self.0.path());
        command
    }

    /// Runs a command in a shell that has first run `setup`.
    #[cfg(unix)]
    pub fn after(&self, setup: &str, line: &str) -> Output {
        let (command, mut shell) = (self.command(line), Command::new("sh"));
        shell.args(["-c", &format!(r#"{setup}; exec "$0" "$@""#)]).arg(command.get_program());
        shell.args(command.get_args()).current_dir(self.0.path()).output().unwrap()
    }

    /// What one of the tests' Python scripts prints.
    pub fn python(&self, script: &str, argument: &str) -> String {
        let mut command = Command::new("python3");
        command.arg(in_project("tests/cli").join(script)).arg(argument).current_dir(self.0.path());
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// The exit status, and standard error.
    pub fn status(&self, line: &str) -> (i32, String) {
        let output = self.command(line).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    }

    pub fn text(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    pub fn json_lines(&self, line: &str) -> Vec<Value> {
        self.text(&format!("{line} --json"))
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    pub fn json(&self, line: &str) -> Value {
        let [value] = self.json_lines(line).try_into().unwrap();
        value
    }

    /// Asserts exit status 2, no result, and one line that names the cause.
    pub fn refuses(&self, line: &str, cause: &str) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        let message = String::from_utf8(stderr).unwrap();
        // On a busy machine, anything may take two seconds.
        let lines = message.lines().filter(|line| !line.starts_with("Still working"));
        assert_eq!(
            (status.code(), stdout.len(), lines.count()),
            (Some(2), 0, 1),
            "{line}: {message}"
        );
        assert!(message.contains(cause), "{line}: {message}");
    }
}

/// A number that must be there. As an `Option`, a missing one would be less than any other.
#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().expect("the key is there, and holds a number")
}

/// Makes a stored file's checksum match again.
pub fn reseal(bytes: &mut [u8]) {
    let (body, sum) = bytes.split_last_chunk_mut().unwrap();
    *sum = crc32fast::hash(body).to_le_bytes();
}

pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

pub fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

/// The status as a shell shows it: 128 more than a signal that ended the process.
pub fn shell_status(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(128 + signal);
    }
    status.code()
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}
