//! A run's metrics and scores, as JSON lines and as TensorBoard events.

use std::{collections::BTreeMap, fs::File, io::Write, path::PathBuf, time::SystemTime};

use chomp_learner::Metrics;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Clock, CurvePoint, RunFolder,
    events::{self, EventFiles},
    folder::METRICS,
};
use crate::{LabError, files};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TimedMetrics {
    #[serde(flatten)]
    pub metrics: Metrics,
    /// Spent on training so far, over all of the run's processes.
    pub seconds: f64,
    pub cpu_seconds: f64,
    unix_time: f64,
}

impl TimedMetrics {
    pub fn read_all(folder: &RunFolder) -> Result<Vec<Self>, LabError> {
        files::read_json_lines(&folder.path().join(METRICS))
    }

    /// The wall and CPU seconds of training so far.
    pub fn times(&self) -> (f64, f64) {
        (self.seconds, self.cpu_seconds)
    }

    fn event(&self) -> Vec<u8> {
        let Metrics { iteration, loss, heads, visited, buffer, believed_lost, asked, .. } =
            self.metrics;
        let Metrics { searched, curriculum, mistakes, checked, .. } = self.metrics;
        let scalars = [
            ("loss", loss),
            ("policy_loss", heads.map(|heads| heads.policy_loss)),
            ("value_loss", heads.map(|heads| heads.value_loss)),
            ("policy_entropy", heads.map(|heads| heads.policy_entropy)),
            ("visited", buffer.is_none().then_some(visited as f32)),
            ("buffer", buffer.map(|count| count as f32)),
            ("curriculum", curriculum),
            ("mistakes", mistakes.map(|count| count as f32)),
            ("checked", checked),
            ("believed_lost", believed_lost.map(|count| count as f32)),
            ("asked", Some(asked as f32)),
            ("searched", searched.map(|count| count as f32)),
            ("seconds", Some(self.seconds as f32)),
        ];
        let scalars = scalars.into_iter().filter_map(|(tag, value)| Some((tag, value?)));
        events::scalars(self.unix_time, iteration, scalars)
    }
}

fn unix_time() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
}

fn score_event(point: &CurvePoint, unix_time: f64) -> Vec<u8> {
    let scalars = [
        ("accuracy", Some(point.accuracy)),
        ("certified_rectangles", point.certified_rectangles.map(|count| count as f64)),
        ("hard_accuracy", point.hard_accuracy),
        ("outside_accuracy", point.outside_accuracy),
    ];
    let prefix = if point.samples.is_some() { "sampled_" } else { "" };
    let scalars = scalars.map(|(tag, value)| (format!("{prefix}{tag}"), value));
    let scalars = scalars.iter().filter_map(|(tag, value)| Some((&**tag, (*value)? as f32)));
    events::scalars(unix_time, point.iteration, scalars)
}

/// A file that has been begun afresh, and now grows.
struct Appended {
    path: PathBuf,
    file: File,
}

impl Appended {
    /// A new file, written in place: TensorBoard would read a partial one under its passing name.
    fn fresh(path: PathBuf, bytes: &[u8]) -> Result<Self, LabError> {
        let file = File::create_new(&path).map_err(files::unwritable(&path))?;
        let mut fresh = Self { path, file };
        fresh.append(bytes).map(|()| fresh)
    }

    fn new(path: PathBuf, bytes: impl Iterator<Item = u8>) -> Result<Self, LabError> {
        files::write(&path, &bytes.collect::<Vec<_>>())?;
        let file = File::options().append(true).open(&path).map_err(files::unwritable(&path))?;
        Ok(Self { path, file })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), LabError> {
        self.file.write_all(bytes).map_err(files::unwritable(&self.path))
    }
}

pub(crate) struct MetricsLog {
    lines: Appended,
    events: Appended,
    curve: Appended,
    pub clock: Clock,
}

impl MetricsLog {
    /// Keeps the metrics and scores of the iterations that are `done`, and drops any later ones.
    pub fn open(folder: &RunFolder, done: u32) -> Result<Self, LabError> {
        let (mut kept, mut points) =
            (TimedMetrics::read_all(folder)?, CurvePoint::read_all(folder)?);
        kept.retain(|line| line.metrics.iteration <= done);
        points.retain(|point| point.iteration <= done);
        // A TensorBoard that is running keeps its place in a file, so none is ever replaced.
        let earlier = EventFiles::of(folder.path())?;
        let mut events = events::header(unix_time());
        if earlier.latest.is_none() {
            for line in &kept {
                events.extend(line.event());
                if let Ok(index) =
                    points.binary_search_by_key(&line.metrics.iteration, |point| point.iteration)
                {
                    events.extend(score_event(&points[index], line.unix_time));
                }
            }
        } else {
            events.extend(events::restart(unix_time(), done + 1));
        }
        let curve = Appended::new(folder.curve_path(), points.iter().flat_map(files::json_line))?;
        let events = Appended::fresh(earlier.next(unix_time()), &events)?;
        earlier.unnumbered.iter().try_for_each(|path| files::remove(path))?;
        Ok(Self {
            lines: Appended::new(
                folder.path().join(METRICS),
                kept.iter().flat_map(files::json_line),
            )?,
            events,
            curve,
            clock: Clock::start(kept.last().map_or((0.0, 0.0), TimedMetrics::times)),
        })
    }

    pub fn append(&mut self, metrics: &Metrics) -> Result<TimedMetrics, LabError> {
        let (seconds, cpu_seconds) = self.clock.read();
        let line =
            TimedMetrics { metrics: metrics.clone(), seconds, cpu_seconds, unix_time: unix_time() };
        self.lines.append(&files::json_line(&line))?;
        self.events.append(&line.event())?;
        Ok(line)
    }

    /// Logs the numbers of a training loop that is not ours, under their own names.
    pub fn append_scalars(
        &mut self,
        iteration: u32,
        mut scalars: BTreeMap<String, f64>,
    ) -> Result<TimedMetrics, LabError> {
        let ((seconds, cpu_seconds), now) = (self.clock.read(), unix_time());
        scalars.insert("seconds".to_owned(), seconds);
        let tagged = scalars.iter().map(|(tag, &value)| (tag.as_str(), value as f32));
        self.events.append(&events::scalars(now, iteration, tagged))?;
        let loss = scalars.get("loss").copied();
        let ours = json!({
            "iteration": iteration,
            "loss": loss,
            "seconds": seconds,
            "cpu_seconds": cpu_seconds,
            "unix_time": now,
        });
        // Under a key of their own, they cannot be mistaken for one of the learner's.
        scalars.retain(|name, _| ours.get(name).is_none());
        let mut line = ours.clone();
        line["scalars"] = json!(scalars);
        self.lines.append(&files::json_line(&line))?;
        Ok(serde_json::from_value(ours).expect("the other metrics may be missing"))
    }

    pub fn append_score(&mut self, point: &CurvePoint) -> Result<(), LabError> {
        self.curve.append(&files::json_line(point))?;
        self.events.append(&score_event(point, unix_time()))
    }

    /// These must reach the disk before a state that follows them. The curve can be rebuilt.
    pub fn sync(&self) -> Result<(), LabError> {
        [&self.lines, &self.events]
            .into_iter()
            .try_for_each(|log| log.file.sync_data().map_err(files::unwritable(&log.path)))
    }
}
