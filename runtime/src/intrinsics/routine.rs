//! A Rust closure that both back ends can call, so that a new intrinsic needs no change to either.

use super::Recipe;
use crate::memory::{Cpu, Memory, Scratch, Slot, with_wide_features};

/// Takes the address of the closure.
pub(crate) type Entrance = unsafe extern "C" fn(*const (), Memory, &mut Scratch) -> i64;

pub(crate) struct Routine {
    pub entrance: Entrance,
    closure: Box<dyn Send + Sync>,
    /// The integers and sets that it reads, which the JIT must first put in memory.
    pub reads: Vec<Slot>,
    /// The set that it writes, if any, which the JIT must then fetch.
    pub writes: Option<Slot>,
    /// How the JIT can do the same without a call.
    pub recipe: Option<Recipe>,
}

impl Routine {
    /// The closure should be `#[inline(always)]`, or it is not compiled with the processor's wider instructions.
    pub fn new<F>(reads: &[Slot], closure: F) -> Self
    where
        F: Fn(Memory, &mut Scratch, Cpu) -> i64 + Send + Sync + 'static,
    {
        let entrance = if Cpu::detect().is_wide() { enter_wide::<F> } else { enter::<F> };
        Self { entrance, closure: Box::new(closure), reads: reads.to_vec(), writes: None, recipe: None }
    }

    /// A routine that has no use for wider instructions, and so is compiled only once.
    pub fn plain<F>(reads: &[Slot], closure: F) -> Self
    where
        F: Fn(Memory, &mut Scratch, Cpu) -> i64 + Send + Sync + 'static,
    {
        Self { entrance: enter::<F>, closure: Box::new(closure), reads: reads.to_vec(), writes: None, recipe: None }
    }

    pub fn or_inline(self, recipe: Option<Recipe>) -> Self {
        Self { recipe, ..self }
    }

    pub fn writing(self, set: Slot) -> Self {
        Self { writes: Some(set), ..self }
    }

    pub fn closure(&self) -> *const () {
        std::ptr::from_ref(&*self.closure).cast()
    }

    #[inline(always)]
    pub fn call(&self, memory: Memory, scratch: &mut Scratch) -> i64 {
        // SAFETY: the entrance was chosen for the type of this closure, and for this processor.
        unsafe { (self.entrance)(self.closure(), memory, scratch) }
    }
}

/// # Safety
///
/// `closure` points to an `F`.
unsafe extern "C" fn enter<F>(closure: *const (), memory: Memory, scratch: &mut Scratch) -> i64
where
    F: Fn(Memory, &mut Scratch, Cpu) -> i64,
{
    unsafe { (*closure.cast::<F>())(memory, scratch, Cpu::BASIC) }
}

with_wide_features! {
    /// # Safety
    ///
    /// `closure` points to an `F`, and the processor is wide.
    unsafe extern "C" fn enter_wide<F>(closure: *const (), memory: Memory, scratch: &mut Scratch) -> i64
    where
        F: Fn(Memory, &mut Scratch, Cpu) -> i64,
    {
        unsafe { (*closure.cast::<F>())(memory, scratch, Cpu::WIDE) }
    }
}
