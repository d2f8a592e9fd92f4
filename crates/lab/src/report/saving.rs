//! The files of a report. It replaces those of an earlier report, and no others.

use std::{
    fs, iter,
    path::{Path, PathBuf},
};

use crate::{LabError, files};

/// Every page has this in it.
const SIGNATURE: &str = r#"<meta name="generator" content="Chomp Lab">"#;
const END_OF_SVG: &str = "</svg>";

pub(super) struct ReportFiles<'a> {
    page: &'a Path,
    /// The page that is there now, or nothing.
    earlier: String,
}

impl<'a> ReportFiles<'a> {
    pub fn new(page: &'a Path) -> Result<Self, LabError> {
        let earlier = fs::read_to_string(page).unwrap_or_default();
        if page.symlink_metadata().is_ok() && !earlier.contains(SIGNATURE) {
            return Err(LabError::Occupied(page.to_owned()));
        }
        if !page.with_file_name(".").is_dir() {
            return Err(files::unusable(page, "its folder does not exist"));
        }
        Ok(Self { page, earlier })
    }

    /// Writes the page and each named plot, removes our other plots, and returns the new paths.
    /// If a file is in the way, it changes nothing.
    pub fn write(&self, page: &str, plots: &[(String, String)]) -> Result<Vec<PathBuf>, LabError> {
        let paths: Vec<_> = plots.iter().map(|(name, _)| self.path_of(name)).collect();
        let is_taken = |path: &&PathBuf| path.symlink_metadata().is_ok() && !self.is_ours(path);
        if let Some(taken) = paths.iter().find(is_taken) {
            return Err(LabError::Occupied(taken.clone()));
        }
        for stale in self.plots_present().filter(|path| !paths.contains(path) && self.is_ours(path))
        {
            files::remove(&stale)?;
        }
        for (path, (_, svg)) in iter::zip(&paths, plots) {
            files::write(path, svg.as_bytes())?;
        }
        files::write(self.page, page.as_bytes())?;
        Ok(iter::once(self.page.to_owned()).chain(paths).collect())
    }

    fn path_of(&self, plot: &str) -> PathBuf {
        self.page.with_extension(format!("{plot}.svg"))
    }

    /// The files that are named as this page's plots would be, whoever wrote them.
    fn plots_present(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.page.with_file_name(".")).into_iter().flatten().flatten();
        entries.filter_map(|entry| {
            let path = self.path_of(Path::new(entry.path().file_stem()?).extension()?.to_str()?);
            (path.file_name()? == entry.file_name()).then_some(path)
        })
    }

    /// A plot is ours only as we wrote it. Those of the first releases have no seal, but their
    /// page holds a copy.
    fn is_ours(&self, path: &Path) -> bool {
        let is_file = path.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
        let is_intact = |text: String| {
            text.rsplit_once(END_OF_SVG).is_some_and(|(start, _)| {
                text == sealed(&format!("{start}{END_OF_SVG}")) || self.earlier.contains(&text)
            })
        };
        is_file && fs::read_to_string(path).is_ok_and(is_intact)
    }
}

/// An SVG with a checksum, by which it is known even without its page, unless it is edited.
pub(super) fn sealed(svg: &str) -> String {
    let svg = svg.trim_end();
    format!("{svg}\n<!-- Chomp Lab plot, seal 1: {:08x} -->\n", crc32c::crc32c(svg.as_bytes()))
}
