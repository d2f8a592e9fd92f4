//! A run's iterations, and what is logged, saved and scored between them.

use std::time::{Duration, Instant};

use chomp_learner::{Learner, LearnerError, Model, Until};

use super::{Needs, TrainingEvent, TrainingProgress, checkpoints::Checkpointer};
use crate::{
    Lab, LabError, Run,
    run::{MetricsLog, SavedState, Series},
};

/// Training goes on for at least this many times as long as the last save took.
const WORK_TO_SAVING: u32 = 25;

pub(super) fn train<'a>(
    lab: &Lab,
    run: &mut Run,
    mut learner: Learner<'a>,
    model: Option<&dyn Model>,
    needs: Needs,
    observe: &mut dyn FnMut(TrainingEvent<'_>),
) -> Result<(Learner<'a>, MetricsLog), LabError> {
    let (config, mut log) = (run.config.clone(), run.rewind()?);
    let mut last_saved = run.saved.take().map(|saved| saved.iteration);
    // A new run does at least one iteration, however short its time.
    if last_saved.is_some() {
        learner.spend_time(config.time_spent(log.clock.read()));
    }
    let mut checkpointer = Checkpointer::new(lab, run, model, needs);
    // A run may have been killed between its state and its checkpoint.
    if last_saved.is_some_and(|done| checkpointer.is_asked_for(done) || learner.is_done()) {
        log.clock.pause(|| checkpointer.save(&learner))?;
    }
    log.clock.limit(&mut learner, &config);

    let interval = Duration::from_secs(config.save_seconds.into());
    let (mut next_save, mut latest) = (Instant::now() + interval, None);
    while let Some(metrics) = &learner.iterate()? {
        let (line, iteration) = (log.append(metrics)?, metrics.iteration);
        learner.spend_time(config.time_spent(line.times()));
        observe(TrainingEvent::Iterated(TrainingProgress {
            metrics,
            seconds: line.seconds,
            spent: (config.until == Until::Budget).then(|| learner.spent()),
            latest_score: latest.as_ref(),
            config: &config,
            positions: needs.positions,
        }));
        let (is_last, must_stop) = (learner.is_done(), lab.context().check_cancelled().is_err());

        let (began, is_first) = (Instant::now(), last_saved.is_none());
        if is_first || is_last || must_stop || interval.is_zero() || began >= next_save {
            save_state(run, &learner, model, &log, last_saved.replace(iteration))?;
            next_save = Instant::now() + interval.max(began.elapsed() * WORK_TO_SAVING);
        }
        if is_last || must_stop {
            log.clock.pause(|| checkpointer.save(&learner))?;
        } else if checkpointer.is_due(iteration) {
            if let Some(point) = log.clock.pause(|| checkpointer.add_to_curve(&learner, &line))? {
                log.append_score(latest.insert(point))?;
            }
            log.clock.limit(&mut learner, &config);
        }
        if must_stop {
            return Err(LabError::Interrupted { path: run.path().to_owned(), iteration });
        }
    }
    Ok((learner, log))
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
