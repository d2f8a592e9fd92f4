//! A set of positions that is quickly searched for the children of another.

use std::hash::{BuildHasher, Hash};

use chomp_rules::{Encode, Game};
use fixedbitset::FixedBitSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{BYTES_AN_ENTRY, Domain, answered};

/// The filter doubles once it has been given so many positions for each of its words.
const LOAD: usize = 3;

/// It is given the twins that the network is shown, and finds the others too.
pub(super) enum Members<P> {
    /// A bit for each outline, either way round. Positions that are alike have their children on
    /// the same cache lines, which no hash would give.
    Bits(FixedBitSet),
    /// Nearly every look-up misses, so a Bloom filter stands before the set.
    Hashed {
        set: FxHashSet<P>,
        filter: Vec<u64>,
        /// The positions that the filter has been given, some of which may have left the set.
        given: usize,
    },
}

/// The bytes of the bits that a lost set keeps for so many states, unless that is more than three
/// times what the buffer may take.
pub(super) fn bytes_of_bits(states: f64, most_held: usize) -> Option<f64> {
    let bytes = states * (1.0 / 8.0 + answered::BYTES_A_STATE);
    (bytes <= 3.0 * BYTES_AN_ENTRY * most_held as f64).then_some(bytes)
}

impl<P: Copy + Eq + Hash> Members<P> {
    pub fn new(rules: &Domain<'_, impl Game<Position = P> + Encode>, most_held: usize) -> Self {
        let (game, whole) = (rules.game, rules.game.whole());
        let has_numbered_twins =
            game.as_outline(&whole).is_some() && game.contains(rules.canonical(whole));
        match bytes_of_bits(game.state_count() as f64, most_held) {
            Some(_) if has_numbered_twins => {
                Self::Bits(FixedBitSet::with_capacity(game.state_count() as usize))
            }
            _ => Self::Hashed { set: FxHashSet::default(), filter: vec![0; 1024], given: 0 },
        }
    }

    pub fn set(
        &mut self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
        is_member: bool,
    ) {
        match self {
            Self::Bits(bits) => {
                for twin in rules.twins(position) {
                    bits.set(rules.game.rank(twin).index(), is_member);
                }
            }
            Self::Hashed { set, .. } if !is_member => _ = set.remove(&position),
            Self::Hashed { set, filter, given } => {
                *given += usize::from(set.insert(position));
                admit(filter, position);
                if *given > LOAD * filter.len() {
                    let words = (set.len() / (LOAD - 1)).next_power_of_two().max(filter.len());
                    (*filter, *given) = (vec![0; words], set.len());
                    set.iter().for_each(|&member| admit(filter, member));
                }
            }
        }
    }

    #[inline]
    pub fn contains(&self, rules: &Domain<'_, impl Game<Position = P> + Encode>, twin: P) -> bool {
        match self {
            Self::Bits(bits) => bits.contains(rules.game.rank(twin).index()),
            Self::Hashed { set, filter, .. } => {
                let (word, bits) = place(filter, twin);
                filter[word] & bits == bits && set.contains(&twin)
            }
        }
    }

    /// The twin of the first child that is a member, and of whose twin `test` holds.
    #[inline]
    pub fn find_child(
        &self,
        rules: &Domain<'_, impl Game<Position = P> + Encode>,
        position: P,
        mut test: impl FnMut(P) -> bool,
    ) -> Option<P> {
        let (game, mut found) = (rules.game, None);
        let Self::Bits(bits) = self else {
            return rules.find_child(position, |twin| self.contains(rules, twin) && test(twin));
        };
        game.find_option(position, |step, child| {
            bits.contains(child.index()) && {
                let twin = game.after(&position, step).map(|child| rules.canonical(child));
                found = twin.filter(|&twin| test(twin));
                found.is_some()
            }
        });
        found
    }
}

/// A position's word of a filter, and its two bits there.
#[inline]
fn place(filter: &[u64], position: impl Hash) -> (usize, u64) {
    let hash = FxBuildHasher.hash_one(position).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 24) as usize & (filter.len() - 1), 1 << (hash >> 58) | 1 << (hash >> 52 & 63))
}

fn admit(filter: &mut [u64], position: impl Hash) {
    let (word, bits) = place(filter, position);
    filter[word] |= bits;
}
