//! Finds every atom that play could make true, and every way to derive it.
//!
//! Relations that never change are worked out exactly. For the others it supposes that no fact is ever taken away and
//! that every negation can hold, which finds all that play can reach, and perhaps more. Each round plays every action at
//! once, and the rounds go on until one adds no fact.

mod atoms;
mod clauses;
mod steps;

use std::collections::BTreeMap;

use ludc_grammar::Diagnostic;

pub(super) use self::atoms::{Atom, Atoms, Query, Row, Rows};
pub(super) use self::clauses::{Edge, Progress};
pub(super) use self::steps::Stage;
use super::clauses::{Plan, Relation, RelationId, Work};
use super::sheet::Sheet;
use super::strata::Strata;
use super::terms::{Signature, Terms, Value};
use super::too_large;

const MAX_STEPS: usize = 10_000_000;
const MAX_TERMS: usize = 1_000_000;
const MAX_FACTS: usize = 16_384;
const MAX_NAMES: usize = 1_000;
/// A relation that has grown in more rounds than this may go on for ever.
const FEW_ROUNDS: usize = 2;

/// Why grounding stopped early.
pub(super) enum Halt {
    /// This view is too large to list.
    Unfold(Signature),
    /// A limit was passed, and a relation that arithmetic feeds may be why.
    Endless(Box<Diagnostic>),
    Error(Box<Diagnostic>),
}

impl From<Box<Diagnostic>> for Halt {
    fn from(error: Box<Diagnostic>) -> Self {
        Self::Error(error)
    }
}

pub(super) struct Grounded {
    pub plan: Plan,
    pub strata: Strata,
    pub terms: Terms,
    pub atoms: Atoms,
    /// By clause.
    pub progress: Vec<Progress>,
    /// For each relation that has too many facts to keep, the first of [`Relation::Added`] that was left out.
    pub overflows: BTreeMap<RelationId, Atom>,
    /// The most facts that such a relation keeps.
    pub kept_facts: usize,
}

struct Grounder<'a> {
    sheet: &'a Sheet<'a>,
    found: Grounded,
    may_unfold: &'a dyn Fn(&Signature) -> bool,
    /// Counts the atoms that come from outside the strata that read them: facts, actions and questions.
    inputs: usize,
    /// By stratum, that count when it was last complete.
    completed_at: Vec<Option<usize>>,
    /// By stored relation, the last round in which it grew, and in how many it has.
    growth: BTreeMap<RelationId, (usize, usize)>,
    facts: usize,
    is_endless: bool,
    steps: usize,
    calls: usize,
}

pub(super) fn ground(
    sheet: &Sheet,
    mut plan: Plan,
    strata: Strata,
    kept_facts: usize,
    may_unfold: &dyn Fn(&Signature) -> bool,
) -> Result<Grounded, Halt> {
    note_final_facts(&mut plan, &strata);
    let progress = plan.clauses.iter().map(Progress::new).collect();
    let (completed_at, (terms, atoms, overflows)) = (vec![None; strata.all.len()], Default::default());
    let found = Grounded { plan, strata, terms, atoms, progress, overflows, kept_facts };
    let (inputs, growth, facts, is_endless, steps, calls) = Default::default();
    let mut grounder =
        Grounder { sheet, found, may_unfold, inputs, completed_at, growth, facts, is_endless, steps, calls };
    match grounder.play() {
        Ok(()) => Ok(grounder.found),
        Err(Halt::Error(error)) if grounder.is_endless => Err(Halt::Endless(error)),
        Err(halt) => Err(halt),
    }
}

/// `terminal :- step(40)` is what bounds a counter that `plus` advances. Such a clause also concludes that its fact is
/// final, and operations pass over final facts.
fn note_final_facts(plan: &mut Plan, strata: &Strata) {
    let finals = plan.add(Relation::Final);
    for index in plan.clauses_of(|relation| *relation == Relation::view("terminal", 0)) {
        let steps = &plan.clauses[index].steps;
        let is_stored = |id| matches!(plan.relation(id), Relation::Stored(_));
        let reads_facts = |at: usize| steps[at].relation().is_some_and(is_stored);
        let changing = (0..steps.len()).filter(|&at| reads_facts(at) || strata.is_supplied_by_change(index, at));
        if let [only] = Vec::from_iter(changing)[..]
            && reads_facts(only)
            && matches!(steps[only].work, Work::Holds(_))
        {
            let fact = steps[only].pattern.clone();
            plan.clauses[index].heads.push((finals, fact));
        }
    }
}

impl Grounded {
    pub fn atoms_of(&self, relation: &Relation) -> &[Atom] {
        self.plan.find(relation).map_or(&[], |id| self.atoms.of(id))
    }

    pub fn find(&self, relation: &Relation, value: Value) -> Option<Atom> {
        self.atoms.find(self.plan.find(relation)?, value)
    }

    pub fn relation(&self, atom: Atom) -> &Relation {
        self.plan.relation(self.atoms.relation(atom))
    }

    pub fn args(&self, atom: Atom) -> &[Value] {
        self.terms.args(self.atoms.value(atom))
    }

    /// The atom of the position that has this term, if it is kept.
    pub fn fact(&self, value: Value) -> Option<Atom> {
        self.find(&Relation::Stored(self.terms.signature(value)), value)
    }

