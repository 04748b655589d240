//! Runs one clause on all the values that could reach it, doing only what is new since the last time.
//!
//! A *state* is the values, before some step, of the variables that will be read again. Equal states are one, so a rule
//! of many conditions costs the sum of its parts where they share nothing, and not their product. The states and the
//! edges between them are every instance of the clause, in factored form.
//!
//! Where even the states are too many, as for a rule that places eight queens, the clause becomes *loose*: it keeps only
//! the values that each variable can have by itself. That still finds every conclusion, but no instance.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::atoms::{Atom, values_of};
use super::steps::{Place, Stage};
use super::{Grounder, Halt};
use crate::rulesheet::clauses::{Clause, Relation, Work};
use crate::rulesheet::terms::{Bindings, Signature, Value};

/// With more states than this before one step, a clause becomes loose or its view is unfolded.
const MANY_STATES: usize = 40_000;
/// The same for a clause whose heads have at most two variables, which loses little by being loose.
const MANY_STATES_FOR_FEW_HEADS: usize = 5_000;

type Distinct<T> = IndexSet<T, FxBuildHasher>;

/// A way from a state before a step to a state after it.
#[derive(Clone, Copy)]
pub(in crate::rulesheet) struct Edge {
    pub from: usize,
    pub to: usize,
    /// What must hold, if the step is one that looks for an atom.
    pub atom: Option<Atom>,
}

/// The states before one step, or after the last.
#[derive(Default)]
pub(in crate::rulesheet) struct Layer {
    live: Vec<usize>,
    pub states: Distinct<Vec<Value>>,
    /// For each state that has been looked at, its bucket of the step's ways, and how many of those it has followed.
    pub cursors: Vec<(usize, usize)>,
    /// Those that leave it.
    pub edges: Vec<Edge>,
}

impl Layer {
    /// The value of a variable in a state, unless nothing will read it.
    pub fn value(&self, state: usize, variable: usize) -> Option<Value> {
        Some(self.states[state][self.live.iter().position(|&live| live == variable)?])
    }
}

#[derive(Default)]
pub(in crate::rulesheet) struct Progress {
    /// A copy that can be held while the grounder changes.
    clause: Option<Rc<Clause>>,
    /// By step.
    pub stages: Vec<Stage>,
    /// One more than the steps. A loose clause has none.
    pub layers: Vec<Layer>,
    /// For each state after the last step, the atom of each head.
    pub conclusions: Vec<Vec<Atom>>,
    /// For a loose clause, the values of each variable.
    domains: Vec<Distinct<Value>>,
    /// For a loose clause, how many combinations of its inputs each step has had, and then each head.
    combinations: Vec<usize>,
    /// Whether anything gets past the last step.
    pub concludes: bool,
}

impl Progress {
    pub(super) fn new(clause: &Clause) -> Self {
        let layer = |live| Layer { live, ..Layer::default() };
        let mut layers: Vec<Layer> = clause.live_variables().into_iter().map(layer).collect();
        layers[0].states.insert(Vec::new());
        let stages = clause.steps.iter().map(|_| Stage::default()).collect();
        Self { clause: Some(Rc::new(clause.clone())), stages, layers, ..Self::default() }
    }

    pub fn is_loose(&self) -> bool {
        self.layers.is_empty()
    }

    fn loosen(&mut self, clause: &Clause) {
        (self.layers, self.conclusions) = Default::default();
        self.domains = vec![Distinct::default(); clause.variables];
        self.combinations = vec![0; clause.steps.len() + clause.heads.len()];
    }

    fn count_combinations(&self, variables: &[usize]) -> usize {
        variables.iter().fold(1, |count, &variable| count.saturating_mul(self.domains[variable].len()))
    }

    /// The values of some variables in the combination with this number.
    fn combination(&self, variables: &[usize], mut number: usize) -> Vec<Value> {
        let value = |&variable: &usize| {
            let domain = &self.domains[variable];
            let value = domain[number % domain.len()];
            number /= domain.len();
            value
        };
        variables.iter().map(value).collect()
    }
}

fn bind(bindings: &mut Bindings, variables: &[usize], values: &[Value]) {
    variables.iter().zip(values).for_each(|(&variable, &value)| bindings[variable] = Some(value));
}

