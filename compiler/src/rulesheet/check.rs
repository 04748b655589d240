//! What each relation is, and whether the sheet has one clear meaning.

use std::collections::BTreeMap;

use ludc_grammar::limits::MAX_DIAGNOSTICS;
use ludc_grammar::rulesheet::{Literal, Sentence, Term, lacks};
use ludc_grammar::{Code, Diagnostic, Span, nearest};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

pub(super) const BUILT_IN: [(&str, usize); 4] = [("true", 0), ("false", 0), ("distinct", 2), ("same", 2)];
const REQUIRED: [(&str, usize); 5] = [("role", 1), ("init", 1), ("legal", 1), ("goal", 2), ("terminal", 0)];
/// They only bound the vocabulary, which grounding finds for itself.
pub(super) const VOCABULARY: [&str; 2] = ["base", "action"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    /// The same in every position.
    Fixed,
    /// Its facts are the position.
    Stored,
    /// Follows from the position.
    Derived,
    Operation,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Relation {
    pub nature: Nature,
    /// Relations that depend on each other share one, and those that they depend on have a lower one.
    pub stratum: usize,
    pub is_recursive: bool,
    pub arity: usize,
    first: Span,
}

pub(super) type Relations<'t> = BTreeMap<&'t str, Relation>;

pub(super) fn is_built_in(atom: &Term) -> bool {
    BUILT_IN.iter().any(|built_in| built_in.0 == atom.name)
}

pub(super) fn variables<'a, 't>(term: &'a Term<'t>) -> Vec<&'a Term<'t>> {
    if term.is_variable { vec![term] } else { term.args.iter().flat_map(variables).collect() }
}

pub(super) fn relations<'t>(text: &str, sentences: &[Sentence<'t>]) -> Result<Relations<'t>, Vec<Diagnostic>> {
    let mut checker = Checker { relations: Relations::new(), errors: Vec::new() };
    checker.declare(sentences);
    match REQUIRED.iter().find(|required| !checker.relations.contains_key(required.0)) {
        Some(missing) => checker.errors.push(lacks(text, missing.0)),
        None => sentences.iter().for_each(|sentence| checker.sentence(sentence)),
    }
    if checker.errors.is_empty() {
        checker.stratify(sentences);
    }
    let Checker { relations, mut errors } = checker;
    errors.sort_by_key(|error| error.primary.as_ref().map(|(span, _)| span.start));
    errors.truncate(MAX_DIAGNOSTICS);
    if errors.is_empty() { Ok(relations) } else { Err(errors) }
}

struct Checker<'t> {
    relations: Relations<'t>,
    errors: Vec<Diagnostic>,
}

