//! A poset as runs and checkpoints keep it. This form never changes, and nothing in it is guessed.

use std::fmt;

use regex::regex;
use rustc_hash::FxHashMap;

use super::Poset;

impl fmt::Display for Poset {
    /// `a < b` for each relation, and `a <= a` for an element that has none.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |element: usize| {
            let name = &self.names[element];
            if is_bare(name) { name.clone() } else { format!("\"{name}\"") }
        };
        let mut is_upper = vec![false; self.names.len()];
        for (element, uppers) in self.uppers.iter().enumerate() {
            if uppers.is_empty() && !is_upper[element] {
                writeln!(f, "{0} <= {0}", written(element))?;
            }
            for &upper in uppers {
                is_upper[upper] = true;
                writeln!(f, "{} < {}", written(element), written(upper))?;
            }
        }
        Ok(())
    }
}

/// `None` if a text is not in this form.
pub(super) fn read(text: &str) -> Option<Poset> {
    let (mut numbers, mut names, mut pairs) = (FxHashMap::default(), Vec::new(), Vec::new());
    let relation = regex!(r#"^("[^"\p{Cc}]+"|[^" ]+) (<=?) ("[^"\p{Cc}]+"|[^" ]+)$"#);
    for line in text.lines().filter(|line| !line.is_empty()) {
        let (_, [lower, sign, upper]) = relation.captures(line)?.extract();
        let [lower, upper] = [lower, upper].map(|written| {
            let name = written.trim_matches('"');
            let number = *numbers.entry(name).or_insert(names.len());
            names.extend((number == names.len()).then_some(name));
            (is_bare(written) || name != written && name.trim() == name).then_some(number)
        });
        match (lower?, sign, upper?) {
            (lower, "<", upper) => pairs.push([lower, upper]),
            (lone, _, again) => (lone == again).then_some(())?,
        }
    }
    Poset::new(&names, &pairs).ok()
}

fn is_bare(name: &str) -> bool {
    name.chars().all(char::is_alphanumeric)
}
