//! The ways to pass one step, for each value of its inputs.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::atoms::{Query, Row, Rows, values_of};
use super::{Grounder, Halt};
use crate::rulesheet::builtins::Evaluator;
use crate::rulesheet::clauses::{Aggregate, Clause, Step, Work};
use crate::rulesheet::terms::Value;
use crate::rulesheet::too_large;

/// The most values that an aggregate may have for one question.
const MAX_TOTALS: usize = 20_000;

/// All that is known about a step.
#[derive(Default)]
pub(in crate::rulesheet) struct Stage {
    /// The atoms that match its pattern.
    pub matches: Rows,
    /// The ways to pass it, unless they are those.
    pub results: Rows,
    /// For an aggregate, the total that follows from a total and one more item. A count needs none.
    pub totals: IndexMap<(Value, Value), Value, FxBuildHasher>,
    /// The total of no items.
    pub empty_total: Option<Value>,
    /// By bucket of the results, how many items its totals take in.
    gathered: Vec<usize>,
}

impl Stage {
    pub fn ways(&self, step: &Step) -> &Rows {
        if matches!(step.work, Work::Holds(_)) { &self.matches } else { &self.results }
    }
}

/// A step, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub clause: &'a Clause,
    pub index: usize,
    pub at: usize,
}

impl<'a> Place<'a> {
    pub fn step(self) -> &'a Step {
        &self.clause.steps[self.at]
    }
}

