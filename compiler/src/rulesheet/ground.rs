//! Finds every instance of each rule that could ever apply.
//!
//! Fixed relations are worked out exactly. For the others it supposes that no fact is ever taken away and that every
//! negation can hold, which finds all that play can reach, and perhaps more.

use std::collections::BTreeMap;

use ludc_grammar::rulesheet::{Literal, Sentence};
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{Nature, Relations, VOCABULARY, is_built_in, variables};
use super::terms::{Bindings, Terms, Value};
use super::{Fallible, too_large};

const MAX_STEPS: usize = 30_000_000;
const MAX_TERMS: usize = 1_000_000;
const MAX_INSTANCES: usize = 200_000;
const MAX_TERM_NAMES: usize = 100;
const MAX_CONDITIONS: usize = 200;

/// An atom, and whether it is wanted or made true rather than false.
pub(super) type Signed = (Value, bool);

/// A rule or an operation with values for its variables. Only the conditions that depend on the position are left.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Instance {
    pub sentence: usize,
    pub conditions: Vec<Signed>,
    pub effects: Vec<Signed>,
}

#[derive(Default)]
pub(super) struct Grounded<'t> {
    pub terms: Terms<'t>,
    /// The atoms that can hold, by relation, in the order that they were found.
    atoms: FxHashMap<&'t str, Vec<Value>>,
    /// The same by relation, the place of an argument, and its value.
    index: FxHashMap<(&'t str, usize, Value), Vec<Value>>,
    possible: FxHashSet<Value>,
    /// By head.
    instances: BTreeMap<Value, Vec<Instance>>,
    seen: FxHashSet<(Value, Instance)>,
    steps: usize,
}

pub(super) fn ground<'t>(sentences: &[Sentence<'t>], relations: &Relations) -> Fallible<Grounded<'t>> {
    let mut stages: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, sentence) in
        sentences.iter().enumerate().filter(|(_, sentence)| !VOCABULARY.contains(&sentence.head.name))
    {
        if sentence.conditions.len() > MAX_CONDITIONS {
            return Err(Box::new(
                too_large("conditions in a rule", MAX_CONDITIONS).primary(sentence.head.span, "here"),
            ));
        }
        let relation = relations[sentence.head.name];
        stages
            .entry(if relation.nature == Nature::Fixed { relation.stratum } else { usize::MAX })
            .or_default()
            .push(index);
    }
    let mut grounded = Grounded::default();
    for stage in stages.values() {
        // A rule runs again only when a relation that it reads has grown.
        let (mut read, mut has_run) = (vec![None; stage.len()], true);
        while std::mem::take(&mut has_run) {
            for (&index, read) in stage.iter().zip(&mut read) {
                let sentence = &sentences[index];
                let inputs = sentence
                    .conditions
                    .iter()
                    .map(|test| &test.atom)
                    .chain(sentence.effects.first().map(|_| &sentence.head));
                let readable = Some(inputs.map(|atom| grounded.atoms(atom.name).len()).sum::<usize>());
                grounded.steps += 1;
                if std::mem::replace(read, readable) != readable {
                    grounded
                        .run(index, sentence, relations)
                        .map_err(|error| error.primary(sentence.head.span, "while working this out"))?;
                    has_run = true;
                }
            }
        }
    }
    Ok(grounded)
}

/// The search for the instances of one sentence.
struct Join<'a, 't> {
    index: usize,
    sentence: &'a Sentence<'t>,
    relations: &'a Relations<'a>,
    /// For an operation, the action that its head has matched.
    action: Option<Value>,
    bindings: Bindings<'t>,
    conditions: Vec<Signed>,
}

impl<'t> Grounded<'t> {
    pub fn atoms(&self, relation: &str) -> &[Value] {
        self.atoms.get(relation).map_or(&[], Vec::as_slice)
    }

    pub fn instances(&self, head: Value) -> &[Instance] {
        self.instances.get(&head).map_or(&[], Vec::as_slice)
    }

    pub fn is_possible(&self, atom: Value) -> bool {
        self.possible.contains(&atom)
    }

    fn run(&mut self, index: usize, sentence: &Sentence<'t>, relations: &Relations) -> Fallible<()> {
        let action = (!sentence.effects.is_empty()).then(|| Literal { is_positive: true, atom: sentence.head.clone() });
        let (binders, mut tests): (Vec<_>, Vec<_>) =
            action.iter().chain(&sentence.conditions).partition(|test| test.is_positive && !is_built_in(&test.atom));
        // Each test comes as soon as its variables have values.
        let (mut order, mut known) = (Vec::new(), FxHashSet::default());
        for binder in binders {
            known.extend(variables(&binder.atom).iter().map(|variable| variable.name));
            order.push(binder);
            order.extend(
                tests.extract_if(.., |test| variables(&test.atom).iter().all(|variable| known.contains(variable.name))),
            );
        }
        order.extend(tests);
        self.join(
            &mut Join { index, sentence, relations, action: None, bindings: Vec::new(), conditions: Vec::new() },
            &order,
        )
    }

