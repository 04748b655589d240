//! The VM's inner loop, compiled once for each width of set.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use ludc_ir::Binary;

use crate::bytecode::{Instr, Unit};
use crate::memory::{
    Array, Bits, Cpu, Layout, Memory, MoveBuffer, Scratch, Slot, for_width, random, with_wide_features,
};

/// Runs a unit from one instruction until it returns, given the number of sites. An error is the index of one of the unit's faults.
///
/// The memory must hold the unit, and sets must have the width that the interpreter was chosen for.
pub(crate) type Interpreter = unsafe fn(&Unit, usize, usize, Memory, &mut Scratch) -> Result<(), u32>;

pub(crate) fn interpreter(set_words: usize) -> Interpreter {
    if Cpu::detect().is_wide() { for_width!(set_words, run_wide) } else { for_width!(set_words, run_basic) }
}

unsafe fn run_basic<const W: usize>(
    unit: &Unit,
    start: usize,
    sites: usize,
    memory: Memory,
    scratch: &mut Scratch,
) -> Result<(), u32> {
    run::<W>(unit, start, sites as u64, memory, scratch, Cpu::BASIC)
}

with_wide_features! {
    unsafe fn run_wide<const W: usize>(
        unit: &Unit,
        start: usize,
        sites: usize,
        memory: Memory,
        scratch: &mut Scratch,
    ) -> Result<(), u32> {
        run::<W>(unit, start, sites as u64, memory, scratch, Cpu::WIDE)
    }
}

