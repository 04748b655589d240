//! Reads formulas off the grounded clauses: when an atom holds, and what an operation changes and when.
//!
//! Each method gives `None` if the sheet is not one for sets: a formula leads back to itself, needs a list or a sum of the
//! position's facts, or is too much work.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::formulas::{FALSE, Formula, Formulas, TRUE};
use crate::rulesheet::clauses::{Aggregate, Relation, Work};
use crate::rulesheet::game::Game;
use crate::rulesheet::ground::{Atom, Edge};

const MOST_WORK: usize = 1_000_000;
const MOST_DEPTH: usize = 300;

/// A clause, a layer of it, and a state of that.
type State = (usize, usize, usize);

/// Atoms of [`Relation::Added`] and [`Relation::Removed`], each with its condition.
pub(super) type Changes = Rc<[(Atom, Formula)]>;

/// The edges of all the clauses that change, by the states at their ends.
#[derive(Default)]
pub(super) struct Wiring {
    incoming: FxHashMap<State, Vec<Edge>>,
    outgoing: FxHashMap<State, Vec<Edge>>,
    /// The last states that conclude each atom.
    derivations: FxHashMap<Atom, Vec<State>>,
    /// The states after the first step, which each operation leads to.
    entrances: FxHashMap<Atom, Vec<State>>,
}

impl Wiring {
    pub fn new(game: &Game) -> Self {
        let (grounded, mut wiring) = (game.grounded, Self::default());
        let operations = grounded.plan.operations();
        for (clause, progress) in grounded.progress.iter().enumerate() {
            if !grounded.strata.of(clause).changes {
                continue;
            }
            let is_operation = operations.binary_search(&clause).is_ok();
            for (at, layer) in progress.layers.iter().enumerate() {
                for &edge in &layer.edges {
                    let to = (clause, at + 1, edge.to);
                    match (is_operation, at, edge.atom) {
                        (true, 0, Some(operation)) => wiring.entrances.entry(operation).or_default().push(to),
                        (true, ..) => wiring.outgoing.entry((clause, at, edge.from)).or_default().push(edge),
                        (false, ..) => wiring.incoming.entry(to).or_default().push(edge),
                    }
                }
            }
            for (state, atoms) in progress.conclusions.iter().enumerate().filter(|_| !is_operation) {
                wiring.derivations.entry(atoms[0]).or_default().push((clause, progress.stages.len(), state));
            }
        }
        wiring
    }
}

pub(super) struct Circuit<'a> {
    game: &'a Game<'a>,
    wiring: &'a Wiring,
    pub formulas: Formulas,
    /// An entry with no formula is being worked out.
    atoms: FxHashMap<Atom, Option<Formula>>,
    states: FxHashMap<State, Formula>,
    changes: FxHashMap<State, Option<Changes>>,
    depth: usize,
}

impl<'a> Circuit<'a> {
    pub fn new(game: &'a Game<'a>, wiring: &'a Wiring) -> Self {
        let (atoms, states, changes) = Default::default();
        Self { game, wiring, formulas: Formulas::new(), atoms, states, changes, depth: 0 }
    }

