//! Turns one clause into nested loops over tables.
//!
//! ```text
//! near(Y) :- at(X) & link(X,Y)
//!
//! for row in 0..9 { if facts[@slot[row]] { let X = @X[row]
//!     let key = @key[X]; for row in @first[key]..@first[key + 1] { let Y = @Y[row]; derived[@key[Y]] = 1 } } }
//! ```

use ludc_ir::{Class, Expr, Type, Var};

use super::Joins;
use crate::rulesheet::Fallible;
use crate::rulesheet::clauses::{Aggregate, Clause, Relation, RelationId, Work};
use crate::rulesheet::ground::{Atom, Query, Row, Rows, Stage};
use crate::rulesheet::terms::{Pattern, Value};

/// One clause, while its code is made.
struct Nest<'a> {
    clause: &'a Clause,
    stages: &'a [Stage],
    live: Vec<Vec<usize>>,
    /// By variable of the clause, the number of its term.
    vars: Vec<Var>,
}

impl Nest<'_> {
    fn values(&self, variables: &[usize]) -> Vec<Expr> {
        variables.iter().map(|&variable| self.vars[variable].get()).collect()
    }
}

impl Joins<'_> {
    fn number(&mut self, name: &str) -> Var {
        self.vars.add(name, Type::Int, Class::Bound)
    }

    /// `has_grown` is set if the clause concludes something new.
    pub(super) fn clause(&mut self, index: usize, has_grown: Option<Var>) -> Fallible<Expr> {
        let grounded = self.game.grounded;
        let (clause, progress) = (&grounded.plan.clauses[index], &grounded.progress[index]);
        if !progress.concludes {
            return Ok(Expr::unit());
        }
        let vars = (0..clause.variables).map(|_| self.number("term")).collect();
        let nest = Nest { clause, stages: &progress.stages, live: clause.live_variables(), vars };
        let heads = clause.heads.iter().map(|(relation, pattern)| self.head(&nest, *relation, pattern, has_grown));
        let heads = Expr::seq(heads.collect::<Fallible<Vec<_>>>()?);
        self.steps(&nest, 0, clause.steps.len(), heads)
    }

    fn head(&mut self, nest: &Nest, relation: RelationId, pattern: &Pattern, has_grown: Option<Var>) -> Fallible<Expr> {
        let (game, inputs, mut rows) = (self.game, pattern.variables(), Rows::default());
        let query = Query { relation, pattern, inputs: &inputs, outputs: &[], variables: nest.clause.variables };
        rows.index(&query, &game.grounded.atoms, &game.grounded.terms);
        let atoms = Vec::from_iter(rows.buckets.iter().filter_map(|(key, rows)| Some((&key[..], rows[0].atom?))));
        let given = nest.values(&inputs);
        let mut look_up = |number: &dyn Fn(Atom) -> i32| {
            self.tables.find(&Vec::from_iter(atoms.iter().map(|&(key, atom)| (key, number(atom)))), &given)
        };
        match game.grounded.plan.relation(relation) {
            Relation::Final => Ok(Expr::unit()),
            Relation::Score => {
                let role = look_up(&|atom| game.goals.get(&atom).map_or(-1, |goal| goal.0 as i32))?;
                let points = look_up(&|atom| game.goals.get(&atom).map_or(0, |goal| goal.1))?;
                let own = self.number("role");
                let decide = Expr::seq([self.is_scored.store(own, 1), self.scores.store(own, points)]);
                Ok(own.bind(role, self.is_scored.load(own).equals(0).then(decide)))
            }
            _ => {
                let slot = look_up(&|atom| self.slots[atom.0])?;
                let Some(has_grown) = has_grown else { return Ok(self.derived.store(slot, 1)) };
                let own = self.number("slot");
                let is_new = own.get().at_least(0).and(self.derived.load(own).equals(0));
                Ok(own.bind(slot, is_new.then(Expr::seq([self.derived.store(own, 1), has_grown.set(true)]))))
            }
        }
    }

    /// Runs `body` for each way to pass the steps from `first` up to `end`.
    fn steps(&mut self, nest: &Nest, first: usize, end: usize, body: Expr) -> Fallible<Expr> {
        if first == end {
            return Ok(body);
        }
        // Steps whose values nothing later reads need be passed only once.
        let steps = &nest.clause.steps;
        let is_closed = |&after: &usize| {
            steps[first..after].iter().flat_map(|step| &step.outputs).all(|output| !nest.live[after].contains(output))
        };
        let after = (first + 1..=end).find(is_closed).filter(|_| !steps[first].outputs.is_empty());
        let Some(after) = after else {
            let rest = ludc_ir::with_stack(|| self.steps(nest, first + 1, end, body))?;
            return self.step(nest, first, rest);
        };
        let found = self.vars.add("found", Type::Unit, Class::Marker);
        let search = ludc_ir::with_stack(|| self.steps(nest, first + 1, after, found.break_with(true)))?;
        let exists = found.block(Expr::seq([self.step(nest, first, search)?, false.into()]));
        Ok(exists.then(self.steps(nest, after, end, body)?))
    }

    fn step(&mut self, nest: &Nest, at: usize, body: Expr) -> Fallible<Expr> {
        let (step, stage) = (&nest.clause.steps[at], &nest.stages[at]);
        let (given, outputs) =
            (nest.values(&step.inputs), Vec::from_iter(step.outputs.iter().map(|&output| nest.vars[output])));
        match step.work {
            Work::Ask(_) => Ok(body),
            Work::Holds(_) | Work::Compute(_) if !outputs.is_empty() => {
                self.each(stage.ways(step), &given, &outputs, body)
            }
            Work::Holds(_) | Work::Compute(_) => Ok(self.any(stage.ways(step), &given)?.then(body)),
            Work::Absent(_) => Ok(self.any(&stage.matches, &given)?.negated().then(body)),
            Work::Gather { aggregate, .. } => {
                let total = self.total(aggregate, stage, &given)?;
                Ok(outputs[0].bind(total, outputs[0].get().at_least(0).then(body)))
            }
        }
    }

    /// The number of an aggregate's term, or -1 if it has none.
    fn total(&mut self, aggregate: Aggregate, stage: &Stage, given: &[Expr]) -> Fallible<Expr> {
        let (total, item) = (self.vars.add("total", Type::Int, Class::Local), self.number("item"));
        let (first, next, last) = if aggregate == Aggregate::Count {
            let terms = &self.game.grounded.terms;
            let most = stage.matches.buckets.values().map(Vec::len).max().unwrap_or(0);
            let names = (0..=most).map(|count| terms.find(&count.to_string()).map_or(-1, |name| name.0 as i32));
            (0, total.get().plus(1), self.tables.item("number", names.collect(), -1, &total.get())?)
        } else {
            let keys = Vec::from_iter(stage.totals.iter().map(|(&(total, item), next)| ([total, item], next.0 as i32)));
            let entries = Vec::from_iter(keys.iter().map(|(key, next)| (&key[..], *next)));
            let next = self.tables.find(&entries, &[total.get(), item.get()])?;
            (stage.empty_total.map_or(-1, |empty| empty.0 as i32), next, total.get())
        };
        let gather = self.each(&stage.matches, given, &[item], total.set(next))?;
        Ok(total.bind(first, Expr::seq([gather, last])))
    }

    /// Whether some row for the given values holds.
    fn any(&mut self, rows: &Rows, given: &[Expr]) -> Fallible<Expr> {
        let buckets = filled(rows);
        if buckets.iter().all(|(_, rows)| rows.len() == 1) {
            let slots = Vec::from_iter(buckets.iter().map(|&(key, rows)| (key, self.slot(&rows[0]))));
            let slot = self.tables.find(&slots, given)?;
            return Ok(self.array_of(&buckets).map_or(slot.at_least(0), |array| array.load(&slot).differs(0)));
        }
        let found = self.vars.add("found", Type::Unit, Class::Marker);
        Ok(found.block(Expr::seq([self.each(rows, given, &[], found.break_with(true))?, false.into()])))
    }

    /// Runs `body` with the outputs of each row for the given values that holds.
    fn each(&mut self, rows: &Rows, given: &[Expr], outputs: &[Var], body: Expr) -> Fallible<Expr> {
        let (buckets, row) = (filled(rows), self.number("row"));
        let all = Vec::from_iter(buckets.iter().flat_map(|bucket| bucket.1));
        let mut body = body;
        for (column, output) in outputs.iter().enumerate() {
            if body.uses(*output) {
                let terms = all.iter().map(|row| row.outputs[column].0 as i32).collect();
                body = output.bind(self.tables.item("term", terms, -1, &row.get())?, body);
            }
        }
        if let Some(array) = self.array_of(&buckets) {
            let slots = all.iter().map(|row| self.slot(row)).collect();
            body = array.load(self.tables.item("slot", slots, -1, &row.get())?).differs(0).then(body);
        }
        let bucket = self.tables.find(&Vec::from_iter(buckets.iter().map(|bucket| bucket.0).zip(0..)), given)?;
        if all.len() == buckets.len() {
            return Ok(row.bind(bucket, row.get().at_least(0).then(body)));
        }
        let ends = buckets.iter().scan(0, |end, bucket| {
            *end += bucket.1.len() as i32;
            Some(*end)
        });
        let (ends, own) = (Vec::from_iter(ends), self.number("bucket"));
        let start = self.tables.item("end", ends.clone(), 0, &own.get().minus(1))?;
        Ok(own.bind(bucket, row.for_range(start, self.tables.item("end", ends, 0, &own.get())?, body)))
    }

    fn slot(&self, row: &Row) -> i32 {
        row.atom.map_or(0, |atom| self.slots[atom.0])
    }

    /// The array that tells whether rows hold, unless all always do.
    fn array_of(&self, buckets: &[(&[Value], &[Row])]) -> Option<Var> {
        let mut atoms = buckets.iter().flat_map(|bucket| bucket.1).filter_map(|row| row.atom);
        atoms.find(|&atom| !self.game.grounded.atoms.is_certain(atom)).map(|atom| self.array(atom))
    }
}

fn filled(rows: &Rows) -> Vec<(&[Value], &[Row])> {
    rows.buckets.iter().filter(|(_, rows)| !rows.is_empty()).map(|(key, rows)| (&key[..], &rows[..])).collect()
}