impl<'t> Checker<'t> {
    fn declare(&mut self, sentences: &[Sentence<'t>]) {
        for Sentence { head, effects, .. } in sentences {
            self.define(head, if effects.is_empty() { Nature::Fixed } else { Nature::Operation });
        }
        for Sentence { head, effects, .. } in sentences {
            let named = head.args.iter().filter(|fact| ["init", "base"].contains(&head.name) && !fact.is_variable);
            named.for_each(|fact| self.define(fact, Nature::Stored));
            for Literal { atom, is_positive } in effects.iter().filter(|effect| effect.atom.name != "true") {
                let is_call = *is_positive
                    && self.relations.get(atom.name).is_some_and(|known| known.nature == Nature::Operation);
                self.define(atom, if is_call { Nature::Operation } else { Nature::Stored });
            }
        }
    }

    fn define(&mut self, atom: &Term<'t>, nature: Nature) {
        let new = Relation { nature, stratum: 0, is_recursive: false, arity: atom.args.len(), first: atom.span };
        let known = *self.relations.entry(atom.name).or_insert(new);
        let words = |nature| match nature {
            Nature::Stored => "a fact of the position",
            Nature::Operation => "an operation",
            Nature::Fixed | Nature::Derived => "defined by rules",
        };
        if is_built_in(atom) || nature != Nature::Fixed && REQUIRED.iter().any(|required| required.0 == atom.name) {
            let error = Diagnostic::error(Code::RelationMisused, format!("`{}` has a meaning of its own", atom.name));
            self.errors.push(error.primary(atom.span, format!("here it is {}", words(nature))));
        } else if known.nature != nature {
            let error = Diagnostic::error(Code::RelationMisused, format!("`{}` is used in two ways", atom.name));
            let error = error.primary(atom.span, format!("here it is {}", words(nature)));
            self.errors.push(error.secondary(known.first, format!("here it is {}", words(known.nature))));
        }
        self.arity(atom);
    }

    fn arity(&mut self, atom: &Term) {
        let (known, given) = (self.relations.get(atom.name), atom.args.len());
        let fixed = BUILT_IN.iter().chain(&REQUIRED).chain(&[("control", 1)]).find(|fixed| fixed.0 == atom.name);
        if let Some(wanted) =
            fixed.map(|fixed| fixed.1).or(known.map(|known| known.arity)).filter(|&wanted| wanted != given)
        {
            let message = format!("`{}` takes {wanted} argument{}", atom.name, if wanted == 1 { "" } else { "s" });
            let error =
                Diagnostic::error(Code::RelationMisused, message).primary(atom.span, format!("this has {given}"));
            let first = known.filter(|_| fixed.is_none());
            self.errors
                .push(first.into_iter().fold(error, |error, known| error.secondary(known.first, "as it does here")));
        }
    }

    fn sentence(&mut self, Sentence { head, conditions, effects, .. }: &Sentence) {
        if VOCABULARY.contains(&head.name) || self.errors.len() > MAX_DIAGNOSTICS {
            return;
        }
        for Literal { atom, .. } in conditions {
            let is_readable = |known: &Relation| known.nature != Nature::Operation && !VOCABULARY.contains(&atom.name);
            match self.relations.get(atom.name) {
                Some(known) if !is_readable(known) => {
                    let error =
                        Diagnostic::error(Code::RelationMisused, format!("`{}` cannot be a condition", atom.name));
                    self.errors.push(error.primary(atom.span, "here"));
                }
                None if !is_built_in(atom) => {
                    let error = Diagnostic::error(Code::UnknownName, format!("nothing makes `{}` true", atom.name));
                    let help = match nearest(atom.name, self.relations.keys().copied()) {
                        Some(name) => format!("did you mean `{name}`?"),
                        None => "the only built-in relations are `true`, `false`, `same` and `distinct`".to_owned(),
                    };
                    self.errors.push(error.primary(atom.span, "unknown relation").help(help));
                }
                _ => self.arity(atom),
            }
        }
        let (binders, tests): (Vec<_>, Vec<_>) =
            conditions.iter().partition(|test| test.is_positive && !is_built_in(&test.atom));
        let binders = binders.into_iter().map(|binder| &binder.atom).chain((!effects.is_empty()).then_some(head));
        let mut bound: rustc_hash::FxHashSet<_> = binders.flat_map(variables).map(|variable| variable.name).collect();
        bound.remove("_");
        let users = tests.into_iter().chain(effects).map(|user| &user.atom).chain(effects.is_empty().then_some(head));
        for variable in users.flat_map(variables).filter(|variable| bound.insert(variable.name)) {
            let error = Diagnostic::error(Code::UnsafeRule, format!("nothing gives `{}` a value", variable.name));
            let help = "each variable must also stand in a condition that has no `~` and is not built in";
            self.errors.push(error.primary(variable.span, "it could be anything").help(help));
        }
    }

    fn stratify(&mut self, sentences: &[Sentence<'t>]) {
        let rules = || sentences.iter().filter(|rule| rule.effects.is_empty() && !VOCABULARY.contains(&rule.head.name));
        let needs = || {
            rules().flat_map(|rule| {
                rule.conditions.iter().filter(|test| !is_built_in(&test.atom)).map(move |test| (&rule.head, test))
            })
        };
        let graph: DiGraphMap<&str, ()> = needs().map(|(head, test)| (head.name, test.atom.name)).collect();
        for (stratum, names) in (1..).zip(kosaraju_scc(&graph)) {
            let mut needed = names.iter().flat_map(|&name| graph.neighbors(name));
            let changes = needed.any(|name| self.relations[name].nature != Nature::Fixed);
            for &name in &names {
                let relation = self.relations.get_mut(name).expect("each name has been checked");
                (relation.stratum, relation.is_recursive) =
                    (stratum, names.len() > 1 || graph.contains_edge(name, name));
                relation.nature = if changes { Nature::Derived } else { relation.nature };
            }
        }
        let is_circular = |(head, test): &(&Term, &Literal)| {
            !test.is_positive && self.relations[head.name].stratum == self.relations[test.atom.name].stratum
        };
        let circles = needs().filter(is_circular).map(|(head, test)| {
            Diagnostic::error(Code::UnstratifiedRule, format!("`{}` depends on its own negation", head.name))
                .primary(test.atom.span, format!("this is negated, and leads back to `{}`", head.name))
        });
        let changing =
            ["role", "init"].into_iter().filter(|name| self.relations[name].nature != Nature::Fixed).map(|name| {
                Diagnostic::error(Code::RelationMisused, format!("`{name}` depends on the position"))
                    .primary(self.relations[name].first, "here")
            });
        self.errors = circles.chain(changing).collect();
    }
}
