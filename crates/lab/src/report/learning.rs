//! Learning curves, and the sizes of the positions that are still played wrong.

use std::collections::BTreeSet;

use super::{
    gather::WaitingRun,
    mean::Mean,
    measured::{Measured, boards},
    plot::{Axis, Level, Line, Plot, Scale, listed},
    standing::ScoreRow,
};
use crate::{CurvePoint, run::TimedMetrics};

/// CPU time goes on a logarithmic scale if one group took this many times as long as another.
const WIDE_RANGE: f64 = 10.0;

type OfPoint = fn(&CurvePoint) -> Option<f64>;

/// A score that checkpoints and baselines both have.
struct Score {
    name: &'static str,
    title: &'static str,
    scale: Scale,
    about: &'static str,
    of_point: OfPoint,
    of_baseline: fn(&ScoreRow) -> &Option<Mean>,
}

const ACCURACY: Score = Score {
    name: "accuracy",
    title: "Accuracy",
    scale: Scale::Share,
    about: "Accuracy is the share of the won positions in which the player's bite wins.",
    of_point: |point| Some(point.accuracy),
    of_baseline: |row| &row.accuracy,
};
const HARD: Score = Score {
    name: "hard",
    title: "Hard accuracy",
    about: "This is the share of winning bites in the won positions that no textbook rule wins.",
    of_point: |point| point.hard_accuracy,
    of_baseline: |row| &row.hard_accuracy,
    ..ACCURACY
};
const OUTSIDE: Score = Score {
    name: "outside",
    title: "Outside accuracy",
    about: "This is the share of winning bites in the won positions outside the box that was trained in.",
    of_point: |point| point.outside_accuracy,
    of_baseline: |row| &row.outside_accuracy,
    ..ACCURACY
};
const RECTANGLES: Score = Score {
    name: "certified",
    title: "Rectangles certified",
    scale: Scale::Count,
    about: "A rectangle is certified if the player, moving first, wins it against every defence.",
    of_point: |point| Some(point.certified_rectangles? as f64),
    of_baseline: |row| &row.certified,
};
const STARTS: Score = Score {
    title: "Starts certified",
    about: "A start is certified if the player, moving first, wins it against every defence.",
    ..RECTANGLES
};

/// What a curve goes along.
#[derive(Clone, Copy)]
enum Clock {
    Iterations,
    CpuTime,
}

/// Some groups that share their plots, and the baselines of their boards.
struct Compared<'a> {
    groups: &'a [&'a Measured<'a>],
    boards: Vec<&'a str>,
    baselines: &'a [ScoreRow],
}

pub(super) fn plots(groups: &[&Measured<'_>], baselines: &[ScoreRow]) -> Vec<Plot> {
    let compared = Compared { groups, boards: boards(groups), baselines };
    let is_chomp = groups.iter().all(|one| one.section.standing.game.is_bar);
    let certified = if is_chomp { RECTANGLES } else { STARTS };
    let by_iteration =
        [&ACCURACY, &HARD, &OUTSIDE, &certified].map(|it| compared.scores(it, Clock::Iterations));
    let by_time = [&ACCURACY, &HARD, &certified].map(|it| compared.scores(it, Clock::CpuTime));
    let others = [compared.loss(), compared.visits(), compared.errors(is_chomp)];
    by_iteration.into_iter().chain(by_time).chain(others).collect()
}

/// The loss is all that is known of a run before its first checkpoint.
pub(super) fn loss_so_far(runs: &[WaitingRun]) -> Plot {
    let line =
        |(style, run): (_, &WaitingRun)| Line::new(&run.name, style, 1, losses(&run.metrics));
    let mut boards = Vec::from_iter(runs.iter().filter_map(|run| run.board.as_ref()));
    boards.sort();
    boards.dedup();
    let lines = runs.iter().enumerate().map(line).collect();
    loss_plot(Plot {
        name: "loss-so-far".to_owned(),
        boards: listed(&boards),
        lines,
        ..Plot::default()
    })
}

impl Compared<'_> {
    /// A plot against the iteration, with a line for each group.
    fn plot(&self, name: &str, values: impl Fn(&Measured<'_>) -> Vec<(u64, f64, f64)>) -> Plot {
        let line = |one: &&Measured<'_>| {
            let name = one.on_its_board(&one.group.name, &self.boards);
            Line::new(&name, one.style, one.group.runs.len(), values(one)).rightwards()
        };
        Plot {
            name: name.to_owned(),
            boards: listed(&self.boards),
            x: Axis::new("iteration", Scale::Count),
            lines: self.groups.iter().map(line).collect(),
            ..Plot::default()
        }
    }

    fn scores(&self, score: &Score, clock: Clock) -> Plot {
        let level = |row: &ScoreRow| {
            let y = (score.of_baseline)(row).as_ref()?.value;
            self.boards.contains(&row.scored.as_str()).then(|| Level { name: row.name.clone(), y })
        };
        let plot = Plot {
            title: format!("{} during training", score.title),
            y: Axis::new(&score.title.to_lowercase(), score.scale),
            levels: self.baselines.iter().filter_map(level).collect(),
            about: [&[score.about][..], &self.caveats()].concat().join(" "),
            ..self.plot(score.name, |one| curve(one, clock, score.of_point))
        };
        match clock {
            Clock::Iterations => plot,
            Clock::CpuTime => Plot {
                name: format!("{}-cpu", score.name),
                title: format!("{} against CPU time", score.title),
                x: Axis::new("CPU seconds of training", self.time_scale()),
                ..plot
            },
        }
    }

    /// What a reader must know of the points that these groups' curves have.
    fn caveats(&self) -> Vec<&'static str> {
        let any = |test: fn(&Measured<'_>) -> bool| self.groups.iter().any(|one| test(one));
        let caveats = [
            (
                any(|one| one.section.lone_point.is_some()),
                "A lone point means that only one checkpoint was kept.",
            ),
            (any(has_samples), "Some points before the last are estimates from random positions."),
            (any(has_gaps), "A seed is interpolated where only others have a checkpoint."),
        ];
        caveats.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    fn time_scale(&self) -> Scale {
        let total = |one: &&Measured<'_>| {
            one.curves.iter().flatten().map(|it| it.cpu_seconds).reduce(f64::max)
        };
        let totals = self.groups.iter().filter_map(total);
        let (least, most) = (totals.clone().fold(f64::MAX, f64::min), totals.fold(0.0, f64::max));
        if most > WIDE_RANGE * least { Scale::Logarithmic } else { Scale::Real }
    }

    fn loss(&self) -> Plot {
        loss_plot(self.plot("loss", |one| {
            one.group.runs.iter().flat_map(|run| losses(&run.metrics)).collect()
        }))
    }

    fn visits(&self) -> Plot {
        // Older runs of a method with no tables have the size of their buffer under this key.
        let values = |one: &Measured<'_>| match one.config().method.keeps_tables() {
            true => curve(one, Clock::Iterations, |point| point.visited_share),
            false => Vec::new(),
        };
        Plot {
            title: "Positions visited".to_owned(),
            y: Axis::new("share of all positions", Scale::Real),
            about: "These are all the positions that self-play has labelled so far. \
                A method that keeps no record of them has no line."
                .to_owned(),
            ..self.plot("visited", values)
        }
    }

    fn errors(&self, is_chomp: bool) -> Plot {
        let line = |one: &&Measured<'_>| {
            let sizes = one.seeds.iter().flat_map(|seed| &seed.wrong_by_size);
            let values = sizes.map(|&(size, wrong)| (size, size as f64, wrong as f64));
            let name = one.on_its_board(&one.group.name, &self.boards);
            Line::new(&name, one.style, one.seeds.len(), values)
        };
        let size = if is_chomp { "cells in the position" } else { "size of the position" };
        Plot {
            name: "errors".to_owned(),
            title: "Mistakes by size".to_owned(),
            boards: listed(&self.boards),
            x: Axis::new(size, Scale::Count),
            y: Axis::new("positions played wrong", Scale::Count),
            lines: self.groups.iter().map(line).collect(),
            about: "These are the won positions in which the last checkpoint's bite loses."
                .to_owned(),
            ..Plot::default()
        }
    }
}

