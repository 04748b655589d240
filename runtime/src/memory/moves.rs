//! The buffer of moves: batches of one template and a set of sites.
//!
//! Each batch is [`Layout::batch_words`] long and starts with the number of moves before it, so a draw finds its batch
//! by halving, with no branch to mispredict. The JIT writes and reads the same format inline. In a playout it also keeps
//! an index before the batches, which gives the batch of each move with one load.

use std::mem::MaybeUninit;

use ludc_ir::Binary;

use super::{Bits, Cpu, Layout, Memory, Slot, random};
use crate::error::MAX_BATCHES;

/// The words of a batch that come before its sites.
pub(crate) const MOVES_BEFORE: usize = 0;
pub(crate) const HEADER: usize = 1;
pub(crate) const ARGUMENTS: usize = 2;

/// The bytes of the index. The last few only take the writes that run over.
pub(crate) const INDEX_BYTES: usize = 4096;
const INDEX_WORDS: usize = INDEX_BYTES / 8;

/// What the moves of one `Emit` instruction have in common.
pub(crate) struct Batch {
    /// The effect in the low half; in the high half, a bit for each argument that has the site added to it.
    pub header: u64,
    /// As many as [`Layout::arguments`].
    pub arguments: Vec<Slot>,
    /// The most sites that it can have.
    pub most_sites: usize,
    /// The fault if the buffer of moves is full.
    pub overflow: u32,
}

pub(crate) struct MoveBuffer {
    /// Never cleared, so only the pages that a game reaches are ever touched.
    words: Box<[MaybeUninit<u64>]>,
    arguments: usize,
    stride: usize,
}

impl MoveBuffer {
    pub fn new(layout: &Layout) -> Self {
        // A batch is written before it is known to be empty or one too many, so there is room for one more.
        let stride = layout.batch_words();
        let words = Box::new_uninit_slice(INDEX_WORDS + (MAX_BATCHES + 1) * stride);
        Self { words, arguments: layout.arguments, stride }
    }

    /// Where the first batch lies.
    #[inline(always)]
    pub fn address(&mut self) -> *mut u64 {
        self.words.as_mut_ptr().wrapping_add(INDEX_WORDS).cast()
    }

    /// `index` is below [`Layout::BATCHES`].
    #[inline(always)]
    fn batch(&mut self, index: usize) -> &mut [u64] {
        // SAFETY: every batch that has been counted lies in the buffer, and was written in full.
        unsafe { std::slice::from_raw_parts_mut(self.address().add(index * self.stride), self.stride) }
    }

    #[inline(always)]
    pub fn clear(memory: &mut Memory) {
        [Layout::BATCHES, Layout::MOVES, Layout::DRAWN_BATCH].into_iter().for_each(|slot| memory.put(slot, 0));
    }

    /// Tells whether there was room.
    #[inline(always)]
    pub fn emit<const W: usize>(&mut self, memory: &mut Memory, batch: &Batch, sites: Bits<W>) -> bool {
        let (index, before, count) = (memory.int(Layout::BATCHES) as usize, memory.int(Layout::MOVES), sites.count());
        if index > MAX_BATCHES {
            return false;
        }
        // SAFETY: there is room for this index, and the batch has as many arguments as the stride allows for.
        unsafe {
            let words = self.address().add(index * self.stride);
            words.add(MOVES_BEFORE).write(before as u64);
            words.add(HEADER).write(batch.header);
            for (at, &argument) in batch.arguments.iter().enumerate() {
                words.add(ARGUMENTS + at).write(memory.int(argument) as u64);
            }
            words.add(ARGUMENTS + self.arguments).cast::<Bits<W>>().write(sites);
        }
        let batches = index + usize::from(count != 0);
        memory.put(Layout::BATCHES, batches as i64);
        memory.put(Layout::MOVES, before + count as i64);
        batches <= MAX_BATCHES
    }

    /// Gives the effect of a random move, or -1.
    #[inline(always)]
    pub fn draw<const W: usize>(&mut self, memory: &mut Memory, cpu: Cpu) -> i64 {
        let batches = memory.int(Layout::BATCHES) as usize;
        if let Some(drawn) = (memory.int(Layout::DRAWN_BATCH) as usize).checked_sub(1) {
            self.remove(drawn, memory.int(Layout::DRAWN_SITE) as usize, batches);
            *memory.word_mut(Layout::MOVES) -= 1;
            memory.put(Layout::DRAWN_BATCH, 0);
        }
        let moves = memory.int(Layout::MOVES) as u64;
        if moves == 0 {
            return -1;
        }
        let chosen = random::below(memory, moves);
        let (mut index, mut span) = (0, batches);
        while span > 1 {
            let middle = index + span / 2;
            index = std::hint::select_unpredictable(self.batch(middle)[MOVES_BEFORE] <= chosen, middle, index);
            span -= span / 2;
        }
        let (head, sites) = self.batch(index).split_last_chunk::<W>().expect("a batch ends with its sites");
        let site = Bits(*sites).nth((chosen - head[MOVES_BEFORE]) as i64, cpu);
        for (at, &argument) in head[ARGUMENTS..].iter().enumerate() {
            let value = Binary::Add.apply(argument as i64, site * moves_with_site(head[HEADER], at));
            memory.put(Layout::DRAWN.plus(at), value);
        }
        memory.put(Layout::DRAWN_BATCH, index as i64 + 1);
        memory.put(Layout::DRAWN_SITE, site);
        (head[HEADER] as u32).into()
    }

    /// Takes one move out of the first `batches`.
    pub fn remove(&mut self, index: usize, site: usize, batches: usize) {
        let word = ARGUMENTS + self.arguments + site / 64;
        self.batch(index)[word] &= !(1 << (site % 64));
        (index + 1..batches).for_each(|later| self.batch(later)[MOVES_BEFORE] -= 1);
    }

    /// The words of the first `batches`, which is at most [`Layout::BATCHES`].
    #[inline]
    pub fn first(&self, batches: usize) -> &[u64] {
        // SAFETY: every batch that has been counted was written in full.
        unsafe { self.words[INDEX_WORDS..][..batches * self.stride].assume_init_ref() }
    }
}

/// One if the site is added to this argument, else zero.
#[inline(always)]
pub(crate) fn moves_with_site(header: u64, argument: usize) -> i64 {
    (header >> (32 + argument) & 1) as i64
}

/// Draws a move for machine code. It is safe to call wherever the VM could draw one.
#[cfg(feature = "jit")]
pub(crate) fn drawer(set_words: usize) -> unsafe extern "C" fn(Memory, &mut super::Scratch) -> i64 {
    use super::for_width;

    unsafe extern "C" fn basic<const W: usize>(mut memory: Memory, scratch: &mut super::Scratch) -> i64 {
        scratch.moves.draw::<W>(&mut memory, Cpu::BASIC)
    }
    super::cpu::with_wide_features! {
        unsafe extern "C" fn wide<const W: usize>(mut memory: Memory, scratch: &mut super::Scratch) -> i64 {
            scratch.moves.draw::<W>(&mut memory, Cpu::WIDE)
        }
    }
    if Cpu::detect().is_wide() { for_width!(set_words, wide) } else { for_width!(set_words, basic) }
}
