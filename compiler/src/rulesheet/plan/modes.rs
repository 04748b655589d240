//! Finds the views whose answers depend on which arguments their caller gives.
//!
//! `free(X) :- cell(X) & ~taken(X)` can list its own answers. `free(X) :- ~taken(X)` cannot: asked about one cell it
//! tests that cell, and asked with a variable it tests that nothing at all is taken.

use std::collections::{BTreeMap, BTreeSet};

use ludc_grammar::rulesheet::Form;

use crate::rulesheet::builtins::{self, Kind};
use crate::rulesheet::sheet::{Numbered, Sheet};
use crate::rulesheet::terms::{Pattern, Signature};

/// The views that must be worked out for each way that they are called. `given` are among them.
pub(super) fn dependent_views(sheet: &Sheet, given: &BTreeSet<Signature>) -> BTreeSet<Signature> {
    let mut dependent = given.clone();
    let mut dependants: BTreeMap<Signature, Vec<Signature>> = BTreeMap::new();
    for (rule, _) in sheet.numbered.iter().zip(sheet.sentences).filter(|(_, written)| written.form == Form::Rule) {
        let mut walk = Walk { rule, sources: Vec::new(), tests_unbound: false };
        let mut unbound = rule.head.variables().into_iter().collect();
        walk.condition(&rule.body, &mut unbound);
        if walk.tests_unbound || !unbound.is_empty() {
            dependent.insert(walk.rule.head.signature());
        }
        walk.sources.into_iter().for_each(|source| dependants.entry(source).or_default().push(rule.head.signature()));
    }
    let mut pending = Vec::from_iter(dependent.iter().cloned());
    while let Some(view) = pending.pop() {
        pending.extend(dependants.remove(&view).into_iter().flatten().filter(|other| dependent.insert(other.clone())));
    }
    dependent
}

struct Walk<'a> {
    rule: &'a Numbered,
    /// The relations that give the head's variables their values.
    sources: Vec<Signature>,
    /// Whether a variable of the head is read before any of those.
    tests_unbound: bool,
}

impl Walk<'_> {
    /// `unbound` are the variables of the head that have no value so far.
    fn condition(&mut self, condition: &Pattern, unbound: &mut BTreeSet<usize>) {
        let (name, args) = condition.parts();
        let mentions_any = |pattern: &Pattern| pattern.variables().iter().any(|variable| unbound.contains(variable));
        if !mentions_any(condition) {
            return;
        }
        match (builtins::kind(name, args.len()), name) {
            (None, _) => self.sources.push(condition.signature()),
            (_, "and") => return args.iter().for_each(|part| self.condition(part, unbound)),
            (_, "or") => {
                let before = std::mem::take(unbound);
                return args.iter().for_each(|branch| {
                    let mut left = before.clone();
                    self.condition(branch, &mut left);
                    unbound.extend(left);
                });
            }
            (Some(Kind::Function), _) | (_, "evaluate" | "countofall" | "setofall") => {
                self.tests_unbound |= args[..args.len() - 1].iter().any(mentions_any);
            }
            _ => self.tests_unbound = true,
        }
        unbound.retain(|&variable| !condition.mentions(variable));
    }
}
