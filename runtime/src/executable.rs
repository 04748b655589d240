//! A program, ready to run.
//!
//! Each entry is translated when it is first called, so a game that is only checked or only listed never pays for its
//! playout loop.
//!
//! Neither back end checks its memory accesses, so nothing about a program is taken on trust. Its types and scopes are
//! verified, and for the JIT its sets are masked and its bounds confirmed from its own code.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ludc_ir::{Bounds, Class, Entry, Fault, Program, Source, Type, Var, ranges, with_stack_for_levels};

use crate::bytecode::{Linker, Marker, Target, Unit};
use crate::canonical::{Canoniser, Likeness};
use crate::error::{Error, MAX_WORK, fault};
use crate::jit::{self, Native};
use crate::memory::Layout;
use crate::position::Identity;
use crate::{Fingerprinter, Position, tuning};

pub(crate) const ENTRIES: usize = Entry::ALL.len();

/// What runs the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Backend {
    /// Starts at once, on any processor.
    Vm,
    /// Takes some milliseconds to compile, and is then several times as fast.
    Jit,
}

impl Backend {
    /// The JIT if this build and this processor have it and the system lets it run, else the VM.
    pub fn fastest() -> Self {
        if jit::is_available() && jit::is_allowed() { Self::Jit } else { Self::Vm }
    }
}

/// The code and the tables of one game.
pub struct Executable {
    program: Program,
    target: Target,
    pub(crate) identity: Identity,
    pub(crate) layout: Layout,
    /// Whether a move that was emitted may still be illegal.
    pub(crate) has_guards: bool,
    linker: Mutex<Linker>,
    entries: [OnceLock<Result<Code, Fault>>; ENTRIES],
}

/// Where a port lies in the memory of one executable's machines.
#[derive(Clone, Debug)]
pub struct Port {
    pub(crate) owner: Identity,
    pub(crate) words: Range<usize>,
    /// How many integers the host may write to it: none, unless it is an array of which the code assumes nothing.
    pub(crate) room: usize,
}

/// One entry with its callees.
pub(crate) struct Code {
    /// If there is none, the VM runs the unit.
    pub native: Option<Native>,
    pub unit: Unit,
}

impl Executable {
    /// If the system gives no executable memory, the VM takes the JIT's place.
    pub fn new(program: &Program, backend: Backend) -> Result<Arc<Self>, Error> {
        Self::with_budget(program, backend, MAX_WORK)
    }

    /// Like [`new`](Self::new), with so many steps of work for each move.
    pub fn with_budget(program: &Program, backend: Backend, budget: u64) -> Result<Arc<Self>, Error> {
        Self::build(program, Target { budget: budget.min(MAX_WORK), ..Target::of(backend) })
    }

    /// One on the VM that counts all of its [work](crate::Machine::work_done). Unlike a time, that is the same in every run.
    pub fn metered(program: &Program) -> Result<Arc<Self>, Error> {
        Self::build(program, Target { counts_all: true, ..Target::of(Backend::Vm) })
    }

    /// One whose code tells its [marker](Self::marker) which rule is running. That makes it a little slower.
    pub fn marked(program: &Program, backend: Backend) -> Result<Arc<Self>, Error> {
        Self::build(program, Target { marks_rules: true, ..Target::of(backend) })
    }

    fn build(program: &Program, target: Target) -> Result<Arc<Self>, Error> {
        if target.backend == Backend::Jit && !jit::is_available() {
            return Err(Error::NoJit);
        }
        let backend = if target.backend == Backend::Jit { Backend::fastest() } else { target.backend };
        let program = program.with_stack_for(|| trustworthy(program.clone(), backend))?;
        let layout = Layout::of(&program)?;
        let guard = program.entry(Entry::Allowed).map(|id| &program.functions[id.0].body);
        Ok(Arc::new(Self {
            target: Target { backend, ..target },
            identity: Identity::new(),
            has_guards: guard.is_some_and(|guard| guard.as_bool() != Some(true)),
            linker: Mutex::new(Linker::after(&layout)),
            layout,
            program,
            entries: Default::default(),
        }))
    }

