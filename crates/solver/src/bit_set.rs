use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A set of small numbers, which one thread may add to while others read it.
#[derive(Debug)]
pub(crate) struct BitSet {
    words: Vec<AtomicU64>,
}

impl BitSet {
    /// An empty set with room for the numbers up to `most`.
    pub fn new(most: u64) -> Self {
        Self { words: (0..Self::bytes(most) / 8).map(|_| AtomicU64::new(0)).collect() }
    }

    pub fn bytes(most: u64) -> u64 {
        (most / 64 + 2) * 8
    }

    /// With one writer, a plain load and store will do, and cost far less than a locked OR.
    pub fn insert(&self, number: u64) {
        let word = &self.words[number as usize / 64];
        word.store(word.load(Relaxed) | 1 << (number % 64), Relaxed);
    }

    #[inline]
    pub fn contains(&self, number: u64) -> bool {
        self.words[number as usize / 64].load(Relaxed) >> (number % 64) & 1 == 1
    }

    /// The members from `start` on, 64 to a word.
    pub fn words_from(&self, start: u64) -> impl Iterator<Item = u64> {
        self.words[start as usize / 64..].windows(2).map(move |pair| {
            let both = u128::from(pair[1].load(Relaxed)) << 64 | u128::from(pair[0].load(Relaxed));
            (both >> (start % 64)) as u64
        })
    }
}
