//! Saving a run's checkpoints, and scoring them for its learning curve. No score reaches the learner.

use std::{path::Path, time::Instant};

use chomp_learner::{Body, Learner, LearnerError, Model};
use chomp_rules::Chomp;

use super::{Needs, allowance::Allowance, spacing};
use crate::{
    CurvePoint, Lab, LabError, Run, RunConfig, files,
    run::{Series, TimedMetrics},
    scoring::{Footprint, SAMPLES, Scoring},
};

/// Scoring takes at least this much CPU time for each position that the network evaluates.
const SECONDS_AN_EVALUATION: f64 = 2e-7;
/// A checkpoint that is being scored is held as bytes, as weights, and as a network.
const BYTES_A_WEIGHT: f64 = 12.0;

pub(super) struct Checkpointer<'a> {
    writer: Writer<'a>,
    /// The iterations of the checkpoints that may be thinned out. Those from before a resume may be
    /// in use, and stay.
    kept: Vec<u32>,
    saving: Allowance,
    scoring: Allowance,
    /// How checkpoints are scored, if that fits in memory beside training.
    way: Option<Scoring<'static>>,
}

impl<'a> Checkpointer<'a> {
    pub fn new(lab: &'a Lab, run: &'a Run, model: Option<&'a dyn Model>, needs: Needs) -> Self {
        let held = needs.bytes + BYTES_A_WEIGHT * run.weights.unwrap_or(0) as f64;
        let fits = |bytes: f64| lab.context().memory().check("", held + bytes).is_ok();
        let scored = lab.board_to_score(&run.config.board);
        let (way, evaluations) = cheaper_way(&run.config, needs.positions);
        Self {
            writer: Writer { lab, run, model },
            kept: Vec::new(),
            saving: Allowance::default(),
            scoring: Allowance::expecting(SECONDS_AN_EVALUATION * evaluations),
            way: lab.check_scoring(&scored, Footprint::PLAYER).is_ok_and(fits).then_some(way),
        }
    }

    /// Whether `checkpoint_every` names this iteration.
    pub fn is_asked_for(&self, iteration: u32) -> bool {
        iteration.is_multiple_of(self.writer.run.config.checkpoint_every)
    }

    /// Whether the curve is to have a point at this iteration, if there is time.
    pub fn is_due(&self, iteration: u32) -> bool {
        match self.writer.run.config.checkpoint_every {
            0 => spacing::is_candidate(iteration),
            _ => self.is_asked_for(iteration),
        }
    }

    /// Saves a checkpoint that the run must have.
    pub fn save(&self, learner: &Learner<'_>) -> Result<(), LabError> {
        self.writer.write(learner, files::write, None).map(drop)
    }

    /// Saves a checkpoint that is due, and scores it, as far as there is time for each.
    pub fn add_to_curve(
        &mut self,
        learner: &Learner<'_>,
        then: &TimedMetrics,
    ) -> Result<Option<CurvePoint>, LabError> {
        if self.is_asked_for(learner.iteration()) {
            self.save(learner)?;
        } else if !self.keep(learner, then.times())? {
            return Ok(None);
        }
        self.way.map_or(Ok(None), |way| self.score(then, way))
    }

    /// Saves a checkpoint for the curve alone, and says whether there was time.
    fn keep(&mut self, learner: &Learner<'_>, trained: (f64, f64)) -> Result<bool, LabError> {
        let iteration = learner.iteration();
        // Weights are quick to write, so that even the shortest run can afford these few.
        let is_cheap = self.writer.model.is_none() && iteration.is_power_of_two();
        let write = |deadline| self.writer.write(learner, files::write_unsynced, deadline);
        let saved = match is_cheap || self.writer.run.config.score_checkpoints {
            true => write(None),
            false => self.saving.attempt(trained, |left| write(Some(Instant::now() + left))),
        };
        if saved?.is_none() {
            return Ok(false);
        }
        self.kept.push(iteration);
        while let Some(crowded) = spacing::thin(&mut self.kept) {
            for series in [Series::Checkpoints, Series::Weights] {
                files::remove(&self.writer.run.folder.file(series, crowded))?;
            }
        }
        Ok(true)
    }

    fn score(
        &mut self,
        then: &TimedMetrics,
        way: Scoring<'_>,
    ) -> Result<Option<CurvePoint>, LabError> {
        let Writer { lab, run: Run { folder, config, .. }, .. } = self.writer;
        let checkpoint = folder.file(Series::Checkpoints, then.metrics.iteration);
        let point = |lab: &Lab| lab.curve_point(config, &checkpoint, then, way);
        if config.score_checkpoints {
            // If it is cancelled, the next iteration saves the run, and its end fills in the curve.
            let is_cancelled = || lab.context().check_cancelled().is_err();
            return point(lab).or_else(|error| if is_cancelled() { Ok(None) } else { Err(error) });
        }
        // A score that nobody asked for is no reason to stop a run.
        self.scoring.attempt(then.times(), |left| {
            Ok(point(&lab.with_context(lab.context().clone().with_timeout(left))).unwrap_or(None))
        })
    }
}

/// The cheaper way to score a checkpoint, and the positions that the network then evaluates. On a
/// sample, a value network must evaluate every child. A recording is quick to score in full.
fn cheaper_way(config: &RunConfig, positions: f64) -> (Scoring<'static>, f64) {
    let may_sample = !config.score_checkpoints && config.network.body != Body::External;
    let sampled = config.board.bar("").ok().filter(|_| may_sample).map(|bar| {
        f64::from(SAMPLES) * if config.method.has_policy() { 1.0 } else { bar.cells() as f64 / 2.0 }
    });
    match sampled {
        // A small saving is not worth the exact score.
        Some(sampled) if 2.0 * sampled < positions => (Scoring::Sample, sampled),
        _ => (Scoring::Whole, positions),
    }
}

struct Writer<'a> {
    lab: &'a Lab,
    run: &'a Run,
    model: Option<&'a dyn Model>,
}

impl Writer<'_> {
    /// The checkpoint of the caller's network holds only its answers, which may not all come before
    /// the deadline. Its weights go beside it.
    fn write(
        &self,
        learner: &Learner<'_>,
        write: fn(&Path, &[u8]) -> Result<(), LabError>,
        deadline: Option<Instant>,
    ) -> Result<Option<()>, LabError> {
        let board = &self.run.config.board;
        let save = |series, bytes: &[u8]| {
            write(&self.run.folder.new_file(series, learner.iteration())?, bytes)
        };
        let Some(model) = self.model else {
            let checkpoint = learner.checkpoint(board.definition());
            return save(Series::Checkpoints, &checkpoint.to_bytes()).map(Some);
        };
        let game = Chomp::new(self.lab.box_inside(board.bar("a network of your own")?))?;
        let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
        let Some(checkpoint) = learner.recording(&game, is_late)? else { return Ok(None) };
        let weights = model.save(false).ok_or(LearnerError::Model)?;
        if !weights.is_empty() {
            save(Series::Weights, &weights)?;
        }
        save(Series::Checkpoints, &checkpoint.to_bytes()).map(Some)
    }
}