impl Grounder<'_> {
    fn evaluator(&mut self) -> Evaluator<'_> {
        Evaluator { sheet: self.sheet, terms: &mut self.found.terms, calls: &mut self.calls }
    }

    /// Completes what a step reads, and takes in the new atoms. Tells whether a bucket may have grown.
    pub(super) fn refresh(&mut self, place: Place, stage: &mut Stage) -> Result<bool, Halt> {
        let Some(relation) = place.step().relation() else { return Ok(false) };
        for supplier in 0..self.found.strata.suppliers[place.index][place.at].len() {
            let supplier = self.found.strata.suppliers[place.index][place.at][supplier];
            self.complete(supplier)?;
        }
        let Step { work, pattern, inputs, outputs } = place.step();
        let outputs = if let Work::Gather { item, .. } = work { std::slice::from_ref(item) } else { outputs };
        let query = Query { relation, pattern, inputs, outputs, variables: place.clause.variables };
        let new = stage.matches.index(&query, &self.found.atoms, &self.found.terms);
        self.spend(new / 4)?;
        if let (&Work::Gather { aggregate, .. }, 1..) = (work, new) {
            (0..stage.gathered.len()).try_for_each(|bucket| self.gather(place, aggregate, stage, bucket))?;
        }
        Ok(new > 0)
    }

    /// The index of the bucket of [ways](Stage::ways) for these values of the inputs.
    pub(super) fn bucket(&mut self, place: Place, stage: &mut Stage, key: Vec<Value>) -> Result<usize, Halt> {
        let step = place.step();
        if matches!(step.work, Work::Holds(_)) {
            return Ok(stage.matches.bucket(key).0);
        }
        let (bucket, is_new) = stage.results.bucket(key);
        if is_new {
            stage.results.buckets[bucket] = self.first_ways(place, stage, bucket)?;
            if let Work::Gather { aggregate, .. } = step.work {
                stage.gathered.push(0);
                self.gather(place, aggregate, stage, bucket)?;
            }
        }
        Ok(bucket)
    }

    fn first_ways(&mut self, place: Place, stage: &mut Stage, bucket: usize) -> Result<Vec<Row>, Halt> {
        let (step, key) = (place.step(), stage.results.key(bucket));
        let mut bindings = vec![None; place.clause.variables];
        step.inputs.iter().zip(key).for_each(|(&variable, &value)| bindings[variable] = Some(value));
        let outputs: Vec<Vec<Value>> = match &step.work {
            Work::Holds(_) => Vec::new(),
            Work::Absent(_) => {
                let mut atoms = stage.matches.buckets.get(key).into_iter().flatten().filter_map(|row| row.atom);
                Vec::from_iter((!atoms.any(|atom| self.found.atoms.is_certain(atom))).then(Vec::new))
            }
            &Work::Ask(asked) => {
                let question = self.found.terms.value(&step.pattern, &bindings).expect("a question has its inputs");
                self.check_size(question)?;
                self.inputs += usize::from(self.found.atoms.find(asked, question).is_none());
                self.found.atoms.add(asked, question, place.index, true);
                vec![Vec::new()]
            }
            Work::Compute(call) => {
                let call = self.found.terms.value(call, &bindings).expect("a call has its inputs");
                let results = self.evaluator().results(call)?;
                self.spend(self.found.terms.size(call))?;
                let outputs = |result: Value| {
                    let mut bindings = bindings.clone();
                    let fits = self.found.terms.matches(&step.pattern, result, &mut bindings);
                    fits.then(|| values_of(&step.outputs, &bindings))
                };
                results.into_iter().filter_map(outputs).collect()
            }
            Work::Gather { aggregate, .. } => {
                let empty = self.found.terms.symbol(match aggregate {
                    Aggregate::Count | Aggregate::Sum => "0",
                    Aggregate::List => "nil",
                    Aggregate::Greatest => "neginfinity",
                    Aggregate::Least => "infinity",
                });
                stage.empty_total = Some(empty);
                vec![vec![empty]]
            }
        };
        Ok(outputs.into_iter().map(|outputs| Row { atom: None, outputs }).collect())
    }

    /// Takes a bucket's new items into its totals. An item that may not hold leaves the earlier totals possible too.
    fn gather(&mut self, place: Place, aggregate: Aggregate, stage: &mut Stage, bucket: usize) -> Result<(), Halt> {
        let items = stage.matches.buckets.get(stage.results.key(bucket)).map_or(&[][..], Vec::as_slice);
        let rows = &mut stage.results.buckets[bucket];
        // Items that never change are all known before the first total is read.
        let is_exact = !self.found.strata.is_supplied_by_change(place.index, place.at);
        for (count, item) in (1..).zip(items).skip(stage.gathered[bucket]) {
            let mut totals = Vec::new();
            if aggregate == Aggregate::Count {
                totals.push(self.found.terms.symbol(&usize::to_string(&count)));
            } else {
                for row in rows.iter() {
                    let (total, item) = (row.outputs[0], item.outputs[0]);
                    let next = self.with_item(aggregate, total, item)?;
                    stage.totals.extend(next.map(|next| ((total, item), next)));
                    totals.extend(next);
                }
            }
            if is_exact {
                rows.clear();
            }
            self.spend(rows.len() / 4)?;
            let mut known: FxHashSet<Value> = rows.iter().map(|row| row.outputs[0]).collect();
            let new = totals.into_iter().filter(|&total| known.insert(total));
            rows.extend(new.map(|total| Row { atom: None, outputs: vec![total] }));
            if rows.len() > MAX_TOTALS {
                let help = "a list of facts of the position can be any of their subsets: use `countofall`, or take only \
                    the list's `length`, `sum`, `maximum` or `minimum`";
                return Err(Box::new(too_large("values of one `setofall`", MAX_TOTALS).help(help)).into());
            }
        }
        stage.gathered[bucket] = items.len();
        Ok(())
    }

    /// There is none if a number is needed, and the item is no number.
    fn with_item(&mut self, aggregate: Aggregate, total: Value, item: Value) -> Result<Option<Value>, Halt> {
        let (function, item) = match aggregate {
            Aggregate::List => ("append", self.found.terms.list(&[item])),
            Aggregate::Count | Aggregate::Sum => ("plus", item),
            Aggregate::Greatest => ("max", item),
            Aggregate::Least => ("min", item),
        };
        let call = self.found.terms.compound(function.into(), vec![total, item]);
        self.spend(self.found.terms.size(call))?;
        Ok(self.evaluator().results(call)?.pop())
    }
}
