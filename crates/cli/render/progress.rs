//! Standard error: a bar on a terminal, plain lines elsewhere.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::LazyLock,
    time::{Duration, Instant},
};

use indicatif::{HumanDuration, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::silence;

const LEAST_BETWEEN_LINES: Duration = Duration::from_secs(2);

/// The bars on the screen, which a note is written above.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A closed standard error is no reason to stop a job.
pub fn note(message: impl Display) {
    silence::reset();
    BARS.suspend(|| _ = writeln!(io::stderr(), "{message}"));
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}

#[derive(Debug)]
pub struct ProgressMeter {
    bar: ProgressBar,
    total: u64,
    /// What was done before `began`.
    earlier: u64,
    began: Instant,
    next_line: Duration,
}

impl ProgressMeter {
    pub fn new(total: u64, began: Instant) -> Self {
        let bar = ProgressBar::new(total)
            .with_style(style("{bar:16} {wide_msg}"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar: BARS.add(bar), total, earlier: 0, began, next_line: LEAST_BETWEEN_LINES }
    }

    /// For work whose end is not known, which has no bar and is shown by [`Self::show`].
    pub fn open_ended(began: Instant) -> Self {
        let meter = Self::new(0, began);
        meter.bar.set_style(style("{wide_msg}"));
        meter
    }

    pub fn after(self, earlier: u64) -> Self {
        Self { earlier, ..self }
    }

    pub fn update(&mut self, done: u64, message: impl Display) {
        let (share, elapsed) = (done as f64 / self.total as f64, self.began.elapsed());
        let pace = elapsed.as_secs_f64() / (done - self.earlier) as f64;
        let left = Duration::try_from_secs_f64(pace * self.total.saturating_sub(done) as f64);
        let Ok(left) = left.map(HumanDuration) else { return };
        if done == self.total {
            self.next_line = Duration::ZERO;
        }
        self.bar.set_position(done);
        self.show(format!("{:3.0}%, {left:#} left: {message}", (100.0 * share).floor()));
    }

    pub fn show(&mut self, line: String) {
        let elapsed = self.began.elapsed();
        if !self.bar.is_hidden() {
            silence::reset();
            self.bar.set_message(line);
        } else if elapsed >= self.next_line {
            note(line);
            // Ever further apart, so that a day's job does not flood its log.
            self.next_line = elapsed + LEAST_BETWEEN_LINES.max(elapsed / 10);
        }
    }
}
