//! Guessing how a poset's file is laid out, where no flag says.

mod headings;
mod names;

use std::{mem, path::Path};

use chomp_input::Row;
use regex::regex;
use rustc_hash::FxHashSet;

use super::{
    dot,
    error::{PosetError, fault},
    json,
    line::{Line, NO_DATA},
};

const NO_HEADER: &str =
    "no header says which two columns hold the edges; name them `from` and `to`";

/// How a poset is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PosetFormat {
    /// Each line is a chain, an edge or a lone name, and none is a title.
    Edges,
    /// Each line is an element, and then those above it.
    Adjacency,
    /// A header, and an edge in each row.
    Csv,
    /// Pairs, lists of successors, or nodes and links, in JSON or JSON Lines or as Python prints them.
    Json,
    /// A directed graph of Graphviz.
    Dot,
}

impl PosetFormat {
    /// The format that a file's name stands for. A `.csv` or a `.txt` may hold anything.
    pub(super) fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "adjlist" => Some(Self::Adjacency),
            "json" | "jsonl" => Some(Self::Json),
            "dot" | "gv" => Some(Self::Dot),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Layout {
    /// The file's format. With none, the lines are chains, edges and lone names.
    pub format: Option<PosetFormat>,
    /// What lies under the headings, a name to a cell and the lower first. JSON and DOT have none.
    pub lines: Vec<Line>,
    pub passed_over: Vec<usize>,
    /// The names of the lower and the upper column.
    pub ends: Option<[String; 2]>,
}

impl Layout {
    pub fn guess(text: &str, format: Option<PosetFormat>) -> Result<Self, PosetError> {
        use PosetFormat::{Csv, Dot, Json};
        let mut layout = Self { format, ..Self::default() };
        let is_asked = format.is_some();
        match format {
            Some(Dot | Json) => {}
            None if dot::opening(text).is_some() => layout.format = Some(Dot),
            None if json::is_json(text) => layout.format = Some(Json),
            None | Some(Csv) if let Some((row, ends)) = headings::of_table(text, is_asked) => {
                let above = Row::at_top(text).map(|row| row.line);
                layout.passed_over.extend(above.take_while(|&line| line <= row.line));
                layout.take_table(&row, ends)?;
            }
            Some(Csv) => return Err(fault(NO_HEADER).at(1)),
            _ => layout.take_lines(text)?,
        }
        Ok(layout)
    }

    fn take_table(&mut self, header: &Row<'_>, ends: [usize; 2]) -> Result<(), PosetError> {
        for row in header.onwards(header.separator) {
            row.check().map_err(|torn| fault(torn).at(row.line))?;
            let names = ends.iter().filter_map(|&at| row.cells.get(at)).filter(|it| !it.is_empty());
            if row.cells.len() > header.cells.len() {
                return Err(fault("it has more cells than the header has names").at(row.line));
            } else if row.line > header.line {
                self.lines.push(Line::of_cells(row.line, names.cloned().collect()));
            }
        }
        self.take_header(&header.cells, ends)
    }

    fn take_header(&mut self, names: &[String], ends: [usize; 2]) -> Result<(), PosetError> {
        self.ends = Some(ends.map(|at| names[at].clone()));
        names::check_cells(&self.lines, ends[0] > ends[1])
    }

    fn take_lines(&mut self, text: &str) -> Result<(), PosetError> {
        use PosetFormat::{Adjacency, Edges};
        for (number, text) in (1..).zip(text.lines().map(str::trim_end)) {
            if regex!(r"^\s*[-=_*~][-=_*~ ]+[-=_*~]\s*[,;]*$").is_match(text) {
                self.passed_over.push(number);
            } else {
                let line = Line::split(number, text).map_err(|error| error.at(number))?;
                self.lines.extend(Some(line).filter(|line| line.names().next().is_some()));
            }
        }
        let lists: Option<Vec<_>> = self.lines.iter().map(Line::listed).collect();
        let lists = lists.unwrap_or_default();
        let has_data = self.format != Some(Adjacency)
            && !lists.is_empty()
            && lists.iter().all(|names| matches!(names[..], [_, _, NO_DATA]));
        let is_multiline = self.format != Some(Edges) && is_multiline(&lists);
        if is_multiline || self.format.is_none() && !has_data && is_adjacency(&lists) {
            self.format = Some(Adjacency);
        }
        if has_data || self.format == Some(Adjacency) {
            for mut line in mem::take(&mut self.lines) {
                line.split_at_spaces();
                // What ends each of networkx's lines is data, or a count of the lines that go on with it.
                let end = line.groups[0].pop_if(|_| has_data || is_multiline).unwrap_or_default();
                match self.lines.last_mut().filter(|_| is_multiline && end == NO_DATA) {
                    Some(list) => list.groups[0].append(&mut line.groups[0]),
                    None => self.lines.push(line),
                }
            }
        } else {
            self.take_edges()?;
        }
        if self.format == Some(Edges) { Ok(()) } else { names::check_meant(&self.lines) }
    }

    fn take_edges(&mut self) -> Result<(), PosetError> {
        let (count, ends) =
            if self.format.is_some() { (0, None) } else { headings::find(&self.lines)? };
        let mut headings: Vec<_> = self.lines.drain(..count).collect();
        self.passed_over.extend(headings.iter().map(|line| line.number));
        self.passed_over.sort_unstable();
        names::split_at_spaces(&mut self.lines)?;
        let Some((ends, mut header)) = ends.zip(headings.pop()) else { return Ok(()) };
        if let Some(line) = self.lines.iter().find(|line| !line.signs.is_empty()) {
            return Err(fault("under a header, a name with a sign goes in quotes").at(line.number));
        }
        self.lines.iter_mut().filter(|_| ends == [1, 0]).for_each(|edge| edge.groups[0].reverse());
        header.split_at_spaces();
        self.take_header(&header.groups[0], ends)
    }
}

/// Whether some line is too long for an edge, and every name begins just one line.
fn is_adjacency(lists: &[Vec<&str>]) -> bool {
    let firsts: FxHashSet<_> = lists.iter().map(|names| names[0]).collect();
    lists.iter().any(|names| names.len() > 2)
        && firsts.len() == lists.len()
        && lists.iter().flatten().all(|name| firsts.contains(name))
}

/// Whether it is networkx's other adjacency list: `a 2`, and then two lines such as `b {}`.
fn is_multiline(lists: &[Vec<&str>]) -> bool {
    let has_data = |names: &Vec<&str>| matches!(names[..], [_, NO_DATA]);
    let is_counted = |block: &[Vec<&str>]| block[0][1..] == [(block.len() - 1).to_string()];
    lists.iter().any(has_data) && lists.chunk_by(|_, next| has_data(next)).all(is_counted)
}