    /// The atom that says that an action runs, if it has an operation.
    pub fn operation(&self, action: Value) -> Option<Atom> {
        self.find(&Relation::Runs(self.terms.signature(action)), action)
    }

    /// The sentence that first gave an atom.
    pub fn sentence(&self, atom: Atom) -> usize {
        self.plan.clauses[self.atoms.clause(atom)].sentence
    }
}

impl Grounder<'_> {
    fn play(&mut self) -> Result<(), Halt> {
        let of = |wanted: Relation| self.found.plan.clauses_of(|relation| *relation == wanted);
        let [roles, inits, legals, controls] =
            ["role", "init", "legal", "control"].map(|name| of(Relation::view(name, 1)));
        let [finals, terminals, scores] = [Relation::Final, Relation::view("terminal", 0), Relation::Score].map(of);
        let operations = self.found.plan.operations();
        self.complete_all(&[roles, inits].concat())?;
        for init in self.found.atoms_of(&Relation::view("init", 1)).to_vec() {
            self.store(self.found.args(init)[0], init, 0)?;
        }
        let (mut offered, mut added) = (0, 0);
        for round in 1.. {
            self.complete_all(&finals)?;
            self.complete_all(&legals)?;
            while let Some(&legal) = self.found.atoms_of(&Relation::view("legal", 1)).get(offered) {
                self.offer(legal);
                offered += 1;
            }
            self.complete_all(&operations)?;
            let before = self.facts;
            while let Some(&addition) = self.found.atoms_of(&Relation::Added).get(added) {
                self.store(self.found.atoms.value(addition), addition, round)?;
                added += 1;
            }
            if self.facts == before {
                break;
            }
        }
        let clauses = &self.found.plan.clauses;
        let facts = (0..clauses.len()).filter(|&clause| clauses[clause].steps.is_empty()).collect();
        self.complete_all(&[controls, terminals, scores, facts].concat())
    }

    fn offer(&mut self, legal: Atom) {
        let action = self.found.args(legal)[0];
        if let Some(runs) = self.found.plan.find(&Relation::Runs(self.found.terms.signature(action))) {
            self.found.atoms.add(runs, action, self.found.atoms.clause(legal), false);
            self.inputs += 1;
        }
    }

    /// Makes a term a fact that the position may hold. `cause` is the atom that puts it there.
    fn store(&mut self, fact: Value, cause: Atom, round: usize) -> Result<(), Halt> {
        let found = &mut self.found;
        if self.sheet.defines(found.terms.name(fact)) || found.fact(fact).is_some() {
            return Ok(());
        }
        let (relation, clause) =
            (found.plan.add(Relation::Stored(found.terms.signature(fact))), found.atoms.clause(cause));
        let (last, rounds) = self.growth.entry(relation).or_default();
        *rounds += usize::from(std::mem::replace(last, round) != round);
        if found.strata.of(clause).computes && *rounds > FEW_ROUNDS {
            self.is_endless = true;
            if found.atoms.of(relation).len() >= found.kept_facts {
                found.overflows.entry(relation).or_insert(cause);
                return Ok(());
            }
        }
        found.atoms.add(relation, fact, clause, false);
        (self.facts, self.inputs) = (self.facts + 1, self.inputs + 1);
        if self.facts > MAX_FACTS {
            Err(self.blame(clause, *too_large("facts that can hold", MAX_FACTS)))
        } else {
            Ok(())
        }
    }

    fn complete_all(&mut self, clauses: &[usize]) -> Result<(), Halt> {
        clauses.iter().try_for_each(|&clause| self.complete(self.found.strata.index_of(clause)))
    }

    /// Draws all the conclusions of a stratum from the facts, the actions and the questions so far.
    fn complete(&mut self, stratum: usize) -> Result<(), Halt> {
        while self.completed_at[stratum] != Some(self.inputs) {
            let (inputs, atoms) = (self.inputs, self.found.atoms.count());
            for at in 0..self.found.strata.all[stratum].clauses.len() {
                let clause = self.found.strata.all[stratum].clauses[at];
                ludc_ir::with_stack(|| self.advance(clause)).map_err(|halt| match halt {
                    Halt::Error(error) if error.primary.is_none() => self.blame(clause, *error),
                    other => other,
                })?;
            }
            let is_done = !self.found.strata.all[stratum].is_recursive || self.found.atoms.count() == atoms;
            self.completed_at[stratum] = is_done.then_some(inputs);
        }
        Ok(())
    }

    fn blame(&self, clause: usize, error: Diagnostic) -> Halt {
        let span = self.sheet.span(self.found.plan.clauses[clause].sentence);
        Halt::Error(Box::new(error.primary(span, "while working this out")))
    }

    fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.steps = self.steps.saturating_add(steps);
        match () {
            () if self.steps > MAX_STEPS => Err(too_large("steps of grounding", MAX_STEPS).into()),
            () if self.found.terms.count() > MAX_TERMS => Err(too_large("different terms", MAX_TERMS).into()),
            () => Ok(()),
        }
    }

    fn check_size(&self, value: Value) -> Result<(), Halt> {
        if self.found.terms.size(value) > MAX_NAMES {
            Err(too_large("names in one term", MAX_NAMES).into())
        } else {
            Ok(())
        }
    }
}
