//! Pictures of a network's laws, over the truth.

use std::{
    fs,
    path::{Path, PathBuf},
};

use chomp_judge::{Laws, OpeningLaw, Segment};

use super::plot::{Axis, Dots, Line, Plot, Scale, listed};
use crate::{LabError, files};

/// Writes the pictures into a folder, as new SVG files, and returns their paths.
pub fn draw_laws(laws: &Laws, folder: &Path) -> Result<Vec<PathBuf>, LabError> {
    let plots = plots(laws);
    let paths: Vec<_> =
        plots.iter().map(|plot| folder.join(format!("{}.svg", plot.name))).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(LabError::Occupied(taken.clone()));
    }
    fs::create_dir_all(folder).map_err(files::unwritable(folder))?;
    paths
        .iter()
        .zip(plots)
        .try_for_each(|(path, plot)| files::write(path, plot.to_svg().as_bytes()))?;
    Ok(paths)
}

pub(super) fn plots(laws: &Laws) -> [Plot; 2] {
    [openings(laws), planes(laws)]
}

fn openings(Laws { board, openings, true_openings, .. }: &Laws) -> Plot {
    let width = f64::from(board.cols());
    let law = |(style, &OpeningLaw { row, share, .. })| {
        let name = format!("row {row}, near column {share:.4} n");
        straight(&name, style, [[0.0; 2], [width, share * width]])
    };
    Plot {
        name: "openings".to_owned(),
        title: "Where to open".to_owned(),
        boards: board.to_string(),
        x: Axis::new("columns, n", Scale::Count),
        y: Axis::new("column of the opening", Scale::Count),
        lines: openings.iter().enumerate().map(law).collect(),
        dots: dots("the solver's winning openings", true_openings),
        about: "A line is where the network opens in one row, on a full bar of n columns. \
            It is read from the network alone, and the dots are the truth."
            .to_owned(),
        ..Plot::default()
    }
}

fn planes(Laws { board, planes, slice, .. }: &Laws) -> Plot {
    let segment = |&Segment { plane, ends }| {
        straight(&format!("plane {}: {}", plane + 1, planes[plane].plane), plane, ends)
    };
    let fixed = (3..).zip(&slice.lower_rows).map(|(row, length)| format!("r{row} near {length}"));
    let part = match listed(&Vec::from_iter(fixed)) {
        none if none.is_empty() => none,
        fixed => format!(" This is the slice with {fixed}, which some planes may miss."),
    };
    Plot {
        name: "planes".to_owned(),
        title: "Where the lost positions lie".to_owned(),
        boards: board.to_string(),
        x: Axis::new("second row, r2", Scale::Count),
        y: Axis::new("first row less second, r1 - r2", Scale::Count),
        lines: slice.segments.iter().map(segment).collect(),
        dots: dots("the solver's lost positions", &slice.lost),
        about: format!(
            "The rows' lengths are r1, r2 and so on. A line is one of the network's planes, as far \
            as it expects lost positions there, and the dots are the truth.{part}"
        ),
        ..Plot::default()
    }
}

fn straight(name: &str, style: usize, ends: [[f64; 2]; 2]) -> Line {
    Line::new(name, style, 1, (0..).zip(ends).map(|(key, [x, y])| (key, x, y)))
}

fn dots(name: &str, points: &[[u32; 2]]) -> Option<Dots> {
    let points = points.iter().map(|&[x, y]| (x.into(), y.into())).collect();
    Some(Dots { name: name.to_owned(), points })
}
