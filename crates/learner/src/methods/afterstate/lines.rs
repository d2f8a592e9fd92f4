//! Batches from the memory, for a body that learns a line at a time. A *line* is the positions that
//! differ only in their first row. A bite joins any two of them, so at most one is believed lost.

use std::borrow::Cow;

use chomp_rules::{Board, Encode, Position, Rules, Written};
use rand::{RngExt, seq::IndexedRandom};
use rustc_hash::FxHashMap;

use crate::{
    network::{Target, laid_flat},
    random::Stream,
};

/// Most children have equal rows. So each line that is drawn has so many chances of losing a gap.
const CLOSINGS: usize = 2;
const CLOSING_CHANCE: f64 = 0.25;

pub(super) struct Lines {
    pub board: Board,
    /// Each line's lower rows, in order.
    keys: Vec<Vec<u32>>,
    /// The first row of each one's longest position.
    longest: FxHashMap<Vec<u32>, u32>,
    /// The first row of the position that is believed lost, where there is one.
    lost: FxHashMap<Vec<u32>, u32>,
}

impl Lines {
    pub fn bytes_each(rows: usize) -> usize {
        3 * (2 * size_of::<Vec<u32>>() + (rows * size_of::<u32>()).next_multiple_of(16))
    }

    /// The lines through some states of a game of bars. No move may lead out of them.
    pub fn new<G: Encode>(game: &G, states: impl Iterator<Item = G::Position>) -> Option<Self> {
        let board = game.dimensions().bar?;
        let mut longest = FxHashMap::default();
        for (first, lower) in states.filter_map(|state| rows(game, board, state)) {
            longest
                .entry(lower)
                .and_modify(|most: &mut u32| *most = first.max(*most))
                .or_insert(first);
        }
        let mut keys: Vec<_> = longest.keys().cloned().collect();
        keys.sort_unstable();
        Some(Self { board, keys, longest, lost: FxHashMap::default() })
    }

    pub fn believe<G: Rules>(&mut self, game: &G, lost: impl Iterator<Item = G::Position>) {
        let lost = lost.filter_map(|state| rows(game, self.board, state));
        self.lost = lost.map(|(first, lower)| (lower, first)).collect();
    }

    /// Draws lines, and gives the position of each that is believed lost, or else its longest.
    pub fn batch(&self, size: usize, rng: &mut Stream) -> (Vec<Position>, Vec<Target>) {
        let example = |_| {
            let lower = self.draw(rng);
            let lost = self.lost.get(&lower);
            let first = *lost.unwrap_or(&self.longest[&lower]);
            let bar =
                Position::from_rows([first].into_iter().chain(lower)).expect("it is on the line");
            (laid_flat(self.board, Cow::Owned(bar)).into_owned(), Target::outcome(lost.is_some()))
        };
        (0..size).map(example).collect()
    }

    fn draw(&self, rng: &mut Stream) -> Vec<u32> {
        let mut lower = self.keys.choose(rng).expect("the poison is on a line").clone();
        for _ in 0..CLOSINGS {
            if rng.random_bool(CLOSING_CHANCE) {
                let row = rng.random_range(0..lower.len());
                let gap = lower[row] - lower.get(row + 1).unwrap_or(&0);
                lower[..=row].iter_mut().for_each(|length| *length -= gap);
            }
        }
        lower
    }
}

/// A state's first row and its others, laid flat, with eaten rows as 0.
fn rows<G: Rules>(game: &G, board: Board, state: G::Position) -> Option<(u32, Vec<u32>)> {
    let written = game.write(&state);
    let bar = laid_flat(board, Cow::Borrowed(written.as_bar()?));
    let lower = (2..=board.rows().min(board.cols()).max(2)).map(|row| bar.row_length(row));
    Some((bar.row_length(1), lower.collect()))
}
