//! A compiled game.

use std::fmt;
use std::sync::{Arc, Once};

use ludc_compiler::{Compilation, Rules, compile, guarded};
use ludc_grammar::{Code, Diagnostic, Node, OptionGroup, Origin, Selection, SourceMap};
use ludc_ir::{Entry, Fault, Program};
use ludc_passes::Level;
use ludc_runtime::Executable;

use crate::source::Source;
use crate::{Error, Problem, State};

/// What runs a game's rules. From one seed, both play the same games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Backend {
    /// Bytecode, which starts at once on any processor.
    Vm,
    /// Machine code, which takes longer to compile and then runs faster.
    Jit,
}

/// Which variant of a game to compile, and how.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) selection: Selection,
    pub(crate) backend: ludc_runtime::Backend,
    pub(crate) level: Level,
}

/// The game's own defaults, on the VM.
impl Default for Options {
    fn default() -> Self {
        Self { selection: Selection::default(), backend: ludc_runtime::Backend::Vm, level: Level::Full }
    }
}

impl Options {
    /// Chooses an item of one of the game's options, such as `Board Size/7x7`.
    #[must_use]
    pub fn option(mut self, item: impl Into<String>) -> Self {
        self.selection.options.push(item.into());
        self
    }

    /// Chooses one of the game's rulesets. An item chosen with [`option`](Self::option) overrides the ruleset's.
    #[must_use]
    pub fn ruleset(mut self, name: impl Into<String>) -> Self {
        self.selection.ruleset = Some(name.into());
        self
    }

    /// Supplies the text of a game that a `(match …)` names.
    #[must_use]
    pub fn subgame(mut self, text: impl Into<String>) -> Self {
        self.selection.subgames.push(text.into());
        self
    }

    /// Chooses what runs the rules.
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = match backend {
            Backend::Vm => ludc_runtime::Backend::Vm,
            Backend::Jit => ludc_runtime::Backend::Jit,
        };
        self
    }
}

/// A game's rules in the IR, with the way back to their text.
pub(crate) struct Lowered {
    pub source: Arc<Source>,
    pub map: SourceMap,
    pub rules: Rules,
    pub options: Vec<OptionGroup>,
    pub metadata: Vec<Node>,
    pub warnings: Vec<Problem>,
}

impl Lowered {
    pub fn new(source: Source, selection: &Selection) -> Result<Self, Error> {
        let compilation = compile(&source.text, &source.with_subgames(selection));
        Self::of(source, compilation)
    }

    pub fn of(source: Source, compilation: Compilation) -> Result<Self, Error> {
        let source = Arc::new(source);
        let problems = Problem::all(compilation.diagnostics, &source);
        match compilation.rules {
            Some(rules) => Ok(Self {
                rules: named_after(rules, &source),
                source,
                map: compilation.parsed.map,
                options: compilation.parsed.options,
                metadata: compilation.parsed.metadata,
                warnings: problems,
            }),
            None => Err(Error::Game(problems)),
        }
    }

    pub fn optimised(&self, level: Level) -> Program {
        let mut program = self.rules.program.clone();
        ludc_passes::optimise(&mut program, level);
        program
    }

    pub fn origin(&self, source: ludc_ir::Source) -> Option<Origin> {
        self.rules.origins.get(source.0 as usize).copied().filter(|&origin| origin != Origin::default())
    }

    /// The IR as text, with the start of the rule that each part came from.
    #[cfg(feature = "cli")]
    pub fn ir(&self, level: Level) -> String {
        self.optimised(level).text(&|source| Some(self.source.excerpt(self.map.in_game(self.origin(source)?), 60)))
    }

    pub fn error(&self, diagnostic: Diagnostic) -> Error {
        Error::Game(Problem::all(vec![diagnostic], &self.source))
    }

