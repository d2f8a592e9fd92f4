//! One HTML page about some runs, with its plots.

mod gather;
mod plots;
mod section;

use std::{
    fs,
    path::{Path, PathBuf},
};

use minijinja::{Environment, Value, context};

use self::{
    gather::Group,
    plots::{Line, Plot},
    section::Section,
};
use crate::{CurvePoint, Lab, LabError, files};

const TEMPLATE: &str = include_str!("report/page.html");
/// Every report has this in it, so that one may be told from a file that is not ours to replace.
const SIGNATURE: &str = r#"<meta name="generator" content="Chomp Lab">"#;

impl Lab {
    /// Writes a report on runs and sweeps to `target`, with its plots beside it as SVG files, and
    /// returns all their paths. It replaces an earlier report, and no other page.
    pub fn report(&self, folders: &[PathBuf], target: &Path) -> Result<Vec<PathBuf>, LabError> {
        let is_ours = |page: String| page.contains(SIGNATURE);
        if target.symlink_metadata().is_ok() && !fs::read_to_string(target).is_ok_and(is_ours) {
            return Err(LabError::Occupied(target.to_owned()));
        }
        let groups = gather::groups(folders)?;
        let sections =
            groups.iter().map(|group| self.section(group)).collect::<Result<Vec<_>, _>>()?;

        let mut paths = vec![target.to_owned()];
        let mut pictures = Vec::new();
        for plot in self.plots(&groups, &sections)? {
            let path = target.with_extension(format!("{}.svg", plot.name));
            let svg = plot.to_svg();
            files::write(&path, svg.as_bytes())?;
            paths.push(path);
            pictures
                .push(context! { caption => plot.caption, svg => Value::from_safe_string(svg) });
        }
        let legend: Vec<_> = (0..groups.len()).map(plots::css_colour).collect();
        let page = Environment::new().render_named_str(
            "page.html",
            TEMPLATE,
            context! { sections, pictures, legend },
        );
        files::write(target, page.expect("the template is sound").as_bytes())?;
        Ok(paths)
    }

    fn plots(&self, groups: &[Group], sections: &[Section]) -> Result<Vec<Plot>, LabError> {
        let curves = groups.iter().map(|group| {
            group
                .runs
                .iter()
                .map(|run| self.curve(&run.folder, &run.config, &run.metrics))
                .collect()
        });
        let curves: Vec<Vec<_>> = curves.collect::<Result<_, _>>()?;
        let of_curves = |value: fn(&CurvePoint) -> Option<f64>| {
            let line = |(group, curves): (&Group, &Vec<Vec<CurvePoint>>)| {
                Line::new(
                    &group.name,
                    curves
                        .iter()
                        .flatten()
                        .filter_map(|own| Some((own.iteration.into(), value(own)?))),
                )
            };
            groups.iter().zip(&curves).map(line).collect()
        };
        let losses = groups.iter().map(|group| {
            let lines = group.runs.iter().flat_map(|run| &run.metrics).map(|line| &line.metrics);
            Line::new(
                &group.name,
                lines.filter_map(|line| Some((line.iteration.into(), line.loss?.into()))),
            )
        });
        let errors = sections
            .iter()
            .map(|section| Line::new(&section.name, section.errors_by_cells.iter().copied()));
        let over_time = |name, caption, lines| Plot { name, caption, x: "iteration", lines };
        let mut plots = vec![
            over_time("accuracy", "accuracy", of_curves(|point| Some(point.accuracy))),
            over_time(
                "certified",
                "rectangles, or starts, certified",
                of_curves(|point| Some(point.certified_rectangles as f64)),
            ),
            over_time("loss", "training loss", losses.collect()),
            over_time(
                "visited",
                "share of the board visited",
                of_curves(|point| Some(point.visited_share)),
            ),
            Plot {
                name: "errors",
                caption: "positions played wrong",
                x: "cells",
                lines: errors.collect(),
            },
        ];
        let of_some_runs = [
            over_time("hard", "hard accuracy", of_curves(|point| point.hard_accuracy)),
            over_time("outside", "accuracy outside its box", of_curves(|own| own.outside_accuracy)),
        ];
        plots.extend(of_some_runs.into_iter().filter(Plot::has_points));
        Ok(plots)
    }
}
