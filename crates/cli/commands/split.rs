use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::PathBuf,
};

use anyhow::{Context as _, Result, anyhow};
use chomp_judge::{Leaks, SplitBy};
use chomp_learner::Device;
use chomp_runs::SplitRequest;
use serde_json::json;

use super::Session;
use crate::{input::WholeBoard, render::scores::share};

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
        if let Some(path) = paths.iter().flatten().find(|path| path.exists()) {
            return Err(anyhow!("{path:?} already exists, and nothing is ever overwritten"));
        }

        // The files wait for the first position, so that a refused job leaves nothing.
        let open = || -> std::io::Result<Vec<_>> {
            self.out.iter().try_for_each(fs::create_dir_all)?;
            paths.iter().flatten().map(|path| File::create_new(path).map(BufWriter::new)).collect()
        };
        let (mut files, mut counts) = (None, [0_u64; 2]);
        let request = SplitRequest { by, inner, share: self.test_share, seed: self.seed };
        let Leaks { twin, child } = lab.split(&board, &request, &mut |position, is_test| {
            counts[usize::from(is_test)] += 1;
            if let Ok(open) = files.get_or_insert_with(open)
                && let Some(file) = open.get_mut(usize::from(is_test))
                && let Err(cause) = writeln!(file, r#"{{"position":{position}}}"#)
            {
                files = Some(Err(cause));
            }
        })?;
        let flushed =
            files.into_iter().try_for_each(|files| files?.iter_mut().try_for_each(Write::flush));
        flushed.with_context(|| {
            format!("cannot write into {:?}", self.out.clone().unwrap_or_default())
        })?;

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
