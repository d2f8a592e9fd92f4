//! Positions and moves, as people write them.

use std::fmt;

use chomp_rules::{Coords, Rules, State, Written, excerpt};
use serde::{Serialize, Serializer};

use super::{PosetGame, Take};
use crate::{
    Cuboid, Element, Relative, RelativeError,
    drawing::draw,
    element::joined,
    notation::{bad, items, number},
};

/// How a position with no elements is written.
const NOTHING: &str = "-";

/// What is left of a [`PosetGame`].
///
/// Nim's is written as its heaps, and any other as the elements that have nothing above them:
/// `4x4x1, 2x2x3` for a box, `360, 240` for divisors, and `a, b` for a poset.
#[derive(Clone, Debug)]
pub struct Remains {
    pub(crate) game: PosetGame,
    pub(crate) state: State,
}

impl PosetGame {
    /// Reads a position. Elements below those listed may be listed too.
    pub fn read_position(&self, text: &str) -> Result<Remains, RelativeError> {
        let tops = self.read_tops(text).map_err(bad(text, "a position"))?;
        let tops = tops.iter().filter(|&top| Some(top) != self.poison().as_ref());
        let tops = tops.map(|top| self.number(top)).collect::<Result<Vec<_>, _>>();
        Ok(self.write(&self.beneath(tops.map_err(bad(text, "a position"))?)))
    }

    fn read_tops(&self, text: &str) -> Result<Vec<Element>, String> {
        let corner = |text: &str| match text.parse::<Cuboid>() {
            Ok(corner) => Ok(Element::Cell(corner.sides)),
            Err(_) => Err("write the boxes that it is made of, like 3x3x1, 2x2x3".to_owned()),
        };
        let heap = |(heap, size)| Ok(vec![heap, number(size, 0, u32::MAX)?]);
        match self.relative() {
            _ if text.trim() == NOTHING => Ok(Vec::new()),
            _ if items(text).next().is_none() => Err(format!("write {NOTHING} for no elements")),
            Relative::Box(_) => items(text).map(corner).collect(),
            Relative::Divisors(_) => items(text).map(|item| self.read_element(item)).collect(),
            Relative::Nim(_) => {
                let tops = (1..).zip(items(text)).map(heap).collect::<Result<Vec<_>, String>>()?;
                Ok(tops.into_iter().filter(|top| top[1] > 0).map(Element::Cell).collect())
            }
            Relative::Poset(_) => self.read_names(text),
        }
    }

    /// Names may have commas and spaces in them, so the longest that fits is taken each time.
    fn read_names(&self, text: &str) -> Result<Vec<Element>, String> {
        let is_gap = |c: char| c.is_whitespace() || ",;\"".contains(c);
        let (mut names, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
        while !rest.is_empty() {
            let after = |element: &Element| {
                let Element::Name(name) = element else { return None };
                rest.strip_prefix(name).filter(|after| after.chars().next().is_none_or(is_gap))
            };
            let fits =
                self.0.elements.iter().filter_map(|element| Some((element, after(element)?)));
            let (name, after) = fits
                .min_by_key(|(_, after)| after.len())
                .ok_or_else(|| format!("no element is named at {:?}", excerpt(rest)))?;
            names.push(name.clone());
            rest = after.trim_start_matches(is_gap);
        }
        Ok(names)
    }

    fn read_element(&self, text: &str) -> Result<Element, String> {
        Ok(match self.relative() {
            Relative::Divisors(_) => Element::Divisor(number(text, 1, u64::MAX)?),
            Relative::Poset(_) => Element::Name(text.trim().to_owned()),
            Relative::Box(_) | Relative::Nim(_) => Element::Cell(
                items(text).map(|at| number(at, 1, u32::MAX)).collect::<Result<_, _>>()?,
            ),
        })
    }

    /// The element that may not be taken, in a box or among divisors.
    pub fn poison(&self) -> Option<Element> {
        self.relative().cuboid().map(|cuboid| self.relative().at(vec![1; cuboid.sides.len()]))
    }

    fn number(&self, element: &Element) -> Result<usize, String> {
        let name = || excerpt(&element.to_string());
        self.0.numbers.get(element).copied().ok_or_else(|| match self.poison() {
            Some(poison) if poison == *element => format!("{poison} is the poison"),
            _ if let (Relative::Nim(heaps), Element::Cell(cell)) = (self.relative(), element)
                && let [heap, _] = cell[..] =>
            {
                match heaps.0.get(heap as usize - 1) {
                    Some(size) => format!("heap {heap} holds at most {size}"),
                    None => format!("there is no heap {heap}"),
                }
            }
            _ => format!("{} has no element {}", self.relative(), name()),
        })
    }
}

impl Remains {
    /// The game that it is a position of.
    pub fn game(&self) -> &PosetGame {
        &self.game
    }