/// The values of each seed, at each iteration that any of them has a checkpoint for.
fn curve(one: &Measured<'_>, clock: Clock, of_point: OfPoint) -> Vec<(u64, f64, f64)> {
    let value = |point: &CurvePoint| {
        let along = match clock {
            Clock::Iterations => point.iteration.into(),
            Clock::CpuTime => point.cpu_seconds,
        };
        // Seeds with one checkpoint each have no curve between them, but only a mean.
        let key = if one.section.lone_point.is_some() { 0 } else { point.iteration.into() };
        Some((key, along, of_point(point)?))
    };
    let seeds = one.curves.iter().map(|curve| curve.iter().filter_map(value).collect());
    aligned(&seeds.collect::<Vec<_>>())
}

/// Gives each seed the others' iterations too, as far as they lie between two of its own.
fn aligned(seeds: &[Vec<(u64, f64, f64)>]) -> Vec<(u64, f64, f64)> {
    let iterations = BTreeSet::from_iter(seeds.iter().flatten().map(|&(iteration, ..)| iteration));
    let mut values = seeds.concat();
    for pair in seeds.iter().flat_map(|seed| seed.windows(2)) {
        let (from, to) = (pair[0], pair[1]);
        for &iteration in iterations.range(from.0 + 1..).take_while(|&&it| it < to.0) {
            let share = (iteration - from.0) as f64 / (to.0 - from.0) as f64;
            let between = |from: f64, to: f64| from + share * (to - from);
            values.push((iteration, between(from.1, to.1), between(from.2, to.2)));
        }
    }
    values
}

fn has_samples(one: &Measured<'_>) -> bool {
    one.curves.iter().flatten().any(|point| point.samples.is_some())
}

fn has_gaps(one: &Measured<'_>) -> bool {
    curve(one, Clock::Iterations, ACCURACY.of_point).len() > one.curves.iter().map(Vec::len).sum()
}

fn losses(history: &[TimedMetrics]) -> impl Iterator<Item = (u64, f64, f64)> {
    history.iter().filter_map(|TimedMetrics { metrics, .. }| {
        Some((metrics.iteration.into(), metrics.iteration.into(), metrics.loss?.into()))
    })
}

fn loss_plot(plot: Plot) -> Plot {
    Plot {
        title: "Training loss".to_owned(),
        x: Axis::new("iteration", Scale::Count),
        y: Axis::new("training loss", Scale::Real),
        about:
            "Each method has its own targets, so their losses cannot be compared. The method td \
            trains only where it is unsure, so its loss does not track its progress."
                .to_owned(),
        ..plot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seed_is_interpolated_between_its_checkpoints_and_not_beyond() {
        let seeds = [vec![(2, 1.0, 0.0), (6, 5.0, 1.0)], vec![(3, 2.0, 0.5), (8, 7.0, 0.5)]];
        assert_eq!(aligned(&seeds)[4..], [(3, 2.0, 0.25), (6, 5.0, 0.5)]);
    }
}
