//! Which plots a report has.

use super::{
    gather::ReportedGroup,
    mean::Mean,
    plots::{Axis, Level, Plot, PlotLine},
    scale::Scale,
    section::Section,
    standing::ScoreRow,
};
use crate::CurvePoint;

const ITERATION: Axis = Axis { caption: "iteration", scale: Scale::Count };
/// CPU time goes on a logarithmic scale if one group took this many times as long as another.
const WIDE_RANGE: f64 = 10.0;

type OfPoint = fn(&CurvePoint) -> Option<f64>;
type OfBaseline = fn(&ScoreRow) -> &Option<Mean>;

/// One group, as the plots need it.
struct Compared<'a> {
    group: &'a ReportedGroup,
    section: &'a Section,
    curve: &'a [CurvePoint],
    /// The group's name, with its board if the groups have several.
    name: String,
}

impl Compared<'_> {
    fn scores(&self, x: Axis, of_point: OfPoint) -> PlotLine {
        let value = |point: &CurvePoint| {
            let along = if x == ITERATION { point.iteration.into() } else { point.cpu_seconds };
            Some((point.iteration.into(), along, of_point(point)?))
        };
        PlotLine::new(&self.name, self.group.runs.len(), self.curve.iter().filter_map(value))
    }

    /// A method that keeps no tables does not know what it has visited.
    fn visits(&self) -> PlotLine {
        match self.group.runs[0].config.method.keeps_tables() {
            true => self.scores(ITERATION, |point| point.visited_share),
            false => self.scores(ITERATION, |_| None),
        }
    }

    fn losses(&self) -> PlotLine {
        let lines = self.group.runs.iter().flat_map(|run| &run.metrics).map(|line| &line.metrics);
        let losses = lines.filter_map(|metrics| {
            Some((metrics.iteration.into(), metrics.iteration.into(), metrics.loss?.into()))
        });
        PlotLine::new(&self.name, self.group.runs.len(), losses)
    }

    fn errors(&self) -> PlotLine {
        let Section { errors_by_cells, seeds, .. } = self.section;
        let errors = errors_by_cells.iter().map(|&(size, wrong)| (size, size as f64, wrong as f64));
        PlotLine::new(&self.name, seeds.len(), errors)
    }
}

/// `curves` has the points of all the seeds of each group.
pub(super) fn plots(
    groups: &[ReportedGroup],
    curves: &[Vec<CurvePoint>],
    sections: &[Section],
    baselines: &[ScoreRow],
) -> Vec<Plot> {
    let mut boards = Vec::new();
    for board in sections.iter().map(|section| section.standing.scored.as_str()) {
        boards.extend((!boards.contains(&board)).then_some(board));
    }
    let compared = groups.iter().zip(sections).zip(curves).map(|((group, section), curve)| {
        let name = match boards.len() {
            1 => group.name.clone(),
            _ => format!("{} on {}", group.name, section.standing.scored),
        };
        Compared { group, section, curve, name }
    });
    let compared: Vec<_> = compared.collect();

    let plot = |name, x, y, line: &dyn Fn(&Compared<'_>) -> PlotLine| Plot {
        name,
        title: format!("On {}", boards.join(" and ")),
        x,
        y,
        lines: compared.iter().map(line).collect(),
        levels: Vec::new(),
        dots: None,
    };
    let scores = |name, x, y, of_point: OfPoint, of_baseline: OfBaseline| {
        let level = |baseline: &ScoreRow| {
            Some(Level { name: baseline.name.clone(), y: of_baseline(baseline).as_ref()?.value })
        };
        let levels = baselines.iter().filter_map(level).collect();
        Plot { levels, ..plot(name, x, y, &|one| one.scores(x, of_point)) }
    };

    let is_chomp = sections.iter().all(|section| section.standing.game.is_bar);
    let real = |caption| Axis { caption, scale: Scale::Real };
    let count = |caption| Axis { caption, scale: Scale::Count };
    let certified = count(if is_chomp { "rectangles certified" } else { "starts certified" });
    let size = count(if is_chomp { "cells in the position" } else { "size of the position" });
    let cpu_time = Axis { caption: "CPU seconds of training", scale: time_scale(curves) };
    let shares = |name, x, caption, of_point: OfPoint, of_baseline: OfBaseline| {
        scores(name, x, real(caption), of_point, of_baseline).stretched()
    };
    let accuracy =
        |name, x| shares(name, x, "accuracy", |point| Some(point.accuracy), |row| &row.accuracy);
    let hard = |name, x| {
        shares(name, x, "hard accuracy", |point| point.hard_accuracy, |row| &row.hard_accuracy)
    };
    let outside = |name, x| {
        let of_point: OfPoint = |point| point.outside_accuracy;
        shares(name, x, "outside accuracy", of_point, |row| &row.outside_accuracy)
    };
    let starts = |name, x| {
        let of_point: OfPoint = |point| Some(point.certified_rectangles? as f64);
        scores(name, x, certified, of_point, |row| &row.certified)
    };
    let plots = [
        accuracy("accuracy", ITERATION),
        starts("certified", ITERATION),
        plot("loss", ITERATION, real("training loss"), &|one| one.losses()),
        plot("visited", ITERATION, real("share of the board visited"), &|one| one.visits()),
        plot("errors", size, count("positions played wrong"), &|one| one.errors()),
        hard("hard", ITERATION),
        outside("outside", ITERATION),
        accuracy("accuracy-cpu", cpu_time),
        starts("certified-cpu", cpu_time),
        hard("hard-cpu", cpu_time),
    ];
    plots.into_iter().filter(Plot::has_points).collect()
}

fn time_scale(curves: &[Vec<CurvePoint>]) -> Scale {
    let totals = curves
        .iter()
        .filter_map(|curve| curve.iter().map(|point| point.cpu_seconds).reduce(f64::max));
    let (least, most) = (totals.clone().fold(f64::MAX, f64::min), totals.fold(0.0, f64::max));
    if most > WIDE_RANGE * least { Scale::Logarithmic } else { Scale::Real }
}
