//! One HTML page about some runs, with its plots.

mod figures;
mod gather;
mod laws;
mod learning;
mod mean;
mod measured;
mod mistakes;
mod plot;
mod reported_run;
mod saving;
mod search;
mod section;
mod standing;
mod sweeps;
mod training;

use std::path::PathBuf;

use minijinja::{Environment, Value, context};

pub use self::laws::draw_laws;
use self::{figures::Figures, gather::Gathered, saving::ReportFiles};
use crate::{Lab, LabError};

const TEMPLATE: &str = concat!(
    include_str!("report/page/results.html"),
    include_str!("report/page/words.html"),
    include_str!("report/page/runs.html"),
);
const STYLE: &str = include_str!("report/page/style.css");

/// What to report on, and in how much detail.
#[derive(Clone, Debug)]
pub struct ReportRequest {
    /// The folders of runs and of sweeps. They may still be training.
    pub folders: Vec<PathBuf>,
    /// The page. Its plots go beside it, as SVG files.
    pub target: PathBuf,
    /// Whether to look for rules and laws, which takes most of the time.
    pub has_rules: bool,
    /// The simulations of tree search that each player is tried with. With only 0, none is tried.
    pub simulations: Vec<u32>,
    /// The most positions that a search is scored on.
    pub samples: u32,
}

impl Lab {
    /// Writes a report, and returns the paths of its page and its plots. It replaces an earlier
    /// report, plots and all, and no other file.
    pub fn report(&self, request: &ReportRequest) -> Result<Vec<PathBuf>, LabError> {
        let Gathered { groups, waiting, repeats } = self.gather(&request.folders)?;
        let files = ReportFiles::new(&request.target)?;
        let mut task = self.context().task("scoring groups of runs", groups.len() as u64);
        let mut measured = Vec::new();
        for (style, group) in groups.iter().enumerate() {
            task.step();
            measured.push(self.measure(group, style, request)?);
        }
        drop(task);
        let sections = Vec::from_iter(measured.iter().map(|one| &one.section));
        let baselines = self.baselines(&sections)?;

        let mut plots = Figures::default();
        let page = context! {
            figures => plots.draw(&Vec::from_iter(&measured), &baselines, &waiting),
            colours => Vec::from_iter((0..groups.len()).map(plot::css_colour)),
            style => Value::from_safe_string(STYLE.to_owned()),
            has_rules => request.has_rules,
            sections, baselines, waiting, repeats,
        };
        let page = Environment::new().render_named_str("page.html", TEMPLATE, page);
        files.write(&page.expect("the template is sound"), &plots.0)
    }
}
