//! Has code say which rule is running, so that another thread can sample that.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ludc_ir::{Expr, Source};

use super::Instr;
use super::lower::Lowering;

/// Where running code notes its rule.
#[derive(Clone, Default)]
pub struct Marker(Arc<AtomicU32>);

impl Marker {
    /// The rule that ran last. It is the default source while the engine does work of its own.
    pub fn running(&self) -> Source {
        Source(self.0.load(Relaxed))
    }

    pub(crate) fn set(&self, source: u32) {
        self.0.store(source, Relaxed);
    }

    #[cfg(feature = "jit")]
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
    }
}

/// What the marker is known to hold at the end of the code so far, and what it should.
#[derive(Default)]
pub(super) struct Marks {
    is_wanted: bool,
    noted: Option<Source>,
    current: Source,
}

impl Marks {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    /// The code that follows can be reached from elsewhere.
    pub fn forget(&mut self) {
        self.noted = None;
    }

    /// The mark to put before an instruction, if it needs one.
    pub fn before(&mut self, instr: Instr) -> Option<Instr> {
        let is_free = matches!(instr, Instr::Copy { .. } | Instr::Pin { .. } | Instr::Jump { .. });
        if !self.is_wanted || is_free {
            return None;
        }
        let is_noted = self.noted.replace(self.current) == Some(self.current);
        if matches!(instr, Instr::Call { .. } | Instr::Interpret { .. }) {
            self.forget();
        }
        (!is_noted).then_some(Instr::Mark { source: self.current.0 })
    }
}

impl Lowering<'_> {
    /// Counts what `lower` emits as the work of the rule that `expr` came from.
    pub fn attributed(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self)) {
        let outer = self.marks.current;
        self.marks.current = expr.source().unwrap_or(outer);
        lower(self);
        self.marks.current = outer;
    }
}
