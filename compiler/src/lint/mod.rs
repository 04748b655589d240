//! Finds what Ludii accepts in silence, though its author is unlikely to have meant it.
//!
//! Names and numbers are looked up in the checked tree. What only shows in context, such as a condition that cannot
//! vary, is learnt by watching the lowering. What only shows in play is left to the library's rehearsal. A lint never
//! changes how a game plays, so even one that is an error stops only `ludc check`.

mod allow;
mod defaults;
mod flow;
mod loops;
mod ludii;
mod names;
mod numbers;
mod omissions;
mod operands;
mod order;
mod secrets;
mod sightings;
mod unset;
mod values;

use std::ptr::from_ref;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::written::{Written, written};
use ludc_grammar::{Code, Diagnostic, Origin, Selection, SourceMap};
use rustc_hash::FxHashMap;
pub use sightings::Sightings;

use crate::check::{Arg, Call, Checked};
use crate::equipment::Equipment;
use crate::{Compilation, compile_watched};

/// What every lint works with.
struct Linter<'l> {
    text: &'l str,
    /// The file as it was typed, which also has the parts that the chosen options leave out.
    written: &'l [Written<'l>],
    map: &'l SourceMap,
    /// Every call of the game, each before those inside it.
    calls: Vec<&'l Call>,
    /// By the address of each call: the call that holds it, and the label or the name of the parameter that it is for.
    parents: FxHashMap<*const Call, (&'l Call, &'static str)>,
    equipment: &'l Equipment,
    found: Vec<Diagnostic>,
}

/// Compiles a game, and adds what the lints find to its diagnostics. `portable` also warns of ludc's extensions.
pub fn review(text: &str, selection: &Selection, portable: bool) -> Compilation {
    let (mut compilation, facts) = compile_watched(text, selection, values::Facts::default());
    ludc_ir::with_stack(|| {
        let Compilation { parsed, checked, rules, diagnostics } = &mut compilation;
        let written = written(text);
        if let (Some(checked), Some(rules), Some(facts)) = (&checked, &rules, facts) {
            let mut linter = Linter::new(text, &written, &parsed.map, checked, &rules.equipment);
            linter.names();
            linter.lone_regions();
            linter.numbers();
            linter.flow();
            linter.stale_reads();
            linter.stale_last_moves();
            linter.half_hidden_stacks();
            linter.captured_arguments();
            linter.repeated_operands();
            linter.unowned_pieces();
            linter.sight_from_last_move();
            linter.values(&facts);
            linter.slips_of_ludii(&rules.features);
            linter.explain_omissions(diagnostics);
            if portable {
                linter.extensions();
            }
            diagnostics.extend(linter.found);
        }
        allow::apply(text, &written, diagnostics, rules.is_some());
        diagnostics.sort_by_key(|diagnostic| diagnostic.primary.as_ref().map(|(span, _)| span.start));
    });
    compilation
}

/// Drops the warnings, found outside [`review`], that a comment in the text allows.
pub fn drop_allowed(text: &str, warnings: &mut Vec<Diagnostic>) {
    ludc_ir::with_stack(|| allow::apply(text, &written(text), warnings, true));
}

impl<'l> Linter<'l> {
    fn new(
        text: &'l str,
        written: &'l [Written],
        map: &'l SourceMap,
        checked: &'l Checked,
        equipment: &'l Equipment,
    ) -> Self {
        let mut calls = Vec::new();
        checked.visit(&mut |call| calls.push(call));
        let mut parents = FxHashMap::default();
        for &call in &calls {
            for (parameter, arg) in call.ludeme.parameters.iter().zip(&call.args) {
                let place = (call, parameter.label.unwrap_or(parameter.name));
                parents.extend(arg.items().iter().filter_map(Arg::as_call).map(|inner| (from_ref(inner), place)));
            }
        }
        Self { text, written, map, calls, parents, equipment, found: Vec::new() }
    }

    /// The calls round this one, innermost first, each with the parameter that leads to it.
    fn path_to(&self, call: &'l Call) -> impl Iterator<Item = (&'l Call, &'static str)> {
        let parent = |call: &Call| self.parents.get(&from_ref(call)).copied();
        std::iter::successors(parent(call), move |(outer, _)| parent(outer))
    }

    fn ancestors(&self, call: &'l Call) -> impl Iterator<Item = &'l Call> {
        self.path_to(call).map(|(outer, _)| outer)
    }

    fn is_full(&self) -> bool {
        self.found.len() >= MAX_DIAGNOSTICS
    }

    fn report(&mut self, origin: Origin, label: &str, diagnostic: Diagnostic) {
        self.add(diagnostic.at(self.map, origin, label));
    }

    /// A slip in a define is one slip, however often the define is used.
    fn add(&mut self, diagnostic: Diagnostic) {
        if !self.is_full() && self.found.iter().all(|known| known.primary != diagnostic.primary) {
            self.found.push(diagnostic);
        }
    }

    fn is_reported(&self, call: &Call) -> bool {
        let place = self.map.in_game(call.origin);
        self.found.iter().filter_map(|found| found.primary.as_ref()).any(|(span, _)| *span == place)
    }

    fn calls_of(&self, words: &[&str]) -> Vec<&'l Call> {
        self.calls.iter().copied().filter(|call| words.iter().any(|words| call.is(words))).collect()
    }

    /// What the author typed for a node.
    fn typed(&self, origin: Origin) -> &'l str {
        self.text.get(self.map.in_game(origin).range()).unwrap_or_default()
    }

    /// Whether an option has a hand in any call with one of these spellings.
    fn depends_on_options(&self, words: &[&str]) -> bool {
        self.calls_of(words)
            .iter()
            .any(|call| self.is_from_option(call.origin) || call.args.iter().any(|arg| self.has_option(arg)))
    }

    fn is_from_option(&self, origin: Origin) -> bool {
        let span = self.map.in_game(origin);
        let next = self.written.partition_point(|form| form.range.end <= span.start as usize);
        self.written.get(next).is_some_and(|form| form.head() == Some("option"))
    }

    fn has_option(&self, arg: &Arg) -> bool {
        let inner = arg.as_call().map_or(if arg.is_list() { arg.items() } else { &[] }, |call| &call.args);
        self.is_from_option(arg.origin()) || inner.iter().any(|arg| self.has_option(arg))
    }

    fn extensions(&mut self) {
        for call in self.calls.clone().into_iter().filter(|call| call.ludeme.extension) {
            let message = format!("`({} …)` is ludc's own, so Ludii would not load this game", call.spelling);
            self.report(call.origin, "an extension", Diagnostic::warning(Code::Extension, message));
        }
    }
}

/// Each literal that is an argument of `call` or an item of one, with its label and its place among the parameters.
fn literals(call: &Call) -> impl Iterator<Item = (Option<&'static str>, usize, &Arg)> {
    let pairs = call.ludeme.parameters.iter().zip(&call.args).enumerate();
    let items =
        pairs.flat_map(|(index, (parameter, arg))| arg.items().iter().map(move |item| (parameter.label, index, item)));
    items.filter(|(.., item)| item.as_literal().is_some())
}

/// The name in a `(var …)` or a `(set Var …)`.
fn variable_name(call: &Call) -> Option<&str> {
    call.arg("name").and_then(Arg::as_str)
}
