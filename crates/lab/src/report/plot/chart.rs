//! The axes of a plot, and what is drawn between them.

use std::collections::HashSet;

use plotters::prelude::*;

use super::{
    Area, Drawn, FONT, Line, Plot,
    axis::Ruler,
    line::Point,
    palette::{BASELINE, DOT, DOT_RADIUS, GAP, colour, dash, marker},
};

const MOST_MARKERS: usize = 8;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Ruler, Ruler>>;

impl Plot {
    pub(super) fn draw_chart(&self, area: &Area<'_>, [across, up]: &[Ruler; 2]) -> Drawn {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_right(24)
            .x_label_area_size(42)
            .y_label_area_size(32 + 9 * up.label_length())
            .build_cartesian_2d(across.clone(), up.clone())?;
        chart
            .configure_mesh()
            .bold_line_style(BLACK.mix(0.1))
            .label_style(FONT)
            .x_desc(&self.x.caption)
            .y_desc(&self.y.caption)
            .draw()?;
        draw_breaks(&mut chart, across, up)?;

        let place = |x, y| (across.place(x), up.place(y));
        // Of dots that share a pixel, one is enough.
        let mut pixels = HashSet::new();
        let dots = self.dots.iter().flat_map(|dots| &dots.points).map(|&(x, y)| place(x, y));
        let dots: Vec<_> = dots.filter(|dot| pixels.insert(chart.backend_coord(dot))).collect();
        chart
            .draw_series(dots.into_iter().map(|dot| Circle::new(dot, DOT_RADIUS, DOT.filled())))?;
        for (index, level) in self.levels.iter().enumerate() {
            let ends = [across.range().start, across.range().end].map(|x| (x, up.place(level.y)));
            let pen = BASELINE.stroke_width(2);
            chart.draw_series(DashedLineSeries::new(ends, dash(index), GAP, pen))?;
        }
        for line in self.drawn_lines() {
            if self.has_bars(line) {
                draw_bars(&mut chart, line, &place)?;
            } else {
                draw_band(&mut chart, line, &place)?;
            }
        }
        self.drawn_lines().try_for_each(|line| draw_means(&mut chart, line, &place))
    }
}

type Place<'a> = &'a dyn Fn(f64, f64) -> (f64, f64);

/// A break is a faint strip through the chart, which begins at two slashes on its axis.
fn draw_breaks(chart: &mut Chart<'_, '_>, across: &Ruler, up: &Ruler) -> Drawn {
    let (wide, high) = (across.range(), up.range());
    let upright = across.break_place().map(|x| ([(x, high.start), (x, high.end)], true));
    let level = up.break_place().map(|y| ([(wide.start, y), (wide.end, y)], false));
    for (ends, is_upright) in upright.into_iter().chain(level) {
        chart.draw_series([PathElement::new(ends, BLACK.mix(0.07).stroke_width(5))])?;
        let slash = |shift: i32| {
            let ends = [(-6, shift + 2), (5, shift - 2)];
            PathElement::new(ends.map(|(x, y)| if is_upright { (y, x) } else { (x, y) }), BLACK)
        };
        chart.draw_series([EmptyElement::at(ends[0]) + slash(-2) + slash(2)])?;
    }
    Ok(())
}

fn draw_band(chart: &mut Chart<'_, '_>, line: &Line, place: Place<'_>) -> Drawn {
    let top = line.points.iter().map(|Point { x, y, .. }| place(x.mean, y.most));
    let bottom = line.points.iter().map(|Point { x, y, .. }| place(x.mean, y.least));
    let outline: Vec<_> = top.chain(bottom.rev()).collect();
    chart.draw_series([Polygon::new(outline, colour(line.style).mix(0.2))])?;
    Ok(())
}

fn draw_bars(chart: &mut Chart<'_, '_>, line: &Line, place: Place<'_>) -> Drawn {
    let pen = colour(line.style).mix(0.7);
    for Point { x, y, .. } in &line.points {
        let upright = ([place(x.mean, y.least), place(x.mean, y.most)], [(-3, 0), (3, 0)]);
        let level = ([place(x.least, y.mean), place(x.most, y.mean)], [(0, -3), (0, 3)]);
        for (ends, cap) in [upright, level].into_iter().filter(|([from, to], _)| from != to) {
            chart.draw_series([PathElement::new(ends, pen)])?;
            chart
                .draw_series(ends.map(|end| EmptyElement::at(end) + PathElement::new(cap, pen)))?;
        }
    }
    Ok(())
}

fn draw_means(chart: &mut Chart<'_, '_>, line: &Line, place: Place<'_>) -> Drawn {
    let (Line { style, points, .. }, ink) = (line, colour(line.style));
    let means = |points: &[Point]| {
        Vec::from_iter(points.iter().map(|Point { x, y, .. }| place(x.mean, y.mean)))
    };
    if line.is_dotted() {
        chart.draw_series(DashedLineSeries::new(means(points), 2, 3, ink.stroke_width(2)))?;
    }
    for stretch in points.split(|point| !line.is_whole(point)) {
        chart.draw_series(LineSeries::new(means(stretch), ink.stroke_width(2)))?;
    }
    // Each line's markers begin elsewhere, so that lines which coincide all show.
    let step = (points.len() / MOST_MARKERS).max(1);
    let marked = means(points).into_iter().rev().skip(style % step).step_by(step);
    chart.draw_series(marked.map(|at| EmptyElement::at(at) + Polygon::new(marker(*style), ink)))?;
    Ok(())
}
