//! Which plots a report has.

use super::{
    gather::Group,
    plots::{Axis, Level, Line, Plot, Scale},
    section::Section,
    standing::Standing,
};
use crate::CurvePoint;

const ITERATION: Axis = Axis { caption: "iteration", scale: Scale::Count };
/// CPU time goes on a logarithmic scale if one group took this many times as long as another.
const WIDE_RANGE: f64 = 10.0;

type OfPoint = fn(&CurvePoint) -> Option<f64>;
type OfBaseline = fn(&Standing) -> Option<f64>;

/// `curves` has the points of all the seeds of each group.
pub(super) fn plots(
    groups: &[Group],
    curves: &[Vec<CurvePoint>],
    sections: &[Section],
    baselines: &[Standing],
) -> Vec<Plot> {
    let is_chomp = sections.iter().all(|section| section.standing.game.is_bar);
    let share = |caption| Axis { caption, scale: Scale::Real };
    let count = |caption| Axis { caption, scale: Scale::Count };
    let certified = count(if is_chomp { "rectangles certified" } else { "starts certified" });
    let cpu_time = Axis { caption: "CPU seconds of training", scale: time_scale(curves) };

    let scores = |name, x: Axis, y, of_point: OfPoint, of_baseline: OfBaseline| {
        let along =
            |own: &CurvePoint| if x == ITERATION { own.iteration.into() } else { own.cpu_seconds };
        let value = |own: &CurvePoint| Some((own.iteration.into(), along(own), of_point(own)?));
        let line = |(group, curve): (&Group, &Vec<_>)| {
            Line::new(&group.name, curve.iter().filter_map(value))
        };
        let level = |own: &Standing| Some(Level { name: own.name.clone(), y: of_baseline(own)? });
        let (lines, levels) =
            (groups.iter().zip(curves).map(line), baselines.iter().filter_map(level));
        Plot { name, x, y, lines: lines.collect(), levels: levels.collect() }
    };
    let accuracy = |name, x| {
        scores(name, x, share("accuracy"), |own| Some(own.accuracy), |own| own.accuracy.value())
    };
    let hard = |name, x| {
        scores(
            name,
            x,
            share("hard accuracy"),
            |own| own.hard_accuracy,
            |own| own.hard_accuracy.value(),
        )
    };
    let starts = |name, x| {
        scores(
            name,
            x,
            certified,
            |own| Some(own.certified_rectangles as f64),
            |own| Some(own.certified as f64),
        )
    };

    let losses = groups.iter().map(|group| {
        let lines = group.runs.iter().flat_map(|run| &run.metrics).map(|line| &line.metrics);
        Line::new(
            &group.name,
            lines.filter_map(|own| {
                Some((own.iteration.into(), own.iteration.into(), own.loss?.into()))
            }),
        )
    });
    let errors = sections.iter().map(|section| {
        let errors = section.errors_by_cells.iter();
        Line::new(
            &section.standing.name,
            errors.map(|&(cells, wrong)| (cells, cells as f64, wrong as f64)),
        )
    });
    let unlevelled = |name, x, y, lines| Plot { name, x, y, lines, levels: Vec::new() };
    let size = count(if is_chomp { "cells in the position" } else { "size of the position" });
    let mut plots = vec![
        accuracy("accuracy", ITERATION),
        starts("certified", ITERATION),
        unlevelled("loss", ITERATION, share("training loss"), losses.collect()),
        scores(
            "visited",
            ITERATION,
            share("share of the board visited"),
            |own| Some(own.visited_share),
            |_| None,
        ),
        unlevelled("errors", size, count("positions played wrong"), errors.collect()),
    ];
    let of_some_runs = [
        hard("hard", ITERATION),
        scores(
            "outside",
            ITERATION,
            share("accuracy outside its box"),
            |own| own.outside_accuracy,
            |own| own.outside_accuracy.value(),
        ),
        accuracy("accuracy-cpu", cpu_time),
        starts("certified-cpu", cpu_time),
        hard("hard-cpu", cpu_time),
    ];
    plots.extend(of_some_runs.into_iter().filter(Plot::has_points));
    plots
}

fn time_scale(curves: &[Vec<CurvePoint>]) -> Scale {
    let totals =
        curves.iter().filter_map(|curve| curve.iter().map(|own| own.cpu_seconds).reduce(f64::max));
    let (least, most) = (totals.clone().fold(f64::MAX, f64::min), totals.fold(0.0, f64::max));
    if most > WIDE_RANGE * least { Scale::Logarithmic } else { Scale::Real }
}
