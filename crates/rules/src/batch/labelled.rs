//! Tables of positions with their labels, as `positions --csv` writes them.

use std::io::{Cursor, SeekFrom};

use csv::{Position, Reader, ReaderBuilder, StringRecord, Trim};

/// Where such a table has its positions.
pub(super) struct PositionColumn {
    /// It is slow to build, so one reader is given each line in turn.
    reader: Reader<Cursor<Vec<u8>>>,
    index: usize,
    width: usize,
}

impl PositionColumn {
    /// The column that a line names, if it is the header of such a table.
    pub fn under(header: &str) -> Option<Self> {
        b",;\t".iter().find_map(|&separator| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).flexible(true).trim(Trim::All);
            let mut column =
                Self { reader: builder.from_reader(Cursor::default()), index: 0, width: 0 };
            let names = column.cells(header);
            let find = |name| names.iter().position(|own| own.eq_ignore_ascii_case(name));
            (column.index, column.width) = (find("outcome").and(find("position"))?, names.len());
            Some(column)
        })
    }

    /// A line with too many cells has lost its quotes, and would be misread. It is returned whole,
    /// so that its outcome makes it no position.
    pub fn cell(&mut self, line: &str) -> String {
        match self.cells(line) {
            cells if cells.len() > self.width => line.to_owned(),
            cells => cells.get(self.index).unwrap_or_default().to_owned(),
        }
    }

    fn cells(&mut self, line: &str) -> StringRecord {
        let mut cells = StringRecord::new();
        *self.reader.get_mut() = Cursor::new(line.into());
        self.reader
            .seek_raw(SeekFrom::Start(0), Position::new())
            .and_then(|()| self.reader.read_record(&mut cells))
            .expect("text in memory can be read");
        cells
    }
}