impl Grounder<'_> {
    pub(super) fn advance(&mut self, index: usize) -> Result<(), Halt> {
        // A fact is concluded once and for all.
        if self.found.progress[index].concludes && self.found.progress[index].stages.is_empty() {
            return Ok(());
        }
        // Only other strata are completed meanwhile, so nothing else reads this.
        let mut progress = std::mem::take(&mut self.found.progress[index]);
        let clause = progress.clause.clone().expect("a clause does not advance within itself");
        self.spend(1)?;
        if !progress.is_loose() && !self.advance_exactly(index, &clause, &mut progress)? {
            progress.loosen(&clause);
        }
        if progress.is_loose() {
            self.advance_loosely(index, &clause, &mut progress)?;
        }
        self.found.progress[index] = progress;
        Ok(())
    }

    /// The view that a clause gives, if it could be unfolded.
    fn unfoldable(&self, clause: &Clause) -> Option<Signature> {
        match self.found.plan.relation(clause.heads[0].0) {
            Relation::View(view) if (self.may_unfold)(view) => Some(view.clone()),
            _ => None,
        }
    }

    /// Tells whether the states were few enough.
    fn advance_exactly(&mut self, index: usize, clause: &Clause, progress: &mut Progress) -> Result<bool, Halt> {
        let has_few_heads = progress.layers[clause.steps.len()].live.len() <= 2;
        let changes = self.found.strata.of(index).changes;
        let view = self.unfoldable(clause).filter(|_| !has_few_heads);
        let most_states = match () {
            // What never changes must be exact, because its negation is decided here.
            () if !changes && view.is_none() => usize::MAX,
            () if has_few_heads => MANY_STATES_FOR_FEW_HEADS,
            () => MANY_STATES,
        };
        for at in 0..clause.steps.len() {
            if progress.layers[at].states.is_empty() {
                return Ok(true);
            } else if !self.follow(Place { clause, index, at }, progress, most_states)? {
                return view.map_or(Ok(false), |view| Err(Halt::Unfold(view)));
            }
        }
        let (last, mut bindings) = (&progress.layers[clause.steps.len()], vec![None; clause.variables]);
        for state in last.states.iter().skip(progress.conclusions.len()) {
            bind(&mut bindings, &last.live, state);
            let atoms = (0..clause.heads.len()).map(|head| self.conclude(index, clause, head, &bindings));
            progress.conclusions.push(atoms.collect::<Result<_, _>>()?);
            progress.concludes = true;
        }
        Ok(true)
    }

    /// Takes each state before a step along the ways that it has not yet taken, unless that makes too many states.
    fn follow(&mut self, place: Place, progress: &mut Progress, most_states: usize) -> Result<bool, Halt> {
        let (step, stage) = (place.step(), &mut progress.stages[place.at]);
        let has_grown = self.refresh(place, stage)?;
        let [before, after] = progress.layers.get_disjoint_mut([place.at, place.at + 1]).expect("each step has both");
        let first = if has_grown { 0 } else { before.cursors.len() };
        if first == before.states.len() {
            return Ok(true);
        }
        self.spend(before.cursors.len().saturating_sub(first) / 16)?;
        let finals = self.found.plan.find(&Relation::Final).filter(|_| self.reads_facts_for_an_action(place));
        let mut bindings = vec![None; place.clause.variables];
        for from in first..before.states.len() {
            if from == before.cursors.len() {
                bind(&mut bindings, &before.live, &before.states[from]);
                before.cursors.push((self.bucket(place, stage, values_of(&step.inputs, &bindings))?, 0));
            }
            let (bucket, followed) = &mut before.cursors[from];
            let rows = &stage.ways(step).buckets[*bucket][*followed..];
            if rows.is_empty() {
                continue;
            }
            *followed += rows.len();
            self.spend(rows.len() * (1 + after.live.len() / 4))?;
            bind(&mut bindings, &before.live, &before.states[from]);
            for row in rows {
                let atoms = &self.found.atoms;
                if finals.zip(row.atom).is_none_or(|(finals, atom)| atoms.find(finals, atoms.value(atom)).is_none()) {
                    bind(&mut bindings, &step.outputs, &row.outputs);
                    let to = after.states.insert_full(values_of(&after.live, &bindings)).0;
                    before.edges.push(Edge { from, to, atom: row.atom });
                }
            }
            if after.states.len() > most_states {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn reads_facts_for_an_action(&self, place: Place) -> bool {
        let relation = |step: usize| match place.clause.steps[step].work {
            Work::Holds(id) => Some(self.found.plan.relation(id)),
            _ => None,
        };
        matches!((relation(0), relation(place.at)), (Some(Relation::Runs(_)), Some(Relation::Stored(_))))
    }

    fn advance_loosely(&mut self, index: usize, clause: &Clause, progress: &mut Progress) -> Result<(), Halt> {
        for (at, step) in clause.steps.iter().enumerate() {
            let place = Place { clause, index, at };
            let has_grown = self.refresh(place, &mut progress.stages[at])?;
            let count = progress.count_combinations(&step.inputs);
            if std::mem::replace(&mut progress.combinations[at], count) == count && !has_grown {
                continue;
            }
            self.spend(count)?;
            for number in 0..count {
                let key = progress.combination(&step.inputs, number);
                let bucket = self.bucket(place, &mut progress.stages[at], key)?;
                let rows = &progress.stages[at].ways(step).buckets[bucket];
                self.spend(rows.len())?;
                for (&variable, &value) in rows.iter().flat_map(|row| step.outputs.iter().zip(&row.outputs)) {
                    progress.domains[variable].insert(value);
                }
            }
        }
        progress.concludes = true;
        let mut bindings = vec![None; clause.variables];
        // To suppose too many final facts would lose positions.
        let finals = self.found.plan.find(&Relation::Final);
        for (head, (_, pattern)) in clause.heads.iter().enumerate().filter(|(_, head)| Some(head.0) != finals) {
            let variables = pattern.variables();
            let count = progress.count_combinations(&variables);
            if std::mem::replace(&mut progress.combinations[clause.steps.len() + head], count) != count {
                self.spend(count.saturating_mul(variables.len()))?;
                for number in 0..count {
                    bind(&mut bindings, &variables, &progress.combination(&variables, number));
                    self.conclude(index, clause, head, &bindings)?;
                }
            }
        }
        Ok(())
    }

    fn conclude(&mut self, index: usize, clause: &Clause, head: usize, bindings: &Bindings) -> Result<Atom, Halt> {
        let (relation, pattern) = &clause.heads[head];
        let value = self.found.terms.value(pattern, bindings).expect("the plan gives each variable of a head a value");
        // A view such as `nat(s(N)) :- nat(N)` has no end, but may have one for each question that it is asked.
        self.check_size(value).map_err(|halt| self.unfoldable(clause).map_or(halt, Halt::Unfold))?;
        self.spend(pattern.size() / 2)?;
        Ok(self.found.atoms.add(*relation, value, index, !self.found.strata.of(index).changes))
    }
}
