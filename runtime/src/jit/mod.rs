//! Turns a unit of bytecode into machine code, with Cranelift.
//!
//! The code works on the same memory as the VM, and calls the same routines. Only the unit's own integers and sets
//! move to registers; the position stays in memory, so nothing has to be written back before a call.

mod control;
mod deposit;
mod integers;
mod moves;
mod recipes;
mod regions;
mod schedule;
mod sets;
mod translator;
mod vectors;

use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_codegen::ir::{AbiParam, types};
use cranelift_codegen::isa::OwnedTargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, ModuleError, ModuleReloc, default_libcall_names};

use crate::bytecode::Unit;
use crate::error::MAX_DEPTH;
use crate::memory::{Layout, Memory, has_quick_deposit};
use translator::Translator;

/// More instructions than this would take seconds to compile, so the VM runs them. A playout is cut down to its hot code
/// before it gets here.
const LONGEST_UNIT: usize = 120_000;
/// A unit of more instructions than this is compiled in a hurry.
const HURRIED_FROM: usize = 36_000;

/// Gives zero, or one more than the index of a fault.
type Entrance = unsafe extern "C" fn(Memory) -> u32;

/// The machine code of one unit. It holds the addresses of the unit's routines, so it must not outlive them.
pub(crate) struct Native {
    entrance: Entrance,
    /// The most stack that its own frames can take.
    stack_bytes: usize,
    _module: OwnedModule,
}

pub(crate) fn is_available() -> bool {
    static IS_AVAILABLE: OnceLock<bool> = OnceLock::new();
    *IS_AVAILABLE.get_or_init(|| processor(Effort::Hurried).is_some())
}

/// Whether the system lets this process make memory executable, which a sandbox may not.
pub(crate) fn is_allowed() -> bool {
    static IS_ALLOWED: OnceLock<bool> = OnceLock::new();
    let attempt = || {
        let mut module = OwnedModule::new(processor(Effort::Hurried)?);
        let signature = module.get().make_signature();
        let id = module.get().declare_anonymous_function(&signature).ok()?;
        module.get().define_function_bytes(id, 1, &[0], &[]).ok()?;
        module.get().finalize_definitions().ok()
    };
    *IS_ALLOWED.get_or_init(|| attempt().is_some())
}

/// How much of Cranelift's work is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Worse code, in a fraction of the time and memory.
    Hurried,
    /// Good code for the instructions in the order in which they are given.
    AsGiven,
    Optimising,
}

fn processor(effort: Effort) -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let choices = [
        ("opt_level", if effort == Effort::Optimising { "speed" } else { "none" }),
        ("regalloc_algorithm", if effort == Effort::Hurried { "single_pass" } else { "backtracking" }),
        // The passes hoist what pays. Hoisting everything only leaves too few registers.
        ("enable_licm", "false"),
        ("unwind_info", "false"),
        // A frame can span many pages. Windows must see them touched in order, and no system's guard page may be skipped.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
    ];
    choices.into_iter().try_for_each(|(name, value)| flags.set(name, value)).ok()?;
    cranelift_native::builder()
        .ok()?
        .finish(settings::Flags::new(flags))
        .ok()
        .filter(|isa| isa.pointer_type() == types::I64)
}

/// Cranelift's two halves, between which the instructions are [put in order](schedule).
struct Compiler {
    optimiser: Option<OwnedTargetIsa>,
    emitter: OwnedTargetIsa,
}

impl Compiler {
    fn compile(&self, context: &mut Context) -> Result<CompiledCode, Box<ModuleError>> {
        if let Some(optimiser) = &self.optimiser {
            context.optimize(&**optimiser, &mut Default::default()).map_err(ModuleError::from)?;
            schedule::schedule(&mut context.func);
        }
        context.compile(&*self.emitter, &mut Default::default()).map_err(ModuleError::from)?;
        Ok(context.take_compiled_code().expect("the function was just compiled"))
    }
}

