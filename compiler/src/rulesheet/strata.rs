//! Which clauses depend on which, and so in what order they can be worked out.
//!
//! A step depends on each clause whose head it could match, and not on its whole relation. So
//! `goal(R,0) :- role(R) & ~goal(R,100)` does not depend on its own negation.

use ludc_grammar::{Code, Diagnostic};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::clauses::{Clause, Plan, Relation, Step, Work};
use super::sheet::Sheet;
use super::{Fallible, too_large};

const MAX_COMPARISONS: usize = 5_000_000;
const MAX_HEIGHT: usize = 200;

/// Clauses that depend on each other.
#[derive(Default)]
pub(super) struct Stratum {
    pub clauses: Vec<usize>,
    pub is_recursive: bool,
    /// Whether what it concludes depends on the position or on the action.
    pub changes: bool,
    /// Whether its conclusions may hold values that the sheet does not write.
    pub computes: bool,
    /// The length of the longest chain of strata below it.
    height: usize,
}

pub(super) struct Strata {
    /// Each comes after all that it depends on.
    pub all: Vec<Stratum>,
    /// By clause, its index among those.
    index: Vec<usize>,
    /// By clause and step, the other strata that the step reads, in the order of their clauses.
    pub suppliers: Vec<Vec<Vec<usize>>>,
}

pub(super) fn stratify(sheet: &Sheet, plan: &Plan) -> Fallible<Strata> {
    let supplying = supplying_clauses(plan)?;
    let mut graph: DiGraphMap<usize, ()> = DiGraphMap::new();
    for (clause, steps) in supplying.iter().enumerate() {
        graph.add_node(clause);
        steps.iter().flatten().for_each(|&supplier| _ = graph.add_edge(clause, supplier, ()));
    }
    let count = plan.clauses.len();
    let mut strata = Strata { all: Vec::new(), index: vec![0; count], suppliers: vec![Vec::new(); count] };
    for mut clauses in kosaraju_scc(&graph) {
        clauses.sort_unstable();
        let (own, mut stratum) = (strata.all.len(), Stratum::default());
        clauses.iter().for_each(|&clause| strata.index[clause] = own);
        for &clause in &clauses {
            for (step, suppliers) in plan.clauses[clause].steps.iter().zip(&supplying[clause]) {
                let (same, lower): (Vec<usize>, Vec<usize>) =
                    suppliers.iter().map(|&supplier| strata.index[supplier]).partition(|&other| other == own);
                if !same.is_empty() && !matches!(step.work, Work::Holds(_)) {
                    return Err(circle(sheet, &plan.clauses[clause], step));
                }
                stratum.is_recursive |= !same.is_empty();
                stratum.take_in(plan, step, lower.iter().map(|&lower| &strata.all[lower]));
                strata.suppliers[clause].push(lower);
            }
        }
        if stratum.height > MAX_HEIGHT {
            return Err(too_large("rules that each rest on the next", MAX_HEIGHT));
        }
        strata.all.push(Stratum { clauses, ..stratum });
    }
    for name in ["role", "init"] {
        let clauses = plan.clauses_of(|relation| *relation == Relation::view(name, 1));
        if let Some(&clause) = clauses.iter().find(|&&clause| strata.of(clause).changes) {
            let error = Diagnostic::error(Code::RelationMisused, format!("`{name}` depends on the position"));
            return Err(Box::new(error.primary(sheet.span(plan.clauses[clause].sentence), "here")));
        }
    }
    Ok(strata)
}

/// By clause and step, the clauses whose heads the step could match.
fn supplying_clauses(plan: &Plan) -> Fallible<Vec<Vec<Vec<usize>>>> {
    let mut heads = vec![Vec::new(); plan.relations().count()];
    for (index, clause) in plan.clauses.iter().enumerate() {
        clause.heads.iter().for_each(|(relation, pattern)| heads[relation.0].push((index, pattern)));
    }
    let rivals = |step: &Step| step.relation().map_or(&[][..], |relation| &heads[relation.0]);
    if plan.clauses.iter().flat_map(|clause| &clause.steps).map(|step| rivals(step).len()).sum::<usize>()
        > MAX_COMPARISONS
    {
        return Err(too_large("pairs of a condition and a sentence about it", MAX_COMPARISONS));
    }
    let of_step =
        |step: &Step| rivals(step).iter().filter(|head| head.1.resembles(&step.pattern)).map(|head| head.0).collect();
    Ok(plan.clauses.iter().map(|clause| clause.steps.iter().map(of_step).collect()).collect())
}

fn circle(sheet: &Sheet, clause: &Clause, step: &Step) -> Box<Diagnostic> {
    let head = &sheet.sentences[clause.sentence].head;
    let what = if matches!(step.work, Work::Absent(_)) { "its own negation" } else { "an aggregate of itself" };
    let error = Diagnostic::error(Code::UnstratifiedRule, format!("`{}` depends on {what}", head.name));
    Box::new(error.primary(head.span, "a condition of this rule leads back to it"))
}

impl Stratum {
    fn take_in<'a>(&mut self, plan: &Plan, step: &Step, suppliers: impl Iterator<Item = &'a Self>) {
        let relation = step.relation().map(|relation| plan.relation(relation));
        let gives_values = !step.outputs.is_empty();
        self.changes |= matches!(relation, Some(Relation::Stored(_) | Relation::Runs(_)));
        self.computes |= gives_values && !matches!(step.work, Work::Holds(_));
        for supplier in suppliers {
            self.changes |= supplier.changes;
            self.computes |= gives_values && supplier.computes;
            self.height = self.height.max(supplier.height + 1);
        }
    }
}

impl Strata {
    pub fn index_of(&self, clause: usize) -> usize {
        self.index[clause]
    }

    pub fn of(&self, clause: usize) -> &Stratum {
        &self.all[self.index[clause]]
    }

    /// Whether a step that reads no stored relation may still go differently in another position.
    pub fn is_supplied_by_change(&self, clause: usize, step: usize) -> bool {
        self.suppliers[clause][step].iter().any(|&supplier| self.all[supplier].changes)
    }

    /// The changing strata that must be worked out for these clauses, theirs included, from the lowest.
    pub fn needed_for(&self, clauses: &[usize]) -> Vec<&Stratum> {
        let mut is_needed = vec![false; self.all.len()];
        clauses.iter().for_each(|&clause| is_needed[self.index[clause]] = true);
        for (index, stratum) in self.all.iter().enumerate().rev() {
            if is_needed[index] {
                let suppliers = stratum.clauses.iter().flat_map(|&clause| self.suppliers[clause].iter().flatten());
                suppliers.for_each(|&supplier| is_needed[supplier] = true);
            }
        }
        let needed = self.all.iter().zip(is_needed).filter(|(stratum, is_needed)| *is_needed && stratum.changes);
        needed.map(|(stratum, _)| stratum).collect()
    }
}
