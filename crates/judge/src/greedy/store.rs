//! Where the level of each state's logit is kept.

use chomp_context::{MemoryBudget, OutOfMemory};
use chomp_rules::{Game, State, Strategy};

use super::levels::Level;

const NAME: &str = "a table of the player's logits";
/// The truth and the certificate, which are held beside it, at a bit each.
const OTHER_BYTES_A_STATE: f64 = 0.25;

/// The states of a [`Word`].
const BITS: usize = u64::BITS as usize;
const _: () = assert!(Strategy::BATCH.is_multiple_of(BITS), "a batch fills whole words");

pub(super) enum Store {
    /// Two bytes a state.
    Dense(Vec<Level>),
    /// Two bits a state, and two bytes for each that is lost or not under the floor. Whatever is
    /// under the floor has the lowest order, which leaves its place in doubt.
    Sparse { floor: Level, words: Vec<Word>, kept: Vec<Level> },
}

/// Which of 64 states are kept, and how many were before them.
#[derive(Clone, Copy)]
pub(super) struct Word {
    is_kept: u64,
    before: usize,
}

impl Store {
    /// An empty store for so many states, which is sparse if there is a floor.
    pub fn new(
        count: u64,
        floor: Option<Level>,
        memory: MemoryBudget,
    ) -> Result<Self, OutOfMemory> {
        let count = count as usize;
        let Some(floor) = floor else {
            check(memory, count, count * size_of::<Level>())?;
            return Ok(Self::Dense(Vec::with_capacity(count)));
        };
        check(memory, count, count / BITS * size_of::<Word>())?;
        Ok(Self::Sparse {
            floor,
            words: Vec::with_capacity(count.div_ceil(BITS)),
            kept: Vec::new(),
        })
    }

    /// Takes in the next batch of states.
    pub fn extend(&mut self, levels: &[Level], memory: MemoryBudget) -> Result<(), OutOfMemory> {
        match self {
            Self::Dense(all) => all.extend(levels),
            Self::Sparse { floor, words, kept } => {
                for levels in levels.chunks(BITS) {
                    let mut word = Word { is_kept: 0, before: kept.len() };
                    for (bit, level) in levels.iter().map(|it| it.floored(*floor)).enumerate() {
                        if level != Level::default() {
                            word.is_kept |= 1 << bit;
                            kept.push(level);
                        }
                    }
                    words.push(word);
                }
                let bytes = words.capacity() * size_of::<Word>() + size_of_val(&kept[..]);
                check(memory, words.capacity() * BITS, bytes)?;
            }
        }
        Ok(())
    }

    /// Fills in the levels of a position's children, and what else is `wanted` of each, in the order
    /// of the moves. Returns their number. With no branch here, the cache misses overlap.
    #[inline]
    pub fn gather<G: Game, T>(
        &self,
        (game, position): (&G, G::Position),
        wanted: impl Fn(G::Move, State) -> T,
        levels: &mut [Level],
        others: &mut [T],
    ) -> usize {
        let (others, mut count) = (&mut others[..levels.len()], 0);
        let mut keep = |level, step, child| {
            (levels[count], others[count]) = (level, wanted(step, child));
            count += 1;
        };
        match self {
            Self::Dense(all) => {
                let all = &all[..];
                game.each_option(position, |step, child| keep(all[child.index()], step, child));
            }
            Self::Sparse { .. } => {
                game.each_option(position, |step, child| keep(self.at(child), step, child));
            }
        }
        count
    }

    #[inline(always)]
    pub fn at(&self, state: State) -> Level {
        match self {
            Self::Dense(all) => all[state.index()],
            Self::Sparse { words, kept, .. } => {
                let (word, bit) = (words[state.index() / BITS], 1 << (state.index() % BITS));
                match word.is_kept & bit {
                    0 => Level::default(),
                    _ => kept[word.before + (word.is_kept & (bit - 1)).count_ones() as usize],
                }
            }
        }
    }
}

fn check(memory: MemoryBudget, states: usize, bytes: usize) -> Result<(), OutOfMemory> {
    memory.check(NAME, bytes as f64 + OTHER_BYTES_A_STATE * states as f64).map(drop)
}
