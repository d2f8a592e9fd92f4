use std::{fs, io::Write, path::PathBuf};

use anyhow::{Context as _, Result};
use chomp_judge::{Leaks, SplitBy};
use chomp_learner::Device;
use chomp_runs::SplitRequest;
use serde_json::json;

use super::Session;
use crate::{input::WholeBoard, interrupt::Hold, new_file::NewFile, render::scores::share};

/// Split a board's positions into some to train on and some to test on, and say what leaks
#[derive(clap::Args)]
#[command(after_help = "Example: chomp split 8x10 --by orbit --seed 1 --out data")]
pub struct Split {
    #[command(flatten)]
    board: WholeBoard,
    /// What goes to the test together
    #[arg(long, value_enum, default_value_t = Unit::Orbit)]
    by: Unit,
    /// About the share of the positions that go to the test
    #[arg(long, default_value_t = 0.2, value_name = "SHARE")]
    test_share: f64,
    /// With `--by box`, the box to train inside [default: the largest that leaves that share]
    #[arg(long = "box", value_name = "POSITION")]
    inner: Option<String>,
    /// The seed of a split at random or by orbit
    #[arg(long, default_value_t = 0, value_name = "S")]
    seed: u64,
    /// Write train.jsonl and test.jsonl, which must be new, into this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Unit {
    /// A position and its transpose, or its other twins
    Orbit,
    /// The largest positions
    Size,
    /// All that fits a smaller box neither way round
    Box,
    /// Any positions, which leaks the most
    Random,
}

impl Split {
    pub fn run(self, Session { out, machine }: &mut Session) -> Result<()> {
        let (board, lab) = (self.board.read_any(out.coords)?, machine.lab(Device::Cpu)?);
        let inner =
            self.inner.as_deref().map(lab.position_reader(&board, out.coords)?).transpose()?;
        let by = match self.by {
            Unit::Orbit => SplitBy::Orbit,
            Unit::Size => SplitBy::Size,
            Unit::Box => SplitBy::Box(None),
            Unit::Random => SplitBy::Random,
        };
        let paths = self
            .out
            .as_ref()
            .map(|folder| ["train.jsonl", "test.jsonl"].map(|name| folder.join(name)));
        paths.iter().flatten().try_for_each(|path| NewFile::check(path))?;

        // The files wait for the first position, so that a refused job leaves nothing.
        let open = || -> Result<Vec<_>> {
            if let Some(folder) = &self.out {
                fs::create_dir_all(folder)
                    .with_context(|| format!("cannot write into {folder:?}"))?;
            }
            paths.iter().flatten().map(|path| NewFile::begin(path)).collect()
        };
        let (mut files, mut counts) = (None, [0_u64; 2]);
        let request = SplitRequest { by, inner, share: self.test_share, seed: self.seed };
        let Leaks { twin, child } = lab.split(&board, &request, &mut |position, is_test| {
            counts[usize::from(is_test)] += 1;
            if let Ok(open) = files.get_or_insert_with(open)
                && let Some(file) = open.get_mut(usize::from(is_test))
                && let Err(cause) = writeln!(file, r#"{{"position":{position}}}"#)
            {
                files = Some(Err(file.unwritable(cause).into()));
            }
        })?;
        let mut files = files.transpose()?.unwrap_or_default();
        // Both appear, or neither.
        files.iter_mut().try_for_each(NewFile::sync)?;
        let hold = Hold::new();
        files.into_iter().try_for_each(NewFile::finish)?;
        drop(hold);

        let [train, test] = counts;
        if out.wants_json {
            return Ok(out.json(&json!({"train": train, "test": test, "twin_leak": twin.share(), "child_leak": child.share()}))?);
        }
        writeln!(out, "{train} positions to train on, and {test} to test on. Of those:\n")?;
        let leaks = [("a twin", twin), ("a winning child", child)];
        Ok(out.table(
            &leaks.map(|(name, leak)| vec![format!("  with {name} in training"), share(leak)]),
        )?)
    }
}
