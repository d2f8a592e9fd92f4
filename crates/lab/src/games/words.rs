use chomp_posets::Relative;
use serde::Serialize;

use crate::AnyBoard;

/// How a page speaks of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Words {
    pub(crate) is_bar: bool,
    /// How it is played, and who loses.
    pub rules: &'static str,
    /// How its positions and bites are written.
    pub notation: &'static str,
    starts: &'static str,
    drawings: &'static str,
}

impl AnyBoard {
    /// How a page speaks of its game.
    pub fn words(&self) -> Words {
        self.relative().map_or(CHOMP, of_relative)
    }
}

const CHOMP: Words = Words {
    is_bar: true,
    rules: "In Chomp, a bite eats a cell of a chocolate bar, and all below it and to its right. Whoever eats the poison at the top left loses.",
    notation: "A position is a list of row lengths, from the poison's row down, and ^ repeats a row: 4,1^3 is 4,1,1,1. A whole bar is rows x columns. A bite is a row and a column, from 1.",
    starts: "the rectangles that fit the board",
    drawings: "X is the poison, # is a cell, and a dot is a cell that is eaten.",
};

fn of_relative(relative: &Relative) -> Words {
    let (notation, starts, drawings) = match relative {
        Relative::Box(_) => (
            "A bite is a cell, written as its place along each side of the box, from 1. A cell is beyond it if none of its numbers is smaller. A position is a list of the boxes that together make it up.",
            "the boxes that fit the box",
            "The box is drawn layer by layer, and r and c in a layer's name stand for the row and the column. X is the poison, # is a cell, and a dot is a cell that is eaten.",
        ),
        Relative::Divisors(_) => (
            "A bite is written as its divisor. A position is a list of the divisors that have no multiple left: all that divide them are left too.",
            "the games on each divisor",
            "X is the divisor 1, and a dot is a divisor that is taken.",
        ),
        Relative::Nim(_) => (
            "A position is a list of the heaps' sizes. A bite is a heap's number and the first of its counters to go, and not how many go: 3,1 empties heap 3, and 3,2 leaves one counter in it.",
            "the first heap, the first two, and so on",
            "A row is a heap, # is a counter, and a dot is one that is taken.",
        ),
        _ => (
            "A poset is a set of elements, of which some are above others. A bite is written as its element. A position is a list of the elements that have nothing left above them, or - for none.",
            "the whole poset",
            "A drawing lists the elements that are left.",
        ),
    };
    Words { is_bar: false, rules: relative.rules(), notation, starts, drawings }
}
