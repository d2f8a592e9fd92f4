use std::{hash::Hash, iter, mem};

use rustc_hash::FxHashMap;

/// Every block takes the same room, so the allocator can reuse each one that is freed.
const BLOCK: usize = 256;
/// The recent entries are sorted in once they are one for each so many others, and a few.
const SORTED_TO_RECENT: usize = 64;
const FEW: usize = 1000;

/// A map that takes little more room than its entries, where a hash table would take twice that.
pub(super) struct CompactMap<K, V> {
    /// In order of their keys. The values lie apart from those, so that nothing is padded.
    blocks: Vec<(Vec<K>, Vec<V>)>,
    first_keys: Vec<K>,
    recent: FxHashMap<K, V>,
}

impl<K: Copy + Ord + Hash, V: Copy> CompactMap<K, V> {
    pub fn new() -> Self {
        Self { blocks: Vec::new(), first_keys: Vec::new(), recent: FxHashMap::default() }
    }

    pub fn get(&self, key: K) -> Option<V> {
        let sorted = || {
            let block = self.first_keys.partition_point(|&first| first <= key).checked_sub(1)?;
            let (keys, values) = &self.blocks[block];
            Some(values[keys.binary_search(&key).ok()?])
        };
        self.recent.get(&key).copied().or_else(sorted)
    }

    /// The key must be new.
    pub fn insert(&mut self, key: K, value: V) {
        self.recent.insert(key, value);
        if self.recent.len() < FEW + self.blocks.len() * BLOCK / SORTED_TO_RECENT {
            return;
        }
        let mut recent: Vec<_> = self.recent.drain().collect();
        recent.sort_unstable_by_key(|&(key, _)| key);
        let mut recent = recent.into_iter().peekable();
        self.first_keys.clear();
        for (key, value) in mem::take(&mut self.blocks)
            .into_iter()
            .flat_map(|(keys, values)| iter::zip(keys, values))
        {
            while let Some((key, value)) = recent.next_if(|&(other, _)| other < key) {
                self.append(key, value);
            }
            self.append(key, value);
        }
        recent.for_each(|(key, value)| self.append(key, value));
    }

    #[inline]
    fn append(&mut self, key: K, value: V) {
        if self.blocks.last().is_none_or(|(keys, _)| keys.len() == BLOCK) {
            self.blocks.push((Vec::with_capacity(BLOCK), Vec::with_capacity(BLOCK)));
            self.first_keys.push(key);
        }
        let (keys, values) = self.blocks.last_mut().expect("there is one now");
        keys.push(key);
        values.push(value);
    }

    /// The recent entries are copied to be sorted, as is the list of blocks.
    pub fn bytes(&self) -> usize {
        let entries = self.blocks.len() * BLOCK * (size_of::<K>() + size_of::<V>());
        entries + 2 * (size_of_val(&self.blocks[..]) + table_bytes(&self.recent))
    }
}

/// A hash table has a byte beside each entry, and is at most seven eighths full.
pub(super) fn table_bytes<K, V>(table: &FxHashMap<K, V>) -> usize {
    table.capacity() * 8 / 7 * (size_of::<(K, V)>() + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_was_put_in_and_nothing_else_in_little_room() {
        let (mut map, count) = (CompactMap::new(), 300_000_u32);
        let key = |index: u32| u64::from(index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (0..count).for_each(|index| map.insert(key(index), index));
        assert!(
            (0..count + 1000).all(|index| map.get(key(index)) == (index < count).then_some(index))
        );
        assert!(map.bytes() < 15 * count as usize);
    }
}
