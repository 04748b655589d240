//! Turns sentences into flat [clauses](super::clauses), reading each body from left to right as Epilog does.
//!
//! Only the rules that the game can come to are planned. Start at [`plan`], and then `conditions.rs`.

mod conditions;
mod draft;
mod modes;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use ludc_grammar::rulesheet::Form;
use ludc_grammar::{Code, Diagnostic};
use rustc_hash::FxHashMap;

use self::draft::Draft;
use super::clauses::{Plan, Relation, RelationId, Step, Work};
use super::sheet::{Sheet, Variable};
use super::terms::{Pattern, Signature};
use super::{Fallible, too_large};

const MAX_WORK: usize = 10_000_000;
/// No more names and variables than this are in one clause, with all that is unfolded into it.
const MAX_DRAFT: usize = 5_000;
/// `same` can put one term inside another, so this is more than can be written.
const MAX_DEPTH: usize = 250;

struct Planner<'a> {
    sheet: &'a Sheet<'a>,
    plan: Plan,
    /// The views that are too large to list, whose rules are put in the place of each call.
    unfolded: &'a BTreeSet<Signature>,
    dependent: BTreeSet<Signature>,
    /// By the condition that each answers, with the terms of its inputs and outputs.
    subqueries: FxHashMap<[Pattern; 2], usize>,
    /// The next is last. The drafts that one splits into come before any other, so clauses keep the sheet's order.
    drafts: Vec<Draft>,
    warnings: &'a mut Vec<Diagnostic>,
    work: usize,
}

pub(super) fn plan(sheet: &Sheet, unfolded: &BTreeSet<Signature>, warnings: &mut Vec<Diagnostic>) -> Fallible<Plan> {
    let mut planner = Planner {
        sheet,
        plan: Plan::default(),
        unfolded,
        dependent: modes::dependent_views(sheet, unfolded),
        subqueries: FxHashMap::default(),
        drafts: Vec::new(),
        warnings,
        work: 0,
    };
    for (name, arity) in [("role", 1), ("init", 1), ("legal", 1), ("terminal", 0), ("control", 1)] {
        planner.relation(&(name.into(), arity));
    }
    let blame = |sentence: usize, error: Box<Diagnostic>| match error.primary {
        Some(_) => error,
        None => Box::new(error.primary(sheet.span(sentence), "while working this out")),
    };
    planner.scores();
    planner.tables();
    for (index, sentence) in sheet.sentences.iter().enumerate().rev() {
        if sentence.form == Form::Operation && sheet.defines(sentence.head.name) {
            planner.operation(index, Vec::new(), &sheet.numbered[index].body).map_err(|error| blame(index, error))?;
        }
    }
    while let Some(draft) = planner.drafts.pop() {
        let sentence = draft.sentence;
        planner.advance(draft).map_err(|error| blame(sentence, error))?;
    }
    planner.bare_actions();
    Ok(planner.plan)
}

