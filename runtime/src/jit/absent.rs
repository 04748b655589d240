//! Stands in for the JIT in a build that leaves it out.

use crate::bytecode::Unit;
use crate::memory::{Layout, Memory};

pub(crate) enum Native {}

pub(crate) fn is_available() -> bool {
    false
}

pub(crate) fn is_allowed() -> bool {
    false
}

impl Native {
    pub fn compile(_: &Unit, _: &Layout, _may_deposit: bool) -> Option<Self> {
        None
    }

    pub unsafe fn run(&self, _: &Unit, _: Memory) -> Result<(), u32> {
        match *self {}
    }
}
