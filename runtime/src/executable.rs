//! A program, ready to run.
//!
//! Each entry is translated when it is first called, so a game that is only checked or only listed never pays for its
//! playout loop.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ludc_ir::{Entry, Fault, Program, Var};

use crate::Position;
use crate::bytecode::{Layout, Linker, Unit};
use crate::error::{Error, fault};
use crate::jit::{self, Native};

pub(crate) const ENTRIES: usize = Entry::Tally as usize + 1;

/// What runs the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Starts at once, on any processor.
    Vm,
    /// Takes some milliseconds to compile, and is then several times as fast.
    Jit,
}

impl Backend {
    /// The JIT if this build and this processor have it, else the VM.
    pub fn fastest() -> Self {
        if jit::is_available() { Self::Jit } else { Self::Vm }
    }
}

/// The code and the tables of one game.
pub struct Executable {
    program: Program,
    backend: Backend,
    pub(crate) layout: Layout,
    /// Whether a move that was emitted may still be illegal.
    pub(crate) has_guards: bool,
    linker: Mutex<Linker>,
    entries: [OnceLock<Result<Code, Fault>>; ENTRIES],
}

/// One entry with its callees.
pub(crate) struct Code {
    /// If there is none, the VM runs the unit.
    pub native: Option<Native>,
    pub unit: Unit,
}

impl Executable {
    pub fn new(program: &Program, backend: Backend) -> Result<Arc<Self>, Error> {
        if backend == Backend::Jit && Backend::fastest() != Backend::Jit {
            return Err(Error::NoJit);
        }
        let layout = Layout::of(program)?;
        let guard = program.entry(Entry::Allowed).map(|id| &program.functions[id.0].body);
        Ok(Arc::new(Self {
            program: program.clone(),
            backend,
            has_guards: guard.is_some_and(|guard| guard.as_bool() != Some(true)),
            linker: Mutex::new(Linker::after(&layout)),
            layout,
            entries: Default::default(),
        }))
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// A position with these variables left blank, for comparing it with others. It must not be loaded.
    pub fn without(&self, position: &Position, vars: &[Var]) -> Position {
        let (mut position, fixed) = (position.clone(), &self.layout.position);
        for words in vars.iter().map(|&var| self.words_of(var)).filter(|words| fixed.contains(&words.start)) {
            position.words[words.start - fixed.start..words.end - fixed.start].fill(0);
        }
        position
    }

    /// Where a variable of the position or a port lies in memory. It has no words if the program never mentions it.
    pub fn words_of(&self, var: Var) -> Range<usize> {
        let slot = self.layout.globals.get(&var);
        slot.map_or(0..0, |slot| slot.index()..slot.index() + self.layout.words_of(&self.program.vars[var]))
    }

    /// Translates an entry now, so that its first call is as quick as any other. That call reports any failure.
    pub fn prepare(&self, entry: Entry) {
        let _ = self.code(entry);
    }

    #[inline]
    pub(crate) fn code(&self, entry: Entry) -> Result<&Code, &Fault> {
        self.entries[entry as usize].get_or_init(|| self.translate(entry)).as_ref()
    }

    fn translate(&self, entry: Entry) -> Result<Code, Fault> {
        let root = self.program.entry(entry).ok_or_else(|| fault(format!("the program has no {entry:?} entry")))?;
        // The other entries run too seldom to repay their compilation.
        let is_hot = matches!(
            entry,
            Entry::Moves
                | Entry::Allowed
                | Entry::Apply
                | Entry::Standing
                | Entry::Worth
                | Entry::Survey
                | Entry::Playouts
        );
        let backend = if is_hot && self.layout.set_words <= jit::WIDEST_SET { self.backend } else { Backend::Vm };
        let mut linker = self.linker.lock().unwrap_or_else(PoisonError::into_inner);
        let unit = linker.lower(&self.program, &self.layout, root, backend);
        let native = (backend == Backend::Jit && unit.code.len() <= jit::LONGEST_UNIT)
            .then(|| Native::compile(&unit, &self.layout))
            .transpose();
        Ok(Code { native: native.map_err(|why| fault(format!("the JIT failed, so use the VM: {why}")))?, unit })
    }
}

impl std::fmt::Debug for Executable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Executable").field("game", &self.program.name).field("backend", &self.backend).finish()
    }
}
