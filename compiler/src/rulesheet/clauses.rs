//! A sheet as flat clauses, in which it is known at each step which variables have values.
//!
//! ```text
//! legal(go(Y)) :- at(X) & plus(X,1,Y) & ~wall(Y,_)
//!
//! holds at(X), giving X;  compute plus(X,1), giving Y;  absent wall(Y,_);  conclude legal(go(Y))
//! ```
//!
//! Epilog works from a question down, but clauses are run from the facts up. So a rule that needs values from its caller
//! becomes a *subquery*: the caller *asks* it for some inputs, and it is worked out for all that are ever asked. This is
//! the method of magic sets.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::terms::{Pattern, Signature};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Relation {
    /// Defined by rules.
    View(Signature),
    /// Its facts are part of the position.
    Stored(Signature),
    /// The operations that the action runs, itself included.
    Runs(Signature),
    /// The inputs that a subquery is asked for.
    Asked(usize),
    /// Those inputs, each with its answers.
    Answers(usize),
    /// The facts that the action adds.
    Added,
    Removed,
    /// As `goal`. The first clause that gives a role a score decides it.
    Score,
    /// The facts that end the game by themselves, so that no action is ever played while one holds.
    Final,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct RelationId(pub usize);

/// What is made of all the different answers to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aggregate {
    Count,
    List,
    Sum,
    Greatest,
    Least,
}

#[derive(Clone, Debug)]
pub(super) enum Work {
    /// Goes on once for each atom that matches the pattern.
    Holds(RelationId),
    /// Goes on if none does.
    Absent(RelationId),
    /// Adds the pattern to the inputs of a subquery, and goes on.
    Ask(RelationId),
    /// Goes on once for each result of this built-in call that matches the pattern.
    Compute(Pattern),
    /// Goes on once, with the aggregate of the values that the variable `item` has in the atoms that match.
    Gather { relation: RelationId, aggregate: Aggregate, item: usize },
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub work: Work,
    pub pattern: Pattern,
    /// The variables whose values it reads.
    pub inputs: Vec<usize>,
    /// The variables that it gives values to.
    pub outputs: Vec<usize>,
}

impl Step {
    /// The relation whose atoms it looks at.
    pub fn relation(&self) -> Option<RelationId> {
        match self.work {
            Work::Holds(relation) | Work::Absent(relation) | Work::Gather { relation, .. } => Some(relation),
            Work::Ask(_) | Work::Compute(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub sentence: usize,
    pub variables: usize,
    pub steps: Vec<Step>,
    /// What follows once all the steps are passed. Only an operation has more than one.
    pub heads: Vec<(RelationId, Pattern)>,
}

impl Clause {
    /// Before each step and after the last, the variables that have values and will be read again.
    pub fn live_variables(&self) -> Vec<Vec<usize>> {
        let mut live: IndexSet<usize> = self.heads.iter().flat_map(|head| head.1.variables()).collect();
        let mut all = vec![Vec::from_iter(live.iter().copied())];
        for step in self.steps.iter().rev() {
            live.retain(|variable| !step.outputs.contains(variable));
            live.extend(&step.inputs);
            all.push(live.iter().copied().collect());
        }
        all.reverse();
        all
    }
}

#[derive(Default)]
pub(super) struct Plan {
    relations: IndexSet<Relation, FxBuildHasher>,
    pub clauses: Vec<Clause>,
}

impl Plan {
    pub fn add(&mut self, relation: Relation) -> RelationId {
        RelationId(self.relations.insert_full(relation).0)
    }

    pub fn find(&self, relation: &Relation) -> Option<RelationId> {
        self.relations.get_index_of(relation).map(RelationId)
    }

    pub fn relation(&self, id: RelationId) -> &Relation {
        &self.relations[id.0]
    }

    pub fn relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> {
        (0..).map(RelationId).zip(&self.relations)
    }

    /// The clauses that conclude something of a relation, in order.
    pub fn clauses_of(&self, is_wanted: impl Fn(&Relation) -> bool) -> Vec<usize> {
        let concludes = |clause: &Clause| clause.heads.iter().any(|head| is_wanted(self.relation(head.0)));
        (0..self.clauses.len()).filter(|&index| concludes(&self.clauses[index])).collect()
    }

    /// The clauses of all the operations.
    pub fn operations(&self) -> Vec<usize> {
        self.clauses_of(|relation| matches!(relation, Relation::Runs(_) | Relation::Added | Relation::Removed))
    }
}

impl Relation {
    pub fn view(name: &str, arity: usize) -> Self {
        Self::View((name.into(), arity))
    }
}
