//! The atoms that could hold, and the tables in which a step looks them up.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::rulesheet::clauses::RelationId;
use crate::rulesheet::terms::{Bindings, Pattern, Terms, Value};

/// One term of one relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::rulesheet) struct Atom(pub usize);

#[derive(Default)]
pub(in crate::rulesheet) struct Atoms {
    known: IndexSet<(RelationId, Value), FxBuildHasher>,
    /// In the order that they were found.
    by_relation: Vec<Vec<Atom>>,
    /// By atom, whether it holds in every position.
    is_certain: Vec<bool>,
    /// By atom, the clause that first gave it.
    clauses: Vec<usize>,
}

impl Atoms {
    pub fn count(&self) -> usize {
        self.known.len()
    }

    pub fn of(&self, relation: RelationId) -> &[Atom] {
        self.by_relation.get(relation.0).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, relation: RelationId, value: Value) -> Option<Atom> {
        self.known.get_index_of(&(relation, value)).map(Atom)
    }

    pub fn relation(&self, atom: Atom) -> RelationId {
        self.known[atom.0].0
    }

    pub fn value(&self, atom: Atom) -> Value {
        self.known[atom.0].1
    }

    pub fn is_certain(&self, atom: Atom) -> bool {
        self.is_certain[atom.0]
    }

    pub fn clause(&self, atom: Atom) -> usize {
        self.clauses[atom.0]
    }

    pub(super) fn add(&mut self, relation: RelationId, value: Value, clause: usize, is_certain: bool) -> Atom {
        let (index, is_new) = self.known.insert_full((relation, value));
        if is_new {
            self.by_relation.resize(self.by_relation.len().max(relation.0 + 1), Vec::new());
            self.by_relation[relation.0].push(Atom(index));
            self.is_certain.push(false);
            self.clauses.push(clause);
        }
        self.is_certain[index] |= is_certain;
        Atom(index)
    }
}

/// One way to pass a step.
#[derive(Clone)]
pub(in crate::rulesheet) struct Row {
    /// The atom that must hold for it, if any.
    pub atom: Option<Atom>,
    pub outputs: Vec<Value>,
}

/// Rows by the values of a step's inputs. It only ever grows, and keeps its order.
#[derive(Default)]
pub(in crate::rulesheet) struct Rows {
    pub buckets: IndexMap<Vec<Value>, Vec<Row>, FxBuildHasher>,
    /// How many atoms of the relation have been looked at.
    seen: usize,
}

pub(super) fn values_of(variables: &[usize], bindings: &Bindings) -> Vec<Value> {
    variables.iter().map(|&variable| bindings[variable].expect("the plan gives it a value first")).collect()
}

/// What is looked for among a relation's atoms.
pub(in crate::rulesheet) struct Query<'a> {
    pub relation: RelationId,
    pub pattern: &'a Pattern,
    pub inputs: &'a [usize],
    pub outputs: &'a [usize],
    /// How many the clause has.
    pub variables: usize,
}

impl Rows {
    /// Adds a row for each new atom that matches. Gives the number of new atoms.
    pub fn index(&mut self, query: &Query, atoms: &Atoms, terms: &Terms) -> usize {
        let new = &atoms.of(query.relation)[self.seen..];
        if new.is_empty() {
            return 0;
        }
        let (mut bindings, own) = (vec![None; query.variables], query.pattern.variables());
        for &atom in new {
            own.iter().for_each(|&variable| bindings[variable] = None);
            if terms.matches(query.pattern, atoms.value(atom), &mut bindings) {
                let row = Row { atom: Some(atom), outputs: values_of(query.outputs, &bindings) };
                self.buckets.entry(values_of(query.inputs, &bindings)).or_default().push(row);
            }
        }
        self.seen += new.len();
        new.len()
    }

    pub fn key(&self, bucket: usize) -> &[Value] {
        self.buckets.get_index(bucket).map_or(&[], |entry| entry.0)
    }

    /// The index of a key's bucket, and whether that had to be made.
    pub(super) fn bucket(&mut self, key: Vec<Value>) -> (usize, bool) {
        let count = self.buckets.len();
        let entry = self.buckets.entry(key);
        let index = entry.index();
        entry.or_default();
        (index, index == count)
    }
}