impl Native {
    /// There is none if Cranelift refuses the unit, or the system gives no executable memory. The VM then runs it.
    pub fn compile(unit: &Unit, layout: &Layout, may_deposit: bool) -> Option<Self> {
        let functions = unit.native_functions();
        let instructions: usize = functions.iter().map(|&at| unit.native_code(&unit.functions[at]).count()).sum();
        // The code for a set has a part for each of its words.
        let compiler = match instructions * layout.sites.div_ceil(256).max(1) {
            ..HURRIED_FROM => {
                Compiler { optimiser: Some(processor(Effort::Optimising)?), emitter: processor(Effort::AsGiven)? }
            }
            HURRIED_FROM..LONGEST_UNIT => Compiler { optimiser: None, emitter: processor(Effort::Hurried)? },
            _ => return None,
        };
        let mut module = OwnedModule::new(compiler.emitter.clone());
        let (address, frames) =
            define(module.get(), &compiler, unit, &functions, layout, may_deposit && has_quick_deposit())
                .inspect_err(|error| debug_assert!(!matches!(**error, ModuleError::Compilation(_)), "{error:?}"))
                .ok()?;
        let recursion = if unit.is_recursive { MAX_DEPTH * frames.iter().max()? } else { 0 };
        // SAFETY: the function was declared with this signature, in the platform's own calling convention.
        let entrance = unsafe { std::mem::transmute::<*const u8, Entrance>(address) };
        Some(Self { entrance, stack_bytes: frames.iter().sum::<usize>() + recursion, _module: module })
    }

    /// An error is the index of one of the unit's faults.
    ///
    /// # Safety
    ///
    /// It was made from this unit. The memory holds the unit, and the addresses of a live scratch and its buffer of moves.
    #[inline]
    pub unsafe fn run(&self, unit: &Unit, mut memory: Memory) -> Result<(), u32> {
        /// Any thread has this much to spare, and the routines need no more.
        const SMALL_STACK: usize = 32 << 10;
        memory.put(Layout::UNIT, std::ptr::from_ref(unit).expose_provenance() as i64);
        // SAFETY: that is all that the code reaches.
        let run = || unsafe { (self.entrance)(memory) };
        let status = match self.stack_bytes {
            ..SMALL_STACK => run(),
            bytes => ludc_ir::with_stack_bytes(bytes + SMALL_STACK, run),
        };
        status.checked_sub(1).map_or(Ok(()), Err)
    }
}

/// A module that frees its machine code when it is dropped. The mutex only makes it `Sync`.
struct OwnedModule(Option<Mutex<JITModule>>);

impl OwnedModule {
    fn new(isa: OwnedTargetIsa) -> Self {
        Self(Some(Mutex::new(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))))
    }

    fn get(&mut self) -> &mut JITModule {
        self.0.as_mut().expect("it is taken only when dropped").get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: the code runs only through `Native::run`, which borrows the module.
            unsafe { module.into_inner().unwrap_or_else(PoisonError::into_inner).free_memory() };
        }
    }
}

/// Compiles the functions with these indexes. Gives the address of the unit's entry, and the bytes of each function's frame.
fn define(
    module: &mut JITModule,
    compiler: &Compiler,
    unit: &Unit,
    functions: &[usize],
    layout: &Layout,
    may_deposit: bool,
) -> Result<(*const u8, Vec<usize>), Box<ModuleError>> {
    /// The return address, and the frame pointer.
    const CALL_BYTES: usize = 16;
    let mut signature = module.make_signature();
    signature.params.push(AbiParam::new(types::I64));
    signature.returns.push(AbiParam::new(types::I32));
    let (mut ids, mut frames) = (Vec::new(), Vec::new());
    for _ in &unit.functions {
        ids.push(module.declare_anonymous_function(&signature)?);
    }
    let (mut context, mut workspace) = (module.make_context(), FunctionBuilderContext::new());
    for (function, id) in functions.iter().map(|&at| (&unit.functions[at], ids[at])) {
        let mut deposits = may_deposit;
        let (code, bytes) = loop {
            context.clear();
            context.func.signature = signature.clone();
            let callees = ids.iter().map(|&id| module.declare_func_in_func(id, &mut context.func)).collect();
            Translator::new(
                &mut context.func,
                &mut workspace,
                unit,
                layout,
                callees,
                deposits,
                compiler.optimiser.is_none(),
            )
            .function(function, module.target_config());
            let code = compiler.compile(&mut context)?;
            let mut bytes = code.code_buffer().to_vec();
            if !deposits || deposit::patch(&mut bytes, &code, &context.func) {
                break (code, bytes);
            }
            deposits = false;
        };
        frames.push(CALL_BYTES + code.buffer.frame_layout().map_or(0, |frame| frame.frame_to_fp_offset as usize));
        let relocations = code.buffer.relocs().iter();
        let relocations: Vec<_> = relocations.map(|at| ModuleReloc::from_mach_reloc(at, &context.func, id)).collect();
        module.define_function_bytes(id, 64, &bytes, &relocations)?;
    }
    module.finalize_definitions()?;
    Ok((module.get_finalized_function(ids[0]), frames))
}