    /// A failure during play, at the rule that failed.
    pub fn fault(&self, fault: Fault) -> Error {
        let error = Diagnostic::error(Code::RuleFailed, fault.message);
        self.error(match self.origin(fault.source) {
            Some(origin) => error.at(&self.map, origin, "while running this"),
            None => error.at(&self.map, self.rules.whole, "while running these rules"),
        })
    }
}

/// A rulesheet gives itself no name, so it takes its file's.
fn named_after(mut rules: Rules, source: &Source) -> Rules {
    if rules.program.name.is_empty() {
        rules.program.name =
            std::path::Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    rules
}

/// The rules of one game, ready to play. A clone shares them.
#[derive(Clone)]
pub struct Game {
    pub(crate) lowered: Arc<Lowered>,
    pub(crate) executable: Arc<Executable>,
    pub(crate) selection: Selection,
    /// The optimised rules that the executable was assembled from.
    #[cfg(feature = "cli")]
    pub(crate) turns: Arc<[ludc_ir::Turn]>,
    prepared: Arc<Once>,
}

impl Game {
    /// Compiles the text of a `.lud` file with its default options.
    ///
    /// # Errors
    /// If the text has a mistake, or uses something that ludc cannot run.
    pub fn compile(text: &str) -> Result<Self, Error> {
        Self::compile_with(text, &Options::default())
    }

    /// Compiles one variant of the text of a `.lud` file.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile), and if the game lacks an option or the build lacks the back end.
    pub fn compile_with(text: &str, options: &Options) -> Result<Self, Error> {
        Self::from_source(Source::new("game", text), options)
    }

    pub(crate) fn from_source(source: Source, options: &Options) -> Result<Self, Error> {
        Self::from_lowered(Lowered::new(source, &options.selection)?, options)
    }

    pub(crate) fn from_lowered(lowered: Lowered, options: &Options) -> Result<Self, Error> {
        let build = || {
            let program = lowered.optimised(options.level);
            let turns = program.turns.clone();
            Executable::new(&ludc_passes::assemble(program, options.level), options.backend).map(|made| (made, turns))
        };
        match guarded(build).map_err(|bug| lowered.error(*bug))? {
            Ok((executable, _turns)) => Ok(Self {
                #[cfg(feature = "cli")]
                turns: _turns.into(),
                lowered: Arc::new(lowered),
                executable,
                selection: options.selection.clone(),
                prepared: Arc::new(Once::new()),
            }),
            Err(error @ ludc_runtime::Error::NoJit) => Err(Error::Backend(error.to_string())),
            Err(ludc_runtime::Error::Invalid(flaw)) => Err(lowered.error(ludc_compiler::bug(&flaw))),
            Err(error) => Err(lowered.error(Diagnostic::error(Code::LimitExceeded, error.to_string()))),
        }
    }

    /// The name that the game gives itself.
    pub fn name(&self) -> &str {
        &self.lowered.rules.program.name
    }

    /// How many players there are. They are numbered from 1.
    pub fn players(&self) -> usize {
        self.lowered.rules.program.players
    }

    /// What was doubtful in the text. `ludc check` looks for more.
    pub fn warnings(&self) -> &[Problem] {
        &self.lowered.warnings
    }

    /// The first position. `seed` decides every roll of the dice and every other chance.
    ///
    /// # Errors
    /// If the rules fail, as one that loops for ever does.
    pub fn start(&self, seed: u64) -> Result<State, Error> {
        let mut state = State::new(self, seed);
        state.restart()?;
        Ok(state)
    }

    /// Translates all that a move needs, so that the first move is as quick as any other.
    pub(crate) fn prepare_for_play(&self) {
        use Entry::{Agent, Allowed, Apply, Label, Moves, Observe, Standing, Start};
        self.prepared.call_once(|| {
            let entries = [Start, Agent, Moves, Allowed, Apply, Label, Standing, Observe];
            entries.into_iter().for_each(|entry| self.executable.prepare(entry));
        });
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Game").field("name", &self.name()).finish_non_exhaustive()
    }
}
