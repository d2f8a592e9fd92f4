//! Means over seeds as lines, and their ranges as bands.

use std::error::Error;

use plotters::prelude::*;

const SIZE: (u32, u32) = (520, 320);
const LEGEND_ROW: u32 = 18;
const FONT: (&str, u32) = ("sans-serif", 16);
/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// Past the palette, the same colours come again, paler.
fn colour(index: usize) -> RGBColor {
    let RGBColor(red, green, blue) = COLOURS[index % COLOURS.len()];
    let is_pale = !(index / COLOURS.len()).is_multiple_of(2);
    let [red, green, blue] =
        [red, green, blue].map(|part| if is_pale { 140 + part / 3 } else { part });
    RGBColor(red, green, blue)
}

pub(super) fn css_colour(index: usize) -> String {
    let RGBColor(red, green, blue) = colour(index);
    format!("rgb({red} {green} {blue})")
}

pub(super) struct Plot {
    /// Its part of a file's name.
    pub name: &'static str,
    pub caption: &'static str,
    pub x: &'static str,
    pub lines: Vec<Line>,
}

pub(super) struct Line {
    name: String,
    points: Vec<Point>,
}

#[derive(Debug, PartialEq)]
struct Point {
    x: f64,
    least: f64,
    mean: f64,
    most: f64,
}

impl Line {
    /// Values that share an `x` become one point.
    pub fn new(name: &str, values: impl Iterator<Item = (f64, f64)>) -> Self {
        let mut values: Vec<_> = values.collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let point = |same: &[(f64, f64)]| Point {
            x: same[0].0,
            least: same[0].1,
            mean: same.iter().map(|(_, y)| y).sum::<f64>() / same.len() as f64,
            most: same[same.len() - 1].1,
        };
        // XML has no way to write most control characters.
        let name = name.replace(char::is_control, " ");
        Self { name, points: values.chunk_by(|a, b| a.0 == b.0).map(point).collect() }
    }
}

impl Plot {
    pub fn has_points(&self) -> bool {
        self.lines.iter().any(|line| !line.points.is_empty())
    }

    pub fn to_svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn Error>> {
        let size = (SIZE.0, SIZE.1 + LEGEND_ROW * self.lines.len() as u32);
        let canvas = SVGBackend::with_string(svg, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        let (top, legend) = canvas.split_vertically(SIZE.1);
        let greatest = |of: fn(&Point) -> f64| {
            let most = self.lines.iter().flat_map(|line| &line.points).map(of).fold(0.0, f64::max);
            if most > 0.0 { most * 1.04 } else { 1.0 }
        };
        let mut chart = ChartBuilder::on(&top)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(64)
            .build_cartesian_2d(
                0.0..greatest(|point| point.x),
                0.0..greatest(|point| point.most),
            )?;
        let label = |value: &f64| ((value * 1e4).round() / 1e4).to_string();
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .x_labels(8)
            .y_labels(7)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .label_style(FONT)
            .x_desc(self.x)
            .y_desc(self.caption)
            .draw()?;
        for (index, Line { name, points }) in self.lines.iter().enumerate() {
            let (ink, y) = (colour(index), (LEGEND_ROW as usize * index) as i32);
            let upper = points.iter().map(|point| (point.x, point.most));
            let band: Vec<_> =
                upper.chain(points.iter().rev().map(|point| (point.x, point.least))).collect();
            chart.draw_series([Polygon::new(band, ink.mix(0.2))])?;
            let means = LineSeries::new(
                points.iter().map(|point| (point.x, point.mean)),
                ink.filled().stroke_width(2),
            );
            chart.draw_series(means.point_size(if points.len() < 12 { 3 } else { 0 }))?;
            legend.draw(&PathElement::new([(74, y + 6), (94, y + 6)], ink.stroke_width(3)))?;
            legend.draw(&Text::new(name.as_str(), (100, y), FONT))?;
        }
        Ok(canvas.present()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_become_a_mean_and_a_range() {
        let line = Line::new("", [(2.0, 9.0), (1.0, 5.0), (2.0, 1.0), (2.0, 2.0)].into_iter());
        let [first, second] = &line.points[..] else { panic!("there are two iterations") };
        assert_eq!(*first, Point { x: 1.0, least: 5.0, mean: 5.0, most: 5.0 });
        assert_eq!(*second, Point { x: 2.0, least: 1.0, mean: 4.0, most: 9.0 });
    }
}
