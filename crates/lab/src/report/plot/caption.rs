//! The words around a chart: its heading, its legend, and what its marks and scales mean.

use plotters::{element::DashedPathElement, prelude::*};

use super::{
    Area, Drawn, FONT, Plot,
    axis::{Mapping, Ruler},
    palette::{BASELINE, DOT, DOT_RADIUS, GAP, colour, dash, marker},
};

const ROW_HEIGHT: u32 = 18;
/// The room above each paragraph that has no key, and below the last.
const MARGIN: u32 = 6;

pub(super) struct Paragraph {
    kind: Kind,
    rows: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Title,
    Note,
    /// The key to a line of this style.
    Line(usize),
    /// The key to the level of this index.
    Level(usize),
    Dots,
}

impl Paragraph {
    fn new(kind: Kind, text: &str) -> Self {
        let letters = if kind == Kind::Note { 58 } else { 44 };
        Self { kind, rows: wrapped(text, letters) }
    }

    fn margin(&self) -> u32 {
        if matches!(self.kind, Kind::Title | Kind::Note) { MARGIN } else { 0 }
    }

    fn height(&self) -> u32 {
        self.margin() + ROW_HEIGHT * self.rows.len() as u32
    }
}

impl Plot {
    pub(super) fn heading(&self) -> [Paragraph; 1] {
        [Paragraph::new(Kind::Title, &self.full_title())]
    }

    pub(super) fn legend(&self, rulers: &[Ruler; 2]) -> Vec<Paragraph> {
        let lines = self.drawn_lines().map(|it| Paragraph::new(Kind::Line(it.style), &it.legend()));
        let levels = (0..).zip(&self.levels);
        let levels = levels.map(|(index, level)| Paragraph::new(Kind::Level(index), &level.name));
        let dots = self.dots.iter().map(|dots| Paragraph::new(Kind::Dots, &dots.name));
        let note = [&[self.about.as_str()][..], &self.marks(), &scales(rulers)].concat().join(" ");
        lines.chain(levels).chain(dots).chain([Paragraph::new(Kind::Note, note.trim())]).collect()
    }

    /// A sentence for each kind of mark that is drawn.
    fn marks(&self) -> Vec<&'static str> {
        let of_seeds = self.drawn_lines().filter(|it| it.points.iter().any(|it| it.seeds > 1));
        let has = |bars: bool| of_seeds.clone().any(|line| self.has_bars(line) == bars);
        let is_dotted = self.drawn_lines().any(|line| line.is_dotted());
        let (band, bar) = (has(false), has(true));
        let sentences = [
            (band && !bar, "A band is the range of the seeds, not their standard deviation."),
            (bar && !band, "A bar is the range of the seeds, not their standard deviation."),
            (band && bar, "A band or bar is the range of the seeds, not their standard deviation."),
            (is_dotted, "Where a line is dotted, some seeds are missing."),
            (!self.levels.is_empty(), "A grey dashed line is a baseline that has learned nothing."),
        ];
        sentences.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }
}

/// A sentence or two on the axes that are not linear.
fn scales(rulers: &[Ruler; 2]) -> Vec<&'static str> {
    let mappings = rulers.each_ref().map(|ruler| ruler.mapping);
    let logarithmic = match mappings.map(|it| matches!(it, Mapping::Logarithmic { .. })) {
        [true, true] => Some("Both axes are logarithmic."),
        [true, false] => Some("The horizontal axis is logarithmic."),
        [false, true] => Some("The vertical axis is logarithmic."),
        [false, false] => None,
    };
    let has_zero = |it: &Mapping| matches!(it, Mapping::Logarithmic { place_of_zero: Some(_) });
    let zero = mappings.iter().any(has_zero).then_some("Past a break lies exactly 0.");
    let nines = matches!(mappings[1], Mapping::Nines { .. }).then_some(
        "Each tick has a tenth of the errors of the one below, and above the break there are none.",
    );
    [logarithmic, zero, nines].into_iter().flatten().collect()
}

pub(super) fn height(paragraphs: &[Paragraph]) -> u32 {
    paragraphs.iter().map(Paragraph::height).sum::<u32>() + MARGIN
}

pub(super) fn draw(area: &Area<'_>, paragraphs: &[Paragraph]) -> Drawn {
    let mut top = 0;
    for paragraph in paragraphs {
        let first_row = top + paragraph.margin() as i32;
        draw_key(area, paragraph.kind, first_row + 6)?;
        let (left, font) = match paragraph.kind {
            Kind::Title => (10, FONT.into_font().style(FontStyle::Bold)),
            Kind::Note => (10, (FONT.0, FONT.1 - 1).into_font()),
            _ => (52, FONT.into_font()),
        };
        for (row, y) in paragraph.rows.iter().zip((first_row..).step_by(ROW_HEIGHT as usize)) {
            area.draw(&Text::new(row.as_str(), (left, y), font.clone()))?;
        }
        top += paragraph.height() as i32;
    }
    Ok(())
}

fn draw_key(area: &Area<'_>, kind: Kind, y: i32) -> Drawn {
    let (ends, middle) = ([(10, y), (46, y)], (28, y));
    match kind {
        Kind::Title | Kind::Note => {}
        Kind::Line(style) => {
            area.draw(&PathElement::new(ends, colour(style).stroke_width(2)))?;
            area.draw(&(EmptyElement::at(middle) + Polygon::new(marker(style), colour(style))))?;
        }
        Kind::Level(index) => {
            area.draw(&DashedPathElement::new(ends, dash(index), GAP, BASELINE.stroke_width(2)))?;
        }
        Kind::Dots => area.draw(&Circle::new(middle, DOT_RADIUS, DOT.filled()))?,
    }
    Ok(())
}

/// A text in rows of so many letters, broken after its spaces and commas where that is enough.
fn wrapped(text: &str, letters: usize) -> Vec<String> {
    // XML has no way to write most control characters.
    let text = text.replace(char::is_control, " ");
    let mut rows = Vec::<Vec<char>>::new();
    for word in text.split_inclusive([',', ' ', '/']) {
        for piece in Vec::from_iter(word.chars()).chunks(letters) {
            let shown = piece.len() - usize::from(piece.ends_with(&[' ']));
            match rows.last_mut().filter(|row| shown == 0 || row.len() + shown <= letters) {
                Some(row) => row.extend(piece),
                None => rows.push(piece.to_vec()),
            }
        }
    }
    rows.into_iter().map(String::from_iter).collect()
}