    fn join(&mut self, join: &mut Join<'_, 't>, literals: &[&Literal<'t>]) -> Fallible<()> {
        let Some((Literal { atom, is_positive }, rest)) = literals.split_first() else { return self.conclude(join) };
        let nature = join.relations.get(atom.name).map_or(Nature::Fixed, |relation| relation.nature);
        let (changes, value) =
            (matches!(nature, Nature::Stored | Nature::Derived), self.terms.value(atom, &join.bindings));
        let candidates = match value {
            Some(value) => {
                Vec::from_iter((self.holds(value) == *is_positive || changes && !is_positive).then_some(value))
            }
            None => {
                let args: Vec<_> = atom.args.iter().map(|arg| self.terms.value(arg, &join.bindings)).collect();
                let keys = args.into_iter().enumerate().filter_map(|(place, arg)| Some((atom.name, place, arg?)));
                let lists = keys.map(|key| self.index.get(&key).map_or(&[][..], Vec::as_slice));
                lists.min_by_key(|list| list.len()).unwrap_or(self.atoms(atom.name)).to_vec()
            }
        };
        self.steps += 1 + candidates.len();
        if self.steps + self.terms.lookups > MAX_STEPS {
            return Err(too_large("steps of grounding", MAX_STEPS));
        } else if self.terms.len() > MAX_TERMS {
            return Err(too_large("different terms", MAX_TERMS));
        }
        let (bindings, conditions) = (join.bindings.len(), join.conditions.len());
        for candidate in candidates {
            if self.terms.matches(atom, candidate, &mut join.bindings) {
                join.action = if nature == Nature::Operation { Some(candidate) } else { join.action };
                join.conditions.extend(changes.then_some((candidate, *is_positive)));
                self.join(join, rest)?;
            }
            join.bindings.truncate(bindings);
            join.conditions.truncate(conditions);
        }
        Ok(())
    }

    fn holds(&self, atom: Value) -> bool {
        match (self.terms.name(atom), self.terms.args(atom)) {
            ("true", _) => true,
            (name @ ("same" | "distinct"), [first, second]) => (first == second) == (name == "same"),
            _ => self.is_possible(atom),
        }
    }

    fn conclude(&mut self, join: &Join<'_, 't>) -> Fallible<()> {
        let Sentence { head, effects, .. } = join.sentence;
        let Some(head) = join.action.or_else(|| self.terms.value(head, &join.bindings)) else { return Ok(()) };
        let effects = effects.iter().filter(|effect| effect.atom.name != "true");
        let effects: Vec<Signed> = effects
            .filter_map(|effect| Some((self.terms.value(&effect.atom, &join.bindings)?, effect.is_positive)))
            .collect();
        effects.iter().filter(|effect| effect.1).try_for_each(|effect| self.admit(effect.0))?;
        let instance = Instance { sentence: join.index, conditions: join.conditions.clone(), effects };
        if self.seen.insert((head, instance.clone())) {
            self.instances.entry(head).or_default().push(instance);
        }
        if let ("init" | "legal", &[inner]) = (self.terms.name(head), self.terms.args(head)) {
            let wanted = if self.terms.name(head) == "init" { Nature::Stored } else { Nature::Operation };
            let relation = join.relations.get(self.terms.name(inner));
            if relation
                .is_some_and(|relation| (relation.nature, relation.arity) == (wanted, self.terms.args(inner).len()))
            {
                self.admit(inner)?;
            }
        }
        self.admit(head)
    }

    fn admit(&mut self, atom: Value) -> Fallible<()> {
        if self.terms.size(atom) > MAX_TERM_NAMES {
            return Err(too_large("names in one term", MAX_TERM_NAMES));
        } else if self.seen.len().max(self.possible.len()) > MAX_INSTANCES {
            return Err(too_large("instances of its rules", MAX_INSTANCES));
        } else if self.possible.insert(atom) {
            let name = self.terms.name(atom);
            self.atoms.entry(name).or_default().push(atom);
            for (place, &arg) in self.terms.args(atom).iter().enumerate() {
                self.index.entry((name, place, arg)).or_default().push(atom);
            }
        }
        Ok(())
    }
}
