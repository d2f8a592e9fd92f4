use serde::{Deserialize, Serialize};

use crate::setting::{InvalidSetting, within};

/// The settings of [`Body::Sheets`](crate::Body::Sheets).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SheetsConfig {
    /// The sheets of each member. Default 12.
    pub count: usize,
    /// Sets of sheets that each explain the board alone, and are averaged. Default 8.
    pub members: usize,
    /// The creases along which the sheets may bend; with 0, they are planes. Default 32.
    pub bends: usize,
    /// Rows shorter than this are also known by their exact lengths. Default 40.
    pub horizon: usize,
    /// Past the horizon, a sheet is a cell thicker for each so many cells of gap. Default 100.
    pub sharpness: u32,
}

impl Default for SheetsConfig {
    fn default() -> Self {
        Self { count: 12, members: 8, bends: 32, horizon: 40, sharpness: 100 }
    }
}

impl SheetsConfig {
    pub(super) fn validate(&self) -> Result<(), InvalidSetting> {
        within("network.sheets.count", self.count, 1..=256)?;
        within("network.sheets.members", self.members, 1..=32)?;
        within("network.sheets.bends", self.bends, 0..=1024)?;
        within("network.sheets.horizon", self.horizon, 0..=1024)?;
        within("network.sheets.sharpness", self.sharpness, 1..=1_000_000_000)
    }
}
