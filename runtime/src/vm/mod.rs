//! The register VM.
//!
//! Nothing here checks a slot or a jump: the [`bytecode`](crate::bytecode) promises that they are in range, and
//! [`Core::call`], the only way in, makes sure that the memory of the unit is there.

mod core;
mod interpret;

pub(crate) use self::core::Core;
#[cfg(feature = "jit")]
pub(crate) use self::interpret::interpreter;
