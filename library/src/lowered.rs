//! A game that has been checked and lowered, but not yet made runnable.

use std::sync::Arc;

use ludc_compiler::check::Checked;
use ludc_compiler::lower::Watcher;
use ludc_compiler::{Compilation, Rules, compile, compile_for_snapshot, compile_watched};
use ludc_grammar::{Code, Diagnostic, Node, OptionGroup, Origin, Selection, SourceMap};
use ludc_ir::{Fault, Program};
use ludc_passes::Level;

use crate::{Error, Problem, Refusal, Source};

/// A game's rules in the IR, with the way back to their text.
pub struct Lowered {
    pub source: Arc<Source>,
    pub map: SourceMap,
    pub rules: Rules,
    /// What the rules were lowered from. A rulesheet has none.
    pub tree: Option<Checked>,
    pub options: Vec<OptionGroup>,
    pub metadata: Vec<Node>,
    pub warnings: Vec<Problem>,
}

impl Lowered {
    pub fn new(source: Source, selection: &Selection) -> Result<Self, Error> {
        let compilation = compile(&source.text, &source.with_subgames(selection));
        Self::of(source, compilation)
    }

    /// The same, in the form that a snapshot holds.
    pub(crate) fn for_snapshot(source: Source, selection: &Selection) -> Result<Self, Error> {
        let compilation = compile_for_snapshot(&source.text, &source.with_subgames(selection));
        Self::of(source, compilation)
    }

    /// The same, while `watcher` sees each ludeme being lowered.
    pub(crate) fn watched<W: Watcher + Send>(
        source: Source,
        selection: &Selection,
        watcher: W,
    ) -> Result<(Self, W), Error> {
        let (compilation, watcher) = compile_watched(&source.text, &source.with_subgames(selection), watcher);
        Ok((Self::of(source, compilation)?, watcher.expect("a watcher comes back with the rules")))
    }

    pub(crate) fn of(source: Source, compilation: Compilation) -> Result<Self, Error> {
        let source = Arc::new(source);
        let problems = Problem::all(compilation.diagnostics, &source);
        match compilation.rules {
            Some(rules) => Ok(Self {
                rules: named_after(rules, &source),
                source,
                tree: compilation.checked,
                map: compilation.parsed.map,
                options: compilation.parsed.options,
                metadata: compilation.parsed.metadata,
                warnings: problems,
            }),
            None => Err(Error::Game(problems)),
        }
    }

    /// Each item of an option, written as a selection takes it: `Board Size/7x7`.
    pub fn items_of(&self, option: &str) -> Result<Vec<String>, Refusal> {
        let Some(group) = self.options.iter().find(|group| group.category.eq_ignore_ascii_case(option)) else {
            let names: Vec<_> = self.options.iter().map(|group| format!("\"{}\"", group.category)).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Refusal::new(format!("the game has no option \"{option}\"; it has {names}")));
        };
        Ok(group.items.iter().map(|item| format!("{}/{item}", group.category)).collect())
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
