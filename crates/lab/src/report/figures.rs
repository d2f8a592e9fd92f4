//! Which plots a report has, and where they stand on its page.

use minijinja::{Value, context};

use super::{
    gather::WaitingRun,
    laws, learning,
    measured::{Measured, boards},
    plot::Plot,
    saving, search,
    standing::ScoreRow,
    sweeps,
};

/// More groups than this are too many for one plot, so each board then has its own.
const MOST_LINES: usize = 8;

/// The name and the SVG of each plot that has been drawn.
#[derive(Default)]
pub(super) struct Figures(pub Vec<(String, String)>);

impl Figures {
    /// Draws every plot, and returns what the page needs to show them.
    pub fn draw(
        &mut self,
        groups: &[&Measured<'_>],
        baselines: &[ScoreRow],
        waiting: &[WaitingRun],
    ) -> Value {
        let sweep = self.add(sweeps::plots(groups), "");

        let lawful = groups.iter().filter_map(|one| Some((one, one.laws.as_ref()?)));
        let has_several = lawful.clone().count() > 1;
        let laws = Vec::from_iter(lawful.map(|(one, laws)| {
            let suffix = if has_several { format!("-{}", one.style + 1) } else { String::new() };
            let [openings, planes] = laws::plots(laws).map(|plot| self.add([plot], &suffix));
            context! {
                name => one.group.name,
                seeds => one.section.seeds,
                board => laws.board,
                openings => context! { table => laws.opening_table(), figures => openings },
                planes => context! { table => laws.plane_table(), figures => planes },
            }
        }));

        let (mut learning, mut search) = (Vec::new(), Vec::new());
        let parts = parts(groups);
        for part in &parts {
            let board = (parts.len() > 1).then(|| part[0].scored_board());
            let suffix = match board {
                Some(bar) if part[0].section.standing.game.is_bar => format!("-{bar}"),
                Some(_) => format!("-{}", part[0].style + 1),
                None => String::new(),
            };
            let figures = self.add(learning::plots(part, baselines), &suffix);
            learning.push(context! { board, figures });
            search.extend(self.add([search::plot(part)], &suffix));
        }
        let so_far = self.add([learning::loss_so_far(waiting)], "");
        context! { sweep, laws, learning, search, so_far }
    }

    /// The suffix tells a plot's file from those of its kind.
    fn add(&mut self, plots: impl IntoIterator<Item = Plot>, suffix: &str) -> Vec<Value> {
        let figure = |plot: Plot| {
            let svg = saving::sealed(&plot.to_svg());
            self.0.push((format!("{}{suffix}", plot.name), svg.clone()));
            context! { title => plot.full_title(), svg => Value::from_safe_string(svg) }
        };
        plots.into_iter().filter(Plot::has_points).map(figure).collect()
    }
}

/// The groups that share their learning curves' plots.
fn parts<'a>(groups: &[&'a Measured<'a>]) -> Vec<Vec<&'a Measured<'a>>> {
    if groups.len() <= MOST_LINES {
        return vec![groups.to_vec()];
    }
    let on = |board| groups.iter().copied().filter(|one| one.scored_board() == board).collect();
    boards(groups).into_iter().map(on).collect()
}
