//! Lowers the marks that bound how long a call can run. [`crate::budget`] decides where they go.

use ludc_ir::{Source, Type};

use super::Instr;
use super::lower::Lowering;
use crate::error::fault;
use crate::memory::Layout;

/// If no move can take more steps than this, even the longest playout is over in a moment.
const LIGHT_MOVE: u64 = 20_000;

impl Lowering<'_> {
    pub fn spend(&mut self, steps: u32, source: Source) {
        let fault =
            self.index_of(fault(format!("one move takes more than {} steps of work", self.target.budget), source));
        self.emit(Instr::Spend { steps, fault });
    }

    pub fn new_move(&mut self) {
        if self.is_charged {
            let budget = self.frame.int(self.target.budget as i64);
            self.copy(Type::Int, Layout::WORK_LEFT, budget);
        }
        if self.worst_case > LIGHT_MOVE {
            let fault = self.index_of(fault("the playout was cancelled", Source::default()));
            self.emit(Instr::StopIfCancelled { fault });
        }
    }
}