impl Planner<'_> {
    fn draft(&self, sentence: usize) -> Draft {
        Draft::new(sentence, self.sheet.numbered[sentence].variables.clone())
    }

    /// A variable for a value that a sentence does not name.
    fn unnamed(&self, draft: &mut Draft) -> usize {
        draft.fresh(&Variable { name: "_".into(), span: self.sheet.span(draft.sentence) })
    }

    /// A stored relation, or a view with all its answers. A view's rules are planned when it is first asked for.
    fn relation(&mut self, signature: &Signature) -> RelationId {
        if !self.sheet.defines(&signature.0) {
            return self.plan.add(Relation::Stored(signature.clone()));
        } else if let Some(known) = self.plan.find(&Relation::View(signature.clone())) {
            return known;
        }
        let view = self.plan.add(Relation::View(signature.clone()));
        for index in Vec::from_iter(self.sheet.about(Form::Rule, &signature.0, signature.1)).into_iter().rev() {
            let (mut draft, rule) = (self.draft(index), &self.sheet.numbered[index]);
            draft.heads.push((view, rule.head.clone()));
            draft.pending.push(rule.body.clone());
            self.drafts.push(draft);
        }
        view
    }

    /// The relations that have only facts, which may show how the board is drawn even if no rule reads them.
    fn tables(&mut self) {
        let mut is_table = BTreeMap::new();
        for (written, rule) in self.sheet.sentences.iter().zip(&self.sheet.numbered) {
            let is_fact = written.body.is_none() && rule.variables.is_empty();
            *is_table.entry(rule.head.signature()).or_insert(self.sheet.defines(written.head.name)) &= is_fact;
        }
        is_table.iter().filter(|entry| *entry.1).for_each(|(signature, _)| _ = self.relation(signature));
    }

    /// Gamemaster asks for each role's goal in turn, so the role has a value before the rule starts.
    fn scores(&mut self) {
        let score = self.plan.add(Relation::Score);
        for index in Vec::from_iter(self.sheet.about(Form::Rule, "goal", 2)).into_iter().rev() {
            let (mut draft, rule) = (self.draft(index), &self.sheet.numbered[index]);
            draft.heads.push((score, rule.head.clone()));
            draft.expect([Pattern::new("role", [rule.head.parts().1[0].clone()]), rule.body.clone()]);
            self.drafts.push(draft);
        }
    }

    /// One clause for the effects that come under `conditions`, and one for each `==>` among them.
    fn operation(&mut self, sentence: usize, conditions: Vec<Pattern>, effects: &Pattern) -> Fallible<()> {
        let (mut draft, mut rest) = (self.draft(sentence), vec![effects]);
        while let Some(effect) = rest.pop() {
            let is_stored = |fact: &Pattern| !self.sheet.defines(fact.parts().0) && fact.parts() != ("true", &[]);
            match effect.parts() {
                ("and", parts) => rest.extend(parts.iter().rev()),
                ("transition", [condition, inner]) => {
                    self.operation(sentence, conditions.iter().chain([condition]).cloned().collect(), inner)?;
                }
                ("not", [fact]) if is_stored(fact) => {
                    draft.heads.push((self.plan.add(Relation::Removed), fact.clone()))
                }
                ("not", [_]) => {}
                (name, args) if self.sheet.has(Form::Operation, name, args.len()) => {
                    draft.heads.push((self.plan.add(Relation::Runs(effect.signature())), effect.clone()));
                }
                _ if is_stored(effect) => draft.heads.push((self.plan.add(Relation::Added), effect.clone())),
                _ => {}
            }
        }
        let action = &self.sheet.numbered[sentence].head;
        draft.add_step(Work::Holds(self.plan.add(Relation::Runs(action.signature()))), action.clone());
        draft.expect(conditions);
        self.spend(&draft, action)?;
        self.drafts.push(draft);
        Ok(())
    }

    /// An action that has no operation adds itself to the position. That is kept only if some condition reads it.
    fn bare_actions(&mut self) {
        for sentence in self.sheet.about(Form::Rule, "legal", 1) {
            let signature = self.sheet.numbered[sentence].head.parts().1[0].signature();
            let is_read = self.plan.find(&Relation::Stored(signature.clone())).is_some();
            if is_read && self.plan.find(&Relation::Runs(signature.clone())).is_none() {
                let mut draft = Draft::new(sentence, Vec::new());
                let args = Vec::from_iter((0..signature.1).map(|_| Pattern::Variable(self.unnamed(&mut draft))));
                let action = Pattern::new(&signature.0, args);
                draft.add_step(Work::Holds(self.plan.add(Relation::Runs(signature))), action.clone());
                draft.heads.push((self.plan.add(Relation::Added), action));
                self.plan.clauses.push(draft.finish(|_| false));
            }
        }
    }

    /// Plans a draft until it is a clause, can never hold, or splits into others.
    fn advance(&mut self, mut draft: Draft) -> Fallible<()> {
        while let Some(condition) = draft.pending.pop() {
            self.spend(&draft, &condition)?;
            if !self.condition(&mut draft, &condition)? {
                return Ok(());
            }
        }
        self.check_heads(&mut draft)?;
        let plan = &self.plan;
        // A subquery must be asked before it is read, and a test that stands before an `evaluate` may be its guard.
        let is_test = |step: &Step| {
            step.outputs.is_empty()
                && match &step.work {
                    Work::Holds(id) | Work::Absent(id) => !matches!(plan.relation(*id), Relation::Answers(_)),
                    Work::Compute(call) => call.parts().0 != "evaluate",
                    Work::Ask(_) | Work::Gather { .. } => false,
                }
        };
        let clause = draft.finish(is_test);
        self.plan.clauses.extend(Some(clause).filter(|clause| !clause.heads.is_empty()));
        Ok(())
    }

    fn spend(&mut self, draft: &Draft, condition: &Pattern) -> Fallible<()> {
        let size = draft.size() + condition.size();
        self.work += size;
        match () {
            () if size > MAX_DRAFT => Err(too_large("names in one rule", MAX_DRAFT)),
            () if draft.ahead().chain([condition]).any(|term| term.depth() > MAX_DEPTH) => {
                Err(too_large("terms inside one another", MAX_DEPTH))
            }
            () if self.work > MAX_WORK => Err(too_large("steps of planning", MAX_WORK)),
            () => Ok(()),
        }
    }

    fn check_heads(&mut self, draft: &mut Draft) -> Fallible<()> {
        for (relation, pattern) in std::mem::take(&mut draft.heads) {
            match draft.free_in(&pattern).first() {
                None => draft.heads.push((relation, pattern)),
                Some(&free) if *self.plan.relation(relation) == Relation::Removed => {
                    self.warn_of_no_value(draft, free, "so the `~` effect that holds it removes nothing");
                }
                Some(&free) => {
                    let Variable { name, span } = &draft.variables[free];
                    let error = Diagnostic::error(Code::UnsafeRule, format!("nothing gives `{name}` a value"));
                    let help = "it must get one from a condition that has no `~`, or from the rule that asks for this";
                    return Err(Box::new(error.primary(*span, "it could be anything").help(help)));
                }
            }
        }
        Ok(())
    }

    fn warn_of_no_value(&mut self, draft: &Draft, variable: usize, outcome: &str) {
        let Variable { name, span } = &draft.variables[variable];
        let warning = Diagnostic::warning(Code::NoValueYet, format!("`{name}` has no value yet, {outcome}"));
        let help = match name.contains(['+', '-', '*', '/']) {
            true => "this is one name, because Epilog has no signs for arithmetic: write `plus(N,1)` for N+1",
            false => "conditions are read from left to right: put one that gives it a value first",
        };
        self.warnings.push(warning.primary(*span, "here").help(help));
    }
}
