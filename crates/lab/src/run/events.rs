//! The part of TensorBoard's event format that holds scalars.

use std::{
    fs,
    path::{Path, PathBuf},
};

use prost::Message;
use sysinfo::System;

use crate::{LabError, files};

const PREFIX: &str = "events.out.tfevents.";

/// The event files in a run's folder. Other tools find them by the name `PREFIX TIME.HOST`.
pub(super) struct EventFiles<'a> {
    folder: &'a Path,
    /// The time in the newest name.
    pub latest: Option<u64>,
    /// Those of the first release. They would be read after any newer file, so they are replaced.
    pub unnumbered: Vec<PathBuf>,
}

impl<'a> EventFiles<'a> {
    pub fn of(folder: &'a Path) -> Result<Self, LabError> {
        let (mut latest, mut unnumbered) = (None, Vec::new());
        for entry in fs::read_dir(folder).map_err(|cause| files::unusable(folder, cause))?.flatten()
        {
            let name = entry.file_name();
            match name.to_str().and_then(|name| name.strip_prefix(PREFIX)?.split('.').next()) {
                Some("chomp") => unnumbered.push(entry.path()),
                time => latest = latest.max(time.and_then(|time| time.parse().ok())),
            }
        }
        Ok(Self { folder, latest, unnumbered })
    }

    /// TensorBoard reads files in the order of their names, even if a clock is behind.
    pub fn next(&self, unix_time: f64) -> PathBuf {
        let time = self.latest.map_or(0, |latest| latest.saturating_add(1)).max(unix_time as u64);
        let host = System::host_name().unwrap_or_else(|_| "localhost".to_owned());
        self.folder.join(format!("{PREFIX}{time}.{host}"))
    }
}

#[derive(Message)]
struct Event {
    #[prost(double, tag = "1")]
    wall_time: f64,
    #[prost(int64, tag = "2")]
    step: i64,
    #[prost(string, optional, tag = "3")]
    file_version: Option<String>,
    #[prost(message, optional, tag = "5")]
    summary: Option<Summary>,
    #[prost(message, optional, tag = "7")]
    session_log: Option<SessionLog>,
}

#[derive(Message)]
struct SessionLog {
    #[prost(int32, tag = "1")]
    status: i32,
}

#[derive(Message)]
struct Summary {
    #[prost(message, repeated, tag = "1")]
    values: Vec<Scalar>,
}

#[derive(Message)]
struct Scalar {
    #[prost(string, tag = "1")]
    tag: String,
    #[prost(float, optional, tag = "2")]
    value: Option<f32>,
}

/// The record with which a file begins.
pub(super) fn header(wall_time: f64) -> Vec<u8> {
    record(&Event { wall_time, file_version: Some("brain.Event:2".to_owned()), ..Event::default() })
}

/// Tells TensorBoard to drop what it has read of this step and later ones.
pub(super) fn restart(wall_time: f64, step: u32) -> Vec<u8> {
    const START: i32 = 1;
    let session_log = Some(SessionLog { status: START });
    // Its loader in Python takes the first that it meets for the run's beginning, and drops nothing.
    record(&Event { wall_time, step: step.into(), session_log, ..Event::default() }).repeat(2)
}

pub(super) fn scalars<'a>(
    wall_time: f64,
    step: u32,
    scalars: impl Iterator<Item = (&'a str, f32)>,
) -> Vec<u8> {
    let values = scalars.map(|(tag, value)| Scalar { tag: tag.to_owned(), value: Some(value) });
    let summary = Some(Summary { values: values.collect() });
    record(&Event { wall_time, step: step.into(), summary, ..Event::default() })
}

fn record(event: &Event) -> Vec<u8> {
    let masked_sum =
        |bytes| crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes();
    let data = event.encode_to_vec();
    let length = (data.len() as u64).to_le_bytes();
    [&length[..], &masked_sum(&length), &data, &masked_sum(&data)].concat()
}