#[inline(always)]
fn run<const W: usize>(
    unit: &Unit,
    start: usize,
    sites: u64,
    mut m: Memory,
    scratch: &mut Scratch,
    cpu: Cpu,
) -> Result<(), u32> {
    let code = unit.code.as_ptr();
    let mut next = code.wrapping_add(start);
    let row = |array: Array, index: i64| array.start.plus((index as u64).min(array.len.into()) as usize * W);
    let writable_row = |array: Array, index: i64| -> Slot {
        if (index as u64) < array.len.into() { array.start.plus(index as usize * W) } else { Layout::SINK }
    };
    macro_rules! jump_if {
        ($test:expr, $to:expr) => {
            if $test {
                next = code.wrapping_add($to as usize);
                // Without this the jump becomes a conditional move, and every later instruction waits for the test.
                std::hint::black_box(());
            }
        };
    }
    loop {
        // SAFETY: jumps stay in the code, and every function ends in a return.
        let instr = unsafe { &*next };
        next = next.wrapping_add(1);
        match *instr {
            Instr::Copy { dst, a } => m.put(dst, m.int(a)),
            Instr::CopyWords { dst, a, words } => m.copy_words(dst, a, words as usize),
            Instr::Add { dst, a, b } => m.put(dst, Binary::Add.apply(m.int(a), m.int(b))),
            Instr::Binary { op, dst, a, b } => m.put(dst, op.apply(m.int(a), m.int(b))),
            Instr::Select { dst, test, a, b } => m.put(dst, select_unpredictable(m.int(test) != 0, m.int(a), m.int(b))),
            Instr::Random { dst, count } => {
                let count = m.int(count).max(0) as u64;
                let value = match &mut scratch.script {
                    None => random::below(&mut m, count),
                    Some(script) => script.below(m.reborrow(), count),
                };
                m.put(dst, value as i64);
            }
            Instr::Load { width, dst, array, index } => m.put(dst, m.element(array, width, m.int(index))),
            Instr::Store { width, array, index, a } => m.put_element(array, width, m.int(index), m.int(a)),
            Instr::Field { dst, a, first, length } => {
                m.put(dst, (m.int(a) as u64 >> first & u64::MAX >> (64 - length)) as i64);
            }
            Instr::Item { dst, list, index } => {
                m.put(dst, m.list(list).get(m.int(index) as usize).map_or(-1, |&item| item.into()));
            }

            Instr::CopySet { dst, a } => *m.set_mut::<W>(dst) = m.set(a),
            Instr::SelectSet { dst, test, a, b } => {
                *m.set_mut::<W>(dst) = m.set(select_unpredictable(m.int(test) != 0, a, b));
            }
            Instr::Union { dst, a, b } => *m.set_mut::<W>(dst) = m.set(a) | m.set(b),
            Instr::Intersect { dst, a, b } => *m.set_mut::<W>(dst) = m.set(a) & m.set(b),
            Instr::Without { dst, a, b } => *m.set_mut::<W>(dst) = m.set(a) - m.set(b),
            Instr::Shift { dst, a, b, by } => *m.set_mut::<W>(dst) = (m.set(a) & m.set(b)).shifted(by),
            Instr::Insert { dst, a, site } => *m.set_mut::<W>(dst) = m.set(a) | single(m.int(site), sites),
            Instr::Remove { dst, a, site } => *m.set_mut::<W>(dst) = m.set(a) - single(m.int(site), sites),
            Instr::LoadSet { dst, array, index } => *m.set_mut::<W>(dst) = m.set(row(array, m.int(index))),
            Instr::StoreSet { array, index, a } => *m.set_mut::<W>(writable_row(array, m.int(index))) = m.set(a),
            Instr::StoreSite { present, array, index, site } => {
                let (row, site) = (writable_row(array, m.int(index)), single(m.int(site), sites));
                *m.set_mut::<W>(row) = if present { m.set(row) | site } else { m.set(row) - site };
            }
            Instr::Contains { dst, a, site } => m.put(dst, m.set_ref::<W>(a).contains(m.int(site) as usize).into()),
            Instr::Meets { dst, a, b } => m.put(dst, (m.set::<W>(a) & m.set(b)).any().into()),
            Instr::Count { dst, a } => m.put(dst, m.set::<W>(a).count() as i64),
            Instr::Nth { dst, a, n } => m.put(dst, m.set_ref::<W>(a).nth(m.int(n), cpu)),

            Instr::Pin { .. } => {}
            Instr::Mark { source } => unit.marker.set(source),
            Instr::Jump { to } => next = code.wrapping_add(to as usize),
            Instr::JumpEq { a, b, to } => jump_if!(m.int(a) == m.int(b), to),
            Instr::JumpNe { a, b, to } => jump_if!(m.int(a) != m.int(b), to),
            Instr::JumpLt { a, b, to } => jump_if!(m.int(a) < m.int(b), to),
            Instr::JumpLe { a, b, to } => jump_if!(m.int(a) <= m.int(b), to),
            Instr::JumpContains { when, a, site, to } => {
                jump_if!(m.set_ref::<W>(a).contains(m.int(site) as usize) == when, to);
            }
            Instr::JumpMeets { when, a, b, to } => jump_if!((m.set::<W>(a) & m.set(b)).any() == when, to),
            Instr::NextSite { dst, rest, to } => {
                if let Some(site) = m.set_mut::<W>(rest).pop() {
                    m.put(dst, site as i64);
                    next = code.wrapping_add(to as usize);
                }
            }
            Instr::NextInt { counter, end, to } => {
                m.put(counter, m.int(counter) + 1);
                jump_if!(m.int(counter) < m.int(end), to);
            }
            Instr::Switch { index, switch } => {
                let cases = &unit.switches[switch as usize];
                next = code.wrapping_add(cases[(m.int(index) as usize).min(cases.len() - 1)] as usize);
            }
            Instr::Call { function } => {
                scratch.returns.push(((next.addr() - code.addr()) / size_of::<Instr>()) as u32);
                next = code.wrapping_add(unit.functions[function as usize].code.start);
            }
            Instr::Interpret { region } => scratch.returns.push(unit.regions[region as usize].code.end as u32),
            Instr::Return => match scratch.returns.pop() {
                Some(to) => next = code.wrapping_add(to as usize),
                None => return Ok(()),
            },
            Instr::Fault { fault } => return Err(fault),
            Instr::Check { a, low, high, fault } => {
                if !(low.into()..=high.into()).contains(&m.int(a)) {
                    return Err(fault);
                }
            }
            Instr::Spend { steps, fault } => {
                let left = m.int(Layout::WORK_LEFT) - i64::from(steps);
                m.put(Layout::WORK_LEFT, left);
                if left < 0 {
                    return Err(fault);
                }
            }
            Instr::StopIfCancelled { fault } => {
                let flag = std::ptr::with_exposed_provenance::<AtomicBool>(m.int(Layout::CANCELLED) as usize);
                // SAFETY: `Core::call_unless` puts the address there, and borrows the flag for the whole call.
                if unsafe { &*flag }.load(Relaxed) {
                    return Err(fault);
                }
            }
            Instr::Routine { dst, routine } => {
                let value = unit.routines[routine as usize].call(m.reborrow(), scratch);
                m.put(dst, value);
            }

            Instr::Emit { a, batch } => {
                let (sites, batch) = (m.set::<W>(a), &unit.batches[batch as usize]);
                if !scratch.moves.emit(&mut m, batch, sites) {
                    return Err(batch.overflow);
                }
            }
            Instr::ClearMoves => MoveBuffer::clear(&mut m),
            Instr::Draw { dst } => {
                let effect = scratch.moves.draw::<W>(&mut m, cpu);
                m.put(dst, effect);
            }
        }
    }
}

#[inline(always)]
fn single<const W: usize>(site: i64, sites: u64) -> Bits<W> {
    Bits::single(if (site as u64) < sites { site as usize } else { usize::MAX })
}
