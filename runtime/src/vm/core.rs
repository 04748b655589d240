//! Owns a machine's memory, and calls entries on it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use ludc_ir::{Entry, Fault, Source};

use super::interpret::{Interpreter, interpreter};

use crate::bytecode::Unit;
use crate::error::{MAX_MOVES, fault};
use crate::executable::ENTRIES;
use crate::memory::{Layout, Memory, MoveBuffer, Scratch, Script, random};

use crate::{Executable, Port, Position};

pub(crate) struct Core {
    executable: Arc<Executable>,
    interpreter: Interpreter,
    words: Vec<u64>,
    scratch: Scratch,
    /// The entries whose stretch of memory has been set up.
    installed: [bool; ENTRIES],
}

impl Core {
    pub fn new(executable: Arc<Executable>) -> Self {
        let layout = &executable.layout;
        let scratch = Scratch::new(layout);
        let (interpreter, words) = (interpreter(layout.set_words), layout.image.clone());
        let mut core = Self { executable, interpreter, words, scratch, installed: [false; ENTRIES] };
        core.seed(0);
        core.words[Layout::WORK_LEFT.index()] = core.executable.budget();
        core
    }

    pub fn executable(&self) -> &Arc<Executable> {
        &self.executable
    }

    pub fn seed(&mut self, seed: u64) {
        random::start(&mut self.words, random::seeded(seed));
    }

    pub fn force_dice(&mut self, faces: &[u32]) {
        for (die, forced) in self.words[self.executable.layout.dice.clone()].iter_mut().enumerate() {
            *forced = faces.get(die).map_or(u64::MAX, |&face| face.into());
        }
    }

    /// Gives the script that was in force.
    pub fn replace_script(&mut self, script: Option<Box<Script>>) -> Option<Box<Script>> {
        std::mem::replace(&mut self.scratch.script, script)
    }

    /// Gives every variable the value that it has before the game is set up.
    pub fn reset(&mut self) {
        let layout = &self.executable.layout;
        let variables = layout.position.start..layout.image.len();
        self.words[variables.clone()].copy_from_slice(&layout.image[variables]);
        self.scratch.history.load(&[]);
    }

    pub fn save_into(&self, position: &mut Position) {
        self.save_variables(position);
        position.history.clear();
        position.history.extend_from_slice(self.scratch.history.hashes());
    }

    #[inline]
    pub fn save_variables(&self, position: &mut Position) {
        let layout = &self.executable.layout;
        position.words.clear();
        position.words.extend_from_slice(&self.words[layout.position.clone()]);
        for list in &layout.lists {
            let length = self.words[list.index()] as usize;
            position.words.extend_from_slice(&self.words[list.index()..][..1 + length / 2]);
            // The rest of the last word is left over from earlier, and must not tell equal positions apart.
            position.words.extend((length % 2 == 1).then(|| self.words[list.index() + 1 + length / 2] & 0xffff_ffff));
        }
        position.saved_by = self.executable.identity;
    }

    pub fn load(&mut self, position: &Position) {
        self.load_variables(position);
        self.scratch.history.load(&position.history);
    }

