//! Plays compiled games: a register VM, and a JIT that turns the same bytecode into machine code.
//!
//! **Internal to ludc.** This API is not stable.
//!
//! The runtime knows no ludeme and no rule: turn order, playouts and tallies are all functions of the
//! [`Program`](ludc_ir::Program). It does no I/O. From one seed, both back ends play exactly the same games.
//!
//! An [`Executable`] is shared between threads, and each thread plays on a [`Machine`] of its own.

#![deny(unsafe_code)]
// The bytecode carries notes that only the JIT reads.
#![cfg_attr(not(feature = "jit"), allow(dead_code))]

mod batches;
mod budget;
mod bytecode;
mod canonical;
mod cursor;
mod error;
mod executable;
mod fingerprint;
mod intrinsics;
#[cfg_attr(not(feature = "jit"), path = "jit/absent.rs")]
#[allow(unsafe_code)]
mod jit;
mod lookahead;
mod machine;
#[allow(unsafe_code)]
mod memory;
mod position;
mod tuning;
#[allow(unsafe_code)]
mod vm;

pub use batches::{Batch, Batches, Handle};
pub use bytecode::Marker;
pub use canonical::Likeness;
pub use cursor::Cursor;
pub use error::{Error, MAX_WORK};
pub use executable::{Backend, Executable, Port};
pub use fingerprint::Fingerprinter;
pub use lookahead::Mark;
pub use ludc_ir::Fault;
pub use machine::{Machine, Totals, scrambled};
pub use memory::{Draw, MAX_DRAWS, MAX_OUTCOMES};
pub use position::{Move, Position};
