//! A run's iterations, and what is logged, saved and scored between them.

use std::time::{Duration, Instant};

use chomp_learner::{Learner, LearnerError, Model};
use chomp_rules::Chomp;

use super::{Shortages, TrainingEvent, TrainingProgress};
use crate::{
    Lab, LabError, Run,
    run::{MetricsLog, SavedState, Series},
    scoring::CheckpointScorer,
};

/// Training goes on for at least this many times as long as the last save took.
const WORK_TO_SAVING: u32 = 25;

pub(super) fn train<'a>(
    lab: &Lab,
    run: &mut Run,
    mut learner: Learner<'a>,
    model: Option<&dyn Model>,
    scorer: Option<CheckpointScorer<'_>>,
    observe: &mut dyn FnMut(TrainingEvent<'_>),
) -> Result<(Learner<'a>, MetricsLog), LabError> {
    let (config, is_cancelled) = (run.config.clone(), || lab.context().check_cancelled().is_err());
    let is_due = |iteration: u32| iteration.is_multiple_of(config.checkpoint_every);

    let mut log = run.rewind()?;
    learner.spend_time(config.time_spent(log.clock.read()));
    let mut last_saved = run.saved.take().map(|saved| saved.iteration);
    if last_saved.is_some_and(|done| is_due(done) || learner.is_done()) {
        log.clock.pause(|| save_checkpoint(lab, run, &learner, model))?;
    }
    log.clock.limit(&mut learner, &config);

    let interval = Duration::from_secs(config.save_seconds.into());
    let (mut next_save, mut latest) = (Instant::now() + interval, None);
    let (mut shortages, mut last_said) = (Shortages::default(), None);
    while let Some(metrics) = &learner.iterate()? {
        if let Some(shortage) = shortages.after(metrics)
            && last_said.replace(shortage) != Some(shortage)
        {
            log::warn!("{shortage}");
        }
        let (line, iteration) = (log.append(metrics)?, metrics.iteration);
        learner.spend_time(config.time_spent(line.times()));
        let (seconds, spent, latest_score) = (line.seconds, learner.spent(), latest.as_ref());
        observe(TrainingEvent::Iterated(TrainingProgress {
            metrics,
            seconds,
            spent,
            latest_score,
        }));
        let (is_last, must_stop) = (learner.is_done(), is_cancelled());

        let (began, is_first) = (Instant::now(), last_saved.is_none());
        if is_first || is_last || must_stop || interval.is_zero() || began >= next_save {
            save_state(run, &learner, model, &log, last_saved.replace(iteration))?;
            next_save = Instant::now() + interval.max(began.elapsed() * WORK_TO_SAVING);
        }
        if !(is_last || must_stop || is_due(iteration)) {
            continue;
        }
        log.clock.pause(|| save_checkpoint(lab, run, &learner, model))?;
        if must_stop {
            return Err(LabError::Interrupted { path: run.path().to_owned(), iteration });
        }
        // The last checkpoint is scored with the run.
        if let Some(scorer) = scorer.as_ref().filter(|_| !is_last) {
            let checkpoint = run.folder.file(Series::Checkpoints, iteration);
            // If it is cancelled, the next iteration saves the run, and its end fills in the curve.
            let score = || {
                scorer
                    .point(&checkpoint, &line, None)
                    .or_else(|error| if is_cancelled() { Ok(None) } else { Err(error) })
            };
            latest = log.clock.pause(score)?;
            latest.iter().try_for_each(|point| log.append_score(point))?;
        }
        log.clock.limit(&mut learner, &config);
    }
    Ok((learner, log))
}

/// The weights of the caller's network go beside its checkpoint, which holds only its answers.
fn save_checkpoint(
    lab: &Lab,
    run: &Run,
    learner: &Learner<'_>,
    model: Option<&dyn Model>,
) -> Result<(), LabError> {
    let (board, iteration) = (&run.config.board, learner.iteration());
    let checkpoint = match model {
        None => learner.checkpoint(board.definition()),
        Some(model) => {
            let weights = model.save(false).ok_or(LearnerError::Model)?;
            if !weights.is_empty() {
                run.folder.save(Series::Weights, iteration, &weights)?;
            }
            learner.recording(&Chomp::new(lab.box_inside(board.bar("a network of your own")?))?)?
        }
    };
    run.folder.save(Series::Checkpoints, iteration, &checkpoint.to_bytes())
}

/// Keeps the state before it too, in case this one is damaged.
fn save_state(
    run: &Run,
    learner: &Learner<'_>,
    model: Option<&dyn Model>,
    log: &MetricsLog,
    previous: Option<u32>,
) -> Result<(), LabError> {
    log.sync()?;
    let iteration = learner.iteration();
    let (config, snapshot) = (run.config.clone(), learner.snapshot());
    let model = model.map_or(Some(Vec::new()), |model| model.save(true));
    let state =
        SavedState { iteration, config, snapshot, model: model.ok_or(LearnerError::Model)? };
    run.folder.save(Series::States, iteration, &state.to_bytes())?;
    run.folder.prune(Series::States, |other| other == iteration || Some(other) == previous)
}
