//! One HTML page about some runs, with its plots.

mod curves;
mod gather;
mod laws;
mod mean;
mod mistakes;
mod palette;
mod plots;
mod saving;
mod scale;
mod section;
mod standing;
mod training;

use std::path::{Path, PathBuf};

use minijinja::{Environment, Value, context};

pub use self::laws::draw_laws;
use self::{gather::Gathered, saving::ReportFiles};
use crate::{Lab, LabError};

const TEMPLATE: &str = include_str!("report/page.html");
const STYLE: &str = include_str!("report/style.css");

impl Lab {
    /// Writes a report on runs and sweeps to `target`, with its plots beside it as SVG files, and
    /// returns all their paths. It replaces an earlier report, plots and all, and no other file.
    ///
    /// The search for rules takes most of the time, and is left out unless it `has_rules`.
    pub fn report(
        &self,
        folders: &[PathBuf],
        target: &Path,
        has_rules: bool,
    ) -> Result<Vec<PathBuf>, LabError> {
        let files = ReportFiles::new(target)?;
        let Gathered { groups, unstarted, repeats } = gather::gather(folders)?;
        let mut task = self.context().task("scoring groups of runs", groups.len() as u64);
        let (mut sections, mut curves) = (Vec::new(), Vec::new());
        for group in &groups {
            task.step();
            let (section, curve) = self.section(group, has_rules)?;
            sections.push(section);
            curves.push(curve);
        }
        drop(task);
        let baselines = self.baselines(&sections)?;

        let (mut plots, mut pictures) = (Vec::new(), Vec::new());
        for plot in curves::plots(&groups, &curves, &sections, &baselines) {
            let svg = saving::sealed(&plot.to_svg());
            pictures.push(plot.figure(svg.clone()));
            plots.push((plot.name, svg));
        }
        let colours: Vec<_> = (0..groups.len()).map(palette::css_colour).collect();
        let style = Value::from_safe_string(STYLE.to_owned());
        let page = Environment::new().render_named_str(
            "page.html",
            TEMPLATE,
            context! { sections, baselines, unstarted, repeats, pictures, colours, style },
        );
        files.write(&page.expect("the template is sound"), &plots)
    }
}
