//! A config's text, as people really type it.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use chomp_input::{MOST_HEADINGS, TextError, read_text};
use chomp_rules::{Dimensions, excerpt};
use regex::regex;
use toml::Table;

use super::typed::{self, is_misread};
use crate::ConfigError;

pub(crate) const MOST_MEGABYTES: u64 = 1;
/// What a spreadsheet, or a habit from another language, leaves at the end of a line.
const TRAILERS: [char; 4] = [';', ',', '\t', ' '];

/// The text of a config, and the folder in which to look for any file that it names.
#[derive(Clone, Debug)]
pub struct ConfigFile {
    text: String,
    pub(crate) folder: PathBuf,
    /// The game that the text was fitted to. It then holds defaults, which follow any overrides.
    pub(super) fitted: Option<Dimensions>,
}

impl From<&str> for ConfigFile {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), folder: PathBuf::new(), fitted: None }
    }
}

impl ConfigFile {
    /// Reads a file, however it was saved.
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        let text = read_text(File::open(path).map_err(TextError::from)?, MOST_MEGABYTES)?;
        if text.is_empty() && path.is_file() {
            return Err(ConfigError::Empty);
        }
        Ok(Self {
            text,
            folder: path.parent().map(Path::to_owned).unwrap_or_default(),
            fitted: None,
        })
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Only a text that is not TOML is mended. A line that begins with one of the `keys` is no title.
    pub(crate) fn table(&self, keys: &str) -> Result<Table, ConfigError> {
        if self.fitted.is_some() {
            let table: Table = self.text.parse().expect("a fitted config is TOML");
            return Ok(table.into_iter().filter(|(key, _)| key == "board").collect());
        }
        let mut settings =
            self.text.lines().filter_map(|line| without_comment(line).split_once('='));
        if let Ok(table) = self.text.parse()
            && !settings.any(|(key, value)| is_misread(key, value))
        {
            return Ok(table);
        }
        let mended = mended(&self.text, keys);
        mended.parse().map_err(|error: toml::de::Error| {
            let before = error.span().and_then(|span| mended.get(..span.start));
            let index = before.unwrap_or_default().matches('\n').count();
            let source = self.text.lines().nth(index).unwrap_or_default().trim();
            let is_setting = source.contains('=') || source.starts_with('[');
            let advice = "write a setting as key = value, and put # before other text";
            let cause = if is_setting { error.message() } else { advice };
            let cause = cause.replace("max recursion depth met", "the limit is 80 levels");
            let message =
                format!("{cause}, in `{}`", excerpt(source).replace(char::is_control, " "));
            ConfigError::Syntax { line: index + 1, message }
        })
    }
}

/// Mends each line that can mean only one thing. The lines keep their numbers.
fn mended(text: &str, keys: &str) -> String {
    let (mut is_in_string, mut titles_left) = (false, MOST_HEADINGS);
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let marks = line.matches("\"\"\"").count() + line.matches("'''").count();
        let is_literal = is_in_string || marks > 0;
        is_in_string ^= marks % 2 == 1;
        let plain = line.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('\u{a0}', " ");
        let code = without_comment(&plain).trim_end_matches(TRAILERS).trim_start();
        lines.push(match code.split_once('=') {
            _ if is_literal => line.to_owned(),
            _ if code.is_empty() || code.starts_with("```") => String::new(),
            None if titles_left > 0 && is_title(code, keys) => {
                log::info!("Line {number} of the config is taken for a title.");
                titles_left -= 1;
                String::new()
            }
            Some((key, text)) if let Some(value) = mended_value(key, text.trim()) => {
                // A string with a line's end in it would be written on several lines.
                if text.contains('\\') { code.to_owned() } else { format!("{key}= {value}") }
            }
            None if code.starts_with('[') && code.ends_with(']') => code.to_owned(),
            _ => plain.clone(),
        });
        if lines.last().is_some_and(|line| !line.is_empty()) {
            titles_left = 0;
        }
    }
    // A config of titles alone is more likely some other file.
    if lines.iter().all(String::is_empty) { text.to_owned() } else { lines.join("\n") }
}

fn without_comment(line: &str) -> &str {
    regex!(r#"^([^"'#]|"[^"]*"?|'[^']*'?)*"#).find(line).map_or(line, |code| code.as_str())
}

/// Words, which neither begin with a key nor look like `epochs 100`, `Epochs: 100` or `a.b c`.
fn is_title(line: &str, keys: &str) -> bool {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let first = line.split(is_gap).next().unwrap_or_default();
    let (_, last) = line.rsplit_once([' ', '\t', ':']).unwrap_or_default();
    let ends_in_a_value =
        last.starts_with(|c: char| c.is_ascii_digit()) || !typed::value("", last).is_str();
    let is_setting = regex!(r"^[^ ]+:[^ ]*\s*[^\s:]+$|^\p{Ll}\S*(_|\.\w)\S*\s").is_match(line)
        || first.starts_with(char::is_lowercase) && ends_in_a_value;
    first.starts_with(char::is_alphabetic)
        && !is_setting
        && !keys.split(is_gap).any(|key| key.eq_ignore_ascii_case(first))
}

/// `None` for a text that is more likely broken than bare.
fn mended_value(key: &str, text: &str) -> Option<toml::Value> {
    let value = typed::value(key, text);
    let is_bare = text.starts_with(char::is_alphanumeric) && !text.contains(['"', '\'', '=', ';']);
    (is_bare || value.as_str() != Some(text)).then_some(value)
}
