//! Legal moves as the generators give them: one template and a set of sites.
//!
//! A host that handles every move of every position, as one that fills a mask does, cannot afford a list of them.

use ludc_ir::MAX_ARGUMENTS;

use crate::Move;
use crate::memory::moves::{ARGUMENTS, HEADER, moves_with_site};
use crate::memory::{Cpu, Layout};

/// The legal moves of one position.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Batches {
    /// In the format of the buffer of moves.
    pub(crate) words: Vec<u64>,
    arguments: usize,
    stride: usize,
}

/// Unlike a derived one, its `clone_from` reuses the buffer.
impl Clone for Batches {
    fn clone(&self) -> Self {
        Self { words: self.words.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.words.clone_from(&source.words);
        (self.arguments, self.stride) = (source.arguments, source.stride);
    }
}

/// Moves that differ only by a site, which is added to some of their arguments.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    head: &'a [u64],
    /// A bit for each site.
    pub sites: &'a [u64],
}

/// Stands for one move of some [`Batches`], in far less room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handle {
    /// [`Move::key`]
    pub key: u32,
    /// Where its batch starts.
    start: u32,
    pub site: u32,
}

/// Odd numbers with no pattern: one for the effect, and one for each argument.
const KEY_FACTORS: [u32; 1 + MAX_ARGUMENTS] = {
    let (mut factors, mut at) = ([0x9e37_79b9_u32; 1 + MAX_ARGUMENTS], 1);
    while at < factors.len() {
        factors[at] = (factors[at - 1] ^ factors[at - 1] >> 15).wrapping_mul(0x85eb_ca6b) | 1;
        at += 1;
    }
    factors
};

impl Move {
    /// A hash, whose high bits are the best. It is linear, so the keys of a batch rise evenly with the site.
    #[inline]
    pub fn key(&self) -> u32 {
        let terms = self.as_call().zip(KEY_FACTORS).map(|(number, factor)| (number as u32).wrapping_mul(factor));
        terms.fold(0, u32::wrapping_add)
    }
}

impl Batches {
    #[inline]
    pub(crate) fn clear_for(&mut self, layout: &Layout) {
        self.words.clear();
        (self.arguments, self.stride) = (layout.arguments, layout.batch_words());
    }

    pub(crate) fn add_forced_pass(&mut self) {
        self.add(Move::FORCED_PASS);
    }

    /// Adds a batch of one move.
    pub(crate) fn add(&mut self, single: Move) {
        let start = self.words.len();
        self.words.resize(start + self.stride, 0);
        let (head, sites) = self.words[start..].split_at_mut(ARGUMENTS + self.arguments);
        head[HEADER] = single.effect.into();
        head[ARGUMENTS..].iter_mut().zip(single.arguments).for_each(|(word, argument)| *word = argument as u64);
        sites[0] = 1;
    }

    /// Keeps the moves that pass a test, and tells whether any did.
    pub(crate) fn retain<E>(&mut self, mut test: impl FnMut(Move) -> Result<bool, E>) -> Result<bool, E> {
        let mut has_any = false;
        for words in self.words.chunks_exact_mut(self.stride) {
            let (head, sites) = words.split_at_mut(ARGUMENTS + self.arguments);
            for (first, word) in (0..).step_by(64).zip(sites) {
                for bit in bits(*word) {
                    *word &= !(u64::from(!test(Batch { head, sites: &[] }.at(first + bit))?) << bit);
                }
                has_any |= *word != 0;
            }
        }
        Ok(has_any)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Batch<'_>> {
        let mut rest = &self.words[..];
        std::iter::from_fn(move || Some(Batch::new(rest.split_off(..self.stride.max(1))?, self.arguments)))
    }

