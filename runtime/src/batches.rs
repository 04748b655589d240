//! Legal moves as the generators give them: one template and a set of sites.
//!
//! A host that handles every move of every position, as one that fills a mask does, cannot afford a list of them.

use ludc_ir::MAX_ARGUMENTS;

use crate::Move;
use crate::memory::Layout;
use crate::memory::moves::{ARGUMENTS, HEADER, moves_with_site};

/// The legal moves of one position.
#[derive(Clone, Debug, Default)]
pub struct Batches {
    /// In the format of the buffer of moves.
    pub(crate) words: Vec<u64>,
    arguments: usize,
    stride: usize,
}

/// Moves that differ only by a site, which is added to some of their arguments.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    head: &'a [u64],
    /// A bit for each site.
    pub sites: &'a [u64],
}

impl Batches {
    pub(crate) fn clear_for(&mut self, layout: &Layout) {
        self.words.clear();
        (self.arguments, self.stride) = (layout.arguments, layout.batch_words());
    }

    pub(crate) fn add_forced_pass(&mut self) {
        let start = self.words.len();
        self.words.resize(start + self.stride, 0);
        self.words[start + ARGUMENTS + self.arguments] = 1;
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
