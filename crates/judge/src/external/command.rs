//! An engine's command, as a shell reads it: what may be shown of it, and which files it names.

use std::{
    env, iter,
    path::{Path, PathBuf},
};

use glob::{Pattern, glob};
use regex::regex;

/// What ends a word, outside quotes.
const BREAKS: &str = " \t\n;&|()<>";
const QUOTES: [char; 2] = ['"', '\''];
/// How deep a command is looked for inside the quotes of another, as in `sh -c '...'`.
const DEEPEST_QUOTES: usize = 3;

/// The command with `...` for the value of each `NAME=`, and of a flag such as `--api-key`.
pub(super) fn without_secrets(command: &str) -> String {
    let mut shown = String::new();
    for piece in pieces(command) {
        let before = shown.trim_end_matches([' ', '\t', '\\', '\n']);
        let previous = before.rsplit(char::is_whitespace).next().unwrap_or_default();
        let is_script = regex!(r"\b(ba|da|k|z)?sh\s+-\w*c$").is_match(before);
        shown += &match plainly_quoted(piece).filter(|_| is_script) {
            _ if is_blank(piece) || BREAKS.contains(piece) => piece.to_owned(),
            _ if is_secret_flag(previous) => "...".to_owned(),
            Some((quote, script)) => format!("{quote}{}{quote}", without_secrets(script)),
            None => without_value(piece),
        };
    }
    shown
}

fn is_secret_flag(word: &str) -> bool {
    regex!(r"(?i)^-[\w.-]*(key|token|secret|password)$").is_match(word.trim_matches(QUOTES))
}

/// A word up to where its first value begins. That of a plain `--flag=` is no secret.
fn without_value(word: &str) -> String {
    let labels = regex!(r#"[\w.-]*["']?(=|\s+)"#).find_iter(word);
    let mut labels = labels.filter(|label| match label.as_str().strip_suffix('=') {
        Some(name) => is_secret_flag(name) || !regex!(r"^--[\w-]+$").is_match(name),
        None => is_secret_flag(label.as_str().trim_end()),
    });
    let Some(shown) = labels.next().map(|label| &word[..label.end()]) else { return word.into() };
    let unclosed = QUOTES.into_iter().filter(|&quote| shown.matches(quote).count() % 2 == 1);
    format!("{shown}...{}", String::from_iter(unclosed))
}

/// A word's quote and what is inside, if the shell would change none of that.
fn plainly_quoted(word: &str) -> Option<(char, &str)> {
    QUOTES.into_iter().find_map(|quote| {
        let inside = word.strip_prefix(quote)?.strip_suffix(quote)?;
        (!inside.contains([quote, '\\'])).then_some((quote, inside))
    })
}

/// A command's words as they are written, and each space or operator between them.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let length = if rest.starts_with("\\\n") { 2 } else { word_length(rest).max(1) };
        let piece;
        (piece, rest) = rest.split_at_checked(length)?;
        Some(piece)
    })
}

fn is_blank(piece: &str) -> bool {
    matches!(piece, " " | "\t" | "\\\n")
}

fn word_length(text: &str) -> usize {
    let (mut closers, mut letters) = (Vec::new(), text.char_indices());
    while let Some((place, letter)) = letters.next() {
        let is_expansion = text[..place].ends_with('$');
        match (closers.last().copied(), letter) {
            (Some(closer), _) if closer == letter => _ = closers.pop(),
            (Some('\''), _) => {}
            (_, '\\') => _ = letters.next(),
            (_, '(') if is_expansion => closers.push(')'),
            (_, '{') if is_expansion => closers.push('}'),
            (_, '"' | '`') => closers.push(letter),
            (Some('"'), _) => {}
            (_, '\'') => closers.push(letter),
            (_, '(') if place > 0 => closers.push(')'),
            (None, _) if BREAKS.contains(letter) => return place,
            _ => {}
        }
    }
    text.len()
}

