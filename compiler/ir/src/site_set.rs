//! Sets of sites that are known at compile time.

use smallvec::SmallVec;

/// A set of site numbers, of any size. Equal sets have equal words: there is never a trailing zero word.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct SiteSet(SmallVec<[u64; 2]>);

impl SiteSet {
    /// The sites `0..count`.
    pub fn first(count: usize) -> Self {
        let last = (!count.is_multiple_of(64)).then(|| (1 << (count % 64)) - 1);
        Self(std::iter::repeat_n(u64::MAX, count / 64).chain(last).collect())
    }

    /// A site for each bit.
    pub fn of_word(word: u64) -> Self {
        Self((word != 0).then_some(word).into_iter().collect())
    }

    pub fn union_of<'a>(sets: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut words: Vec<u64> = Vec::new();
        for set in sets {
            let more = set.words();
            if words.len() < more.len() {
                words.resize(more.len(), 0);
            }
            words.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
        }
        Self(SmallVec::from_slice(&words))
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    pub fn insert(&mut self, site: usize) {
        if self.0.len() <= site / 64 {
            self.0.resize(site / 64 + 1, 0);
        }
        self.0[site / 64] |= 1 << (site % 64);
    }

    pub fn contains(&self, site: i64) -> bool {
        usize::try_from(site).is_ok_and(|site| self.word(site / 64) >> (site % 64) & 1 == 1)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One more than the highest site.
    pub fn end(&self) -> usize {
        self.0.last().map_or(0, |word| self.0.len() * 64 - word.leading_zeros() as usize)
    }

    /// The sites, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let nonzero = |bits: u64| (bits != 0).then_some(bits);
            std::iter::successors(nonzero(word), move |bits| nonzero(bits & (bits - 1)))
                .map(move |bits| index * 64 + bits.trailing_zeros() as usize)
        })
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a | b)
    }

    pub fn intersect(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.iter().enumerate().all(|(index, word)| word & !other.word(index) == 0)
    }

    /// Every site with `by` added to its number. Those that fall below zero are dropped.
    pub fn shifted(&self, by: i32) -> Self {
        self.iter().filter_map(|site| site.checked_add_signed(by as isize)).collect()
    }

    /// The bits of the 64 sites from `64 * index`.
    pub fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    fn combine(&self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Self {
        let length = self.0.len().max(other.0.len());
        let mut words: SmallVec<_> = (0..length).map(|index| merge(self.word(index), other.word(index))).collect();
        while words.last() == Some(&0) {
            words.pop();
        }
        Self(words)
    }
}

impl FromIterator<usize> for SiteSet {
    fn from_iter<I: IntoIterator<Item = usize>>(sites: I) -> Self {
        let mut set = Self::default();
        sites.into_iter().for_each(|site| set.insert(site));
        set
    }
}
