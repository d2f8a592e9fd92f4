//! What may be written down about an engine's command, and how to tell that the engine has changed.

use std::{
    env,
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use regex::{Captures, regex};
use serde_json::{Map, Value};

const COMMAND: &str = "command";
/// How deep a command is looked for inside the quotes of another, as in `sh -c '...'`.
const DEEPEST_QUOTES: usize = 3;

/// The command with `...` for each variable's value, and for that of a flag such as `--api-key`.
pub(super) fn without_secrets(command: &str) -> String {
    let before_a_value = regex!(
        r#"(?:^|[\s;&|(`=]|(?<quote>["']))[A-Za-z_]\w*=|(?i:\s--?[\w-]*(?:key|token|secret|password)(?:=|\s+))"#
    );
    let (mut shown, mut rest) = (String::new(), command);
    while let Some(found) = before_a_value.captures(rest) {
        let (before, value) = rest.split_at(found.get_match().end());
        shown += before;
        shown += "...";
        rest = &value
            [word_length(value, found.name("quote").and_then(|it| it.as_str().chars().next()))..];
    }
    shown + rest
}

/// Where a shell's word ends. One that began inside quotes ends with them.
fn word_length(text: &str, outer_quote: Option<char>) -> usize {
    let (mut closers, mut letters) = (Vec::new(), text.char_indices());
    while let Some((place, letter)) = letters.next() {
        match (closers.last().copied(), letter) {
            (Some(closer), _) if closer == letter => _ = closers.pop(),
            (Some('\''), _) => {}
            (_, '\\') => _ = letters.next(),
            (Some('"'), _) => {}
            (None, _) if Some(letter) == outer_quote => return place,
            (_, '\'' | '"' | '`') => closers.push(letter),
            (_, '(') => closers.push(')'),
            (None, ' ' | '\t' | '\n' | ';' | '&' | '|') if outer_quote.is_none() => return place,
            _ => {}
        }
    }
    text.len()
}

/// CRC-32s: of a command, and of each file that it names, under the number of that word.
#[derive(Debug)]
pub(super) struct Checksums {
    pub sums: Map<String, Value>,
    files: Vec<(String, PathBuf)>,
}

impl Checksums {
    /// The file of `answers` is left out, since it grows.
    pub fn of(command: &str, answers: &Path) -> Self {
        let value = |name: &Captures<'_>| env::var(&name[1]).unwrap_or_else(|_| name[0].to_owned());
        let command = regex!(r"\$\{?([A-Za-z_]\w*)\}?").replace_all(command, value);
        let mut files = named_files(&words(&command, DEEPEST_QUOTES));
        files.retain(|(_, path)| path.canonicalize().ok() != answers.canonicalize().ok());
        let of_files =
            files.iter().filter_map(|(key, path)| Some((key.clone(), of_file(path).ok()?)));
        let sums = of_files.chain([(COMMAND.to_owned(), crc32fast::hash(command.as_bytes()))]);
        Self { sums: sums.map(|(key, sum)| (key, sum.into())).collect(), files }
    }

    /// What differs from some that were saved. A file that was not there then is the engine's output.
    pub fn change_from(&self, saved: &Map<String, Value>) -> Option<String> {
        let has_changed = |key: &str| saved.get(key) != self.sums.get(key);
        if has_changed(COMMAND) {
            return Some("a variable of its command".to_owned());
        }
        let key = saved.keys().find(|key| has_changed(key))?;
        let file = self.files.iter().find(|(number, _)| number == key);
        Some(file.map_or("one of its files".to_owned(), |(_, path)| format!("{path:?}")))
    }
}

fn words(command: &str, depth: usize) -> Vec<String> {
    let split = shlex::split(command).filter(|_| cfg!(unix));
    let split = split.unwrap_or_else(|| {
        command.split_whitespace().map(|word| word.trim_matches('"').to_owned()).collect()
    });
    let with_inner = |word: String| {
        let is_command = depth > 0 && word.contains(' ');
        let inner = if is_command { words(&word, depth - 1) } else { Vec::new() };
        [word].into_iter().chain(inner)
    };
    split.into_iter().flat_map(with_inner).collect()
}

/// The program, and the arguments that are files or Python's modules.
fn named_files(words: &[String]) -> Vec<(String, PathBuf)> {
    let (mut files, mut folder, mut previous) = (Vec::new(), PathBuf::new(), "");
    let program = words.iter().position(|word| !word.contains('='));
    for (number, word) in words.iter().enumerate() {
        let name = word.trim_matches([';', '&', '|', '(', ')']);
        let mut paths =
            Vec::from_iter([name, name.rsplit('=').next().unwrap_or(name)].map(|name| {
                let in_home = name.strip_prefix("~/").zip(env::home_dir());
                in_home.map_or_else(|| folder.join(name), |(name, home)| home.join(name))
            }));
        match previous {
            "cd" => folder = paths[0].clone(),
            "-m" => {
                let module = folder.join(name.replace('.', "/"));
                paths = vec![module.with_extension("py"), module.join("__main__.py")];
            }
            _ if previous.ends_with('>') || previous == "tee" => paths.clear(),
            _ if program == Some(number) && !name.contains(['/', '\\']) => {
                let folders = env::var_os("PATH").unwrap_or_default();
                paths.splice(..0, env::split_paths(&folders).map(|folder| folder.join(name)));
            }
            _ => {}
        }
        files.extend(
            paths.into_iter().find(|path| path.is_file()).map(|it| (number.to_string(), it)),
        );
        previous = word.trim_start_matches('(');
    }
    files
}

fn of_file(path: &Path) -> io::Result<u32> {
    let (mut file, mut hasher) = (File::open(path)?, crc32fast::Hasher::new());
    let mut buffer = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    Ok(hasher.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_value_is_shown() {
        for (command, shown) in [
            ("python3 a.py --depth=3 --max-tokens 9", "python3 a.py --depth=3 --max-tokens 9"),
            ("A=1 b_2=\"x 'y\"z\\ w ./run", "A=... b_2=... ./run"),
            ("export K='a;b';run K=$(cat \"a) b\") x", "export K=...;run K=... x"),
            ("docker run -e \"K=a b\" --env=L=c img", "docker run -e \"K=...\" --env=L=... img"),
            ("sh -c 'env K=v run'", "sh -c 'env K=... run'"),
            ("run --api-key k --Token=t -n 1", "run --api-key ... --Token=... -n 1"),
        ] {
            assert_eq!(without_secrets(command), shown);
        }
    }
}
