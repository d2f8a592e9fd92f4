//! A plot that explains itself: means over seeds as lines, baselines as dashes, and the truth as dots.

mod axis;
mod caption;
mod chart;
mod line;
mod palette;

use plotters::{coord::Shift, prelude::*};

use self::axis::Ruler;
pub(super) use self::{
    axis::{Axis, Scale},
    line::Line,
    palette::css_colour,
};

const WIDTH: u32 = 440;
const CHART_HEIGHT: u32 = 290;
const FONT: (&str, u32) = ("sans-serif", 17);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

#[derive(Default)]
pub(super) struct Plot {
    /// Its part of a file's name.
    pub name: String,
    pub title: String,
    /// The boards that it is of.
    pub boards: String,
    pub x: Axis,
    pub y: Axis,
    pub lines: Vec<Line>,
    pub spread: Spread,
    pub levels: Vec<Level>,
    pub dots: Option<Dots>,
    /// What a reader who has the plot alone must know, beside what its marks and its scales mean.
    pub about: String,
}

/// How the range over the seeds is drawn. A lone point always has bars.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Spread {
    #[default]
    Band,
    Bars,
}

/// A baseline's score.
pub(super) struct Level {
    pub name: String,
    pub y: f64,
}

/// They are drawn under the lines.
pub(super) struct Dots {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

impl Plot {
    pub fn has_points(&self) -> bool {
        self.drawn_lines().next().is_some() || self.dots.is_some()
    }

    pub fn full_title(&self) -> String {
        format!("{}, on {}", self.title, self.boards)
    }

    pub fn to_svg(&self) -> String {
        let rulers = self.rulers();
        let (heading, legend) = (self.heading(), self.legend(&rulers));
        let (above, below) = (caption::height(&heading), caption::height(&legend));
        let mut svg = String::new();
        let mut draw = || -> Drawn {
            let size = (WIDTH, above + CHART_HEIGHT + below);
            let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            canvas.fill(&WHITE)?;
            let (top, rest) = canvas.split_vertically(above);
            let (middle, bottom) = rest.split_vertically(CHART_HEIGHT);
            caption::draw(&top, &heading)?;
            self.draw_chart(&middle, &rulers)?;
            caption::draw(&bottom, &legend)?;
            Ok(canvas.present()?)
        };
        draw().expect("drawing into a string cannot fail");
        svg
    }

    fn drawn_lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.lines.iter().filter(|line| !line.points.is_empty())
    }

    fn has_bars(&self, line: &Line) -> bool {
        self.spread == Spread::Bars || line.points.len() == 1
    }

    /// The two axes, each fitted to all that is drawn.
    fn rulers(&self) -> [Ruler; 2] {
        let (mut across, mut up): (Vec<_>, Vec<_>) =
            self.dots.iter().flat_map(|dots| dots.points.iter().copied()).unzip();
        up.extend(self.levels.iter().map(|level| level.y));
        for point in self.lines.iter().flat_map(|line| &line.points) {
            across.extend([point.x.least, point.x.mean, point.x.most]);
            up.extend([point.y.least, point.y.mean, point.y.most]);
        }
        [Ruler::new(self.x.scale, &across), Ruler::new(self.y.scale, &up)]
    }
}

/// Some names as a sentence has them: `a, b and c`.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    match &Vec::from_iter(names.iter().map(AsRef::as_ref))[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        alone => alone.concat(),
    }
}
