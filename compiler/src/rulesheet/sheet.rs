//! A rulesheet's sentences, sorted by what they define.

use std::collections::{BTreeMap, BTreeSet};

use ludc_grammar::Span;
use ludc_grammar::rulesheet::{Form, Sentence, Term};
use rustc_hash::FxHashMap;

use super::terms::{Name, Pattern};

pub(super) struct Sheet<'t> {
    pub sentences: &'t [Sentence<'t>],
    /// The same, one for one.
    pub numbered: Vec<Numbered>,
    /// The sentences by the names of their heads. One that Epilog would never read is left out.
    by_name: BTreeMap<&'t str, Vec<usize>>,
    /// The names and arities of the facts that `init` or an effect adds. An action that has no operation adds itself.
    pub written: BTreeSet<(&'t str, usize)>,
    /// Whether `init` is given a variable, which could stand for any fact.
    is_open: bool,
}

/// A sentence with numbers for its variables.
#[derive(Clone)]
pub(super) struct Numbered {
    pub head: Pattern,
    /// A fact has `true`.
    pub body: Pattern,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: Name,
    /// Where it is first written.
    pub span: Span,
}

/// Whether a term joins conditions or effects, and names no relation.
pub(super) fn is_connective(term: &Term) -> bool {
    ["and", "or", "not", "transition"].contains(&term.name) && !term.args.is_empty()
}

impl<'t> Sheet<'t> {
    pub fn new(sentences: &'t [Sentence<'t>]) -> Self {
        let mut by_name: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, Sentence { head, .. }) in sentences.iter().enumerate() {
            if !head.is_variable && !is_connective(head) {
                by_name.entry(head.name).or_default().push(index);
            }
        }
        let numbered = sentences.iter().map(numbered).collect();
        let mut sheet = Self { sentences, numbered, by_name, written: BTreeSet::new(), is_open: false };
        for Sentence { form, head, body, .. } in sentences {
            match (form, head.name, &head.args[..], body) {
                (Form::Operation, _, _, Some(effects)) => sheet.note_additions(effects),
                (Form::Rule, "init", [fact], _) if fact.is_variable => sheet.is_open = true,
                (Form::Rule, "init" | "legal", [fact], _) => sheet.note_additions(fact),
                _ => {}
            }
        }
        sheet
    }

    fn note_additions(&mut self, effect: &Term<'t>) {
        match (effect.name, &effect.args[..]) {
            ("and", effects) => effects.iter().for_each(|effect| self.note_additions(effect)),
            ("transition", [_, effect]) => self.note_additions(effect),
            (name, args) => _ = self.written.insert((name, args.len())),
        }
    }

    /// Whether some sentence has this name for its head. Epilog then never looks for it among the facts of the position,
    /// whatever the number of arguments.
    pub fn defines(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'t str> {
        self.by_name.keys().copied()
    }

    /// The sentences of one form about a name, in order.
    pub fn about(&self, form: Form, name: &str, arity: usize) -> impl Iterator<Item = usize> {
        let fits =
            move |&index: &usize| self.sentences[index].form == form && self.sentences[index].head.args.len() == arity;
        self.by_name.get(name).into_iter().flatten().copied().filter(fits)
    }

    pub fn has(&self, form: Form, name: &str, arity: usize) -> bool {
        self.about(form, name, arity).next().is_some()
    }

    /// Whether a condition of this name could be found in the position.
    pub fn may_store(&self, name: &str, arity: usize) -> bool {
        !self.defines(name) && (self.is_open || self.written.contains(&(name, arity)))
    }

    /// Whether an action or an effect could have this name.
    pub fn may_run(&self, name: &str, arity: usize) -> bool {
        let is_any = |index: usize| self.sentences[index].head.args[0].is_variable;
        self.written.contains(&(name, arity)) || self.about(Form::Rule, "legal", 1).any(is_any)
    }

    pub fn span(&self, sentence: usize) -> Span {
        self.sentences[sentence].head.span
    }
}

fn numbered(sentence: &Sentence) -> Numbered {
    let (mut numbers, mut variables) = (FxHashMap::default(), Vec::new());
    let head = pattern(&sentence.head, &mut numbers, &mut variables);
    let body = sentence.body.as_ref().map(|body| pattern(body, &mut numbers, &mut variables));
    Numbered { head, body: body.unwrap_or_else(|| Pattern::new("true", [])), variables }
}

fn pattern<'t>(term: &Term<'t>, numbers: &mut FxHashMap<&'t str, usize>, variables: &mut Vec<Variable>) -> Pattern {
    if !term.is_variable {
        return Pattern::new(term.name, term.args.iter().map(|arg| pattern(arg, numbers, variables)));
    }
    // Each `_` is a variable of its own.
    if term.name == "_" || !numbers.contains_key(term.name) {
        numbers.insert(term.name, variables.len());
        variables.push(Variable { name: term.name.into(), span: term.span });
    }
    Pattern::Variable(numbers[term.name])
}