    /// Where the code of an entry notes its rule, in a [marked](Self::marked) executable.
    pub fn marker(&self, entry: Entry) -> Result<Marker, Fault> {
        self.code(entry).map(|code| code.unit.marker.clone()).map_err(Fault::clone)
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn backend(&self) -> Backend {
        self.target.backend
    }

    #[inline]
    pub(crate) fn budget(&self) -> u64 {
        self.target.budget
    }

    /// Whether the words could be the variables of fixed size of one of this program's positions.
    pub(crate) fn can_hold(&self, words: &[u64]) -> bool {
        let start = self.layout.position.start;
        self.layout.fixed.iter().all(|&var| {
            let place = self.words_of(var);
            self.layout.can_hold(&self.program.vars[var], &words[place.start - start..place.end - start])
        })
    }

    /// A position with these variables left blank, for comparing it with others. It must not be loaded.
    pub fn without(&self, position: &Position, vars: &[Var]) -> Position {
        let mut position = position.clone();
        self.places_in_position(vars).for_each(|words| position.words[words].fill(0));
        position.saved_by = Identity::default();
        position
    }

    /// Hashes positions, but for these variables.
    pub fn fingerprinter(&self, left_out: &[Var]) -> Fingerprinter {
        self.fingerprinter_up_to(left_out, Likeness::default())
    }

    /// The same, and positions that are alike get one hash.
    pub fn fingerprinter_up_to(&self, left_out: &[Var], mut likeness: Likeness) -> Fingerprinter {
        likeness.moving.retain(|var| !left_out.contains(var));
        Fingerprinter::new(self.places_in_position(left_out).collect(), Canoniser::new(self, likeness))
    }

    /// Where those of the variables that have a fixed size lie in a saved position.
    pub(crate) fn places_in_position(&self, vars: &[Var]) -> impl Iterator<Item = Range<usize>> {
        let fixed = &self.layout.position;
        let places = vars.iter().map(|&var| self.words_of(var)).filter(|words| fixed.contains(&words.start));
        places.map(|words| words.start - fixed.start..words.end - fixed.start)
    }

    /// # Panics
    ///
    /// If the variable is no port.
    pub fn port(&self, var: Var) -> Port {
        assert_eq!(var.class, Class::Port);
        let (info, words) = (&self.program.vars[var], self.words_of(var));
        let takes_anything = var.ty == Type::Array && info.width == 4 && Bounds::INT.is_within(info.bounds);
        Port { owner: self.identity, room: if takes_anything && !words.is_empty() { info.len } else { 0 }, words }
    }

    /// Where a variable of the position or a port lies in memory. It has no words if the program never mentions it.
    fn words_of(&self, var: Var) -> Range<usize> {
        let slot = self.layout.globals.get(&var);
        slot.map_or(0..0, |slot| slot.index()..slot.index() + self.layout.words_of(&self.program.vars[var]))
    }

    /// Translates an entry now, so that its first call is as quick as any other. That call reports any failure.
    pub fn prepare(&self, entry: Entry) {
        let _ = self.code(entry);
    }

    #[inline]
    pub(crate) fn code(&self, entry: Entry) -> Result<&Code, &Fault> {
        self.entries[entry as usize]
            .get_or_init(|| with_stack_for_levels(self.program.depth(), || self.translate(entry)))
            .as_ref()
    }

    fn translate(&self, entry: Entry) -> Result<Code, Fault> {
        let root = self
            .program
            .entry(entry)
            .ok_or_else(|| fault(format!("the program has no {entry:?} entry"), Source::default()))?;
        // The other entries run too seldom to repay their compilation.
        let is_hot = matches!(
            entry,
            Entry::Moves
                | Entry::Allowed
                | Entry::Apply
                | Entry::Standing
                | Entry::Evaluate
                | Entry::Features
                | Entry::Agent
                | Entry::Guess
                | Entry::Survey
                | Entry::Playouts
                | Entry::Tally
        );
        let backend = if is_hot { self.backend() } else { Backend::Vm };
        let tuned =
            (backend == Backend::Jit && entry == Entry::Playouts).then(|| tuning::tuned_for_playouts(&self.program));
        let program = tuned.as_ref().unwrap_or(&self.program);
        let mut linker = self.linker.lock().unwrap_or_else(PoisonError::into_inner);
        let unit = linker.lower(program, &self.layout, root, Target { backend, ..self.target });
        let is_native = backend == Backend::Jit;
        // The second run of the tests, which checks the proofs, also covers the processors that have no quick PDEP.
        let may_deposit = !self.target.checks_proofs;
        let native = is_native.then(|| Native::compile(&unit, &self.layout, may_deposit)).flatten();
        Ok(Code { native, unit })
    }
}

/// The program, once all that the back end will rely on is known to hold.
fn trustworthy(mut program: Program, backend: Backend) -> Result<Program, Error> {
    ludc_ir::verify(&program).map_err(Error::Invalid)?;
    if backend == Backend::Jit {
        ludc_ir::add_missing_masks(&mut program);
        ranges::confirm(&mut program);
    }
    Ok(program)
}

impl std::fmt::Debug for Executable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Executable").field("game", &self.program.name).field("backend", &self.backend()).finish()
    }
}
