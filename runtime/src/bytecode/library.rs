//! Lowers the intrinsics, nearly all of them to calls of Rust functions.

use ludc_ir::{Expr, Intrinsic, Relation, SiteSet, Source, Table, Type};

use super::Instr;
use super::frame::Shape;
use super::lower::{Lowering, NOWHERE};
use crate::error::fault;
use crate::intrinsics::{self, CallSite, Routine, arrays, history, lists};
use crate::memory::{Array, Slot, Storage};

impl Lowering<'_> {
    /// Calls a routine, and leaves the integer that it returns in `dst`.
    pub fn routine(&mut self, dst: Slot, routine: Routine) {
        self.emit(Instr::Routine { dst, routine: self.unit.routines.len() as u32 });
        self.unit.routines.push(routine);
    }

    pub fn intrinsic(&mut self, intrinsic: &Intrinsic, args: &[Expr], dst: Slot) {
        let operands = self.all_operands(args);
        let capacity = self.layout.list_capacity;
        match (intrinsic, &operands[..]) {
            // A list starts with its length.
            (Intrinsic::Length, &[list]) => self.copy(Type::Int, dst, list),
            (Intrinsic::Item, &[list, index]) => self.emit(Instr::Item { dst, list, index }),
            (Intrinsic::Field, &[sites, ..]) => {
                let [first, length] = [1, 2].map(|at| args[at].as_int().expect("it has been verified") as usize);
                self.emit(Instr::Field {
                    dst,
                    a: sites.plus(first / 64),
                    first: (first % 64) as u8,
                    length: length as u8,
                });
            }
            (Intrinsic::Word(table), &[index]) => {
                let (array, proven) = (self.word_table(table), self.is_index(&args[0], table.0.len()));
                self.emit_proven(Instr::Load { width: 8, dst, array, index }, proven);
            }
            (Intrinsic::Find, &[list, value]) => self.routine(dst, lists::find(list, value)),
            (Intrinsic::Largest, &[list]) => self.routine(dst, lists::largest(list)),
            (Intrinsic::Cascade, &[a, b]) => self.routine(dst, lists::cascade(a, b)),
            (Intrinsic::Push, &[list, value]) => {
                let aside = "; the changes that a move makes in a loop may be queued in such a list";
                self.grow(lists::push(dst, list, value, capacity), self.source, aside);
            }
            (&Intrinsic::Append(source), &[list, value]) => {
                self.grow(lists::push(dst, list, value, capacity), source, "")
            }
            (Intrinsic::RemoveItem, &[list, index]) => self.routine(NOWHERE, lists::remove(dst, list, index, capacity)),
            (Intrinsic::ReplaceItem, &[list, index, value]) => {
                self.routine(NOWHERE, lists::replace(dst, list, index, value, capacity));
            }
            (Intrinsic::Merge, &[a, b]) => {
                let b = if b == dst { self.spare_copy(b) } else { b };
                self.grow(lists::merge(dst, a, b, capacity), self.source, "");
            }
            (Intrinsic::Hash, &[hash, list]) if args[1].ty() == Type::Ints => {
                self.routine(dst, lists::hash(hash, list))
            }
            (Intrinsic::Hash, &[hash, value]) => {
                let shape = args[1].as_var().map_or_else(|| self.shape(args[1].ty()), |var| self.shape_of(var));
                self.routine(dst, arrays::hash(hash, value, shape.words));
            }
            (Intrinsic::Remember, &[length, hash]) => self.routine(dst, history::remember(length, hash)),
            (Intrinsic::Seen, &[start, length, hash]) => self.routine(dst, history::seen(start, length, hash)),
            _ => {
                let routine = intrinsics::on_board(&mut CallSite {
                    intrinsic,
                    args,
                    operands: &operands,
                    dst,
                    layout: self.layout,
                    tables: self.tables,
                    reserve: &mut |words| self.frame.reserve(Shape { words, storage: Storage::Block }),
                });
                let is_scalar = matches!(intrinsic.signature().2, Type::Bool | Type::Int);
                self.routine(if is_scalar { dst } else { NOWHERE }, routine);
            }
        }
    }

    fn word_table(&mut self, table: &Table<Relation>) -> Array {
        let words: Vec<u64> = table.0.iter().chain([&SiteSet::default()]).map(|row| row.word(0)).collect();
        Array { start: self.frame.constant(&words), len: table.0.len() as u32 }
    }

    fn spare_copy(&mut self, list: Slot) -> Slot {
        let spare = self.temporary(Type::Ints);
        self.copy(Type::Ints, spare, list);
        spare
    }

    /// Calls a routine that adds to a list, and that returns whether there was room.
    fn grow(&mut self, routine: Routine, source: Source, aside: &str) {
        let (fitted, zero, end) = (self.temporary(Type::Bool), self.frame.int(0), self.label());
        self.routine(fitted, routine);
        self.emit(Instr::JumpNe { a: fitted, b: zero, to: end });
        self.fail(fault(format!("a list has more than {} items{aside}", self.layout.list_capacity), source));
        self.place(end);
    }
}
