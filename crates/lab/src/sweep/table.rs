//! A sweep's main measures as a table: for a terminal, in Markdown, and in LaTeX.

use std::iter;

use super::{Group, Measure};
use crate::supervision_mark;

/// The measures, and their decimal places. The CSV files have them all.
const SHOWN: [(&str, usize); 8] = [
    ("accuracy", 5),
    ("hard_accuracy", 5),
    ("outside_accuracy", 5),
    ("certified_rectangles", 1),
    ("visited_share", 3),
    ("cpu_seconds", 2),
    ("hard_top_5", 3),
    ("hard_top_20", 3),
];

/// A header, and for each group its name, its finished runs, each measure's mean ± deviation, and
/// the board that was scored.
#[derive(Clone, Debug)]
pub struct SummaryTable(Vec<Vec<String>>);

impl SummaryTable {
    /// The table of the measures that any of some groups has.
    pub fn new(groups: &[Group]) -> Self {
        let is_measured = |(name, _): &(&str, usize)| {
            let mut measures = groups.iter().flat_map(|group| &group.measures);
            measures.any(|measure| measure.name == *name && measure.mean.is_some())
        };
        let shown = || SHOWN.into_iter().filter(is_measured);
        let row = |group: &Group| {
            let cell = |(name, places)| {
                cell(group.measures.iter().find(|measure| measure.name == name), places)
            };
            let name = format!("{}{}", group.name, supervision_mark(group.supervised));
            let board = group.board.clone().unwrap_or_else(|| "-".to_owned());
            [name, group.finished.to_string()]
                .into_iter()
                .chain(shown().map(cell))
                .chain([board])
                .collect()
        };
        let header =
            ["group", "runs"].into_iter().chain(shown().map(|(name, _)| name)).chain(["board"]);
        let header = header.map(|name| name.replace('_', " ")).collect();
        Self(iter::once(header).chain(groups.iter().map(row)).collect())
    }

    /// Its cells, as plain text.
    pub fn rows(&self) -> &[Vec<String>] {
        &self.0
    }

    /// The table in GitHub's Markdown.
    pub(crate) fn to_markdown(&self) -> String {
        let escape = |letter: char| match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' => {
                format!("\\{letter}")
            }
            other => other.to_string(),
        };
        let mut lines = self.lines(escape, ["| ", " | ", " |\n"]);
        lines.insert(1, format!("|---{}|\n", "|--:".repeat(self.0[0].len() - 1)));
        lines.concat()
    }

    /// The table as a `tabular`, which needs no package.
    pub(crate) fn to_latex(&self) -> String {
        let escape = |letter: char| match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
            // After the end of a row, these two would be read as its options.
            '[' | '*' => format!("{{{letter}}}"),
            '<' | '>' | '|' => format!("${letter}$"),
            '±' => r"$\pm$".to_owned(),
            '\\' => r"\textbackslash{}".to_owned(),
            '^' => r"\textasciicircum{}".to_owned(),
            '~' => r"\textasciitilde{}".to_owned(),
            other => other.to_string(),
        };
        let lines = self.lines(escape, ["", " & ", " \\\\\n"]);
        let (columns, header, rows) =
            ("r".repeat(self.0[0].len() - 1), &lines[0], lines[1..].concat());
        format!(
            "\\begin{{tabular}}{{l{columns}}}\n\\hline\n{header}\\hline\n{rows}\\hline\n\\end{{tabular}}\n"
        )
    }

    fn lines(
        &self,
        escape: fn(char) -> String,
        [before, between, after]: [&str; 3],
    ) -> Vec<String> {
        let text =
            |cell: &String| cell.replace(char::is_control, " ").chars().map(escape).collect();
        let line = |row: &Vec<String>| {
            format!(
                "{before}{}{after}",
                row.iter().map(text).collect::<Vec<String>>().join(between)
            )
        };
        self.0.iter().map(line).collect()
    }
}

fn cell(measure: Option<&Measure>, places: usize) -> String {
    let Some(&Measure { name, mean: Some(mean), sd }) = measure else { return "-".to_owned() };
    let spread = sd.map(|sd| format!(" ± {sd:.places$}")).unwrap_or_default();
    // A score is rounded down, so that only a perfect one looks perfect.
    let scale = 10_f64.powi(places as i32);
    let mean = if name == "cpu_seconds" { mean } else { (mean * scale).floor() / scale };
    format!("{mean:.places$}{spread}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_rounded_to_the_nearest() {
        let shown = |mean| cell(Some(&Measure::new("cpu_seconds", &[mean])), 2);
        assert_eq!([0.2025, 0.1898].map(shown), ["0.20", "0.19"]);
    }

    #[test]
    fn names_stay_text() {
        let measures = vec![Measure { name: "accuracy", mean: Some(0.999999), sd: Some(0.25) }];
        let name = "[a_b]|<i>\n\\x%".to_owned();
        let table = SummaryTable::new(&[Group {
            name,
            board: Some("4x5".to_owned()),
            supervised: false,
            finished: 2,
            measures,
        }]);
        assert_eq!(
            table.to_markdown().lines().collect::<Vec<_>>(),
            [
                "| group | runs | accuracy | board |",
                "|---|--:|--:|--:|",
                r"| \[a\_b\]\|\<i\> \\x% | 2 | 0.99999 ± 0.25000 | 4x5 |"
            ]
        );
        assert_eq!(
            table.to_latex().lines().nth(4).unwrap(),
            r"{[}a\_b]$|$$<$i$>$ \textbackslash{}x\% & 2 & 0.99999 $\pm$ 0.25000 & 4x5 \\"
        );
    }
}
