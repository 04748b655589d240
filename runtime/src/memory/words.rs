//! Typed, unchecked access to a machine's words.

use std::marker::PhantomData;
use std::slice;

use super::{Array, Bits, Slot};

/// A machine's memory during one call. It is a bare pointer, so that machine code can pass it too.
#[repr(transparent)]
pub(crate) struct Memory<'a>(*mut u64, PhantomData<&'a mut [u64]>);

// SAFETY, for every method: `new` demands that each slot is in range for the type that it is used as, and the slices
// handed out borrow `self`, so they do not overlap a write.
impl<'a> Memory<'a> {
    /// # Safety
    ///
    /// The result may be used only with the slots of the layout and of units whose stretches lie within `words`, each
    /// as the type that it was made for.
    pub unsafe fn new(words: &'a mut [u64]) -> Self {
        Self(words.as_mut_ptr(), PhantomData)
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Memory<'_> {
        Memory(self.0, PhantomData)
    }

    #[inline(always)]
    fn at<T>(&self, slot: Slot) -> *mut T {
        unsafe { self.0.add(slot.index()).cast() }
    }

    #[inline(always)]
    pub fn int(&self, slot: Slot) -> i64 {
        unsafe { *self.at(slot) }
    }

    #[inline(always)]
    pub fn put(&mut self, slot: Slot, value: i64) {
        unsafe { *self.at(slot) = value }
    }

    #[inline(always)]
    pub fn word_mut(&mut self, slot: Slot) -> &mut u64 {
        unsafe { &mut *self.at(slot) }
    }

    #[inline(always)]
    pub fn set<const W: usize>(&self, slot: Slot) -> Bits<W> {
        *self.set_ref(slot)
    }

    /// A set that machine code may just have written a word at a time. One wide read of it would stall.
    #[inline(always)]
    pub fn operand<const W: usize>(&self, slot: Slot) -> Bits<W> {
        if W == 1 || W > 6 {
            return self.set(slot);
        }
        Bits(std::array::from_fn(|at| unsafe { self.at::<u64>(slot.plus(at)).read_volatile() }))
    }

    #[inline(always)]
    pub fn set_ref<const W: usize>(&self, slot: Slot) -> &Bits<W> {
        unsafe { &*self.at(slot) }
    }

    #[inline(always)]
    pub fn set_mut<const W: usize>(&mut self, slot: Slot) -> &mut Bits<W> {
        unsafe { &mut *self.at(slot) }
    }

    #[inline(always)]
    pub fn words(&self, slot: Slot, count: usize) -> &[u64] {
        unsafe { slice::from_raw_parts(self.at(slot), count) }
    }

    #[inline(always)]
    pub fn words_mut(&mut self, slot: Slot, count: usize) -> &mut [u64] {
        unsafe { slice::from_raw_parts_mut(self.at(slot), count) }
    }

    #[inline(always)]
    pub fn copy_words(&mut self, dst: Slot, source: Slot, count: usize) {
        unsafe { std::ptr::copy(self.at::<u64>(source), self.at(dst), count) }
    }

    #[inline(always)]
    pub fn list(&self, slot: Slot) -> &[i32] {
        unsafe { slice::from_raw_parts(self.at(slot.plus(1)), self.int(slot) as usize) }
    }

    /// All the room of a list, beyond its length too.
    #[inline(always)]
    pub fn list_room(&mut self, slot: Slot, capacity: usize) -> &mut [i32] {
        unsafe { slice::from_raw_parts_mut(self.at(slot.plus(1)), capacity) }
    }

    /// An index out of range reads the element after the last.
    #[inline(always)]
    pub fn element(&self, array: Array, width: u8, index: i64) -> i64 {
        let index = (index as u64).min(array.len.into()) as usize;
        unsafe {
            match width {
                1 => self.at::<i8>(array.start).add(index).read().into(),
                2 => self.at::<i16>(array.start).add(index).read().into(),
                4 => self.at::<i32>(array.start).add(index).read().into(),
                _ => self.at::<i64>(array.start).add(index).read(),
            }
        }
    }

    #[inline(always)]
    pub fn put_element(&mut self, array: Array, width: u8, index: i64, value: i64) {
        if (index as u64) < array.len.into() {
            unsafe {
                match width {
                    1 => self.at::<i8>(array.start).add(index as usize).write(value as i8),
                    2 => self.at::<i16>(array.start).add(index as usize).write(value as i16),
                    _ => self.at::<i32>(array.start).add(index as usize).write(value as i32),
                }
            }
        }
    }
}