    /// Its number in that game.
    pub fn state(&self) -> State {
        self.state
    }

    /// Reads a move: a cell, a divisor, a name or, in Nim, a heap and its first counter to go.
    pub fn read_move(&self, text: &str) -> Result<Take, RelativeError> {
        let take = || {
            let take = Take(self.game.number(&self.game.read_element(text)?)?);
            self.after(take).map(|_| take).ok_or_else(|| "it has been taken".to_owned())
        };
        take().map_err(bad(text, "a move"))
    }

    /// What a move leaves, if it can be made.
    pub fn after(&self, take: Take) -> Option<Self> {
        self.game.after(&self.state, take).map(|state| self.game.write(&state))
    }

    /// The position as text, with `*` on some elements.
    pub fn drawing(&self, marks: &[Take]) -> String {
        let (game, members) = (&self.game, self.game.members(self.state));
        let marks: Vec<_> = marks.iter().map(|&take| game.element(take).clone()).collect();
        let is_there =
            |element: &Element| game.0.numbers.get(element).is_none_or(|&number| members[number]);
        draw(game.relative(), &is_there, &marks)
    }

    fn tops(&self) -> Vec<Element> {
        let (game, members) = (&self.game, self.game.members(self.state));
        let mut tops: Vec<_> =
            game.0.order.tops(&members).map(|top| game.0.elements[top].clone()).collect();
        tops.extend(game.poison().filter(|_| members.is_clear()));
        tops.sort_unstable();
        tops
    }

    fn heaps(&self) -> Option<Vec<u32>> {
        let Relative::Nim(heaps) = self.game.relative() else { return None };
        let (mut sizes, members) = (vec![0; heaps.0.len()], self.game.members(self.state));
        for (element, [heap, _]) in heaps.counters().enumerate() {
            sizes[heap as usize - 1] += u32::from(members[element]);
        }
        Some(sizes)
    }
}

impl Written<Take> for Remains {
    type Label = Element;

    fn moves(&self) -> impl Iterator<Item = Take> {
        self.game.moves(&self.state)
    }

    fn mixed_with(&self, seed: u64) -> u64 {
        seed.rotate_left(u32::BITS) ^ self.state.0
    }

    fn same_move(&self, larger: &Self, take: Take) -> Option<Take> {
        self.game.0.numbers.get(larger.game.element(take)).copied().map(Take)
    }

    fn distance(&self, from: Take, to: Take) -> Option<u32> {
        match (self.game.relative(), self.game.element(from), self.game.element(to)) {
            (Relative::Box(_), Element::Cell(from), Element::Cell(to)) => {
                Some(from.iter().zip(to).map(|(from, to)| from.abs_diff(*to)).sum())
            }
            _ => None,
        }
    }

    fn label(&self, take: Take, _: Coords) -> Element {
        self.game.element(take).clone()
    }

    fn write_move(&self, take: Take, _: Coords) -> String {
        self.game.element(take).to_string()
    }

    fn picture(&self, marks: &[Take], _: Coords) -> String {
        self.drawing(marks)
    }
}

impl fmt::Display for Remains {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = |top: Element| match top {
            Element::Cell(corner) => joined(corner, "x"),
            other => other.to_string(),
        };
        // `a, b` may itself be a name.
        let runs_together = |tops: &[Element]| {
            matches!(tops, [Element::Name(_), _, ..])
                && self.game.read_names(&joined(tops, ", ")).as_deref() != Ok(tops)
        };
        f.pad(&match (self.heaps(), self.tops()) {
            (Some(heaps), _) => joined(heaps, ","),
            (None, tops) if tops.is_empty() => NOTHING.to_owned(),
            (None, tops) if runs_together(&tops) => format!("\"{}\"", joined(tops, "\", \"")),
            (None, tops) => joined(tops.into_iter().map(written), ", "),
        })
    }
}

impl Serialize for Remains {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.heaps() {
            Some(heaps) => heaps.serialize(serializer),
            None => self.tops().serialize(serializer),
        }
    }
}
