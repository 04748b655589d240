//! The same operand twice, where one of them was meant to be something else.

use ludc_grammar::{Code, Diagnostic, FileId, Span};
use rustc_hash::FxHashSet;

use super::Linter;
use crate::check::{Arg, Call};

/// A longer list is searched no further, since each operand is compared with all those before it.
const MAX_OPERANDS: usize = 50;

/// What comes of a repeated operand, for the ludemes in which that can be of no use.
fn outcome(call: &Call) -> Option<&'static str> {
    Some(match (call.spelling, call.returns()) {
        ("=" | "<=" | ">=", _) => "so it is always true",
        ("!=" | "<" | ">" | "xor", _) => "so it is always false",
        ("-", "Int") => "so it is always 0",
        ("difference", "Sites" | "Ints") => "so it is always empty",
        ("and" | "or", "Bool") | ("union" | "intersection", "Sites") | ("min" | "max", "Int") => {
            "so the second changes nothing"
        }
        ("or", "Moves") => "so those moves are there twice",
        ("if", "Int" | "Bool" | "Sites" | "Ints" | "Moves" | "Dirs") => "so its condition decides nothing",
        ("sites" | "place", _) => "so it names one site fewer than it lists",
        _ => return None,
    })
}

/// The arguments that should all differ.
fn operands(call: &Call) -> &[Arg] {
    match (call.spelling, &call.args[..]) {
        ("if", [_condition, branches @ ..]) => branches,
        ("sites" | "place", _) => listed_sites(call),
        (_, [list]) => list.items(),
        ("or", [list, _then]) if call.returns() == "Moves" => list.items(),
        // Two lists that are given side by side are two operands.
        (_, all) => all,
    }
}

/// The list of sites that a region or a start rule spells out, which is not one of counts or of steps.
fn listed_sites(call: &Call) -> &[Arg] {
    let unlabelled = call.ludeme.parameters.iter().zip(&call.args).filter(|(parameter, _)| parameter.label.is_none());
    let is_site = |item: &Arg| item.as_str().is_some() || item.as_int().is_some();
    let mut lists = unlabelled.filter(|(_, arg)| arg.is_list()).map(|(_, arg)| arg.items());
    lists.find(|items| items.iter().all(is_site)).unwrap_or_default()
}

fn repeated(call: &Call) -> Option<(&Arg, &Arg)> {
    let operands = operands(call);
    let operands = &operands[..operands.len().min(MAX_OPERANDS)];
    // Elsewhere a literal is most often a define's argument, or a setting.
    let may_be_literal = matches!(call.spelling, "sites" | "place");
    let is_chance = |inner: &Call| inner.spelling.ends_with("Random");
    let mut pairs = operands.iter().enumerate().flat_map(|(index, second)| {
        let firsts = operands[..index].iter();
        firsts.map(move |first| (first, second))
    });
    let is_telling = |operand: &Arg| (may_be_literal || operand.as_call().is_some()) && !operand.any(is_chance);
    pairs.find(|(first, second)| first.reads_like(second) && is_telling(first))
}

impl<'l> Linter<'l> {
    pub(super) fn repeated_operands(&mut self) {
        let calls = self.calls.iter().filter_map(|&call| Some((call, outcome(call)?, repeated(call))));
        let calls: Vec<_> = calls.collect();
        // The uses of a define are judged together, since its arguments may well be alike in one of them.
        let sound = calls.iter().filter(|(.., pair)| pair.is_none());
        let sound: FxHashSet<Span> = sound.map(|(call, ..)| self.map.span(call.origin)).collect();
        for (call, outcome, pair) in calls {
            let Some((first, second)) = pair else { continue };
            let span = self.map.span(call.origin);
            if span.file == FileId::Game && !sound.contains(&span) && !call.args.iter().any(|arg| self.has_option(arg))
            {
                self.report_repeat(call, outcome, first, second);
            }
        }
    }

    fn report_repeat(&mut self, call: &'l Call, outcome: &str, first: &'l Arg, second: &'l Arg) {
        let [first_place, second_place] = [first, second].map(|arg| self.map.placed(arg.origin(), call.origin));
        // A captured argument has been reported as such.
        if [first, second].iter().any(|operand| operand.any(|inner| self.is_reported(inner))) {
            return;
        }
        let message = format!("`({} …)` is given the same thing twice, {outcome}", call.spelling);
        let warning = match self.hidden_read(second) {
            Some((word, inner)) => {
                Diagnostic::warning(Code::HiddenSite, format!("{message}: both have the inner loop's `({word})`"))
                    .secondary(self.map.in_game(inner.origin), format!("this hides the outer `({word})`"))
                    .help(format!("name the outer one before the inner loop, with `(let \"Outer\" ({word}) …)`"))
            }
            None => Diagnostic::warning(Code::RepeatedOperand, message).help("change one of them, or remove it"),
        };
        self.add(warning.primary(second_place, "the same again").secondary(first_place, "the first"));
    }

    /// The word of a read in here that two loops round the operand give a value to, and the inner of those loops.
    fn hidden_read(&self, operand: &'l Arg) -> Option<(&'static str, &'l Call)> {
        let mut calls = Vec::new();
        operand.visit(&mut |call| calls.push(call));
        calls.iter().find_map(|&read| {
            let mut loops = self.loops_round(read);
            let inner = loops.next().filter(|inner| !calls.iter().any(|call| std::ptr::eq(*call, *inner)))?;
            loops.next().map(|_| (read.spelling, inner))
        })
    }
}