    #[inline]
    fn with_starts(&self) -> impl Iterator<Item = (u32, Batch<'_>)> {
        (0..).step_by(self.stride.max(1)).zip(self.iter())
    }

    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Batch, Handle)) {
        for (start, batch) in self.with_starts() {
            let keys = batch.keys();
            batch.for_each_site(|site| visit(batch, Handle::new(keys, start, site as u32)));
        }
    }

    /// The move that a handle from these batches stands for.
    #[inline]
    pub fn get(&self, handle: Handle) -> Move {
        self.batch_of(handle).at(handle.site as usize)
    }

    #[inline]
    pub(crate) fn batch_of(&self, handle: Handle) -> Batch<'_> {
        Batch::new(&self.words[handle.start as usize..][..self.stride], self.arguments)
    }

    /// The move with so many before it.
    #[inline]
    pub fn nth(&self, index: usize) -> Option<Handle> {
        let mut left = index as u32;
        for (start, batch) in self.with_starts() {
            for (first, &word) in (0..).step_by(64).zip(batch.sites) {
                if left < word.count_ones() {
                    return Some(Handle::new(
                        batch.keys(),
                        start,
                        first + Cpu::detect().nth_bit(word, left.into()) as u32,
                    ));
                }
                left -= word.count_ones();
            }
        }
        None
    }

    /// The same move as one of other batches, if it is among these.
    #[inline]
    pub fn find(&self, like: Handle) -> Option<Handle> {
        let with_site = self.with_starts().filter(|(_, batch)| batch.contains(like.site as usize));
        with_site.map(|(start, batch)| Handle::new(batch.keys(), start, like.site)).find(|found| found.key == like.key)
    }

    /// Whether the move of a handle from any batches lies in the same place among these.
    #[inline(always)]
    pub(crate) fn has_in_same_place(&self, like: Handle) -> bool {
        if like.start as usize + self.stride > self.words.len() {
            return false;
        }
        let batch = self.batch_of(like);
        like.start.is_multiple_of(self.stride as u32)
            && batch.contains(like.site as usize)
            && Handle::new(batch.keys(), like.start, like.site) == like
    }

    /// Like [`find`](Self::find), even if another site stands for the move here.
    pub(crate) fn with_key(&self, like: Handle) -> Option<Handle> {
        let mut found = self.find(like);
        if found.is_none() {
            self.for_each(|_, handle| found = found.or((handle.key == like.key).then_some(handle)));
        }
        found
    }

    #[inline]
    pub fn remove(&mut self, handle: Handle) {
        let word = handle.start as usize + ARGUMENTS + self.arguments + handle.site as usize / 64;
        self.words[word] &= !(1 << (handle.site % 64));
    }
}

impl Handle {
    #[inline]
    fn new((first_key, step): (u32, u32), start: u32, site: u32) -> Self {
        Self { key: first_key.wrapping_add(step.wrapping_mul(site)), start, site }
    }
}

#[inline]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

impl<'a> Batch<'a> {
    #[inline]
    pub(crate) fn new(words: &'a [u64], arguments: usize) -> Self {
        let (head, sites) = words.split_at(ARGUMENTS + arguments);
        Self { head, sites }
    }

    #[inline]
    pub fn effect(self) -> u32 {
        self.head[HEADER] as u32
    }

    /// An argument's value for site zero, and what each further site adds to it.
    #[inline]
    pub fn argument(self, at: usize) -> (i64, i64) {
        (self.head.get(ARGUMENTS + at).map_or(0, |&base| base as i64), moves_with_site(self.head[HEADER], at))
    }

    /// The key of the move for site zero, and what each further site adds to it.
    #[inline]
    fn keys(self) -> (u32, u32) {
        let (mut first, mut step) = (self.effect().wrapping_mul(KEY_FACTORS[0]), 0_u32);
        for (at, (&base, factor)) in self.head[ARGUMENTS..].iter().zip(&KEY_FACTORS[1..]).enumerate() {
            first = first.wrapping_add(factor.wrapping_mul(base as u32));
            step = step.wrapping_add(factor * moves_with_site(self.head[HEADER], at) as u32);
        }
        (first, step)
    }

    #[inline]
    pub fn count(self) -> usize {
        self.sites.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn contains(self, site: usize) -> bool {
        self.sites.get(site / 64).is_some_and(|word| word >> (site % 64) & 1 == 1)
    }

    /// In ascending order.
    #[inline]
    pub fn for_each_site(self, mut visit: impl FnMut(usize)) {
        for (index, &word) in self.sites.iter().enumerate() {
            bits(word).for_each(|bit| visit(64 * index + bit));
        }
    }

    /// The move for one of the sites, as an entry takes it. That spares a copy of all the arguments that it lacks.
    #[inline(always)]
    pub(crate) fn call_at(self, site: usize) -> impl Iterator<Item = i64> + use<'a> {
        (0..=self.head.len() - ARGUMENTS).map(move |at| match at.checked_sub(1).map(|at| self.argument(at)) {
            None => self.effect().into(),
            Some((base, step)) => ((base + step * site as i64) as i32).into(),
        })
    }

    /// The move for one of the sites.
    #[inline]
    pub fn at(self, site: usize) -> Move {
        let mut arguments = [0; MAX_ARGUMENTS];
        for (at, (argument, &base)) in arguments.iter_mut().zip(&self.head[ARGUMENTS..]).enumerate() {
            *argument = (base as i64 + site as i64 * moves_with_site(self.head[HEADER], at)) as i32;
        }
        Move { effect: self.effect(), arguments }
    }
}
