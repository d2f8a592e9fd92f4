//! Lists of positions, as they are typed or saved by other programs. `docs/inputs.md` has the forms.
//!
//! A table is split into [`Row`](crate::Row)s, `layout` guesses from the first few what they hold,
//! and `rows` reads them all by that.

mod columns;
mod error;
mod json;
mod layout;
mod rows;

pub use self::{error::BatchError, layout::BatchFormat};
use self::{error::Cause, layout::Layout};

/// The positions in a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch<P> {
    /// The positions, in order.
    pub positions: Vec<P>,
    /// The lines that were taken for a title, from 1.
    pub headings: Vec<usize>,
    /// The line that was taken for a header, and the names of the columns that were read.
    pub header: Option<(usize, Vec<String>)>,
}

/// What settles a doubt about a list.
#[derive(Clone, Debug, Default)]
pub struct BatchOptions {
    /// Its format, if that is not to be told from how it begins.
    pub format: Option<BatchFormat>,
    /// The columns or keys that make up a position: names, or numbers from 1.
    pub columns: Vec<String>,
}

/// Reads a list of positions, each by `read`, in any of the forms of `docs/inputs.md`.
pub fn read_batch<P, E>(
    text: &str,
    BatchOptions { format, columns }: &BatchOptions,
    read: impl Fn(&str) -> Result<P, E>,
) -> Result<Batch<P>, BatchError<E>> {
    // Our CSV puts a `'` before what a spreadsheet would run.
    let is_formula = |text: &str| ["'=", "'+", "'-", "'@"].iter().any(|it| text.starts_with(it));
    let read = |text: &str| read(&text[usize::from(is_formula(text))..]).map_err(Cause::Position);
    let format = format.unwrap_or_else(|| layout::format_of(text));
    if format != BatchFormat::Table {
        let position = |value: &_| read(&json::position(value, columns).map_err(Cause::Layout)?);
        let positions = json::read(text, format, position)?;
        return Ok(Batch { positions, headings: Vec::new(), header: None });
    }
    let layout = Layout::guess(text, columns, |line| rows::whole(line, &read).is_ok())?;
    let position = |mut row| {
        rows::position(&mut row, &layout, &read).map_err(|cause| cause.at("line", row.line))
    };
    let rows = layout.first.onwards(layout.first.separator);
    let positions = rows.map(position).collect::<Result<_, _>>()?;
    Ok(Batch { positions, headings: layout.titles, header: layout.header })
}