/// The words without their quotes, and the operators. A word that may be a command is followed by
/// the words of that.
fn words(command: &str, depth: usize) -> Vec<String> {
    let (command, mut all) = (command.replace("$(", " (").replace('`', " "), Vec::new());
    for piece in pieces(&command).filter(|piece| !is_blank(piece)) {
        let unquoted = shlex::split(piece).filter(|_| cfg!(unix)).and_then(|mut it| it.pop());
        let word = unquoted.unwrap_or_else(|| piece.trim_matches('"').to_owned());
        let is_command = depth > 0 && word.len() > 1 && word.contains(|c| BREAKS.contains(c));
        let inner = is_command.then(|| words(&format!("({word})"), depth - 1));
        all.extend([word].into_iter().chain(inner.into_iter().flatten()));
    }
    all
}

/// For each word of a command, the files that it names: programs, arguments and Python's modules,
/// but nothing that the command is seen to write.
pub(super) fn named_files(command: &str) -> Vec<Vec<PathBuf>> {
    let (words, mut files) = (words(command, DEEPEST_QUOTES), Vec::new());
    let (mut folder, mut program, mut previous) = (PathBuf::new(), None, "");
    for word in words.iter().map(String::as_str) {
        let mut paths = Vec::new();
        match word {
            ";" | "&" | "|" | "(" | ")" | "\n" if previous != ">" => program = None,
            _ if previous == ">" || program == Some("tee") => {}
            _ if previous == "cd" => folder = located(&folder, word),
            _ => {
                if program.is_none() && !word.contains('=') {
                    program = word.rsplit('/').next();
                    paths.extend(on_path(word));
                }
                paths.extend(candidates(&folder, previous, word));
            }
        }
        paths.retain(|path| path.is_file());
        paths.dedup();
        files.push(paths);
        previous = word;
    }
    files
}

/// The files that a word may stand for.
fn candidates(folder: &Path, previous: &str, word: &str) -> Vec<PathBuf> {
    let (path, value) = (located(folder, word), word.rsplit('=').next().unwrap_or(word));
    let mut paths = vec![path.join("__main__.py"), path, located(folder, value)];
    let after_m = |word| Some(regex!("^-[A-Zbdiqsuv]*m").find(word)?.end());
    let is_module = after_m(previous) == Some(previous.len());
    if let Some(name) = if is_module { Some(word) } else { after_m(word).map(|at| &word[at..]) } {
        let module = folder.join(name.replace('.', "/"));
        paths.extend([module.join("__main__.py"), module.with_extension("py")]);
    }
    // A lone `*` is more likely a product, in a script.
    if word.contains(['*', '?', '[']) && word.contains(char::is_alphanumeric) {
        let folder = Pattern::escape(&folder.to_string_lossy());
        let pattern = located(folder.as_ref(), &regex!(r"\*+").replace_all(word, "*"));
        paths.extend(glob(&pattern.to_string_lossy()).into_iter().flatten().flatten());
    }
    paths
}

fn located(folder: &Path, name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").zip(env::home_dir());
    in_home.map_or_else(|| folder.join(name), |(name, home)| home.join(name))
}

fn on_path(program: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").filter(|_| !program.contains(['/', '\\']))?;
    env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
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
            ("bash -lc \"K='a b' python3 é.py\"", "bash -lc \"K=... python3 é.py\""),
            (r#"sh -c "K=\"a b\" run" x"#, r#"sh -c "K=..." x"#),
            ("run -c 'K=a b'c d", "run -c 'K=...' d"),
            ("run --api-key k --Token=t -n 1", "run --api-key ... --Token=... -n 1"),
            ("run --llm.key \\\n  k x", "run --llm.key \\\n  ... x"),
            ("ssh h 'run --api-key k'", "ssh h 'run --api-key ...'"),
            ("srun --export=ALL,K=v -eL=w run", "srun --export=ALL,K=... -eL=... run"),
            ("run llm.key=v --url h/v1?key=w -n 1", "run llm.key=... --url h/v1?key=... -n 1"),
            (r#"K="$(echo "a b")" L=${M:-c d} run"#, "K=... L=... run"),
            ("(cd a; K=v run)|cat", "(cd a; K=... run)|cat"),
        ] {
            assert_eq!(without_secrets(command), shown);
        }
    }
}
