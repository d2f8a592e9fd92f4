//! CSV files, whose cells a spreadsheet must not run.

use std::io::{self, Write};

use serde_json::Value;

/// Writes the values that some objects have under some keys. The header waits for the first row, so
/// that a refused job writes nothing.
pub struct CsvRows<W: Write> {
    writer: csv::Writer<W>,
    columns: &'static [&'static str],
    has_header: bool,
}

impl<W: Write> CsvRows<W> {
    pub fn new(out: W, columns: &'static [&'static str]) -> Self {
        Self { writer: csv::Writer::from_writer(out), columns, has_header: false }
    }

    pub fn write(&mut self, record: &Value) -> io::Result<()> {
        let header = (!std::mem::replace(&mut self.has_header, true)).then_some(self.columns);
        let written = header.map_or(Ok(()), |header| self.writer.write_record(header));
        let cells = self.columns.iter().map(|&column| cell(&record[column]));
        // A closed pipe must be known by its kind.
        written.and_then(|()| self.writer.write_record(cells)).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A list is its JSON, `null` is nothing, and text is itself, marked if it begins like a formula.
fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => chomp_runs::as_text(text),
        other => other.to_string(),
    }
}
