//! The rows of the table that some positions read.

pub(super) struct Slots {
    all: Vec<u32>,
    ends: Vec<usize>,
}

impl Slots {
    pub fn with_capacity(positions: usize) -> Self {
        Self { all: Vec::with_capacity(12 * positions), ends: Vec::with_capacity(positions) }
    }

    /// Gives the current position the rows that some keys hash to. Checkpoints depend on the hash.
    #[inline(always)]
    pub fn push<const N: usize>(&mut self, keys: [u64; N], rows: u32) {
        let mut slots = [0; N];
        for index in 0..N {
            slots[index] = (((mixed(keys[index]) >> 32) * u64::from(rows)) >> 32) as u32;
        }
        self.all.extend_from_slice(&slots);
    }

    /// Goes on to the next position.
    #[inline(always)]
    pub fn end(&mut self) {
        self.ends.push(self.all.len());
    }

    /// The rows that all of the positions read, with repeats.
    pub fn total(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn of(&self, index: usize) -> &[u32] {
        &self.all[index.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[index]]
    }
}

#[inline(always)]
pub(super) fn mixed(key: u64) -> u64 {
    const ODD: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
    let spread = key.wrapping_mul(ODD[0]);
    (spread ^ spread >> 32).wrapping_mul(ODD[1])
}
