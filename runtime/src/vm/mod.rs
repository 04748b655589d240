//! The register VM, and the raw memory that it shares with the JIT.
//!
//! Nothing here checks a slot or a jump: the [`bytecode`](crate::bytecode) promises that they are in range, and
//! [`Core::call`], the only way in, makes sure that the memory of the unit is there.

mod core;
mod cpu;
mod interpret;
mod memory;
pub(crate) mod moves;
pub(crate) mod random;
mod routine;

pub(crate) use self::core::{Core, Scratch};
pub(crate) use cpu::Cpu;
#[cfg(feature = "jit")]
pub(crate) use cpu::has_quick_deposit;
pub(crate) use memory::Memory;
pub(crate) use routine::Routine;
