//! How to tell that an engine has changed since its answers were saved.

use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use regex::{Captures, regex};
use serde_json::{Map, Value};

use super::command::{named_files, without_secrets};

const COMMAND: &str = "command";
const SALT: &str = "salt";
/// A command's values may be passwords, so each guess at them must be slow.
const ROUNDS: u32 = 600_000;

pub(super) type Sums = Map<String, Value>;

/// A hash of a command whose name leaves out values, and a CRC-32 of the files that each word names.
#[derive(Debug)]
pub(super) struct Checksums {
    sums: Sums,
    files: Vec<Vec<PathBuf>>,
}

impl Checksums {
    /// It takes the salt of those that were `saved`. The file of `answers` is left out, since it grows.
    pub fn of(command: &str, answers: &Path, saved: Option<&Sums>) -> Self {
        let value = |name: &Captures<'_>| env::var(&name[1]).unwrap_or_else(|_| name[0].to_owned());
        let whole = regex!(r"\$\{?([A-Za-z_]\w*)\}?").replace_all(command, value);
        let (mut sums, mut files) = (Sums::new(), named_files(&whole));
        for (number, paths) in files.iter_mut().enumerate() {
            paths.retain(|path| path.canonicalize().ok() != answers.canonicalize().ok());
            let sum = of_files(paths).ok().filter(|_| !paths.is_empty());
            sums.extend(sum.map(|sum| (number.to_string(), sum.into())));
        }
        if whole != without_secrets(command) {
            let salt = saved.and_then(|saved| saved.get(SALT)?.as_str());
            let salt = salt.map_or_else(|| format!("{:016x}", rand::random::<u64>()), String::from);
            let mut hash = [0; 4];
            pbkdf2::pbkdf2_hmac::<sha2::Sha256>(
                whole.as_bytes(),
                salt.as_bytes(),
                ROUNDS,
                &mut hash,
            );
            sums.insert(COMMAND.to_owned(), u32::from_be_bytes(hash).into());
            sums.insert(SALT.to_owned(), salt.into());
        }
        Self { sums, files }
    }

    fn get(&self, key: &str) -> &Value {
        self.sums.get(key).unwrap_or(&Value::Null)
    }

    fn has_values_of(&self, saved: &Sums) -> bool {
        saved.get(COMMAND) == self.sums.get(COMMAND)
    }

    /// What differs from some that were saved. A file that was not there then is the engine's output.
    pub fn change_from(&self, saved: &Sums) -> Option<String> {
        if !self.has_values_of(saved) {
            return Some("a variable of its command".to_owned());
        }
        let (key, _) = saved.iter().find(|&(key, sum)| sum != self.get(key))?;
        match key.parse().ok().and_then(|number: usize| self.files.get(number)).map(Vec::as_slice) {
            Some([path]) => Some(format!("{path:?}")),
            _ => Some("one of its files".to_owned()),
        }
    }

    /// Those to save. What was taken for output when the same command `saved` some is so still.
    pub fn renewing(self, saved: Option<&Sums>) -> Sums {
        match saved.filter(|saved| self.has_values_of(saved)) {
            Some(saved) => saved.keys().map(|key| (key.clone(), self.get(key).clone())).collect(),
            None => self.sums,
        }
    }
}

fn of_files(paths: &[PathBuf]) -> io::Result<u32> {
    let (mut hasher, mut buffer) = (crc32fast::Hasher::new(), vec![0; 1 << 16]);
    for path in paths {
        let mut file = File::open(path)?;
        while let count @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
        }
    }
    Ok(hasher.finalize())
}