    #[inline]
    pub fn load_variables(&mut self, position: &Position) {
        const FOREIGN: &str = "the position was saved from another game";
        let layout = &self.executable.layout;
        let (fixed, mut rest) = position.words.split_at_checked(layout.position.len()).expect(FOREIGN);
        assert!(position.saved_by.is(self.executable.identity) || self.executable.can_hold(fixed), "{FOREIGN}");
        self.words[layout.position.clone()].copy_from_slice(fixed);
        for list in &layout.lists {
            let length = rest.first().filter(|&&length| length <= layout.list_capacity as u64).expect(FOREIGN);
            let words = rest.split_off(..1 + length.div_ceil(2) as usize).expect(FOREIGN);
            self.words[list.index()..][..words.len()].copy_from_slice(words);
        }
        assert!(rest.is_empty(), "{FOREIGN}");
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// Gives a port the value that it has before the game is set up.
    pub fn reset_port(&mut self, port: &Port) {
        let layout = &self.executable.layout;
        assert!(port.owner.is(self.executable.identity), "the port is one of another executable");
        self.words[port.words.clone()].copy_from_slice(&layout.image[port.words.clone()]);
    }

    pub fn write_port(&mut self, port: &Port, numbers: &[i32]) {
        assert!(port.owner.is(self.executable.identity), "the port is one of another executable");
        let elements: &mut [i32] = bytemuck::cast_slice_mut(&mut self.words[port.words.clone()]);
        elements[..port.room].copy_from_slice(numbers);
    }

    /// The steps of work that have been counted since the last call that began a budget.
    pub fn work_done(&self) -> u64 {
        self.executable.budget().wrapping_sub(self.words[Layout::WORK_LEFT.index()])
    }

    /// Fills the buffer with the candidate moves, and counts them.
    pub fn generate(&mut self) -> Result<u64, Fault> {
        self.forget_moves();
        self.call(Entry::Moves, [])?;
        match self.words[Layout::MOVES.index()] {
            count @ ..=MAX_MOVES => Ok(count),
            _ => Err(fault(format!("a position has more than {MAX_MOVES} moves"), Source::default())),
        }
    }

    fn forget_moves(&mut self) {
        // SAFETY: only slots of the layout are used, and memory starts with the layout.
        MoveBuffer::clear(&mut unsafe { Memory::new(&mut self.words) });
    }

    /// The batches that [`generate`](Self::generate) made.
    pub fn batches(&self) -> &[u64] {
        self.scratch.moves.first(self.words[Layout::BATCHES.index()] as usize)
    }

    /// Missing arguments are zero, and spare ones are ignored.
    #[inline]
    pub fn call(&mut self, entry: Entry, args: impl IntoIterator<Item = i64>) -> Result<i64, Fault> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        self.call_unless(&NEVER, entry, args)
    }

    /// Like [`call`](Self::call), but a playout of a heavy game ends in a fault at its next move once `cancelled` is set.
    #[inline]
    pub fn call_unless(
        &mut self,
        cancelled: &AtomicBool,
        entry: Entry,
        args: impl IntoIterator<Item = i64>,
    ) -> Result<i64, Fault> {
        let code = self.executable.code(entry).map_err(Fault::clone)?;
        let (unit, root) = (&code.unit, &code.unit.functions[0]);
        if !std::mem::replace(&mut self.installed[entry as usize], true) {
            install(&mut self.words, unit);
        }
        // The guards of a position's moves share the budget of listing them.
        if entry != Entry::Allowed {
            self.words[Layout::WORK_LEFT.index()] = self.executable.budget();
        }
        let mut args = args.into_iter();
        root.params.iter().for_each(|param| self.words[param.index()] = args.next().unwrap_or(0) as u64);
        // SAFETY: the unit was made for this layout and is installed, and the interpreter was chosen for this layout
        // and this processor. Machine code finds the scratch through the addresses given here.
        let outcome = unsafe {
            let mut memory = Memory::new(&mut self.words);
            memory.put(Layout::BUFFER, self.scratch.moves.address().expose_provenance() as i64);
            memory.put(Layout::SCRATCH, (&raw mut self.scratch).expose_provenance() as i64);
            memory.put(Layout::CANCELLED, std::ptr::from_ref(cancelled).expose_provenance() as i64);
            match &code.native {
                Some(native) => native.run(unit, memory),
                None => (self.interpreter)(unit, 0, self.executable.layout.sites, memory, &mut self.scratch),
            }
        };
        match outcome {
            Ok(()) => Ok(self.words[root.result.index()] as i64),
            Err(fault) => {
                let fault = unit.faults[fault as usize].clone();
                self.unwind();
                Err(fault)
            }
        }
    }

    /// Forgets the calls that a fault cut short.
    #[cold]
    fn unwind(&mut self) {
        self.words[Layout::DEPTH.index()] = 0;
        self.scratch.stack.clear();
        self.scratch.returns.clear();
        self.forget_moves();
    }
}

#[cold]
fn install(words: &mut Vec<u64>, unit: &Unit) {
    let end = unit.base + unit.image.len();
    // A vector that is read from the end of a table may reach one word beyond it.
    words.resize((end + 1).max(words.len()), 0);
    words[unit.base..end].copy_from_slice(&unit.image);
}
