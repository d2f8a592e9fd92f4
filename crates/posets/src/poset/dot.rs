//! A poset as a directed graph of Graphviz, by the grammar of <https://graphviz.org/doc/info/lang.html>.
//! Attributes are ignored, unless they would make the drawing another graph.

use regex::regex;

use super::{
    error::{PosetError, UNDIRECTED, fault},
    relations::Relations,
};

const DEEPEST: usize = 64;
const HIDDEN: &str = "an invisible edge or node may be only for layout; leave it out, or show it";
const ARROWLESS: &str = "an edge has no arrow; if each is written upwards, add rankdir=BT";
const TURNED: &str = "`dir` turns an arrow; write each edge from its lower end";
const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

/// Whether a text begins a directed graph or another, and what follows `digraph G {`.
pub(super) fn opening(text: &str) -> Option<(bool, Tokens<'_>)> {
    let mut tokens = Tokens::of(text);
    tokens.take("strict");
    let is_directed = tokens.take("digraph");
    let is_graph = is_directed || tokens.take("graph");
    (is_graph && (tokens.take("{") || tokens.name().is_ok() && tokens.take("{")))
        .then_some((is_directed, tokens))
}

pub(super) fn read(text: &str, relations: &mut Relations) -> Result<(), PosetError> {
    let (tokens, closing) = match opening(text) {
        Some((true, tokens)) => (tokens, "}"),
        Some((false, _)) => return Err(fault(UNDIRECTED)),
        // The body of a graph, without its first line and its braces.
        None if text.contains("->") => (Tokens::of(text), ""),
        None => return Err(expected("`digraph {`")),
    };
    let mut parser = Parser { tokens, relations, is_upward: false, lacks_arrow: false };
    let result = parser.statements(closing, 1);
    let Tokens { next, rest } = parser.tokens;
    let line = text[..text.len() - rest.len() - next.len()].matches('\n').count() + 1;
    result.map_err(|error| error.at(line))?;
    parser.tokens.take(";");
    parser.tokens.take("").then_some(()).ok_or_else(|| expected("one graph only").at(line))?;
    if parser.lacks_arrow && !parser.is_upward { Err(fault(ARROWLESS)) } else { Ok(()) }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    relations: &'a mut Relations,
    /// Whether an edge's tail is drawn below its head, so that it needs no arrow.
    is_upward: bool,
    lacks_arrow: bool,
}