    /// From now on formulas may count on these atoms being as given, and on no earlier ones.
    pub fn suppose(&mut self, given: impl Iterator<Item = (Atom, bool)>) {
        self.atoms = given.map(|(atom, holds)| (atom, Some(if holds { TRUE } else { FALSE }))).collect();
        (self.states, self.changes) = Default::default();
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.depth, self.formulas.work) = (self.depth + 1, self.formulas.work + 1);
        (self.depth <= MOST_DEPTH && self.formulas.work <= MOST_WORK).then_some(())?;
        let result = ludc_ir::with_stack(|| work(self));
        self.depth -= 1;
        result
    }

    pub fn holds(&mut self, atom: Atom) -> Option<Formula> {
        if self.game.grounded.atoms.is_certain(atom) {
            return Some(TRUE);
        } else if let Some(&known) = self.atoms.get(&atom) {
            return known;
        } else if let Some(&place) = self.game.places.get(&atom) {
            return Some(self.formulas.fact(place));
        }
        self.atoms.insert(atom, None);
        let ways = self.wiring.derivations.get(&atom).into_iter().flatten().map(|&state| self.reaches(state));
        let ways = ways.collect::<Option<Vec<_>>>()?;
        let formula = self.formulas.any(&ways);
        self.atoms.insert(atom, Some(formula));
        Some(formula)
    }

    /// The first sentence that can make an atom true.
    pub fn sentence(&mut self, atom: Atom) -> usize {
        let mut derivations = self.wiring.derivations.get(&atom).into_iter().flatten();
        let first = derivations.find(|&&state| self.reaches(state) != Some(FALSE));
        let grounded = self.game.grounded;
        first.map_or(grounded.sentence(atom), |state| grounded.plan.clauses[state.0].sentence)
    }

    /// When a clause gets as far as a state.
    pub fn reaches(&mut self, state: State) -> Option<Formula> {
        let (clause, layer, _) = state;
        if layer == 0 || !self.game.grounded.strata.of(clause).changes {
            return Some(TRUE);
        } else if let Some(&known) = self.states.get(&state) {
            return Some(known);
        }
        let formula = self.deeper(|circuit| {
            let mut ways = Vec::new();
            for edge in circuit.wiring.incoming.get(&state).into_iter().flatten() {
                let before = circuit.reaches((clause, layer - 1, edge.from))?;
                if before != FALSE {
                    let passes = circuit.passes(clause, layer - 1, edge)?;
                    ways.push(circuit.formulas.both(before, passes));
                }
            }
            Some(circuit.formulas.any(&ways))
        })?;
        self.states.insert(state, formula);
        Some(formula)
    }

    fn passes(&mut self, clause: usize, at: usize, edge: &Edge) -> Option<Formula> {
        let grounded = self.game.grounded;
        match grounded.plan.clauses[clause].steps[at].work {
            Work::Holds(_) => self.holds(edge.atom?),
            Work::Ask(_) | Work::Compute(_) => Some(TRUE),
            Work::Absent(_) => {
                let present = self.matches(clause, at, edge)?;
                let present = self.formulas.any(&present);
                Some(self.formulas.not(present))
            }
            Work::Gather { .. } if !grounded.strata.is_supplied_by_change(clause, at) => Some(TRUE),
            Work::Gather { aggregate: Aggregate::Count, .. } => {
                let (total, layer) =
                    (grounded.plan.clauses[clause].steps[at].outputs[0], &grounded.progress[clause].layers[at + 1]);
                let Some(count) = layer.value(edge.to, total) else { return Some(TRUE) };
                let items = self.matches(clause, at, edge)?;
                Some(self.formulas.exactly(grounded.terms.name(count).parse().ok()?, items))
            }
            Work::Gather { .. } => None,
        }
    }

    /// When each of the atoms holds that a negation or an aggregate looks at.
    fn matches(&mut self, clause: usize, at: usize, edge: &Edge) -> Option<Vec<Formula>> {
        let progress = &self.game.grounded.progress[clause];
        let (stage, (bucket, _)) = (&progress.stages[at], progress.layers[at].cursors[edge.from]);
        let rows = stage.matches.buckets.get(stage.results.key(bucket)).into_iter().flatten();
        rows.map(|row| self.holds(row.atom?)).collect()
    }

    /// What an operation changes, with the operations that it runs.
    pub fn changes_of(&mut self, operation: Atom) -> Option<Changes> {
        let entrances = self.wiring.entrances.get(&operation).into_iter().flatten();
        let parts = entrances.map(|&state| Some((TRUE, self.changes_from(state)?))).collect::<Option<Vec<_>>>()?;
        Some(self.merged(&parts))
    }

    fn changes_from(&mut self, state: State) -> Option<Changes> {
        if let Some(known) = self.changes.get(&state) {
            return known.clone();
        }
        self.changes.insert(state, None);
        let (grounded, (clause, layer, index)) = (self.game.grounded, state);
        let changes = self.deeper(|circuit| {
            let mut parts: Vec<(Formula, Changes)> = Vec::new();
            for edge in circuit.wiring.outgoing.get(&state).into_iter().flatten() {
                let passes = circuit.passes(clause, layer, edge)?;
                if passes != FALSE {
                    parts.push((passes, circuit.changes_from((clause, layer + 1, edge.to))?));
                }
            }
            let progress = &grounded.progress[clause];
            for &atom in
                progress.conclusions.get(index).into_iter().flatten().filter(|_| layer == progress.stages.len())
            {
                let is_call = matches!(grounded.relation(atom), Relation::Runs(_));
                parts.push((TRUE, if is_call { circuit.changes_of(atom)? } else { Rc::new([(atom, TRUE)]) }));
            }
            Some(circuit.merged(&parts))
        });
        self.changes.insert(state, changes.clone());
        changes
    }

    /// The changes of all the parts, each under its part's condition too.
    fn merged(&mut self, parts: &[(Formula, Changes)]) -> Changes {
        if let [(TRUE, only)] = parts {
            return only.clone();
        }
        let mut ways: IndexMap<Atom, Vec<Formula>, FxBuildHasher> = IndexMap::default();
        for (condition, changes) in parts {
            self.formulas.work += changes.len();
            for &(change, own) in changes.iter() {
                ways.entry(change).or_default().push(self.formulas.both(*condition, own));
            }
        }
        ways.into_iter().map(|(change, ways)| (change, self.formulas.any(&ways))).collect()
    }
}
