//! Which variant of a game to compile, and how to run it.

use ludc_grammar::Selection;
use ludc_passes::Level;

/// What runs a game's rules. From one seed, both play the same games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Backend {
    /// Bytecode, which starts at once on any processor.
    Vm,
    /// Machine code, which takes longer to compile and then runs faster.
    Jit,
}

impl Backend {
    pub(crate) fn for_runtime(self) -> ludc_runtime::Backend {
        match self {
            Self::Vm => ludc_runtime::Backend::Vm,
            Self::Jit => ludc_runtime::Backend::Jit,
        }
    }
}

/// The JIT if this build has one that can run here, and else the VM.
pub fn fastest_backend() -> Backend {
    match ludc_runtime::Backend::fastest() {
        ludc_runtime::Backend::Vm => Backend::Vm,
        ludc_runtime::Backend::Jit => Backend::Jit,
    }
}

/// All that decides how a text is compiled. [`Options`] is its public face.
#[derive(Clone, Debug)]
pub struct Settings {
    pub selection: Selection,
    pub backend: Backend,
    pub level: Level,
}

impl Default for Settings {
    fn default() -> Self {
        Self { selection: Selection::default(), backend: Backend::Vm, level: Level::Full }
    }
}

/// Which variant of a game to compile, and how. The default is the game's own defaults, on the VM.
#[derive(Clone, Debug, Default)]
pub struct Options(pub(crate) Settings);

impl Options {
    /// Chooses an item of one of the game's options, such as `Board Size/7x7`.
    #[must_use]
    pub fn option(mut self, item: impl Into<String>) -> Self {
        self.0.selection.options.push(item.into());
        self
    }

    /// Chooses one of the game's rulesets. An item chosen with [`option`](Self::option) overrides the ruleset's.
    #[must_use]
    pub fn ruleset(mut self, name: impl Into<String>) -> Self {
        self.0.selection.ruleset = Some(name.into());
        self
    }

    /// Supplies the text of a game that a `(match …)` names.
    #[must_use]
    pub fn subgame(mut self, text: impl Into<String>) -> Self {
        self.0.selection.subgames.push(text.into());
        self
    }

    /// Chooses what runs the rules.
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.0.backend = backend;
        self
    }
}
