//! The transposition table: what has been proved of each position, in a fixed amount of memory.

use memmap2::MmapMut;

use super::Value;

/// The entries that a position may go in. They share a cache line.
const BUCKET: usize = 4;

/// What is known of one position.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub at_least: Value,
    pub at_most: Value,
    /// The plies of the longest line in the proofs of those two.
    pub height: u16,
    /// A goal that was neither proved nor disproved, and how many plies ahead that search looked.
    pub open: (Value, u16),
    /// The logarithm of the work that these facts took. The cheapest are the first to be forgotten.
    pub cost: u8,
}

impl Facts {
    const NONE: Self = Self { at_least: Value::Loss, at_most: Value::Win, height: 0, open: (Value::Loss, 0), cost: 0 };

    fn packed(self) -> u32 {
        const { assert!(super::MOST_PLIES < 512) };
        let values = self.at_least as u8 | (self.at_most as u8) << 2 | (self.open.0 as u8) << 4;
        u32::from(self.height) << 21 | u32::from(self.open.1) << 12 | u32::from(values) << 6 | u32::from(self.cost)
    }

    fn unpacked(bits: u32) -> Self {
        let value = |shift: u32| [Value::Loss, Value::Draw, Value::Win][(bits >> shift & 3) as usize];
        let plies = |shift: u32| (bits >> shift & 511) as u16;
        let (open, cost) = ((value(10), plies(12)), bits as u8 & 63);
        Self { at_least: value(6), at_most: value(8), height: plies(21), open, cost }
    }
}

/// An entry is a fingerprint, with packed [`Facts`] in place of the low 32 bits, which choose its bucket.
pub(super) struct Table(MmapMut);

impl Table {
    /// There is none if the system refuses the memory. Pages are not touched until they are needed.
    pub fn new(bytes: usize) -> Option<Self> {
        let buckets = (bytes / size_of::<[u128; BUCKET]>()).clamp(1, u32::MAX as usize);
        let memory = MmapMut::map_anon(buckets * size_of::<[u128; BUCKET]>()).ok()?;
        // Every look-up lands on another page, so with small pages the table would take over half of the time.
        #[cfg(target_os = "linux")]
        memory.advise(memmap2::Advice::HugePage).ok();
        Some(Self(memory))
    }

    fn entries(&self) -> &[u128] {
        bytemuck::cast_slice(&self.0)
    }

    fn bucket(&self, key: u128) -> std::ops::Range<usize> {
        let buckets = (self.entries().len() / BUCKET) as u64;
        let first = ((u64::from(key as u32) * buckets) >> 32) as usize * BUCKET;
        first..first + BUCKET
    }

    pub fn get(&self, key: u128) -> Facts {
        let found = self.entries()[self.bucket(key)].iter().find(|&&entry| entry >> 32 == key >> 32);
        found.map_or(Facts::NONE, |&entry| Facts::unpacked(entry as u32))
    }

    pub fn put(&mut self, key: u128, facts: Facts) {
        let bucket = self.bucket(key);
        let worth_keeping = |entry: u128| (entry >> 32 != key >> 32, entry != 0, Facts::unpacked(entry as u32).cost);
        let entries: &mut [u128] = bytemuck::cast_slice_mut(&mut self.0);
        if let Some(place) = entries[bucket].iter_mut().min_by_key(|entry| worth_keeping(**entry)) {
            *place = key >> 32 << 32 | u128::from(facts.packed());
        }
    }
}
