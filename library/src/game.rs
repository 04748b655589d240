//! A compiled game.

use std::fmt;
use std::sync::{Arc, Mutex, Once, OnceLock};

use ludc_compiler::guarded;
use ludc_grammar::{Code, Diagnostic, Selection};
use ludc_ir::{Entry, Function, Op, Var};
use ludc_runtime::{Executable, Machine};

use crate::concepts::Concepts;
use crate::extent::Extent;
use crate::internals::StateInternals;
use crate::narration::Script;
use crate::study::Studies;
use crate::svg::Looks;
use crate::trace::Traced;
use crate::{Error, Fate, Lowered, Options, Problem, Settings, Source, State};

/// The rules of one game, ready to play. A clone shares them.
#[derive(Clone)]
pub struct Game {
    pub(crate) lowered: Arc<Lowered>,
    pub(crate) executable: Arc<Executable>,
    pub(crate) selection: Selection,
    /// The optimised rules that the executable was assembled from.
    pub(crate) turns: Arc<[ludc_ir::Turn]>,
    pub(crate) studies: Arc<Studies>,
    /// What the page says of the game.
    pub(crate) script: Arc<OnceLock<Option<Script>>>,
    /// The copy that explains its moves, once one has been asked about.
    pub(crate) traced: Arc<OnceLock<Option<Traced>>>,
    pub(crate) rules_text: Arc<OnceLock<String>>,
    prepared: Arc<Once>,
    leftovers: Arc<OnceLock<Vec<Var>>>,
    irrelevant: Arc<OnceLock<Vec<Var>>>,
    /// Machines that short runs of playouts have finished with. A new one costs more than many playouts.
    pub(crate) spare_machines: Arc<Mutex<Vec<Machine>>>,
    pub(crate) looks: Arc<Looks>,
    pub(crate) extent: Arc<OnceLock<Extent>>,
    pub(crate) concepts: Arc<OnceLock<Concepts>>,
    /// The copy that takes its chance from the host, or why there can be none.
    pub(crate) scripted: Arc<OnceLock<Result<Arc<Executable>, String>>>,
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
        Self::from_source(Source::new("game", text), &options.0)
    }

    pub(crate) fn from_lowered(lowered: Lowered, settings: &Settings) -> Result<Self, Error> {
        Self::build(lowered, settings, Executable::new)
    }

    pub(crate) fn build(
        lowered: Lowered,
        settings: &Settings,
        executable_of: fn(&ludc_ir::Program, ludc_runtime::Backend) -> Result<Arc<Executable>, ludc_runtime::Error>,
    ) -> Result<Self, Error> {
        let build = || {
            let program = lowered.optimised(settings.level);
            let turns = program.turns.clone();
            executable_of(&ludc_passes::assemble(program, settings.level), settings.backend.for_runtime())
                .map(|made| (made, turns))
        };
        match guarded(build).map_err(|bug| lowered.error(*bug))? {
            Ok((executable, turns)) => Ok(Self {
                turns: turns.into(),
                studies: Arc::default(),
                script: Arc::default(),
                rules_text: Arc::default(),
                traced: Arc::default(),
                lowered: Arc::new(lowered),
                executable,
                selection: settings.selection.clone(),
                prepared: Arc::new(Once::new()),
                leftovers: Arc::default(),
                irrelevant: Arc::default(),
                spare_machines: Arc::default(),
                looks: Arc::default(),
                extent: Arc::default(),
                concepts: Arc::default(),
                scripted: Arc::default(),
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
        self.start_with_faces(seed, None)
    }

    /// The variables that do not tell positions apart.
    pub(crate) fn leftovers(&self) -> &[Var] {
        self.leftovers.get_or_init(|| ludc_passes::leftovers(self.executable.program()))
    }

    /// The variables that have no bearing on play from now on, though they may be shown.
    pub(crate) fn irrelevant_to_play(&self) -> &[Var] {
        self.irrelevant.get_or_init(|| ludc_passes::irrelevant_to_play(self.executable.program()))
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

/// The methods of [`Game`] that are not public.
#[doc(hidden)]
pub trait GameInternals {
    fn from_source(source: Source, settings: &Settings) -> Result<Game, Error>;
    fn lowered(&self) -> &Lowered;
    /// The variant that it was compiled as.
    fn selection(&self) -> &Selection;
    /// Whether the rules keep anything from a player.
    fn has_secrets(&self) -> bool;
    fn has_chance_besides_dice(&self) -> bool;
    /// The first position, after [`StateInternals::force_dice`].
    fn start_with_faces(&self, seed: u64, faces: Option<&[u32]>) -> Result<State, Error>;
    /// The first position, with [`StateInternals::fates`].
    fn start_with_fates(&self, seed: u64, fates: &[Fate]) -> Result<State, Error>;
}

impl GameInternals for Game {
    fn from_source(source: Source, settings: &Settings) -> Result<Self, Error> {
        Self::from_lowered(Lowered::new(source, &settings.selection)?, settings)
    }

    fn lowered(&self) -> &Lowered {
        &self.lowered
    }

    fn selection(&self) -> &Selection {
        &self.selection
    }

    fn has_secrets(&self) -> bool {
        let features = &self.lowered.rules.features;
        features.hidden || features.simultaneous
    }

    fn has_chance_besides_dice(&self) -> bool {
        let program = self.executable.program();
        let plays = |function: &&Function| matches!(function.entry, None | Some(Entry::Start | Entry::Apply));
        let is_random = |function: &Function| function.body.mentions(&|part| *part.op() == Op::Random);
        program.with_stack_for(|| program.functions.iter().filter(plays).any(is_random))
    }

    fn start_with_faces(&self, seed: u64, faces: Option<&[u32]>) -> Result<State, Error> {
        let mut state = State::new(self, seed);
        state.force_dice(faces);
        state.restart()?;
        Ok(state)
    }

    fn start_with_fates(&self, seed: u64, fates: &[Fate]) -> Result<State, Error> {
        let mut state = State::new(self, seed);
        state.fates = Arc::new(fates.to_vec());
        state.restart()?;
        Ok(state)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Game").field("name", &self.name()).finish_non_exhaustive()
    }
}
