//! What the libraries have to tell a person on the way, such as what they read from a file.

use std::{collections::BTreeSet, sync::Mutex};

use log::{LevelFilter, Log, Metadata, Record};

use super::progress::note;

/// What has been said. A sweep reads one file for each of its runs.
struct Notes(Mutex<BTreeSet<String>>);

impl Log for Notes {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("chomp")
    }

    fn log(&self, record: &Record<'_>) {
        if self.enabled(record.metadata())
            && self.0.lock().is_ok_and(|mut said| said.insert(record.args().to_string()))
        {
            note(record.args());
        }
    }

    fn flush(&self) {}
}

pub fn show() {
    static NOTES: Notes = Notes(Mutex::new(BTreeSet::new()));
    log::set_logger(&NOTES).expect("nothing else sets a logger");
    log::set_max_level(LevelFilter::Info);
}