impl Parser<'_> {
    /// Reads up to a closing token, and gives the nodes on the way.
    fn statements(&mut self, closing: &str, depth: usize) -> Result<Vec<usize>, PosetError> {
        if depth > DEEPEST {
            return Err(fault(format!("it is past the limit of {DEEPEST} levels of braces")));
        }
        let mut nodes = Vec::new();
        while !self.tokens.take(closing) {
            let mut owner = ["graph", "node", "edge"].into_iter().find(|it| self.tokens.take(it));
            if owner.is_some() && self.tokens.next != "[" {
                return Err(expected("`[`; put a keyword in quotes to make it a name"));
            } else if Tokens::of(self.tokens.rest).next == "=" {
                self.attribute("graph", depth)?;
            } else if owner.is_none() && !self.tokens.take(";") {
                let mut lowers = self.end(depth, false)?;
                while self.tokens.take("->") {
                    let uppers = self.end(depth, true)?;
                    self.relations.relate(&lowers, &uppers, true)?;
                    nodes.extend(std::mem::replace(&mut lowers, uppers));
                    owner = Some("edge");
                }
                nodes.extend(lowers);
            }
            while self.tokens.take("[") {
                while !self.tokens.take("]") {
                    self.attribute(owner.unwrap_or("node"), depth)?;
                }
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    fn attribute(&mut self, owner: &str, depth: usize) -> Result<(), PosetError> {
        let key = self.tokens.name()?;
        let value = if self.tokens.take("=") { self.tokens.name()? } else { String::new() };
        let _ = self.tokens.take(",") || self.tokens.take(";");
        let clear = regex!(r"(?i)invis|transparent|none|#\w{6}00|^([\d.]+[ ,]+){3}[0.]+$");
        match (owner, key.as_str(), value.as_str()) {
            ("edge" | "node", "style", look) if look.contains("invis") => Err(fault(HIDDEN))?,
            ("edge", "color", color) if clear.is_match(color) => Err(fault(HIDDEN))?,
            ("edge", "penwidth", width) if width.parse() == Ok(0.0) => Err(fault(HIDDEN))?,
            ("edge", "dir", "back" | "both") => Err(fault(TURNED))?,
            ("edge", "dir" | "arrowhead", "none") => self.lacks_arrow = true,
            ("graph", "rankdir", direction) if depth == 1 => self.is_upward = direction == "BT",
            _ => {}
        }
        Ok(())
    }

    /// A subgraph, or some nodes between commas.
    fn end(&mut self, depth: usize, is_head: bool) -> Result<Vec<usize>, PosetError> {
        let is_named = self.tokens.take("subgraph") && self.tokens.name().is_ok();
        if self.tokens.take("{") {
            let nodes = self.statements("}", depth + 1)?;
            if is_named && (is_head || self.tokens.next == "->") {
                return Err(fault("an edge ends at a named subgraph, which may be in parts"));
            }
            return Ok(nodes);
        } else if is_named {
            return Err(expected("`{`"));
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.tokens.take(",") {
            nodes.push(self.relations.element(&self.tokens.name()?)?);
            while self.tokens.take(":") {
                self.tokens.name()?;
            }
        }
        Ok(nodes)
    }
}

/// The next token, which is empty at the end, and the text after it.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    next: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    fn of(text: &'a str) -> Self {
        let gap = regex!(r"^(\s|#.*|//.*|/\*(?s:.*?)\*/)*");
        // A word is kept whole, where Graphviz would make two names of `2x3` or `a-1`.
        let token = regex!(r#"(?s)^("([^"\\]|\\.)*"|(-?([\w.]|[^\s[:ascii:]]))+|->|.)"#);
        let (text, mut depth) = (&text[gap.find(text).map_or(0, |gap| gap.end())..], 0);
        let ends_html = |c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth == 0
        };
        let html = text.starts_with('<').then(|| text.find(ends_html)).flatten();
        let end = html.map(|at| at + 1).or_else(|| Some(token.find(text)?.end()));
        let (next, rest) = text.split_at(end.unwrap_or(0));
        Self { next, rest }
    }

    /// Takes a sign, or a keyword in any letter case, if that comes next.
    fn take(&mut self, token: &str) -> bool {
        let is_next = self.next.eq_ignore_ascii_case(token);
        if is_next {
            *self = Self::of(self.rest);
        }
        is_next
    }

    /// Takes a word, a numeral, or quoted or HTML strings joined by `+`.
    fn name(&mut self) -> Result<String, PosetError> {
        let mut joined = String::new();
        while self.next.starts_with(['"', '<']) {
            let inside = self.next.get(1..self.next.len() - 1);
            joined += &inside.ok_or_else(|| expected("the end of a string"))?.replace("\\\n", "");
            *self = Self::of(self.rest);
            if !self.take("+") {
                return Ok(joined);
            }
        }
        let word = self.next;
        let is_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        if is_keyword || !joined.is_empty() || !regex!(r"[\w[:^ascii:]]").is_match(word) {
            return Err(expected("a name"));
        } else if !regex!(r"^(-?[0-9]*\.?[0-9]*|[^0-9.-][^.-]*)$").is_match(word) {
            return Err(fault("a name needs quotes if it begins with a digit or has . or - in it"));
        }
        *self = Self::of(self.rest);
        Ok(word.to_owned())
    }
}

fn expected(what: &str) -> PosetError {
    fault(format!("it cannot be read as DOT: expected {what}"))
}
