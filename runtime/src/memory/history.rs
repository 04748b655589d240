//! The hashes of a game's earlier positions, for the rules on repetition.
//!
//! The position's own length says how many entries count, so undoing a position undoes its history. The index is a
//! table of chains from the newest entry to the oldest, which makes dropping the newest as cheap as adding it.

const BUCKETS: usize = 1 << 12;

/// Entries are numbered from 1 in the index, so that zero ends a chain.
#[derive(Default)]
pub(crate) struct History {
    hashes: Vec<i64>,
    /// For each entry, the one before it in its bucket.
    earlier: Vec<u32>,
    /// For each bucket, its newest entry. Empty until a game has a use for it.
    newest: Vec<u32>,
}

fn bucket(hash: i64) -> usize {
    hash as usize % BUCKETS
}

impl History {
    pub fn hashes(&self) -> &[i64] {
        &self.hashes
    }

    pub fn load(&mut self, hashes: &[i64]) {
        let shared = self.hashes.iter().zip(hashes).take_while(|(old, new)| old == new).count();
        self.truncate(shared);
        hashes[shared..].iter().for_each(|&hash| self.push(hash));
    }

    pub fn truncate(&mut self, length: usize) {
        while self.hashes.len() > length
            && let Some((hash, earlier)) = self.hashes.pop().zip(self.earlier.pop())
        {
            self.newest[bucket(hash)] = earlier;
        }
    }

    pub fn push(&mut self, hash: i64) {
        self.newest.resize(BUCKETS, 0);
        self.hashes.push(hash);
        self.earlier.push(std::mem::replace(&mut self.newest[bucket(hash)], self.hashes.len() as u32));
    }

    pub fn holds(&self, hash: i64, start: i64, end: i64) -> bool {
        let mut entry = self.newest.get(bucket(hash)).copied().unwrap_or(0);
        while i64::from(entry) > start.max(0) {
            if self.hashes[entry as usize - 1] == hash && i64::from(entry) <= end {
                return true;
            }
            entry = self.earlier[entry as usize - 1];
        }
        false
    }
}
