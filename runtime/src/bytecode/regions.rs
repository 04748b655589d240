//! Lowers the code that machine code leaves to the VM.

use ludc_ir::{Expr, Type, Var, VarSet};

use super::lower::{Lowering, NOWHERE};
use super::{Instr, Region};
use crate::memory::Slot;

impl Lowering<'_> {
    pub fn interpreted(&mut self, body: &Expr, dst: Slot) {
        let slots =
            |vars: &VarSet| -> Vec<Slot> { vars.iter().filter_map(|var| self.bindings.get(&var).copied()).collect() };
        // What it may write, it may also leave as it was.
        let (inputs, mut outputs) = ([slots(body.reads()), slots(body.writes())].concat(), slots(body.writes()));
        let result = if body.ty() == Type::Unit { NOWHERE } else { self.temporary(body.ty()) };
        outputs.push(result);
        self.unit.has_moves_in_regions |= body.writes().contains(Var::MOVES);

        let region = self.unit.regions.len();
        self.unit.regions.push(Region::default());
        self.emit(Instr::Interpret { region: region as u32 });
        let start = self.unit.code.len();
        // The VM writes every word of a set, and machine code relies on the spare words of its own slots staying zero.
        self.frame.swap_pools();
        self.briefly(|this| this.scoped(|this| this.compute(body, result)));
        self.frame.swap_pools();
        self.emit(Instr::Return);
        self.unit.regions[region] = Region { code: start..self.unit.code.len(), inputs, outputs };
        self.copy(body.ty(), dst, result);
    }
}
