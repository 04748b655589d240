//! Sets of sites in play: a fixed number of words, known when the runtime is compiled.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitXor, Sub};

use ludc_ir::SiteSet;

use super::Cpu;

/// The words that a set can have. Each width is another copy of the VM, so there are few: they fit 8x8, 11x11, 16x16,
/// 19x19, 32x32 and 64x64 sites.
pub(crate) const SET_WIDTHS: [usize; 6] = [1, 2, 4, 6, 16, 64];

/// The instance of a generic function for one of the [`SET_WIDTHS`].
macro_rules! for_width {
    ($words:expr, $function:ident) => {
        match $words {
            1 => $function::<1>,
            2 => $function::<2>,
            4 => $function::<4>,
            6 => $function::<6>,
            16 => $function::<16>,
            64 => $function::<64>,
            other => unreachable!("no set has {other} words"),
        }
    };
}
pub(crate) use for_width;

/// `a - b` is the sites of `a` that are not in `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Bits<const W: usize>(pub [u64; W]);

macro_rules! word_by_word {
    ($($name:ident :: $method:ident => |$a:ident, $b:ident| $word:expr;)*) => {$(
        impl<const W: usize> $name for Bits<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..W {
                    let ($a, $b) = (self.0[at], other.0[at]);
                    self.0[at] = $word;
                }
                self
            }
        }
    )*};
}
word_by_word! {
    BitOr::bitor => |a, b| a | b;
    BitAnd::bitand => |a, b| a & b;
    BitXor::bitxor => |a, b| a ^ b;
    Sub::sub => |a, b| a & !b;
}

impl<const W: usize> Bits<W> {
    pub const EMPTY: Self = Self([0; W]);

    pub fn of(sites: &SiteSet) -> Self {
        Self(from_fn(|at| sites.words().get(at).copied().unwrap_or(0)))
    }

    /// Empty if the site is out of range. Every word is worked out, because a wide read of a word that was just
    /// written alone would stall.
    #[inline(always)]
    pub fn single(site: usize) -> Self {
        let mut set = Self::EMPTY;
        for at in 0..W {
            set.0[at] = u64::from(site / 64 == at) << (site % 64);
        }
        set
    }

    #[inline(always)]
    pub fn contains(&self, site: usize) -> bool {
        self.0.get(site / 64).is_some_and(|word| word >> (site % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn insert(&mut self, site: usize) {
        self.0[site / 64 % W] |= 1 << (site % 64);
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The set if `keep` holds, else no sites, with no branch.
    #[inline(always)]
    pub fn only_if(self, keep: bool) -> Self {
        self & Self([u64::from(keep).wrapping_neg(); W])
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    fn occupied_words(&self) -> u64 {
        (0..W).fold(0, |mask, at| mask | u64::from(self.0[at] != 0) << at)
    }

    #[inline(always)]
    pub fn lowest(&self) -> Option<usize> {
        let at = self.occupied_words().trailing_zeros() as usize;
        self.0.get(at).map(|word| at * 64 + word.trailing_zeros() as usize)
    }

    /// Takes the lowest site out.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let site = self.lowest()?;
        let word = &mut self.0[site / 64 % W];
        *word &= word.wrapping_sub(1);
        Some(site)
    }

    /// The sites, in ascending order.
    #[inline(always)]
    pub fn sites(&self) -> Sites<'_, W> {
        Sites { set: self, words_left: self.occupied_words(), first: 0, word: 0 }
    }

    /// The site with `n` sites below it, or -1.
    #[inline(always)]
    pub fn nth(&self, n: i64, cpu: Cpu) -> i64 {
        let n = n as u64;
        let (mut index, mut before, mut total) = (0, 0, 0);
        for at in 0..W {
            (index, before) = select_unpredictable(total <= n, (at, total), (index, before));
            total += u64::from(self.0[at].count_ones());
        }
        if n < total { (index as u64 * 64 + cpu.nth_bit(self.0[index], n - before)) as i64 } else { -1 }
    }

    /// Every site with `by` added to its number.
    #[inline(always)]
    pub fn shifted(self, by: i32) -> Self {
        if W == 1 && by.unsigned_abs() < 64 {
            return Self([self.0[0] << by.max(0) >> (-by).max(0); W]);
        }
        let (whole, part) = ((by >> 6) as isize, by & 63);
        let mut moved = Self::EMPTY;
        let join = |high: u64, low: u64| high << part | low >> 1 >> (63 - part);
        let word = |at: isize| self.0.get(at as usize).copied().unwrap_or(0);
        // The first two arms are the usual ones, and know their words at compile time.
        match whole {
            0 => (0..W).for_each(|at| moved.0[at] = join(self.0[at], word(at as isize - 1))),
            -1 => (0..W).for_each(|at| moved.0[at] = join(word(at as isize + 1), self.0[at])),
            _ => (0..W).for_each(|at| moved.0[at] = join(word(at as isize - whole), word(at as isize - whole - 1))),
        }
        moved
    }

    /// All numbers up to the lowest site and that one too; all numbers if there is none.
    #[inline(always)]
    pub fn up_to_lowest(mut self) -> Self {
        let mut open = u64::MAX;
        for word in &mut self.0 {
            (*word, open) = ((*word ^ word.wrapping_sub(1)) & open, open & u64::from(*word == 0).wrapping_neg());
        }
        self
    }

    /// The highest site and all numbers above it; all numbers if there is none.
    #[inline(always)]
    pub fn down_to_highest(mut self) -> Self {
        let mut open = u64::MAX;
        for word in self.0.iter_mut().rev() {
            (*word, open) = (u64::MAX << (*word | 1).ilog2() & open, open & u64::from(*word == 0).wrapping_neg());
        }
        self
    }
}

pub(crate) struct Sites<'a, const W: usize> {
    set: &'a Bits<W>,
    words_left: u64,
    first: usize,
    word: u64,
}

impl<const W: usize> Iterator for Sites<'_, W> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.word == 0 {
            let at = self.words_left.trailing_zeros() as usize;
            (self.word, self.first) = (*self.set.0.get(at)?, at * 64);
            self.words_left &= self.words_left - 1;
        }
        let site = self.first + self.word.trailing_zeros() as usize;
        self.word &= self.word.wrapping_sub(1);
        Some(site)
    }
}
