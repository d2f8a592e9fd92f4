//! A config that is fitted to a board, from its size alone.

use chomp_rules::{Board, Dimensions, Encode, Outline};

use super::ConfigFile;
use crate::{AnyBoard, Lab, LabError};

/// A bar of n positions and c cells has about 1.6 n / c lost ones. The sizes below are multiples of
/// this unit, n / c, less the twins.
const SLOTS_A_UNIT: f64 = 3.6;
const GAMES_A_UNIT: f64 = 2.0;
const BUFFER_A_UNIT: f64 = 8.0;
/// From this unit on, a nearly square bar is learned faster with a quarter of the table, half of the
/// games and fewer passes. A longer bar needs them all.
const LEAN_UNIT: f64 = 16_384.0;
const FEWEST_LEAN_SLOTS: u64 = 60_000;
/// A relative may have far more lost positions: in Nim, often one in eight.
const POSITIONS_A_RELATIVES_UNIT: f64 = 8.0;
/// Small boards take the sizes of this unit, and vast ones of that, which fits 8 GB.
const UNITS: [f64; 2] = [4096.0, 1.2e6];
/// The check looks at each position's children, and so sets the pace on a large board.
const SECONDS_A_CHILD: f64 = 6e-8;
const SECONDS: [f64; 2] = [300.0, 7200.0];

impl ConfigFile {
    /// A config that learns a board by TD until it is perfect, with a body and sizes to suit it.
    pub fn fitted(board: &AnyBoard, lab: &Lab) -> Result<Self, LabError> {
        let game = match board {
            AnyBoard::Chomp(bar) => bar.dimensions(),
            AnyBoard::Relative(relative) => lab.relative(relative)?.dimensions(),
        };
        let (positions, cells) = (game.states, game.moves as f64);
        let unit = unit(game).clamp(UNITS[0], UNITS[1]);
        let [slots, games, buffer] =
            [SLOTS_A_UNIT, GAMES_A_UNIT, BUFFER_A_UNIT].map(|each| rounded(each * unit));
        let seconds = rounded((SECONDS_A_CHILD * positions * cells).clamp(SECONDS[0], SECONDS[1]));
        let body = match game.bar {
            Some(bar) if is_squarish(bar) => {
                format!("body = \"windows\"\nwindow = {}", (slots.ilog2() + 1).min(20))
            }
            // A position of one row has one key, and could not be told from another in its slot.
            Some(bar) if bar.rows().min(bar.cols()) == 1 => "body = \"table\"".to_owned(),
            Some(_) => "body = \"tuples\"".to_owned(),
            None => {
                "body = \"tuples\"\nsymmetric = false   # finding a twin costs more than it saves"
                    .to_owned()
            }
        };
        let is_lean = unit >= LEAN_UNIT && game.bar.is_some_and(is_nearly_square);
        let (slots, games, reviews, passes, rate) = match is_lean {
            true => (FEWEST_LEAN_SLOTS.max(slots / 4), games / 2, games / 4, 3, 0.3),
            false => (slots, games, 2 * games, 12, 0.2),
        };
        let definition = toml::Value::from(board.definition());
        let mut file = Self::from(&*format!(
            r#"# Learns by TD, with no solver, until its own checks find nothing to mend.
# The sizes are fitted to this board. docs/config.md has every key.

board = {definition}
method = "td"
seed = 1
until = "perfect"
iterations = 100000     # the run ends at either budget, perfect or not
max_seconds = {seconds}

[network]
{body}
slots = {slots}

[td]
games = {games}
reviews = {reviews}
passes = {passes}
buffer = {buffer}

[training]
batch = 8192
averaged = true
adagrad_rate = {rate}
"#
        ));
        file.fitted = Some(game);
        Ok(file)
    }
}

/// About how many positions are lost, which is what a network must hold.
pub(super) fn unit(game: Dimensions) -> f64 {
    match game.bar {
        Some(bar) => game.states * (1.0 - share_of_twins(bar)) / game.moves as f64,
        None => game.states / POSITIONS_A_RELATIVES_UNIT,
    }
}

/// The share of a bar's positions that are learned as their transposes.
fn share_of_twins(bar: Board) -> f64 {
    let square = bar.overlap(bar.transposed());
    let share = 0.5 * square.approximate_positions() / bar.approximate_positions();
    if share.is_finite() { share } else { 0.0 }
}

/// On a longer bar, a window sees too few ends of rows.
fn is_squarish(bar: Board) -> bool {
    Outline::covers(bar) && bar.rows().max(bar.cols()) <= 2 * bar.rows().min(bar.cols())
}

fn is_nearly_square(bar: Board) -> bool {
    Outline::covers(bar) && bar.rows().abs_diff(bar.cols()) <= 1
}

/// A number to two significant figures.
pub(super) fn rounded(number: f64) -> u64 {
    let unit = 10_f64.powf(number.log10().floor() - 1.0);
    ((number / unit).round() * unit) as u64
}
