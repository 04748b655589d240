//! Lowers the adding of moves to the buffer.

use ludc_ir::{Expr, Op, SiteSet, Type};

use super::Instr;
use super::lower::Lowering;
use crate::error::{MAX_BATCHES, fault};
use crate::memory::{Batch, Slot};

impl Lowering<'_> {
    /// `sites` is a set or a word.
    pub fn batch(&mut self, effect: u32, moving: u32, sites: &Expr, arguments: &[Expr]) -> Instr {
        let (mut a, mut most_sites) = (self.lasting(sites, arguments), most_sites(sites).min(self.layout.sites));
        if sites.ty() == Type::Int {
            (a, most_sites) = (self.word_as_set(a), 64);
        }
        let mut arguments = self.all_operands(arguments);
        arguments.resize(self.layout.arguments, self.frame.int(0));
        let overflow = fault(format!("a position has more than {MAX_BATCHES} batches of moves"), self.source);
        let (header, overflow) = (u64::from(effect) | u64::from(moving) << 32, self.index_of(overflow));
        self.unit.batches.push(Batch { header, arguments, most_sites, overflow });
        Instr::Emit { a, batch: self.unit.batches.len() as u32 - 1 }
    }

    /// The buffer only counts and picks the members of a set, so they need not be sites.
    fn word_as_set(&mut self, word: Slot) -> Slot {
        let set = self.fresh(&Expr::no_sites());
        self.emit(Instr::Copy { dst: set, a: word });
        set
    }
}

fn most_sites(sites: &Expr) -> usize {
    match sites.parts() {
        (Op::Sites(sites), _) => sites.len(),
        (Op::Row(table), _) => table.0.iter().map(SiteSet::len).max().unwrap_or(0),
        (Op::Intersect, [a, b]) => most_sites(a).min(most_sites(b)),
        (Op::Without | Op::Keep(_), [sites, ..]) => most_sites(sites),
        (Op::If | Op::Select, [_, a, b]) => most_sites(a).max(most_sites(b)),
        _ => usize::MAX,
    }
}
