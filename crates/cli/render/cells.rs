//! CSV files, whose cells a spreadsheet must not run.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Value;

/// Writes rows of values. A list is its JSON, `null` is nothing, and text is itself, marked if it
/// begins like a formula.
pub struct CsvRows<W: Write> {
    writer: csv::Writer<W>,
    /// It waits for the first row, so that a refused job writes nothing.
    header: &'static [&'static str],
    has_header: bool,
    json: Vec<u8>,
}

impl<W: Write> CsvRows<W> {
    pub fn new(out: W, header: &'static [&'static str]) -> Self {
        Self {
            writer: csv::Writer::from_writer(out),
            header,
            has_header: header.is_empty(),
            json: Vec::new(),
        }
    }

    /// Writes a row of the values that an object has under the header's keys.
    pub fn write(&mut self, record: &Value) -> io::Result<()> {
        self.header.iter().try_for_each(|&column| self.cell(&record[column]))?;
        self.end_row()
    }

    pub fn cell(&mut self, value: &impl Serialize) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            self.writer.write_record(self.header).map_err(with_its_kind)?;
        }
        self.json.clear();
        serde_json::to_writer(&mut self.json, value)?;
        let written = match &self.json[..] {
            b"null" => self.writer.write_field(""),
            [b'"', word @ .., b'"'] if word.iter().all(u8::is_ascii_alphabetic) => {
                self.writer.write_field(word)
            }
            text @ [b'"', ..] => self
                .writer
                .write_field(chomp_runs::as_text(&serde_json::from_slice::<String>(text)?)),
            other => self.writer.write_field(other),
        };
        written.map_err(with_its_kind)
    }

    pub fn end_row(&mut self) -> io::Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(with_its_kind)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A closed pipe must be known by its kind.
fn with_its_kind(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
